"""Guessing half lines that cover an event in one number. The guess is always checked, as a subgoal."""

from dataclasses import dataclass

from boundcheck.algebra.calculus import cancelled
from boundcheck.algebra.ranges import Ranges
from boundcheck.terms.guards import literal
from boundcheck.terms.logic import compares_numbers, negation
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.term import Term, is_random

_MAX_COVERS = 4


@dataclass(frozen=True)
class Tail:
    """The values at or above a level, or at or below it."""

    level: Term
    upper: bool

    def holds_at(self, value: Term) -> Term:
        return value >= self.level if self.upper else value <= self.level


def covers(event: Term, unknown: Term, ranges: Ranges) -> list[list[Tail]]:
    """Alternatives, each of which is a list of tails that together seem to hold the event."""
    match event:
        case Term("not", (inner,)) if negation(inner) != event:
            return covers(negation(inner), unknown, ranges)
        case Term("eq", (left, right)) if compares_numbers(event):
            return covers((left <= right) & (left >= right), unknown, ranges)
        case Term("and", parts):
            return [cover for part in parts for cover in covers(part, unknown, ranges)]
        case Term("or", (first, *rest)):
            others = covers(Term("or", rest), unknown, ranges) if rest else [[]]
            return [cover + other for cover in covers(first, unknown, ranges) for other in others][
                :_MAX_COVERS
            ]
        case Term("le" | "lt", (left, right)) if is_scalar(left) and is_random(left) != is_random(right):
            side, tail = (right, Tail(left, True)) if is_random(right) else (left, Tail(right, False))
            found = _peeled(side, tail, unknown, ranges)
            return [[Tail(cancelled(each.level), each.upper) for each in cover] for cover in found]
    return []


def _peeled(term: Term, tail: Tail, unknown: Term, ranges: Ranges) -> list[list[Tail]]:
    """Covers for the event that a term lies in a tail, found by undoing its outermost operation."""
    if term == unknown:
        return [[tail]]
    varying = [arg for arg in term.args if is_random(arg)]
    if len(varying) != 1:
        return []
    inner, level, upper = varying[0], tail.level, tail.upper
    on_left = inner == term.args[0]
    other = term.args[-1 if on_left else 0]

    def at(value: Term, *, flip: bool = False) -> list[list[Tail]]:
        return _peeled(inner, Tail(value, upper != flip), unknown, ranges)

    match term.op:
        case "add":
            return at(level - other)
        case "sub":
            return at(level + other) if on_left else at(other - level, flip=True)
        case "neg":
            return at(-level, flip=True)
        case "div" if not on_left:
            return at(other / level, flip=True)
        case "mul" | "div":
            return at(level / other if term.op == "mul" else level * other, flip=ranges(other).nonpositive)
        case "sqrt":
            return at(level**2)
        case "exp" | "log":
            return at(Term("log" if term.op == "exp" else "exp", [level]))
        case "pow" if inner.op == "sqrt" and literal(other) == 2:
            return _peeled(inner.args[0], tail, unknown, ranges)
        case "abs" | "pow" if term.op == "abs" or literal(other) == 2:
            radius = level if term.op == "abs" else Term("sqrt", [level])
            high, low = at(radius), at(ZERO - radius, flip=True)
            return [a + b for a in high for b in low] if upper else high + low
    return []
