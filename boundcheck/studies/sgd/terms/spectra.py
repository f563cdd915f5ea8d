"""The quantities of Section 3, which need aligned tasks: one eigenbasis in which every spectrum decreases.

They are sums over eigenvalues, so evaluating them never forms a matrix.
"""

from collections.abc import Callable
from functools import cached_property

from boundcheck.functions import All, Prod, Sum, diag, maximum, where
from boundcheck.studies.sgd.terms.covariances import for_each_task
from boundcheck.studies.sgd.terms.notation import Index, require_choice, symbol
from boundcheck.studies.sgd.terms.setting import Polynomial, Setting
from boundcheck.terms.binders import over
from boundcheck.terms.term import Term, number

CUTOFFS = ("head", "neither", "tail")
FREE_K = ("summed", "averaged", "own")
Weight = Callable[[Term], Term | int]


class Spectra(Setting):
    """Aligned tasks in their eigenbasis. The variables `alpha[m]` and `beta[m]` stand for their laws."""

    @cached_property
    def eigenvalues(self) -> Term:
        """The variable `lam`: `lam[m][i]` is the i-th eigenvalue of task m, both from 1."""
        return for_each_task("lam", "list(real[0, inf), range(1, d + 1))", self.M, self.d)

    @symbol(r"\lambda_#1^#2")
    def eigenvalue(self, m: Index, i: Index) -> Term:
        return self.eigenvalues[m][i]

    def H(self, m: Index) -> Term:
        return diag(self.eigenvalues[m])

    def alpha(self, m: Index) -> Term:
        return for_each_task("alpha", "real[1, inf)", self.M)[m]

    def beta(self, m: Index) -> Term:
        return for_each_task("beta", "real[0, inf)", self.M)[m]

    def trace(self, m: Index) -> Term:
        return Sum(lambda i: self.eigenvalue(m, i), 1, self.d)

    def hypotheses(self, *, strict: bool = True) -> list[Term]:
        lam = self.eigenvalues
        decreasing = All(lambda m: All(lambda i: lam[m][i] >= lam[m][i + 1], 1, self.d - 1), 1, self.M)
        return [decreasing, *super().hypotheses(strict=strict)]

    def _overlap(self, j: Term, m: Index, f: Polynomial) -> Term:
        lam = self.eigenvalue
        return Sum(lambda i: where(j >= 1, lam(j, i), 1) * f(number(1), lam(m, i)), 1, self.d)

    @symbol(r"\Gamma_{(#1,#2)}^#3")
    def Gamma_i(self, p: Index, q: Index, i: Index) -> Term:
        return Prod(lambda j: (1 - self.eta * self.eigenvalue(j, i)) ** (2 * self.N), p, q)

    @symbol(r"\Lambda^#1")
    def Lambda(self, i: Index) -> Term:
        return Sum(lambda m: self.eigenvalue(m, i), 1, self.M)

    @symbol("k_#1^*")
    def k_star(self, m: Index) -> Term:
        """How many eigenvalues reach 1/(Nη). It is 0 where none does."""
        return Sum(lambda i: where(self.eigenvalue(m, i) >= 1 / (self.N * self.eta), 1, 0), 1, self.d)

    @symbol("U_#1^#2")
    def U_i(self, m: Index, i: Index) -> Term:
        return where(i <= self.k_star(m), 1, self.N * self.eta * self.eigenvalue(m, i))

    @symbol(r"\mathbf{U}_{k_#1^*}")
    def U(self, m: Index) -> Term:
        """The identity on the first k* directions, and NηH on the rest."""
        return diag(over("tabulate", lambda i: self.U_i(m, i), number(1), self.d + 1))

    @symbol(r"\omega_#1")
    def omega_i(self, i: Index) -> Term:
        return self.omega[i - 1]

    def norm2(self, weight: Weight) -> Term:
        """‖w₀ − w*‖² in the diagonal matrix whose i-th entry is `weight(i)`."""
        return Sum(lambda i: weight(i) * self.omega_i(i) ** 2, 1, self.d)

    def split(self, m: Index, head: Weight, tail: Weight, *, cutoff: str = "head") -> Term:
        """Σ_{i<k*} head(i) + Nη Σ_{i>k*} tail(i). `cutoff` says which sum holds i = k*."""
        require_choice("cutoff", cutoff, CUTOFFS)
        k = self.k_star(m)
        first = Sum(lambda i: head(i), 1, k if cutoff == "head" else k - 1)
        rest = Sum(lambda i: tail(i), maximum(k, 1) if cutoff == "tail" else k + 1, self.d)
        return first + self.N * self.eta * rest

    @symbol(r"D_{1,#1}^{\mathrm{eff}}")
    def D1(self, m: Index, *, cutoff: str = "head") -> Term:
        return self._effective_dimension(m, m + 1, 0, cutoff)

    @symbol(r"D_{2,#1}^{\mathrm{eff}}")
    def D2(self, m: Index, *, cutoff: str = "head") -> Term:
        return self._effective_dimension(m, 1, 2, cutoff)

    @symbol(r"D_{3,#1}^{\mathrm{eff}}")
    def D3(self, m: Index, *, cutoff: str = "head") -> Term:
        return self._effective_dimension(m, m, 1, cutoff)

    def _effective_dimension(self, m: Index, first: Index, power: int, cutoff: str) -> Term:
        def weight(i: Term, power: int) -> Term:
            decay, lam = self.Gamma_i(first, self.M, i), self.eigenvalue(m, i)
            return (decay * (lam if power == 1 else lam**power) if power else decay) * self.Lambda(i)

        return self.split(m, lambda i: weight(i, power), lambda i: weight(i, power + 1), cutoff=cutoff)

    # Theorems 3.1 and 3.2 as printed. Each bound is the sum of its two parts.

    def printed_upper(self, *, cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
        return self.upper_variance(cutoff=cutoff) + self.upper_bias(cutoff=cutoff, k=k, product=product)

    def printed_lower(self, *, cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
        return self.lower_variance(cutoff=cutoff) + self.lower_bias(cutoff=cutoff, k=k, product=product)

    @symbol(r"\mathrm{err}_{\mathrm{var}}^{+}")
    def upper_variance(self, *, cutoff: str = "head") -> Term:
        eta, sigma = self.eta, self.sigma
        return self._mean(lambda m: eta * sigma**2 / (1 - eta * self.R2) * self.D1(m, cutoff=cutoff))

    @symbol(r"\mathrm{err}_{\mathrm{var}}^{-}")
    def lower_variance(self, *, cutoff: str = "head") -> Term:
        return self._mean(lambda m: 9 * self.eta**2 * self.sigma**2 / 20 * self.D1(m, cutoff=cutoff))

    @symbol(r"\mathrm{err}_{\mathrm{bias}}^{+}")
    def upper_bias(self, *, cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
        eta, alpha = self.eta, self.alpha

        def second(m: Term) -> Term:
            size = self.D2(m, cutoff=cutoff) + self.Phi(m, product=product) * self.D3(m, cutoff=cutoff)
            return 2 * alpha(m) * eta**2 * size / (1 - eta * alpha(m) * self.trace(m)) * self.norm_U(m)

        def third(m: Term) -> Term:
            Phi = self.Phi(m, product=product)
            return alpha(m) * eta * self.norm2(lambda i: self._last_weight(m, i, Phi, k))

        return self.mean_error + self._mean(second) + self._mean(third)

    @symbol(r"\mathrm{err}_{\mathrm{bias}}^{-}")
    def lower_bias(self, *, cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
        eta, beta = self.eta, self.beta

        def second(m: Term) -> Term:
            size = self.D2(m, cutoff=cutoff) + self.Phi_hat(m, product=product) * self.D3(m, cutoff=cutoff)
            return beta(m) ** 2 * eta**2 / 25 * size * self.norm_U(m)

        def third(m: Term) -> Term:
            Phi = self.Phi_hat(m, product=product)
            weighted = self.norm2(lambda i: self.Gamma_i(m, m, i) * self._last_weight(m, i, Phi, k))
            return beta(m) * eta**2 / 5 * weighted

        return self.mean_error + self._mean(second) + self._mean(third)

    @property
    @symbol(r"\|\mathbf{w}_0 - \mathbf{w}^*\|^2_{\boldsymbol{\Gamma}_1^M \bar{\mathbf{H}}}")
    def mean_error(self) -> Term:
        """The first term of both bias bounds."""
        return self._mean(lambda k: self.norm2(lambda i: self.Gamma_i(1, self.M, i) * self.eigenvalue(k, i)))

    @symbol(r"\|\mathbf{w}_0 - \mathbf{w}^*\|^2_{\mathbf{U}_{k_#1^*}}")
    def norm_U(self, m: Index) -> Term:
        return self.norm2(lambda i: self.U_i(m, i))

    def _last_weight(self, m: Term, i: Term, Phi: Term, k: str) -> Term:
        """An entry of Γ₁ᴹ H_k (H_m + ΦI) U, where nothing in the theorems binds k."""
        require_choice("k", k, FREE_K)
        lam = self.eigenvalue(m, i)
        H_k = {"summed": self.Lambda(i), "averaged": self.Lambda(i) / self.M, "own": lam}[k]
        return self.Gamma_i(1, self.M, i) * H_k * (lam + Phi) * self.U_i(m, i)

    def _mean(self, term: Callable[[Term], Term]) -> Term:
        return Sum(term, 1, self.M) / self.M
