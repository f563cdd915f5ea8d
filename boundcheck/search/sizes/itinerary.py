"""The order in which sizes are visited: the smallest, then ever larger ones, then wherever it pays."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from boundcheck.search.sample.explorer import SHORT_VISIT, VISIT, Explorer
from boundcheck.search.sample.landscape import SizeChoice, Suspect
from boundcheck.search.sizes.choices import SizeChoices
from boundcheck.terms.term import Term

Visits = Iterator[Suspect | None]
_OPENING = 15  # visits, all at small sizes, before any trend is followed
_EXPENSIVE = 3000  # work for one point, past which a climb needs a falling margin
_FALL = 0.97  # what a doubling must do to the margin, and the rest of the search before a new pursuit
_TIGHT = 1e-6  # a bound that comes this close has no generous constant
_SHARE = 0.25  # of all the work
_MOST_WORK = 4 * VISIT  # for one stride
_WIDEST = 100  # the side of a matrix that can still be rounded and certified within the usual cap
_LONGEST = 10**13


def itinerary(explorer: Explorer, choices: SizeChoices) -> Visits:
    """Makes one visit for each item taken from it. It ends only if there is a single point to try."""
    pursuit = Pursuit(explorer, choices)
    for count, visit in enumerate(_visits(explorer, choices)):
        yield visit
        if count >= _OPENING:
            yield from pursuit.strides()


def _visits(explorer: Explorer, choices: SizeChoices) -> Visits:
    sizes, smallest = explorer.problem.sizes, choices.smallest()
    first = list(islice(smallest, 10))
    # With many sizes the smallest choices all have one at its least, where most false identities still hold.
    generic = (choices.offset_by(dict.fromkeys(sizes, offset)) for offset in (1, 2))
    first += [choice for choice in generic if choice is not None and choice not in first]
    for choice in first:
        yield explorer.visit(choice, SHORT_VISIT if sizes else 2 * SHORT_VISIT)
    if not explorer.problem.variables:
        return
    if explorer.overhead < SHORT_VISIT:
        for choice in first[:3]:
            yield explorer.visit(choice, VISIT / 2)
    spreads = (0, 1) if len(sizes) > 1 else (0,)
    walks = [_climb(explorer, choices, size, others) for others in spreads for size in sizes]
    walks.append(explorer.visit(choice, SHORT_VISIT) for choice in islice(smallest, 24))
    wandering = _wander(explorer, choices, smallest)
    # The walks take turns, and descents get as much work as all of them together, less if they are expensive.
    credit, share = 0.0, 1 if explorer.overhead < SHORT_VISIT else 0.3
    while walks:
        before, walk = explorer.meter.spent, wandering if credit > 0 else walks.pop(0)
        for visit in islice(walk, 1):
            if walk is not wandering:
                walks.append(walk)
            credit += (explorer.meter.spent - before) * (-1 if walk is wandering else share)
            yield visit
    yield from wandering


def _climb(explorer: Explorer, choices: SizeChoices, size: Term, others: int) -> Visits:
    """One size grows, each visit starting from the last, with descents while the margin keeps falling."""
    best, is_falling, is_cheap = explorer.promising(), True, explorer.overhead < SHORT_VISIT
    offsets = iter(choices.far_offsets(size))
    for offset in offsets:
        # Where a visit is expensive, every other size is skipped and there is no descent.
        offset = offset if is_cheap else next(offsets, offset)
        choice, before = choices.with_one_large(size, offset, others), explorer.meter.spent
        if choice is None:
            continue
        reached = explorer.visit(choice, VISIT / 2 if is_falling and is_cheap else 2 * SHORT_VISIT, near=best)
        spent = explorer.meter.spent - before
        yield reached
        if reached is None:
            return
        is_falling = best is None or 1e-9 < reached.margin < 1.05 * best.margin
        # A margin that keeps falling is worth following to more expensive sizes.
        is_costly = spent > 2 * VISIT or reached.landscape.cost > _EXPENSIVE
        if spent > 4 * VISIT or (is_costly and not is_falling):
            return
        best, is_cheap = reached, is_cheap and reached.landscape.overhead < SHORT_VISIT


def _wander(explorer: Explorer, choices: SizeChoices, untried: Iterator[SizeChoice]) -> Visits:
    """Descents without end, near one of the best points so far or at random sizes."""
    problem, rng = explorer.problem, explorer.rng
    far_credit = 0.0
    while True:
        before = explorer.meter.spent
        explorer.meter.charge(500)
        # Where a choice of sizes is one point, half of the work can go to those at which several are large.
        is_far = not problem.free and far_credit > 0
        if is_far:
            choice = choices.scattered()
            yield None if choice is None else explorer.visit(choice, SHORT_VISIT)
        elif problem.sizes and rng.random() < 0.3 and (near := explorer.promising()):
            moves = near.landscape.cost < SHORT_VISIT and rng.random() < 0.7
            neighbour = choices.near(near.landscape.sizes) if moves else None
            yield explorer.visit(neighbour or near.landscape.sizes, VISIT, near=near)
        else:
            choice = (None if problem.free else next(untried, None)) or choices.random()
            yield None if choice is None else explorer.visit(choice, VISIT * rng.choice([0.5, 1, 1, 2]))
        far_credit += (explorer.meter.spent - before) * (-1 if is_far else 1)


class Pursuit:
    """Follows a margin that falls as sizes grow, in long strides of a few points each.

    A bound with a generous constant fails only at sizes that sampling cannot afford. The best point so far is
    carried there instead, and nothing else is tried.
    """

    def __init__(self, explorer: Explorer, choices: SizeChoices) -> None:
        self._explorer, self._choices = explorer, choices
        self._began = explorer.meter.spent
        self._spent = 0.0
        self._pursued = float("inf")  # the margin from which the last pursuit set out

    def strides(self) -> Iterator[Suspect]:
        """Double each size, and then all of them, for as long as that pays. Nothing, if it is not yet due."""
        explorer, sizes = self._explorer, self._explorer.problem.sizes
        suspect, work = explorer.closest(), explorer.meter.spent - self._began
        is_due = self._spent <= _SHARE * work
        if suspect is None or not is_due or not _TIGHT < suspect.margin < _FALL * self._pursued:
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
