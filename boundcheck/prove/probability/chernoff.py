"""Bounds on one tail of each scalar law.

Chernoff's method bounds P(x - μ >= δ) by exp(ψ(s) - sδ), for any s >= 0 at which a lemma gives
E exp(s(x - μ)) <= exp(ψ(s)). Each bound here is that at the best s, or at a convenient one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from boundcheck.algebra.calculus import cancelled
from boundcheck.prove.old_lemmas import Lemma
from boundcheck.prove.probability import lemmas
from boundcheck.prove.probability.regions import Tail
from boundcheck.terms.parts import ONE, ZERO
from boundcheck.terms.term import Term, number


@dataclass(frozen=True)
class Bound:
    name: str  # the two tails of an event are bounded in the same way
    value: Term
    needs: tuple[Term, ...]  # in order, these make the value defined and a bound
    lemmas: tuple[Lemma, ...]


def _exp(term: Term) -> Term:
    return Term("exp", [cancelled(term)])


def _log(term: Term) -> Term:
    return Term("log", [cancelled(term)])


def excess(tail: Tail, mean: Term) -> Term:
    return cancelled(tail.level - mean if tail.upper else mean - tail.level)


def sub_gaussian_bound(gap: Term, variance: Term, *cited: Lemma) -> Bound:
    """For ψ(s) = variance s²/2."""
    return Bound(
        "Chernoff's method (sub-Gaussian)", _exp(-(gap**2) / (2 * variance)), (gap >= 0, variance > 0), cited
    )


def density(t: Term) -> Term:
    return _exp(-(t**2) / 2) / Term("sqrt", [2 * Term("pi")])


def tail_bounds(law: Term, tail: Tail) -> Iterator[Bound]:
    t = tail.level
    match law:
        case Term("normal"):
            gap = excess(tail, ZERO)
            yield Bound(
                "shifting the density", _exp(-(gap**2) / 2) / 2, (gap >= 0,), (lemmas.GAUSSIAN_SHIFT,)
            )
            yield Bound("Mills' ratio", density(gap) / gap, (gap > 0,), (lemmas.MILLS,))
        case Term("uniform", (low, high)):
            room = high - t if tail.upper else t - low
            yield Bound("its length", Term("max", [room, ZERO]) / (high - low), (), ())
        case Term("chi2", (k,)):
            yield from _chi2(k, tail)
        case Term("binomial_law", (n, p)):
            yield from _binomial(n, p, tail)
        case Term("beta_law", (a, b)):
            yield from _beta(a, b, tail)


def _chi2(k: Term, tail: Tail) -> Iterator[Bound]:
    t, gap, cited = tail.level, excess(tail, k), (lemmas.CHI2_MGF,)
    root = Term("sqrt", [cancelled(k * (k + 2 * gap))])
    exponent = (root - k - gap) / 2 if tail.upper else -(gap**2) / (4 * k)
    yield Bound("Chernoff's method (sub-gamma)", _exp(exponent), (gap >= 0,), cited)
    yield Bound(
        "Chernoff's method at its best", _exp((k - t + k * _log(t / k)) / 2), (gap >= 0, t > 0), cited
    )


def _binomial(n: Term, p: Term, tail: Tail) -> Iterator[Bound]:
    t, mean = tail.level, n * p
    gap = excess(tail, mean)
    yield sub_gaussian_bound(gap, n / number(4), lemmas.HOEFFDING)
    spread = 2 * mean + (2 * gap / 3 if tail.upper else ZERO)
    yield Bound(
        "Chernoff's method (multiplicative)",
        _exp(-(gap**2) / spread),
        (gap >= 0, spread > 0),
        (lemmas.BINOMIAL_MGF,),
    )
    spread = 2 * mean * (1 - p) + 2 * gap / 3
    yield Bound(
        "Chernoff's method (Bernstein)", _exp(-(gap**2) / spread), (gap >= 0, spread > 0), (lemmas.BERNSTEIN,)
    )
    needs, cited = (gap >= 0, t > 0, mean > 0), (lemmas.BINOMIAL_MGF,)
    yield Bound("Chernoff's method (Poisson)", _exp(t - mean - t * _log(t / mean)), needs, cited)
    divergence = t * _log(t / mean) + (n - t) * _log((n - t) / (n - mean))
    yield Bound(
        "its one outcome", (p if tail.upper else 1 - p) ** n, (t > n - 1 if tail.upper else t < 1,), ()
    )
    yield Bound("Chernoff's method at its best", _exp(-divergence), (*needs, t < n, p < 1), cited)


def _beta(a: Term, b: Term, tail: Tail) -> Iterator[Bound]:
    """x/(x + y) >= t says that (1 - t)x - ty >= 0, for independent chi-squares x and y."""
    t, mean = tail.level, a / (a + b)
    gap, ratio, cited = excess(tail, mean), cancelled(t * (a + b) / a), (lemmas.CHI2_MGF,)
    beyond = ratio >= 1 if tail.upper else ratio <= 1
    yield Bound(
        "Chernoff's method (relative)", _exp(a * (1 - ratio + _log(ratio))), (beyond, ratio > 0), cited
    )
    yield sub_gaussian_bound(gap, ONE / (4 * (a + b + 1)), lemmas.BETA_MGF)
    exponent = a * _log(ratio) + b * _log((1 - t) * (a + b) / b)
    yield Bound("Chernoff's method at its best", _exp(exponent), (beyond, ratio > 0, t < 1), cited)
