"""The laws of a task's inputs: the fourth moment E[x xᵀ A x xᵀ], and the α and β of Assumption 2.3."""

from collections.abc import Callable
from typing import NamedTuple

from boundcheck.functions import inner, maximum, tr
from boundcheck.studies.sgd.terms.covariances import Covariances, Factored
from boundcheck.terms.sizes import extent
from boundcheck.terms.term import Term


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
