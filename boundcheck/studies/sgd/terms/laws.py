"""Ways to range over covariances, and the laws of inputs: E[x xᵀ A x xᵀ], and the α and β of Assumption 2.3.

A law other than the elliptical ones needs more than H: it needs vectors aₖ with H = Σ aₖaₖᵀ.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from boundcheck.functions import Max, diag, inner, maximum, pinv, tr, where
from boundcheck.language.claims import variables
from boundcheck.studies.sgd.terms.notation import Index, symbol
from boundcheck.terms.sizes import extent
from boundcheck.terms.term import Term


def for_each_task(name: str, domain: str, M: Term, *known: Term) -> Term:
    """A variable with one entry for each of the tasks 1, ..., M."""
    sizes = (M, *known) if M.op == "variable" else known
    return variables(*sizes, **{name: f"list({domain}, range(1, {M} + 1))"})[0]


class Covariances:
    """Any PSD matrices."""

    def __init__(self, d: Term, M: Term) -> None:
        self._H = for_each_task("H", "psd(d)", M, d)

    def H(self, m: Index) -> Term:
        return self._H[m]


class Factored(Covariances, ABC):
    """Covariances that come with their `count` vectors aₖ."""

    count: Term

    @abstractmethod
    def own_terms(self, m: Term, A: Term) -> Term:
        """Σ (aₖᵀAaₖ) aₖaₖᵀ."""

    @abstractmethod
    def unit_terms(self, m: Term, A: Term) -> Term:
        """Σ (aₖᵀAaₖ) aₖaₖᵀ/‖aₖ‖², over the aₖ that are not zero."""

    @abstractmethod
    def leverage(self, m: Term) -> Term | int:
        """A bound on every aₖᵀH⁺aₖ."""

    @abstractmethod
    def unit_leverage(self, m: Term) -> Term:
        """The largest aₖᵀH⁺aₖ/‖aₖ‖²."""


class Rows(Factored):
    """H = XᵀX/n for any n × d matrix X, which reaches every PSD matrix. The aₖ are its rows over √n."""

    def __init__(self, d: Term, M: Term) -> None:
        (self.count,) = variables(n="int[1, inf)")
        self._X = for_each_task("X", "matrix(n, d)", M, d, self.count)

    @symbol(r"\mathbf{H}_#1")
    def H(self, m: Index) -> Term:
        return self._X[m].T * self._X[m] / self.count

    def own_terms(self, m: Term, A: Term) -> Term:
        X = self._X[m]
        return X.T * diag(diag(X * A * X.T)) * X / self.count**2

    def unit_terms(self, m: Term, A: Term) -> Term:
        X = self._X[m]
        return X.T * diag(self._over_lengths(m, X * A * X.T)) * X / self.count

    def leverage(self, m: Term) -> Term:
        return Max(lambda k: (self._X[m] * pinv(self._X[m]))[k, k], 0, self.count - 1)

    def unit_leverage(self, m: Term) -> Term:
        ratios = self._over_lengths(m, self._X[m] * pinv(self._X[m]))
        return self.count * Max(lambda k: ratios[k], 0, self.count - 1)

    def _over_lengths(self, m: Term, matrix: Term) -> Term:
        """The diagonal of an n × n matrix, each entry over the squared length of its row of X."""
        return pinv(diag(diag(self._X[m] * self._X[m].T))) * diag(matrix)


class Diagonal(Factored):
    """H = diag(λ), with aₖ = √λₖ eₖ."""

    def __init__(self, d: Term, eigenvalues: Term) -> None:
        self.count, self._eigenvalues = d, eigenvalues

    @symbol(r"\mathbf{H}_#1")
    def H(self, m: Index) -> Term:
        return diag(self._eigenvalues[m])

    def own_terms(self, m: Term, A: Term) -> Term:
        return diag(self.H(m) * self.H(m) * diag(A))

    def unit_terms(self, m: Term, A: Term) -> Term:
        return diag(self.H(m) * diag(A))

    def leverage(self, m: Term) -> int:
        return 1

    def unit_leverage(self, m: Term) -> Term:
        spectrum = self._eigenvalues[m]
        return Max(lambda i: where(spectrum[i] > 0, 1 / spectrum[i], 0), 1, self.count)


class Law(NamedTuple):
    fourth_moment: Callable[[Term], Term]
    alpha: Term | int
    beta: Term | int


def _gaussian(covariances: Covariances, m: Term) -> Law:
    H = covariances.H(m)
    return Law(lambda A: 2 * H * A * H + inner(H, A) * H, 3, 1)


def _laplace(covariances: Covariances, m: Term) -> Law:
    """A Gaussian times the root of an independent standard exponential, whose square has mean 2."""
    return Law(lambda A: 2 * _gaussian(covariances, m).fourth_moment(A), 6, 2)


def _sphere(covariances: Covariances, m: Term) -> Law:
    """H^½ times a uniform point on the sphere of radius √d."""
    d = extent(covariances.H(m))[1]
    return Law(lambda A: d / (d + 2) * _gaussian(covariances, m).fourth_moment(A), 3 * d / (d + 2), 0)


def _rademacher(factors: Factored, m: Term) -> Law:
    """Σ ±aₖ, with independent signs."""
    return Law(lambda A: _gaussian(factors, m).fourth_moment(A) - 2 * factors.own_terms(m, A), 3, 0)


def _one_hot(factors: Factored, m: Term) -> Law:
    """±√(tr H) aₖ/‖aₖ‖ with probability ‖aₖ‖²/tr H."""
    trace = tr(factors.H(m))
    return Law(lambda A: trace * factors.unit_terms(m, A), maximum(1, trace * factors.unit_leverage(m)), 0)


def _data(factors: Factored, m: Term) -> Law:
    """One of the n rows √n aₖ, drawn uniformly."""
    n = factors.count
    return Law(lambda A: n * factors.own_terms(m, A), maximum(1, n * factors.leverage(m)), 0)


ELLIPTICAL: dict[str, Callable[..., Law]] = {"gaussian": _gaussian, "laplace": _laplace, "sphere": _sphere}
LAWS: dict[str, Callable[..., Law]] = {
    **ELLIPTICAL,
    "rademacher": _rademacher,
    "one-hot": _one_hot,
    "data": _data,
}
