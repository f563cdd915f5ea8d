"""Which sizes to try: all the smallest, then ever larger ones, and neighbours of the promising."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

import numpy as np

from boundcheck.certify.examination import domain_conditions
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.search.problem import Problem
from boundcheck.search.sample.landscape import SizeChoice
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.sizes import polynomial
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_SIDES = (5, 6, 8, 12, 24)  # offsets for the side of a matrix
_LENGTHS = (6, 9, 14, 22, 34, 60, 100, 250, 1000, 4000, 20_000, 70_000, 200_000)
_SCATTER = 5000


def _width(symbol: Term) -> int:
    """At most how many values a size has."""
    low, high = (end.value for end in symbol.args[0].args)
    return _LENGTHS[-1] if low is None or high is None else int(high - low) + 1


class SizeChoices:
    def __init__(self, problem: Problem, meter: Meter, rng: np.random.Generator) -> None:
        self.problem, self.rng, self._numbers = problem, rng, Balls(meter=meter)
        known = {*problem.sizes, *problem.constants}
        own = [c for size in problem.sizes for c in domain_conditions(size) if c.free <= known]
        self._conditions = (*own, *problem.size_conditions)
        self._bounds = {symbol: self._lower_bounds(symbol) for symbol in problem.sizes}

    def _frame(self, choice: SizeChoice) -> Frame:
        values = {**self.problem.constants, **choice}
        return Frame(self._numbers, {symbol: self._numbers.number(value) for symbol, value in values.items()})

    def admits(self, choice: SizeChoice) -> bool:
        """False only if a condition on the sizes alone is false."""
        frame = self._frame(choice)
        with self._numbers.active():
            for condition in self._conditions:
                with suppress(NoValue):
                    if frame(condition) is False:
                        return False
        return True

    def _lower_bounds(self, symbol: Term) -> list[Term]:
        low = integer_ends(symbol.args[0])[0] if symbol.sort == INTEGER else symbol.args[0].args[0]
        bounds = [] if is_infinite(low) else [low]
        for link in self.problem.size_conditions:
            gap = polynomial(link.args[1] - link.args[0]) if link.op in ("le", "lt", "eq") else {}
            slope = gap.get((symbol,), 0)
            if slope > 0 or (slope and link.op == "eq"):
                bounds.append((symbol * slope - link.args[1] + link.args[0]).subs(symbol, 0) / slope)
        return [Term("ceil", [bound]) for bound in bounds]

    def least(self, symbol: Term, earlier: SizeChoice) -> Fraction:
        """Where to start counting: the greatest lower bound that the domain and assumptions state."""
        frame, values = self._frame(earlier), []
        with self._numbers.active():
            for bound in self._bounds[symbol]:
                with suppress(NoValue):
                    values.append(frame.integer(bound))
        return Fraction(max(values, default=-2))

    def _at(self, value: Callable[[Term, Fraction], Fraction]) -> SizeChoice | None:
        choice: dict[Term, Fraction] = {}
        for symbol in self.problem.sizes:
            choice[symbol] = value(symbol, self.least(symbol, choice))
        return choice if self.admits(choice) else None

    def offset_by(self, offsets: dict[Term, int]) -> SizeChoice | None:
        return self._at(lambda symbol, least: least + offsets[symbol])

    def smallest(self) -> Iterator[SizeChoice]:
        """In order of their total distance from the least sizes."""
        sizes = self.problem.sizes
        reach = max(2, int(3000 ** (1 / max(1, len(sizes)))))
        points = product(*(range(min(reach, 60, _width(size))) for size in sizes))
        grid = sorted(islice(points, 5000), key=lambda offsets: (sum(offsets), max(offsets, default=0)))
        choices = (self.offset_by(dict(zip(sizes, offsets, strict=True))) for offsets in grid)
        return (choice for choice in choices if choice is not None)

    def far_offsets(self, symbol: Term) -> tuple[int, ...]:
        return _SIDES if symbol in self.problem.sides else _LENGTHS

    def with_one_large(self, symbol: Term, offset: int, others: int) -> SizeChoice | None:
        """One size far out, and the rest this far from their least, or as far as they have to be."""
        offsets = dict.fromkeys(self.problem.sizes, others)
        for attempt in range(12):
            far = offsets | {symbol: offset + attempt // 2}
            if choice := self.offset_by(far) or self._highest(symbol, offsets, offset):
                return choice
            offsets = {size: int(self.rng.integers(offset + 2 if attempt % 2 else 3)) for size in offsets}
        return None

    def _highest(self, symbol: Term, others: dict[Term, int], offset: int) -> SizeChoice | None:
        high = integer_ends(symbol.args[0])[1].value if symbol.sort == INTEGER else None
        if high is None:
            return None
        return self._at(lambda size, low: min(high, low + offset) if size == symbol else low + others[size])

    def random(self) -> SizeChoice | None:
        """Mostly small in every size, and now and then large in some."""

        def offset(symbol: Term) -> int:
            if self.rng.random() < 0.7:
                return int(self.rng.choice([0, 1, 1, 1, 2, 2, 2, 2, 3, 4]))
            far = self.far_offsets(symbol)[: 3 if symbol in self.problem.sides else 8]
            return int(self.rng.choice(far) * self.rng.uniform(0.8, 1.2))

        tries = (self.offset_by({symbol: offset(symbol) for symbol in self.problem.sizes}) for _ in range(20))
        return next((choice for choice in tries if choice is not None), None)

    def scattered(self) -> SizeChoice | None:
        """Each size anywhere in its reach, evenly in its logarithm."""
        reach = {s: _SIDES[-1] if s in self.problem.sides else _SCATTER for s in self.problem.sizes}
        tries = (self.offset_by({s: int(reach[s] ** self.rng.random()) for s in reach}) for _ in range(20))
        return next((choice for choice in tries if choice is not None), None)

    def near(self, choice: SizeChoice) -> SizeChoice | None:
        if not choice:
            return None
        symbol = self.problem.sizes[self.rng.integers(len(choice))]
        factor = self.rng.choice([0.7, 0.9, 1.1, 1.4, 2, 2, 3])
        value = round(choice[symbol] * Fraction(factor))
        if value == choice[symbol]:
            value += 1 if factor > 1 else -1
        return self.changed(choice, symbol, Fraction(value))

    def changed(self, choice: SizeChoice, symbol: Term, value: Fraction) -> SizeChoice | None:
        """The sizes with one size changed, and any later one raised if it has to be."""
        return self._at(lambda size, least: value if size == symbol else max(least, choice[size]))
