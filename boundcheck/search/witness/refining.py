"""After a counterexample: a simpler one."""

from contextlib import suppress
from itertools import islice

import numpy as np

from boundcheck.claims.points import Point
from boundcheck.evaluate.numbers import Value
from boundcheck.search.exact.judging import Counterexample
from boundcheck.search.run import Search
from boundcheck.search.sample import proposals
from boundcheck.search.sample.explorer import VISIT
from boundcheck.search.sample.landscape import Landscape, Suspect
from boundcheck.search.witness.shrinking import complexity, shrunk_by_sampling, shrunk_counterexample
from boundcheck.support.signals import NoValue

_WORK = 250_000  # for each stage
_MOST_ENTRIES = 1000  # past this, no point is simple enough to repay projecting another


def simplest(search: Search, found: Counterexample) -> Counterexample:
    with suppress(NoValue):
        if found.violation.sampling is not None:
            return shrunk_by_sampling(search.judge, found, 3 * _WORK)
        found = _among_simple_points(search, found)
        return shrunk_counterexample(search.judge, found, _WORK)
    return found


def _among_simple_points(search: Search, found: Counterexample) -> Counterexample:
    """A better start, if points of small integers and simple fractions fail at these or smaller sizes."""
    if not search.problem.free or any(np.size(value) > _MOST_ENTRIES for value in found.point.values()):
        return found
    own, end = {size: found.point[size] for size in search.problem.sizes}, search.meter.spent + _WORK
    is_subtle = not search.judge.estimates([found.point])[0] < 0  # floats cannot see it
    smallest = islice(search.choices.smallest(), 4 if is_subtle else 0)
    smaller = [choice for choice in smallest if choice != own and all(choice[s] <= own[s] for s in own)]
    for choice in (*smaller, own):
        points = _simple_points(search, search.explorer.landscape(choice), is_subtle)
        for point in sorted(points, key=complexity):
            if search.meter.spent > end or (choice == own and complexity(point) >= complexity(found.point)):
                break
            if simpler := search.judge.decide(point):
                return simpler
    return found


def _simple_points(search: Search, landscape: Landscape, is_subtle: bool) -> list[Point]:
    coordinates = landscape.propose(landscape.affordable(2 * VISIT, 12_000), [proposals.simple])
    batch = search.explorer.assess(landscape, coordinates)
    if is_subtle:
        rows = np.flatnonzero(batch.suspect | batch.violated)[:25]
    else:
        order = np.argsort(sum(map(_untidiness, batch.values.values())), kind="stable")
        rows = order[batch.violated[order]][:12]
    affordable = rows[: max(1, 400 // (1 + landscape.dimension))]
    return [search.judge.exact(Suspect(landscape, batch, int(row)), 1e-6) for row in affordable]


def _untidiness(values: Value) -> Value:
    """For each point of a batch. Meeting an assumption may have moved a simple entry to an irrational one."""
    is_moved = np.abs(12 * values - np.rint(12 * values)) > 1e-9
    weights = np.abs(np.log(np.abs(values) + (values == 0))) + (values != 0) + (values < 0) / 5 + 4 * is_moved
    return weights.reshape(len(weights), -1).sum(axis=1)
