"""What to make of sides that balls cannot tell apart.

Balls never show that two irrational values are equal. Either they are, and then a strict inequality or a
division fails there, or their difference was lost beside a far larger number, as in 1 - exp(-10^9) < 1.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from flint import arb, fmpq

from boundcheck.certify.examination import exclusion, frame_at
from boundcheck.claims.points import Point
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.evaluate.rigorous.rationals import is_exact
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue, Undefined
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

BLUR_BITS = 2200  # of a zero that was solved for: at the highest precision, its ball counts as narrow
# Values that may be neared faster than any power.
_LIMITS = {name: [end.value for end in f.image.ends if end.is_open] for name, f in REAL_FUNCTIONS.items()}
_LIMITS["P"] = [0, 1]


@dataclass(frozen=True)
class Presumption:
    """What follows at a point if values that agree to the precision are equal. It certifies nothing."""

    holds: bool = False
    failure: str = ""  # how the statement would fail
    is_lost: bool = False  # agreement means nothing here, since the numbers outran the precision


class _Presuming(DivergenceAwareBalls):
    """Balls that take a narrow ball for the zero or the integer inside it."""

    def __init__(self, precision: int, meter: Meter) -> None:
        super().__init__(precision, meter=meter)
        self.is_lost = False
        self._narrow, self._extreme = fmpq(1, 2 ** (precision // 2)), fmpq(2 ** (precision // 4))
        floor = self.functions["floor"]
        self.functions = {**self.functions, "floor": lambda value: floor(self._snapped(value))}

    def _snapped(self, value: Value) -> Value:
        if is_exact(value) or not value.rad() < self._narrow:
            return value
        if value.contains(0):
            return fmpq(0)
        # FLINT aborts the process if asked for the integer in a ball with an astronomic exponent.
        whole = value.unique_fmpz() if fmpq(1, 2) < abs(value) < self._extreme else None
        return value if whole is None else fmpq(whole)

    def sign(self, value: Value) -> int | None:
        sign = super().sign(value)
        return super().sign(self._snapped(value)) if sign is None else sign

    def whole(self, value: Value) -> int | None:
        return super().whole(self._snapped(value))

    def rounded(self, term: Term, value: Value) -> Value:
        for entry in value.flat if isinstance(value, np.ndarray) else [value]:
            if isinstance(entry, arb | fmpq):
                size = abs(entry)
                self.is_lost |= not size < self._extreme or 0 < size * self._extreme < 1
            if isinstance(entry, arb) and not entry.is_exact():
                self.is_lost |= any(map(entry.contains, _LIMITS.get(term.op, ())))
        return super().rounded(term, value)


def presume(
    statement: Statement,
    point: Point,
    meter: Meter,
    precision: int,
    moved: Mapping[Term, Term] | None = None,
    blurred: Term | None = None,
) -> Presumption:
    """The variables in `moved` take the values of terms instead, which may be irrational.

    The one that is `blurred` stands for an irrational number that agrees with its value to `BLUR_BITS`.
    """
    numbers = _Presuming(precision, meter)
    try:
        with numbers.active():
            frame = frame_at(numbers, point)
            frame = frame.bind({symbol: frame(term) for symbol, term in (moved or {}).items()})
            if blurred is not None:
                frame = frame.bind({blurred: frame(blurred) + arb(0, 1) / 2**BLUR_BITS})
            if exclusion(statement.expanded, frame):
                return Presumption()
            truth = frame(statement.expanded.conclusion)
        failure = "it is false" if truth is False else ""
    except Undefined as error:
        truth, failure = False, f"it is undefined ({error})"
    except NoValue:
        truth = None
    if numbers.is_lost or truth is None:
        return Presumption(is_lost=True)
    return Presumption(truth, failure)


def is_strict(statement: Term, *, negated: bool = False) -> bool:
    """Whether equal sides may count against it."""
    match statement:
        case Term("not", (part,)):
            return is_strict(part, negated=not negated)
        case Term("and" | "or", parts):
            return any(is_strict(part, negated=negated) for part in parts)
        case Term("all" | "any", (body, *_)):
            return is_strict(body, negated=negated)
    return (statement.op in ("le", "eq")) == negated


def strict_gap(link: Term) -> Term | None:
    """A number whose vanishing makes a strict link fail, if the link compares numbers."""
    match link:
        case Term("lt" | "ne", (left, right)) if isinstance(left.sort, Scalar):
            return right - left
        case Term("all", (body, *span)) if (gap := strict_gap(body)) is not None:
            return Term("prod", [gap, *span])
    return None


def with_room(statement: Term) -> Term:
    """The statement made strict, so that it fails where it had held only because two sides meet."""
    match statement:
        case Term("le" | "eq", sides):
            return Term("lt" if statement.op == "le" else "ne", sides)
        case Term("and" | "or", parts):
            return statement.rebuilt(*map(with_room, parts))
        case Term("all" | "any", (body, *span)):
            return statement.rebuilt(with_room(body), *span)
    return statement
