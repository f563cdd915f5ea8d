"""Following a margin that falls as sizes grow, in long strides of a few points each.

A bound with a generous constant fails only at sizes that sampling cannot afford. The best point so far is
carried there instead, and nothing else is tried.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from boundcheck.search.sample.explorer import VISIT, Explorer
from boundcheck.search.sample.landscape import SizeChoice, Suspect
from boundcheck.search.sizes.choices import SizeChoices
from boundcheck.terms.term import Term

_FALL = 0.97  # what a doubling must do to the margin, and the rest of the search before a new pursuit
_TIGHT = 1e-6  # a bound that comes this close has no generous constant
_SHARE = 0.25  # of all the work
_MOST_WORK = 4 * VISIT  # for one stride
_WIDEST = 100  # the side of a matrix that can still be rounded and certified within the usual cap
_LONGEST = 10**13


class Pursuit:
    def __init__(self, explorer: Explorer, choices: SizeChoices) -> None:
        self._explorer, self._choices = explorer, choices
        self._began = explorer.meter.spent
        self._spent = 0.0
        self._pursued = float("inf")  # the margin from which the last pursuit set out

    def strides(self) -> Iterator[Suspect]:
        """Double each size, and then all of them, for as long as that pays. Nothing, if it is not yet due."""
        explorer, sizes = self._explorer, self._explorer.problem.sizes
        suspect, work = explorer.closest(), explorer.meter.spent - self._began
        if (
            suspect is None
            or not _TIGHT < suspect.margin < _FALL * self._pursued
            or self._spent > _SHARE * work
        ):
            return
        self._pursued = suspect.margin
        for growing in dict.fromkeys([*((size,) for size in sizes), sizes]):
            last_work = 0.0
            while last_work < _MOST_WORK / 2 and (choice := self._doubled(suspect.landscape.sizes, growing)):
                before = explorer.meter.spent
                reached = self._stride(suspect, choice)
                last_work = explorer.meter.spent - before
                self._spent += last_work
                if reached is None:
                    break
                yield (suspect := reached)

    def _doubled(self, choice: SizeChoice, growing: Sequence[Term]) -> SizeChoice | None:
        larger: SizeChoice | None = choice
        for size in growing:
            most = _WIDEST if size in self._explorer.problem.sides else _LONGEST
            value = Fraction(min(max(2 * int(choice[size]), 2), most))
            larger = larger and self._choices.changed(larger, size, value)
        return None if larger == choice else larger

    def _stride(self, suspect: Suspect, choice: SizeChoice) -> Suspect | None:
        """The point at these sizes, if its margin has fallen there."""
        if (reached := self._explorer.carry(suspect, choice, _MOST_WORK)) is None:
            return None
        score = reached.batch.score(self._explorer.problem.conclusion)[reached.row]
        return reached if score < _FALL * suspect.margin else None
