"""The quantities of Section 3, which need aligned tasks: one eigenbasis in which every spectrum decreases.

They are sums over eigenvalues, so evaluating them never forms a matrix.
"""

from collections.abc import Callable
from functools import cached_property

from boundcheck.functions import All, Prod, Sum, diag, maximum, where
from boundcheck.studies.sgd.terms.laws import Covariances, Diagonal, for_each_task
from boundcheck.studies.sgd.terms.model import Model
from boundcheck.studies.sgd.terms.notation import Index, check_reading, formula, symbol
from boundcheck.studies.sgd.terms.setting import Polynomial, Setting
from boundcheck.terms.binders import over
from boundcheck.terms.term import Term, number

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

    def inner_H(self, j: Term, m: Index, f: Polynomial) -> Term:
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
        check_reading(cutoff=cutoff)
        k = self.k_star(m)
        first = Sum(lambda i: head(i), 1, k if cutoff == "head" else k - 1)
        rest = Sum(lambda i: tail(i), maximum(k, 1) if cutoff == "tail" else k + 1, self.d)
        return first + self.N * self.eta * rest

    @symbol(r"\|\mathbf{w}_0 - \mathbf{w}^*\|^2_{\mathbf{U}_{k_#1^*}}")
    def norm_U(self, m: Index) -> Term:
        return self.norm2(lambda i: self.U_i(m, i))

    # Theorems 3.1 and 3.2 as printed. Each bound is the sum of its two parts.

    def D1(self, m: Index, *, cutoff: str = "head") -> Term:
        return formula("D_1", self, m, cutoff=cutoff)

    def D2(self, m: Index, *, cutoff: str = "head") -> Term:
        return formula("D_2", self, m, cutoff=cutoff)

    def D3(self, m: Index, *, cutoff: str = "head") -> Term:
        return formula("D_3", self, m, cutoff=cutoff)

    def printed_upper(self, *, cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
        return formula("upper", self, cutoff=cutoff, k=k, product=product)

    def printed_lower(self, *, cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
        return formula("lower", self, cutoff=cutoff, k=k, product=product)

    def upper_variance(self, *, cutoff: str = "head") -> Term:
        return formula("upper_variance", self, cutoff=cutoff)

    def lower_variance(self, *, cutoff: str = "head") -> Term:
        return formula("lower_variance", self, cutoff=cutoff)

    def upper_bias(self, *, cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
        return formula("upper_bias", self, cutoff=cutoff, k=k, product=product)

    def lower_bias(self, *, cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
        return formula("lower_bias", self, cutoff=cutoff, k=k, product=product)

    @property
    def mean_error(self) -> Term:
        """The first term of both bias bounds."""
        return formula("first_term", self)


class AlignedModel(Model, Spectra):
    """Tasks with one eigenbasis in which every spectrum decreases, written in that basis.

    It adds the eigenvalues, k*, U, D₁ to D₃ and the printed bounds to what `Model` offers.
    """

    def _choose_covariances(self) -> Covariances:
        return Diagonal(self.d, self.eigenvalues)
