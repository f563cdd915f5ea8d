"""A statement at one rational point, in exact arithmetic or in balls of rising precision."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

import numpy as np

from boundcheck.certify.outcomes import Holds, NotDefined, Outcome, Outside, Unknown
from boundcheck.certify.sides import describe_failure, why_no_value
from boundcheck.claims.evidence import Sampling
from boundcheck.claims.points import Point, as_witness
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.confidence.enclosures import SampledBalls
from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.operations.membership import membership
from boundcheck.support.meter import Meter
from boundcheck.support.signals import Indeterminate, NoValue, Undefined
from boundcheck.terms.rewriting import expand
from boundcheck.terms.term import Term
from boundcheck.terms.text import excerpt

System = TypeVar("System", bound=Numbers)
PRECISIONS = (128, 512, 4096)
MAX_ERROR = 1e-9  # of a statistical refutation, over all looks
_EXACT_BITS = {128: 2048, 512: 20_000, 4096: 1_000_000}


def examine(
    statement: Statement,
    point: Point,
    meter: Meter,
    *,
    precisions: tuple[int, ...] = PRECISIONS,
    sampling: Sampling | None = None,
) -> Outcome:
    """The point gives a value to each variable of `statement.expanded`, and to each of its constants."""
    unknown = Unknown("no precision was tried")
    for precision in precisions:
        exact_bits = _EXACT_BITS[precision]
        numbers: Balls = DivergenceAwareBalls(precision, exact_bits=exact_bits, meter=meter)
        if sampling is not None:
            draws = Draws(sampling.seed, sampling.draws, sampling.error)
            numbers = SampledBalls(draws, precision, exact_bits=exact_bits, meter=meter)
        outcome = examine_in(numbers, statement, point, sampling)
        if not isinstance(outcome, _TooWide):
            return outcome
        unknown = Unknown(outcome.reason, outcome.admissible, outcome.tied)
        if sampling is not None:  # each further look would spend error of its own
            break
    return unknown


class _TooWide(Unknown):
    """More precision may decide it."""


def frame_at(numbers: System, point: Point) -> Frame[System]:
    return shaped_frame(numbers, {symbol: numbers.convert(value) for symbol, value in point.items()})


def shaped_frame(numbers: System, values: Mapping[Term, Value]) -> Frame[System]:
    """An empty array is written without the axes after its empty one, so those come from its domain."""
    frame, restored = Frame(numbers, values), {}
    for symbol, value in values.items():
        if np.size(value):
            continue
        with suppress(NoValue):
            shape, written = frame.declared_shape(symbol), np.shape(value).index(0) + 1
            if shape[:written] == np.shape(value)[:written]:
                restored[symbol] = value.reshape(shape)
    return Frame(numbers, {**values, **restored}) if restored else frame


def has_shape(symbol: Term, frame: Frame) -> bool:
    return np.shape(frame(symbol)) == frame.declared_shape(symbol)


def examine_in(numbers: Balls, statement: Statement, point: Point, sampling: Sampling | None) -> Outcome:
    admissible = False
    try:
        with numbers.active():
            frame = frame_at(numbers, point)
            if excluded := exclusion(statement.expanded, frame):
                return excluded
            admissible = True
            truth = frame(statement.expanded.conclusion)
            if truth is None:
                return _TooWide("its sides are too close to tell apart", admissible, tied=True)
            if truth:
                return Holds()
            return describe_failure(statement.conclusion, frame, as_witness(point), sampling)
    except Undefined as failure:
        return NotDefined(why_no_value(failure))
    except Indeterminate as failure:
        return _TooWide(f"it meets {failure}", admissible)
    except NoValue as failure:
        return Unknown(f"it needs {failure}", admissible, obstacle=failure)


def exclusion(statement: Statement, frame: Frame[Balls]) -> Outside | None:
    """The first hypothesis that the point misses. Raises if an assumption is undefined or undecided."""
    for symbol in (*statement.constants, *statement.variables):
        try:
            if not has_shape(symbol, frame):
                return Outside(f"{symbol} does not have the shape of {symbol.args[0]}")
            if not all(_certainly(condition, frame) for condition in domain_conditions(symbol)):
                return Outside(f"{symbol} is not in {symbol.args[0]}")
        except Undefined:  # such as real(0, 1/L] at L = 0, which an assumption may be about to exclude
            return Outside(f"{symbol.args[0]} has no members here")
    for assumption in statement.assumptions:
        if not _certainly(assumption, frame):
            return Outside(f"the assumption {excerpt(assumption)} is false")
    return None


def _certainly(condition: Term, frame: Frame[Balls]) -> bool:
    truth = frame(condition)
    if truth is None:
        raise Indeterminate(f"the hypothesis {excerpt(condition)}, which is too close to call")
    return bool(truth)


@lru_cache(maxsize=2000)
def domain_conditions(symbol: Term) -> tuple[Term, ...]:
    return tuple(map(expand, membership(symbol, symbol.args[0])))
