"""The two sides of an inequality, wherever its terms were written."""

from collections.abc import Iterator
from functools import reduce
from operator import add, sub

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import has_matrices, is_loewner
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.matrices import Restate
from boundcheck.prove.arrangement import signed_summands
from boundcheck.prove.plans import Plan, then
from boundcheck.terms.logic import gap_of
from boundcheck.terms.parts import ONE, ZERO, is_scalar
from boundcheck.terms.sorts import sizes
from boundcheck.terms.term import Term

_LEAST = ("eigmin", "min")


def balanced(order: Term) -> Term:
    """The order with nothing subtracted on either side."""
    return order.rebuilt(*(_total(order, parts, []) for parts in _summands(order)))


def arrangements(order: Term) -> list[Term]:
    """The order as it is written, balanced, and with the terms in matrices alone on a side.

    It is not taken as written if a side only subtracts, since then the sides have changed places.
    """
    subtracted, added = _summands(order)
    (larger, above), (smaller, below) = (_by_matrices(parts) for parts in (added, subtracted))
    is_turned = any(minus and not plus for minus, plus in map(signed_summands, order.args))
    found = [
        balanced(order) if is_turned else order,
        balanced(order),
        order.rebuilt(_total(order, smaller, []), _total(order, added, below)),
        order.rebuilt(_total(order, subtracted, above), _total(order, larger, [])),
    ]
    return list(dict.fromkeys(found))


def _total(order: Term, added: list[Term], subtracted: list[Term]) -> Term:
    side, _ = order.args
    zero = ZERO if is_scalar(side) else Term("zeros", sizes(side.sort))
    return reduce(sub, subtracted, reduce(add, added) if added else zero)


def is_zero(side: Term) -> bool:
    return side == ZERO or side.op == "zeros"


def _summands(order: Term) -> list[list[Term]]:
    """Those that the gap takes away, and those that it adds."""
    return [[part for part in parts if not is_zero(part)] for parts in signed_summands(gap_of(order))]


def _by_matrices(parts: list[Term]) -> tuple[list[Term], list[Term]]:
    return list(filter(has_matrices, parts)), [part for part in parts if not has_matrices(part)]


def by_way_of(order: Term, goal: Goal, plan: Plan) -> Plan:
    """A plan for the goal, from one for an arrangement of its conclusion."""
    if order == goal.conclusion:
        return plan
    return then(Restate(order) if is_loewner(order) else Combination(((ONE, order),)), plan)


def obstacles(order: Term, *ops: str) -> list[Term]:
    """The maxima that an inequality bounds from above, and the minima that it bounds from below."""
    subtracted, added = _summands(order)
    found = [
        each for sign, parts in ((1, subtracted), (-1, added)) for p in parts for each in _signed(p, sign)
    ]
    return list(dict.fromkeys(p for p, sign in found if p.op in ops and (sign < 0) == (p.op in _LEAST)))


def _signed(term: Term, sign: int) -> Iterator[tuple[Term, int]]:
    """Which way each part pulls. It is only a guide to what is worth trying."""
    if not is_scalar(term) or not has_matrices(term) or term.bound or term.op in ("E", "P", "if"):
        return
    yield term, sign
    for position, part in enumerate(term.args):
        is_reciprocal = term.op == "pow" and term.args[1].op == "neg"
        reverses = term.op == "neg" or is_reciprocal or (position == 1 and term.op in ("sub", "div"))
        yield from _signed(part, -sign if reverses else sign)
