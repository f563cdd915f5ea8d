"""What follows from the covariances and the constants α and β alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from boundcheck.functions import I, Max, Prod, inner, tr, where
from boundcheck.language.claims import variables
from boundcheck.studies.sgd.terms.notation import Index, formula, symbol
from boundcheck.support.errors import InputError
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import Term, number

# A polynomial in one covariance, given the identity and that covariance, or 1 and an eigenvalue.
Polynomial = Callable[[Term, Term], Term]


class Setting(ABC):
    """Tasks 1, ..., M in dimension d, each trained for N steps of size `eta`. `omega` is w₀ − w*."""

    def __init__(self, *, tasks: int | None = None) -> None:
        if tasks is not None and not (isinstance(tasks, int) and tasks >= 1):
            raise InputError(f"tasks: must be a positive whole number, not {tasks!r}")
        self.d, M, self.N = variables(d="int[1, inf)", M="int[1, inf)", N="int[1, inf)")
        self.M = M if tasks is None else number(tasks)
        self.eta, self.sigma, self.omega = variables(
            self.d, eta="real(0, inf)", sigma="real[0, inf)", omega="vector(d)"
        )
        self.I = I(self.d)

    @abstractmethod
    def H(self, m: Index) -> Term: ...

    @abstractmethod
    def alpha(self, m: Index) -> Term: ...

    @abstractmethod
    def beta(self, m: Index) -> Term: ...

    def trace(self, m: Index) -> Term:
        return tr(self.H(m))

    @property
    @symbol("R^2")
    def R2(self) -> Term:
        return Max(lambda m: self.alpha(m) * self.trace(m), 1, self.M)

    def hypotheses(self, *, strict: bool = True) -> list[Term]:
        """η < 1/R², or η ≤ 1/R², for a claim's `assume`."""
        limit = 1 / self.R2
        return [self.R2 > 0, self.eta < limit if strict else self.eta <= limit]

    def A(self, m: Index) -> Term:
        """I − ηH_m, which is what one step does to the mean error."""
        return self.I - self.eta * self.H(m)

    @staticmethod
    def in_turn(factor: Callable[[Term], Term], first: Index, last: Index) -> Term:
        """The product over tasks in the order of training: the factor of `first` acts first."""
        return Prod(lambda j: factor(tidy(last - j)), 0, tidy(last - number(0) - first))

    @symbol(r"\boldsymbol{\Gamma}_#1^#2")
    def Gamma(self, p: Index, q: Index) -> Term:
        return Prod(lambda j: self.A(j) ** (2 * self.N), p, q)

    def Phi(self, m: Index, *, product: str = "inner") -> Term:
        """∏ₖ reaches over αₖ and the `"inner"` product after it, or over `"alpha"` alone."""
        return formula("upper_Phi", self, m, product=product)

    def Phi_hat(self, m: Index, *, product: str = "inner") -> Term:
        return formula("lower_Phi", self, m, product=product)

    def inner_H(self, j: Term, m: Index, f: Polynomial) -> Term:
        """⟨H_j, f(H_m)⟩, with H₀ = I."""
        return inner(where(j >= 1, self.H(j), self.I), f(self.I, self.H(m)))
