"""Evaluators for the operations that only exact forms use."""

from collections.abc import Callable, Iterable

import numpy as np
from flint import arb
from mpmath import mp

from boundcheck.evaluate.frame import Frame, evaluates
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.rigorous.rationals import is_exact
from boundcheck.evaluate.structure import lifted
from boundcheck.moments.randomness import ZERO
from boundcheck.support.signals import Indeterminate, Undefined, Unsupported
from boundcheck.terms.build import build
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import rank
from boundcheck.terms.term import Term
from boundcheck.terms.text import Place, excerpt


class FormDoesNotApply(Unsupported):
    """The exact form says nothing at this point."""


class Unmet(Undefined):
    """A value stands under a condition that fails. For a mean, that is usually the one for it to converge."""

    def __init__(self, condition: Term) -> None:
        super().__init__(f"a value that exists only if {excerpt(condition)}")
        self.condition = condition

    def __str__(self) -> str:
        if not isinstance(self.place, Place) or self.place.term.op != "E":
            return super().__str__()
        # A way to converge that has no variable in it, such as -1 > -1, tells a reader nothing.
        ways = [excerpt(way) for way in _alternatives(self.condition) if way.free or way.op == "le"]
        unless = f" unless {' or '.join(ways)}" if ways else ""
        return f"{excerpt(self.place.term)} has no finite value{unless}"


def _alternatives(condition: Term) -> list[Term]:
    if condition.op != "or":
        return [condition]
    return [way for part in condition.args for way in _alternatives(part)]


def _impossible(condition: Term) -> Undefined:
    return Undefined(f"a failure of {excerpt(condition)}")


def admit(
    conditions: Iterable[Term], frame: Frame, *, failure: Callable[[Term], Undefined] = _impossible
) -> Value:
    """Where the conditions hold. A pointwise system raises unless they all do."""
    valid: Value = True
    for condition in conditions:
        truth = frame(condition)
        if frame.numbers.batched:
            valid = valid & (truth > 0)
        elif truth is None:
            raise Indeterminate(f"whether {condition}")
        elif not truth:
            raise failure(condition)
    return valid


@evaluates("provided", "known_if")
def _guarded(term: Term, frame: Frame) -> Value:
    value, condition = term.args
    try:
        valid = admit(conjuncts(condition), frame, failure=Unmet)
    except Undefined:
        if term.op == "provided":
            raise
        raise FormDoesNotApply("no exact law is known") from None
    if np.all(valid):
        return frame(value)
    return np.where(lifted(valid, rank(term.sort)), frame(value), np.nan)


@evaluates("pole")
def _pole(term: Term, frame: Frame) -> Value:
    residue, gap = term.args
    if not frame.numbers.batched and frame(gap > 0) is False and frame(build("ne", residue, ZERO)):
        raise Undefined("a mean that diverges")
    return frame(Term("known_if", [residue / gap, gap > 0]))


@evaluates("basis")
def _basis(term: Term, frame: Frame) -> Value:
    key, size = term.args
    positions = np.arange(frame.size(size))[:, None]
    if frame.numbers.batched:
        return 1.0 * (positions == lifted(frame(key), 2))
    return np.where(positions == frame.integer(key), frame.numbers.number(1), frame.numbers.number(0))


@evaluates("at_least_once")
def _at_least_once(term: Term, frame: Frame) -> Value:
    chance, count = term.args
    p, n = frame(chance), frame(count)
    if frame.numbers.batched:
        return np.where(n == 0, 0.0, -np.expm1(n * np.log1p(-np.minimum(p, 1))))
    if isinstance(frame.numbers, Balls) and not is_exact(p) and p < 0.5:
        return -(n * (-p).log1p()).expm1()
    return frame(1 - (1 - chance) ** count)


@evaluates("rising")
def _rising(term: Term, frame: Frame) -> Value:
    start, length = map(frame, term.args)
    if frame.numbers.batched:
        from scipy.special import poch

        value = poch(start, length)
        return value + 0 * value
    if not isinstance(frame.numbers, Balls):
        return mp.rf(start, length)
    if is_exact(length) and length.denominator == 1 and abs(length) <= 1000:
        steps = int(length.numerator)
        product = np.prod(
            [start + k for k in range(min(steps, 0), max(steps, 0))] or [frame.numbers.number(1)]
        )
        return product if steps >= 0 else 1 / product
    return (arb(start + length).lgamma() - arb(start).lgamma()).exp()


@evaluates("binomial_chance")
def _binomial_chance(term: Term, frame: Frame) -> Value:
    numbers, (hits, count, chance) = frame.numbers, map(frame, term.args)
    if not numbers.batched:
        ways, power = numbers.functions["binomial"](count, hits), numbers.functions["pow"]
        return ways * power(chance, hits) * power(1 - chance, count - hits)
    # Logarithms of factorials would lose five digits at large n, and near ties would look like violations.
    from scipy.stats import binom

    numbers.meter.charge(100 + np.broadcast(hits, count, chance).size / 2)
    return binom.pmf(hits, count, np.where(chance < 1e-290, 0, chance))  # SciPy overflows below this
