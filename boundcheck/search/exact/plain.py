"""Showing that some point meets the hypotheses, where the sizes are too large for the search to find one."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

import numpy as np

from boundcheck.certify.examination import frame_at
from boundcheck.claims.points import Point
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.operations.domains import MATRIX_DOMAINS, has_coupled_entries, holds_definite
from boundcheck.search.exact.judging import Judge
from boundcheck.search.sizes.choices import SizeChoices
from boundcheck.support.signals import NoValue, TooLarge
from boundcheck.terms.build import build
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sorts import Matrix, Scalar
from boundcheck.terms.term import Term

_MOST_ENTRIES = 300_000
_MOST_TRIES = 27


def without_idle_arrays(statement: Statement) -> Statement:
    """Hypotheses that can be met only if these can, without the arrays that nothing else mentions."""
    variables: list[Term] = []
    assumptions = list(statement.assumptions)
    for symbol in reversed(statement.variables):
        is_used = any(symbol in part.free for part in (*variables, *assumptions))
        stand_in = None if is_used or isinstance(symbol.sort, Scalar) else _inhabited(symbol, symbol.args[0])
        numbers, conditions = stand_in or ([symbol], [])
        variables[:0], assumptions[:0] = numbers, conditions
    conclusion = statement.hypotheses.conclusion
    return Statement(tuple(variables), tuple(assumptions), conclusion, statement.constants)


def _inhabited(symbol: Term, domain: Term) -> tuple[list[Term], list[Term]] | None:
    """Numbers to find and conditions to meet, which show that a domain has a member."""

    def whole(size: Term, least: int | None) -> list[Term]:
        return [build("eq", build("floor", size), size), *([] if least is None else [size >= least])]

    match domain:
        case Term("real" | "int"):
            return [symbol.rebuilt(domain)], []
        case Term(op, (size, *others)) if op in MATRIX_DOMAINS:
            needed = whole(size, MATRIX_DOMAINS[op].least_size)
            for other in others:
                needed += whole(other, 0)
                if MATRIX_DOMAINS[op].takes_rank:
                    needed.append(other <= size)
            return [], needed
        case Term("list", (each, start, stop)) if (entry := _inhabited(symbol, each)) is not None:
            return entry[0], [*whole(start, None), *whole(stop, None), *entry[1]]
    return None


def plain_points(judge: Judge, choices: SizeChoices) -> Iterator[Point]:
    """Zeros, ones and identities at the least sizes, moved to meet the assumptions where that can be done."""
    problem = judge.problem
    for choice in islice(choices.smallest(), 2):
        mixed = product((1, 0, 2), repeat=len(problem.free))
        uniform = [(level,) * len(problem.free) for level in (1, 0)]
        for levels in dict.fromkeys([*uniform, *islice(mixed, _MOST_TRIES)]):
            point = {**problem.constants, **choice}
            with suppress(NoValue):
                for symbol, level in zip(problem.free, levels, strict=True):
                    point[symbol] = _plain(judge, symbol, point, Fraction(level))
                yield judge.projector.projected(point, 0.1)
                if len(set(levels)) == 1 and (turned := _with_last_turned(point)):
                    yield judge.projector.projected(turned, 0.1)


def _with_last_turned(point: Point) -> Point | None:
    """With the last matrix moved to the last axes, where it can be orthogonal to another."""
    matrices = [symbol for symbol in point if isinstance(symbol.sort, Matrix) and not symbol.sort.is_square]
    return point | {matrices[-1]: point[matrices[-1]][::-1, ::-1]} if len(matrices) > 1 else None


def _plain(judge: Judge, symbol: Term, earlier: Point, level: Fraction) -> Value:
    numbers, domain = Balls(meter=judge.meter), element_domain(symbol.args[0])
    takes_rank = domain.op in MATRIX_DOMAINS and MATRIX_DOMAINS[domain.op].takes_rank
    with numbers.active():
        frame = frame_at(numbers, earlier)
        shape = frame.declared_shape(symbol)
        ranks = [frame.integer(rank) for rank in domain.args[1:] if takes_rank]
    if np.prod(shape, dtype=float) > _MOST_ENTRIES:
        raise TooLarge(f"more than {_MOST_ENTRIES:,} numbers for one point")
    judge.meter.charge(np.prod(shape, dtype=float))
    if domain.op in ("real", "int"):
        return np.full(shape, level)[()]
    if has_coupled_entries(domain.op) or holds_definite(domain.op):
        level = Fraction(1)
    value, diagonal = np.full(shape, Fraction(0)), np.arange(min(*shape[-2:], *ranks))
    value[..., diagonal, diagonal] = level
    return value
