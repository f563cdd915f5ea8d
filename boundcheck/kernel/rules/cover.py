"""An inequality between elementary functions, box by box.

The certificate is a tree of cuts, with a reason for each box. On a box the unknowns vary independently over
the reals. An undefined operation counts as 0 there, as it does in `algebra`, and never at the goal's points.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from boundcheck.algebra.calculus import (
    SMOOTH,
    bases_of_exponentials,
    cancelled,
    derivative,
    factored,
    is_smooth_in,
    smoothness,
)
from boundcheck.algebra.polynomials import cleared, normal, simplified
from boundcheck.algebra.ranges import Enclosure
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected, Rule, require
from boundcheck.numbers.intervals import Interval
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import compares_numbers, gap_of
from boundcheck.terms.parts import is_scalar, parts_of, replaced
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

Box = dict[Term, Interval]  # by coordinate
ELEMENTARY = (*SMOOTH, *REAL_FUNCTIONS, "min", "max", "number", "pi", "e")
_WORK_PER_PART = 35


@dataclass(frozen=True)
class Enclosed:
    """Interval arithmetic shows the sign of the function, as it is written or once it is factored."""

    factored: bool


@dataclass(frozen=True)
class Monotone:
    """The function has its sign on one face of the box, and grows away from that face."""

    axis: int
    rises: bool  # so the face is the lower one
    face: Sign | None  # of the function simplified there, unless it is enclosed as it is written
    slope: Sign
    by_slope: bool  # strictness comes from the slope, since the face is not part of the box


@dataclass(frozen=True)
class Shown:
    """The gap has its sign on the box. It may first be multiplied by its denominators."""

    cleared: bool
    sign: Sign


@dataclass(frozen=True)
class Excluded:
    """A fact fails all over the box."""

    fact: Term


@dataclass(frozen=True)
class Cut:
    axis: int
    at: Term
    below: Tree
    above: Tree


Sign = Enclosed | Monotone
Tree = Cut | Excluded | Shown


@dataclass(frozen=True)
class Cover(Rule, name="cover"):
    """The boxes of the tree cover the ranges of the unknowns. An axis is a position among those."""

    unknowns: tuple[Term, ...]
    tree: Tree

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        space = Space(goal, self.unknowns, meter)
        for box, reason in space.leaves(self.tree, space.whole):
            if isinstance(reason, Excluded):
                require(space.excludes(reason.fact, box), "the fact does not exclude the box")
            else:
                gap = space.cleared_gap() if reason.cleared else space.gap
                Positivity(gap, box, goal.conclusion.op == "lt", meter).check(reason.sign)
        return ()


@cache
def coordinate(axis: int) -> Term:
    return Term("variable", [unbounded("real")], f"#{axis}")


class Space:
    """A goal with a coordinate in the place of each unknown."""

    def __init__(self, goal: Goal, unknowns: tuple[Term, ...], meter: Meter) -> None:
        require(compares_numbers(goal.conclusion, ("le", "lt")), "it is no inequality between numbers")
        require(all(map(is_scalar, unknowns)), "an unknown is no number")
        self._goal, self._meter = goal, meter
        self.unknowns = {coordinate(axis): unknown for axis, unknown in enumerate(unknowns)}
        self.whole: Box = {x: goal.ranges(unknown) for x, unknown in self.unknowns.items()}
        self.gap = self._in_coordinates(gap_of(goal.conclusion))
        require(self.gap.free == self.unknowns.keys(), "the gap is no function of just these unknowns")
        is_elementary = all(part.op in ELEMENTARY or part in self.unknowns for part in parts_of(self.gap))
        require(is_elementary, "the gap is not elementary")

    def _in_coordinates(self, term: Term) -> Term:
        return replaced(term, {unknown: x for x, unknown in self.unknowns.items()})

    def cleared_gap(self) -> Term:
        top, denominators = cleared(normal(self.gap))
        bottoms = (replaced(bottom, self.unknowns) for bottom, _ in denominators)
        require(all(self._goal.ranges(each).positive for each in bottoms), "a denominator may be negative")
        require(denominators, "there is nothing to clear")
        return top.as_term()

    def excludes(self, fact: Term, box: Box) -> bool:
        self._meter.charge(150)
        return fact in self._goal.facts and Enclosure(box).decides(self._in_coordinates(fact)) is False

    def halves(self, box: Box, x: Term, at: Fraction) -> tuple[Box, Box]:
        is_integer = self.unknowns[x].sort == INTEGER
        last, first = (Fraction(math.floor(at)), Fraction(math.floor(at) + 1)) if is_integer else (at, at)
        below, above = box[x] & Interval(high=last), box[x] & Interval(low=first)
        require(not below.empty and not above.empty, "a cut misses its box")
        return {**box, x: below}, {**box, x: above}

    def leaves(self, tree: Tree, box: Box) -> list[tuple[Box, Excluded | Shown]]:
        if not isinstance(tree, Cut):
            return [(box, tree)]
        if tree.at.value is None:
            raise Rejected("a cut must be at a number")
        below, above = self.halves(box, coordinate(tree.axis), tree.at.value)
        return self.leaves(tree.below, below) + self.leaves(tree.above, above)


@dataclass(frozen=True)
class Positivity:
    """That a function of the coordinates is positive, or at least not negative, all over a box."""

    function: Term
    box: Box
    strict: bool
    meter: Meter

    def check(self, sign: Sign) -> None:
        if isinstance(sign, Enclosed):
            require(not sign.factored or not self.enclosure().partial, "a factor that cancels may be 0")
            form = replace(self, function=factored(self.function)) if sign.factored else self
            require(self.is_met_by(form.values()), "intervals do not show the sign on a box")
            return
        x = coordinate(sign.axis)
        face, slope = self.face(x, rises=sign.rises), self.slope(x)
        if sign.by_slope:
            is_open = self.box[x].open_low if sign.rises else self.box[x].open_high
            require(self.strict and is_open, "the slope gives no strictness on the face")
            face = replace(face, strict=False)
        (face.simplified_at(x) if sign.face else face).check(sign.face or Enclosed(factored=False))
        growth = slope.function if sign.rises else -slope.function
        replace(slope, function=growth, strict=sign.by_slope).check(sign.slope)

    def enclosure(self) -> Enclosure:
        enclosure = Enclosure(self.box)
        enclosure(self.function)
        self.meter.charge(_WORK_PER_PART * len(enclosure.values))
        return enclosure

    def values(self) -> Interval:
        return self.enclosure()(self.function)

    def is_met_by(self, values: Interval) -> bool:
        return values.positive if self.strict else values.nonnegative

    def slope(self, x: Term) -> Positivity:
        """Of the derivative, between the two faces across x. It is right if `face` accepts the function."""
        span = self.box[x]
        require(span.low < span.high and is_smooth_in(self.function, x), "there is no smooth path")
        inside = {**self.box, x: replace(span, open_low=True, open_high=True)}
        # A power of a negative base is defined only at a whole exponent, where its derivative is right too.
        bases = (Enclosure(inside)(gap_of(need)) for need in smoothness(self.function, x))
        require(all(base.nonzero for base in bases), "the function may have no derivative")
        return replace(self, function=cancelled(derivative(self.function, x)), box=inside)

    def face(self, x: Term, *, rises: bool) -> Positivity:
        """On one face across x. The function must be defined and continuous on the box with that face."""
        end = self.box[x].low if rises else self.box[x].high
        if isinstance(end, float):
            raise Rejected("the box has no such face")
        closed = replace(self, box={**self.box, x: self.box[x] | Interval.point(end)}).enclosure()
        is_continuous = all(closed(base).positive for base in bases_of_exponentials(self.function, x))
        require(is_continuous and not closed.partial, "the function may jump, or be undefined")
        return replace(self, box={**self.box, x: Interval.point(end)})

    def simplified_at(self, x: Term) -> Positivity:
        """On a face across x. Terms that are equal there cancel only in the normal form."""
        self.meter.charge(40 * self.function.size)
        value = number(Fraction(self.box[x].low))
        return replace(self, function=simplified(replaced(self.function, {x: value})))
