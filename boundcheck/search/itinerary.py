"""The order in which sizes are visited: the smallest, then ever larger ones, then wherever it pays."""

from collections.abc import Iterator
from itertools import islice

from boundcheck.search.cells import Cells
from boundcheck.search.explorer import GLANCE, VISIT, Explorer
from boundcheck.search.landscape import Cell, Lead
from boundcheck.search.pursuit import Pursuit
from boundcheck.terms.term import Term

Visits = Iterator[Lead | None]
_OPENING = 15  # visits, all at small sizes, before any trend is followed
_DEAR = 3000  # work for one point, past which a climb needs a falling margin


def itinerary(explorer: Explorer, cells: Cells) -> Visits:
    """Makes one visit for each item taken from it. It ends only if there is a single point to try."""
    pursuit = Pursuit(explorer, cells)
    for count, visit in enumerate(_visits(explorer, cells)):
        yield visit
        if count >= _OPENING:
            yield from pursuit.strides()


def _visits(explorer: Explorer, cells: Cells) -> Visits:
    sizes, smallest = explorer.problem.sizes, cells.smallest()
    first = list(islice(smallest, 10))
    # With many sizes the smallest cells all have one at its least, where most false identities still hold.
    generic = (cells.offset_by(dict.fromkeys(sizes, offset)) for offset in (1, 2))
    first += [cell for cell in generic if cell is not None and cell not in first]
    for cell in first:
        yield explorer.visit(cell, GLANCE if sizes else 2 * GLANCE)
    if not explorer.problem.variables:
        return
    for cell in first[: 3 if explorer.overhead < GLANCE else 0]:
        yield explorer.visit(cell, VISIT / 2)
    spreads = (0, 1) if len(sizes) > 1 else (0,)
    walks = [_climb(explorer, cells, size, others) for others in spreads for size in sizes]
    walks.append(explorer.visit(cell, GLANCE) for cell in islice(smallest, 24))
    wandering = _wander(explorer, cells, smallest)
    # The walks take turns, and descents get as much work as all of them together, or less if they are dear.
    credit, share = 0.0, 1 if explorer.overhead < GLANCE else 0.3
    while walks:
        before, walk = explorer.meter.spent, wandering if credit > 0 else walks.pop(0)
        for visit in islice(walk, 1):
            walks += [] if walk is wandering else [walk]
            credit += (explorer.meter.spent - before) * (-1 if walk is wandering else share)
            yield visit
    yield from wandering


def _climb(explorer: Explorer, cells: Cells, size: Term, others: int) -> Visits:
    """Up one size's ladder, each rung starting from the last, descending while the margin keeps falling."""
    best, is_falling, is_cheap = explorer.promising(), True, explorer.overhead < GLANCE
    rungs = iter(cells.ladder(size))
    for offset in rungs:
        # Where a rung is dear, every other one is skipped and none is descended.
        offset = offset if is_cheap else next(rungs, offset)
        cell, before = cells.with_one_large(size, offset, others), explorer.meter.spent
        if cell is None:
            continue
        reached = explorer.visit(cell, VISIT / 2 if is_falling and is_cheap else 2 * GLANCE, near=best)
        spent = explorer.meter.spent - before
        yield reached
        if reached is None:
            return
        is_falling = best is None or 1e-9 < reached.margin < 1.05 * best.margin
        # A margin that keeps falling is worth following to dearer sizes.
        if spent > (4 if is_falling else 2) * VISIT or (not is_falling and reached.landscape.cost > _DEAR):
            return
        best, is_cheap = reached, is_cheap and reached.landscape.overhead < GLANCE


def _wander(explorer: Explorer, cells: Cells, untried: Iterator[Cell]) -> Visits:
    """Descents without end, near one of the best points so far or at random sizes."""
    problem, rng = explorer.problem, explorer.rng
    far_credit = 0.0
    while True:
        before = explorer.meter.spent
        explorer.meter.charge(500)
        # Where a choice of sizes is one point, half of the work can go to those at which several are large.
        is_far = not problem.free and far_credit > 0
        if is_far:
            cell = cells.scattered()
            yield None if cell is None else explorer.visit(cell, GLANCE)
        elif problem.sizes and rng.random() < 0.3 and (near := explorer.promising()):
            moves = near.landscape.cost < GLANCE and rng.random() < 0.7
            neighbour = cells.near(near.landscape.cell) if moves else None
            yield explorer.visit(neighbour or near.landscape.cell, VISIT, near=near)
        else:
            cell = (None if problem.free else next(untried, None)) or cells.random()
            yield None if cell is None else explorer.visit(cell, VISIT * rng.choice([0.5, 1, 1, 2]))
        far_credit += (explorer.meter.spent - before) * (-1 if is_far else 1)
