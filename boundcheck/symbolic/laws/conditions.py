"""Conditions that must hold for every value of some indices."""

from boundcheck.symbolic.laws.polynomials import Range
from boundcheck.symbolic.laws.randomness import is_evident
from boundcheck.symbolic.rewriting import substitute
from boundcheck.symbolic.term import Term


def for_all(conditions: list[Term], ranges: tuple[Range, ...]) -> list[Term]:
    """The conditions for every value of these indices, without those that the ranges make evident."""
    kept = [condition for condition in conditions if not _follows(condition, ranges)]
    for each in reversed(ranges):
        kept = [_throughout(condition, each) for condition in kept]
    return kept


def _throughout(condition: Term, each: Range) -> Term:
    counter, start, stop = each
    return Term("all", [condition, *each]) if counter in condition.free else (start >= stop) | condition


def _follows(condition: Term, ranges: tuple[Range, ...]) -> bool:
    """Whether a comparison holds at both ends of each range in which it is linear."""
    if condition.op not in ("le", "lt") or not ranges:
        return is_evident(condition)
    counter, start, stop = ranges[-1]
    if counter not in condition.free:
        return _follows(condition, ranges[:-1])
    is_linear = all(
        part.op in ("le", "lt", "add", "sub", "index") for part in condition.walk() if counter in part.free
    )
    ends = (substitute(condition, {counter: end}) for end in (start, stop - 1))
    return is_linear and all(_implied(end, start, stop, ranges[:-1]) for end in ends)


def _implied(condition: Term, start: Term, stop: Term, outer: tuple[Range, ...]) -> bool:
    """Given that the range from start to stop is not empty."""
    low, high = condition.args
    return _follows(condition, outer) or _follows(condition.rebuilt(low + stop - 1, high + start), outer)
