"""P and E at one point, and the operations that only their exact forms use."""

from collections.abc import Callable, Iterable

import numpy as np
from flint import arb

from boundcheck.evaluate import means
from boundcheck.evaluate.frame import Evaluators, Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.pointwise import Pointwise
from boundcheck.evaluate.rigorous.segments import by_segments
from boundcheck.moments.events import is_solved
from boundcheck.support.signals import Indeterminate, Undefined
from boundcheck.terms.build import build
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term, is_random
from boundcheck.terms.text import Place, excerpt

MEANS = Evaluators()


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


def require(
    conditions: Iterable[Term], frame: Frame, *, failure: Callable[[Term], Undefined] = _impossible
) -> None:
    for condition in conditions:
        truth = frame(condition)
        if truth is None:
            raise Indeterminate(f"whether {condition}")
        if not truth:
            raise failure(condition)


def outcome_value(mean: Term, frame: Frame) -> Value:
    """What is averaged, in a frame that has a value for every random variable."""
    value = frame(mean.args[0])
    if mean.op == "E":
        return value
    return arb(0.5, 0.5) if value is None else frame.numbers.number(int(value))


@MEANS.of("P", "E")
def _mean(term: Term, frame: Frame[Pointwise]) -> Value:
    if not term.bound:
        return outcome_value(term, frame)
    if is_random(term):
        return means.at_given_draws(term, frame)
    require(means.conditions_of_laws(term), frame)
    if (value := means.by_exact_form(term, frame)) is not None:
        return value
    if term.op == "P" and is_solved(term.args[0]):
        return by_segments(term, frame)
    if (value := _enumerated(term, frame)) is not None:
        return value
    return frame.numbers.without_exact_law(term, frame)


def _enumerated(mean: Term, frame: Frame) -> Value | None:
    if (columns := means.all_outcomes(mean, frame, frame.integer)) is None:
        return None
    numbers, entries, weights = frame.numbers, {}, frame.numbers.full((1,), 1)
    for source, digits in columns.items():
        table = [frame.bind({means.DIGIT: numbers.number(digit)}) for digit in range(source.base)]
        values = np.array([at(source.outcomes.value) for at in table], dtype=object)
        chances = np.array([at(source.outcomes.chance) for at in table], dtype=object)
        entries[source.symbol] = values[digits].reshape(len(digits), *source.shape)
        weights = weights * chances[digits].prod(axis=1)
    total = numbers.full(frame.shape(mean.sort), 0)
    for at, weight in enumerate(weights):
        if not weight == 0:  # noqa: SIM201  # a ball may be neither equal nor unequal
            outcome = frame.bind({symbol: values[at] for symbol, values in entries.items()})
            total = total + outcome_value(mean, outcome) * weight
    return total


@MEANS.of("provided", "known_if")
def _guarded(term: Term, frame: Frame) -> Value:
    value, condition = term.args
    try:
        require(conjuncts(condition), frame, failure=Unmet)
    except Undefined:
        if term.op == "provided":
            raise
        raise means.FormDoesNotApply("no exact law is known") from None
    return frame(value)


@MEANS.of("pole")
def _pole(term: Term, frame: Frame) -> Value:
    residue, gap = term.args
    if frame(gap > 0) is False and frame(build("ne", residue, 0)):
        raise Undefined("a mean that diverges")
    return frame(Term("known_if", [residue / gap, gap > 0]))


@MEANS.of("basis")
def _basis(term: Term, frame: Frame) -> Value:
    key, size = term.args
    positions = np.arange(frame.size(size))[:, None]
    return np.where(positions == frame.integer(key), frame.numbers.number(1), frame.numbers.number(0))


@MEANS.of("at_least_once")
def _at_least_once(term: Term, frame: Frame) -> Value:
    chance, count = term.args
    p, n = frame(chance), frame(count)
    if isinstance(p, arb) and p < 0.5:
        return -(n * (-p).log1p()).expm1()
    return frame(1 - (1 - chance) ** count)
