"""Each hypothesis and both sides of a statement whose variables are all fixed, for people to read."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Literal

from boundcheck.certify.examination import frame_at
from boundcheck.certify.sides import shown_sides, why_no_value
from boundcheck.claims.points import Point
from boundcheck.claims.result import Evaluated
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.frame import Frame, instances
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.rewriting import expand, unfold
from boundcheck.terms.term import COMPARISONS, Term

_MOST_INSTANCES = 30  # of one `all` or `any`; a longer one is given as a whole
_WORK = 5_000_000


def only_point(statement: Statement) -> Point | None:
    """The values of the variables, if each domain is one number and there is no constant."""
    point = {}
    for symbol in statement.expanded.variables:
        domain = symbol.args[0]
        if domain.op != "int" or domain.args[0].value is None or domain.args[0] != domain.args[1]:
            return None
        point[symbol] = domain.args[0].value
    return None if statement.constants else point


def evaluation(statement: Statement) -> tuple[Evaluated, ...]:
    """Nothing, if the statement is about more than one point."""
    if (point := only_point(statement)) is None:
        return ()
    numbers = DivergenceAwareBalls(512, exact_bits=20_000, meter=Meter(allowance=_WORK))
    with numbers.active():
        frame = frame_at(numbers, point)
        assumed = [row for part in statement.assumptions for row in _rows("assume", part, frame, {})]
        return *assumed, *_rows("show", statement.conclusion, frame, {})


def false_assumption(statement: Statement) -> Term | None:
    """The first that is false at the statement's only point, if it has just one."""
    if (point := only_point(statement)) is None:
        return None
    numbers = DivergenceAwareBalls(512, exact_bits=20_000, meter=Meter(allowance=_WORK))
    with suppress(NoValue), numbers.active():
        frame = frame_at(numbers, point)
        return next((part for part in statement.assumptions if frame(expand(part)) is False), None)
    return None


def _rows(
    role: Literal["assume", "show"], part: Term, frame: Frame[Balls], indices: dict[str, int]
) -> Iterator[Evaluated]:
    """One row for each comparison. An `or` or an `any` has its own too, since its parts need not hold."""
    while part.op == "call":
        part = unfold(part)
    row, inside = Evaluated(role, part, indices), []
    try:
        if part.op in ("and", "or"):
            inside = [(link, frame, indices) for link in part.args]
        elif part.op in ("all", "any"):
            body, counter = part.args[:2]
            frames = list(islice(instances(expand(part), frame), _MOST_INSTANCES + 1))
            if len(frames) <= _MOST_INSTANCES:
                inside = [(body, each, indices | {counter.name: each.integer(counter)}) for each in frames]
        row = replace(row, holds=frame(expand(part)))
        if part.op in COMPARISONS:
            left, right = shown_sides(part, frame)
            row = replace(row, left=left, right=right)
    except NoValue as failure:
        row = replace(row, obstacle=why_no_value(failure))
    if not inside or part.op in ("or", "any"):
        yield row
    for link, inner, place in inside:
        yield from _rows(role, link, inner, place)
