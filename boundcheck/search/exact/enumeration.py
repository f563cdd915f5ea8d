"""Trying integers one by one: all of a small domain, and the first members of any other.

Floats screen the points in batches. What they leave in doubt is decided exactly, and then as many of the
rest as the work allows, since floats can be sure and wrong.
"""

from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np

from boundcheck.claims.points import Point
from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.search.exact.judging import CERTIFYING, Counterexample, Judge
from boundcheck.search.exact.members import Members
from boundcheck.search.sample.landscape import NO_HIT, WholeFloats, has_huge_integers, holds_in_floats
from boundcheck.search.sample.ledger import Standing
from boundcheck.support.signals import NoValue

_TINY = 500  # points, that are gone through before any other search and whatever the effort
_BATCH_WORK = 20_000
_MOST_BATCH_WORK = 400_000
_RECHECKING = 400_000  # work, on points that floats have passed


class Enumeration:
    def __init__(self, judge: Judge, members: Members, seed: int) -> None:
        self._judge, self._members, self._draws = judge, members, Draws(seed)
        self.is_complete = members.is_complete
        self.is_tiny = members.is_complete and len(members.rows) <= _TINY
        self.is_finished = False  # there is nothing left for any search to do
        self.is_exhaustive = False  # every point was decided
        self.is_rigorous = False  # and none of them by floats alone
        self._is_whole = True  # no point so far was left undecided

    def steps(self) -> Iterator[Counterexample | None]:
        tied, held = [self._members.rows[:0]], [self._members.rows[:0]]
        for batch, margins in self._screened():
            tied.append(batch[margins == TIE])
            if len(tied[-1]) and not self._judge.ledger.has_met:
                self._judge.ledger.has_met = self._judge.sides_meet(self._members.point(tied[-1][0]))
            held.append(batch[(margins > 0) & (margins < TIE)])
            yield from self._decide_doubtful(batch, margins)
            yield None
        if self.is_complete:
            self.is_exhaustive = self._is_whole
        if not self._draws.used:
            is_rechecked = yield from self._recheck(np.vstack([*tied, *held]))
            self.is_exhaustive &= self._is_whole
            self.is_rigorous = self.is_exhaustive and is_rechecked
            self.is_finished = self.is_complete

    def worst(self, work: float) -> Counterexample | None:
        """The point of least margin among as many as this much work can screen, if it is a violation."""
        end, least, row = self._judge.meter.spent + work, 0.0, None
        for batch, margins in self._screened():
            margins = np.where(margins > -TIE, margins, 0)
            if margins.min() < least:
                least, row = margins.min(), batch[margins.argmin()]
            if self._judge.meter.spent > end:
                break
        return None if row is None else self._judge.decide(self._members.point(row), work)

    def _screened(self) -> Iterator[tuple[Value, Value]]:
        """Batches of rows with their margins, each sized by what the one before cost."""
        rows, meter = self._members.rows, self._judge.meter
        first, count = 0, 16
        while first < len(rows):
            before, batch = meter.spent, rows[first : first + count]
            margins = self._margins(batch)
            first += count
            count = int(np.clip(count * _BATCH_WORK / (1 + meter.spent - before), 1, min(4 * count, 50_000)))
            yield batch, margins

    def _decide_doubtful(self, rows: Value, margins: Value) -> Iterator[Counterexample | None]:
        """The points that floats did not pass. Of sampled ones, only the worst is worth a certificate."""
        if self._draws.used:
            self._is_whole &= bool((margins > NO_HIT).all())
            if (worst := np.where(margins > -TIE, margins, 0)).min() < 0:
                yield self._judge.by_sampling(self._members.point(rows[worst.argmin()]))
            return
        for row in rows[~(margins > 0)]:
            yield self._decide(row)

    def _recheck(self, rows: Value) -> Generator[Counterexample | None, None, bool]:
        spent = 0.0
        for row in rows:
            if spent > _RECHECKING:
                return False
            before = self._judge.meter.spent
            found = self._decide(row)
            spent += self._judge.meter.spent - before
            yield found
        return True

    def _decide(self, row: Value) -> Counterexample | None:
        before = self._judge.undecided
        found = self._judge.decide(self._members.point(row), CERTIFYING)
        self._is_whole &= self._judge.undecided == before
        return found

    def _margins(self, rows: Value) -> Value:
        """Infinite at a point that is clearly excluded, and NaN where floats cannot tell."""
        margins = np.full(len(rows), np.nan)
        # After a failure, the rest are decided one by one.
        with suppress(NoValue), self._judge.meter.at_most(_MOST_BATCH_WORK):
            for known, positions in self._members.groups(rows, self._judge.problem.shaping):
                margins[positions] = self._assess(rows[positions], known)
        return margins

    def _assess(self, rows: Value, known: Point) -> Value:
        problem, numbers = self._judge.problem, WholeFloats(self._judge.meter, self._draws)
        numbers.meter.charge(200 + rows.size / 20)
        with numbers.active():
            values = {s: self._members.floats(s, rows, known) for s in problem.variables if s not in known}
            values |= {symbol: numbers.number(value) for symbol, value in known.items()}
            frame = Frame(numbers, values, (len(rows),))
            excluded, tied, defined = np.zeros((3, len(rows)), bool)
            defined |= ~has_huge_integers(values)
            for hypothesis in problem.hypotheses:
                margin = frame(hypothesis)
                excluded |= defined & (margin < 0) & (margin > -TIE)
                tied |= defined & (margin == -TIE)
                defined &= ~np.isnan(margin)
            margins = np.where(defined, frame(problem.conclusion), np.nan)
        # A tie in a strict assumption excludes a point, but rounding may have made it, so failures go on.
        excluded |= tied & ((margins > 0) | self._draws.used)
        held, tied = holds_in_floats(np.where(excluded, np.nan, margins), self._draws)
        standings = {Standing.HELD: held, Standing.TIED: tied}
        if self._draws.used:  # otherwise the rest are decided exactly
            standings[Standing.UNDECIDED] = ~(held | tied | excluded)
        self._judge.ledger.count(frame, margins, standings, is_random=True)
        return np.where(excluded, np.inf, margins)
