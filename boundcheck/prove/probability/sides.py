"""Which way an inequality leans on each probability or expectation in it."""

from collections.abc import Iterator

from boundcheck.algebra.ranges import Ranges
from boundcheck.kernel.goal import Goal
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import is_scalar, replaced
from boundcheck.terms.term import Term, is_random


def averages(goal: Goal, op: str, *, small: bool = True) -> list[Term]:
    """The P or E for which an upper bound may stand in the conclusion, or unless `small`, a lower one."""
    if not compares_numbers(goal.conclusion, ("le", "lt")) or not any(part.op == op for part in goal.parts):
        return []
    left, right = goal.conclusion.args
    ranges = goal.ranges
    leanings = [*_leanings(left, 1, ranges), *_leanings(right, -1, ranges)]
    wanted = 1 if small else -1
    found = (part for part, _ in leanings if part.op == op and is_random(part.args[0]))
    return [
        part
        for part in dict.fromkeys(found)
        if all(other == part and sign == wanted for other, sign in leanings if part in other.walk())
    ]


def _leanings(term: Term, sign: int, ranges: Ranges) -> Iterator[tuple[Term, int]]:
    """Parts that make up the term, each with the sign of its effect on it, or 0 if that is not known."""
    match term:
        case Term("add" | "sub" | "neg", (*first, last)):
            for part in first:
                yield from _leanings(part, sign, ranges)
            yield from _leanings(last, sign if term.op == "add" else -sign, ranges)
        case Term("mul" | "div", (left, right)) if is_scalar(left) and not has_average(right):
            yield from _leanings(left, sign * _sign(right, ranges), ranges)
        case Term("mul", (left, right)) if is_scalar(left) and not has_average(left):
            yield from _leanings(right, sign * _sign(left, ranges), ranges)
        case _:
            yield term, sign


def has_average(term: Term) -> bool:
    return any(part.op in ("P", "E") for part in term.walk())


def _sign(term: Term, ranges: Ranges) -> int:
    return 1 if ranges(term).nonnegative else -1 if ranges(term).nonpositive else 0


def with_bound(goal: Goal, average: Term, bound: Term, *facts: Term) -> Goal:
    """The goal with a bound in the place of a P or an E."""
    return goal.showing(replaced(goal.conclusion, {average: bound}), *facts)
