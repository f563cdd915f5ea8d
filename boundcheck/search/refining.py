"""After a counterexample: a simpler one."""

from contextlib import suppress
from itertools import islice

import numpy as np

from boundcheck.claims.points import Point
from boundcheck.evaluate.numbers import Value
from boundcheck.search import proposals
from boundcheck.search.explorer import VISIT
from boundcheck.search.hunt import Hunt
from boundcheck.search.judging import Counterexample
from boundcheck.search.landscape import Landscape, Lead
from boundcheck.search.shrinking import shrunk_by_sampling, shrunk_counterexample
from boundcheck.search.simplifications import complexity
from boundcheck.support.signals import NoValue

_WORK = 250_000  # for each stage
_MOST_ENTRIES = 1000  # past this, no point is simple enough to repay settling another


def simplest(hunt: Hunt, found: Counterexample) -> Counterexample:
    with suppress(NoValue):
        if found.violation.sampling is not None:
            return shrunk_by_sampling(hunt.judge, found, 3 * _WORK)
        found = _among_simple_points(hunt, found)
        return shrunk_counterexample(hunt.judge, found, _WORK)
    return found


def _among_simple_points(hunt: Hunt, found: Counterexample) -> Counterexample:
    """A better start, if points of small integers and simple fractions fail at these or smaller sizes."""
    if not hunt.problem.free or any(np.size(value) > _MOST_ENTRIES for value in found.point.values()):
        return found
    own, end = {size: found.point[size] for size in hunt.problem.sizes}, hunt.meter.spent + _WORK
    is_subtle = not hunt.judge.estimates([found.point])[0] < 0  # floats cannot see it
    smaller = [
        c for c in islice(hunt.cells.smallest(), 4 * is_subtle) if c != own and all(c[s] <= own[s] for s in c)
    ]
    for cell in (*smaller, own):
        points = _simple_points(hunt, hunt.explorer.landscape(cell), is_subtle)
        for point in sorted(points, key=complexity):
            if hunt.meter.spent > end or (cell == own and complexity(point) >= complexity(found.point)):
                break
            if simpler := hunt.judge.decide(point):
                return simpler
    return found


def _simple_points(hunt: Hunt, landscape: Landscape, is_subtle: bool) -> list[Point]:
    batch = hunt.explorer.assess(
        landscape, landscape.propose(landscape.affordable(2 * VISIT, 12_000), [proposals.simple])
    )
    if is_subtle:
        rows = np.flatnonzero(batch.suspect | batch.violated)[:25]
    else:
        order = np.argsort(sum(map(_untidiness, batch.values.values())), kind="stable")
        rows = order[batch.violated[order]][:12]
    affordable = rows[: max(1, 400 // (1 + landscape.dimension))]
    return [hunt.judge.exact(Lead(landscape, batch, int(row)), 1e-6) for row in affordable]


def _untidiness(values: Value) -> Value:
    """For each point of a batch. Meeting an assumption may have moved a simple entry to an irrational one."""
    is_moved = np.abs(12 * values - np.rint(12 * values)) > 1e-9
    weights = np.abs(np.log(np.abs(values) + (values == 0))) + (values != 0) + (values < 0) / 5 + 4 * is_moved
    return weights.reshape(len(weights), -1).sum(axis=1)
