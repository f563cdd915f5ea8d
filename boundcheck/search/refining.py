"""After a counterexample: a simpler one, the worst one, and the factor that would mend the bound."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np

from boundcheck.certify.examination import frame_at
from boundcheck.certify.ratios import BEYOND
from boundcheck.claims.evidence import Mend
from boundcheck.claims.points import Point
from boundcheck.lowering.balls import Balls
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.signals import NoValue
from boundcheck.search import proposals
from boundcheck.search.explorer import GLANCE, VISIT, Explorer
from boundcheck.search.hunt import Hunt
from boundcheck.search.judging import Counterexample
from boundcheck.search.landscape import Cell, Landscape, Lead
from boundcheck.search.ledger import in_three_digits
from boundcheck.search.shrinking import shrunk_by_sampling, shrunk_counterexample
from boundcheck.search.simplifications import complexity

_WORK = 250_000  # for each stage
_UNBOUNDED = 1e4  # a ratio past which no factor is offered


def simplest(hunt: Hunt, found: Counterexample) -> Counterexample:
    with suppress(NoValue):
        if found.violation.sampling is not None:
            return shrunk_by_sampling(hunt.judge, found, 3 * _WORK)
        found = _among_simple_points(hunt, found)
        return shrunk_counterexample(hunt.judge, found, _WORK)
    return found


def _among_simple_points(hunt: Hunt, found: Counterexample) -> Counterexample:
    """A better start, if points of small integers and simple fractions fail at these or smaller sizes."""
    if not hunt.problem.free:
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


def worst_and_mend(hunt: Hunt, found: Counterexample) -> tuple[Counterexample, Mend | None]:
    """Floats are least accurate at the extremes, so those count only if certified, or too dear to certify."""
    if found.violation.sampling is not None:
        return found, None
    hunt.deepen(_WORK * 0.6)
    by_size = _at_doubled_sizes(hunt)
    ledger, certified, before = hunt.explorer.ledger, [found], hunt.meter.spent
    for lead in dict.fromkeys(filter(None, (hunt.explorer.deepest, ledger.steepest))):
        with suppress(NoValue), hunt.meter.at_most(_WORK):
            certified += filter(None, [hunt.judge.confirm(lead, keep=0.999)])
    uncertified = ledger.records[-1:] if hunt.meter.spent - before > _WORK else []
    for run in _with_doubled_counts(hunt, found):
        along = [_ratio(hunt, each.point) for each in run]
        # Short of what the search has seen, a rise says nothing of where the ratio ends.
        if along[-1] > 1.02 * max(ledger.records, default=math.inf):
            certified, by_size = [*certified, run[-1]], by_size or _if_growing(along)
    worst = max(certified, key=lambda each: each.violation.relative)
    ratios = [_ratio(hunt, each.point) for each in certified] + uncertified
    if not ledger.is_mendable or not all(ratio > 1 for ratio in ratios):
        return worst, None
    factor = min(max(ratios), BEYOND)
    if factor >= _UNBOUNDED:
        by_decade = {
            int(math.log10(r)): r for r in sorted([*ratios, *ledger.records]) if r < min(factor, BEYOND / 2)
        }
        return worst, Mend(
            in_three_digits(factor), tuple(map(in_three_digits, [*by_decade.values()][-4:] or [factor]))
        )
    # Rounded up in its fourth digit past 1, so that it really covers the points seen.
    unit = 10.0 ** (math.floor(math.log10(factor - 1)) - 3)
    return worst, Mend(float(f"{1 + math.ceil((factor - 1) / unit) * unit:.15g}"), by_size)


def _at_doubled_sizes(hunt: Hunt) -> tuple[float, ...]:
    """The ratios as one size doubles again and again, if they show no sign of levelling off."""
    explorer, end = hunt.explorer, hunt.meter.spent + _WORK
    for symbol in hunt.problem.sizes:
        lead, ratios = explorer.deepest, [explorer.ledger.records[-1:]]
        while lead and len(ratios) < 4 and hunt.meter.spent < end:
            cell = hunt.cells.changed(
                lead.landscape.cell, symbol, 2 * max(lead.landscape.cell[symbol], Fraction(1))
            )
            lead = _moved(explorer, lead, cell) if cell else None
            if explorer.ledger.records[-1:] <= [1.02 * ratio for ratio in ratios[-1]]:
                break
            ratios.append(explorer.ledger.records[-1:])
        if growing := _if_growing([ratio for latest in ratios for ratio in latest]):
            return growing
    return ()


def _with_doubled_counts(hunt: Hunt, found: Counterexample) -> Iterator[list[Counterexample]]:
    """For each count, the witness and those that doubling it gives, for as long as they fail."""
    for count in hunt.problem.statement.expanded.counts:
        run = [found]
        for factor in (2, 4, 8):
            if (longer := hunt.judge.decide(found.point | {count: factor * found.point[count]})) is None:
                break
            run.append(longer)
        if run[1:]:
            yield run


def _if_growing(ratios: list[float]) -> tuple[float, ...]:
    """Four ratios at doubled sizes, unless they show a sign of levelling off."""
    gains = [after - before for before, after in pairwise(ratios)]
    is_growing = len(gains) == 3 and gains[2] >= 0.95 * gains[1] and gains[1] > 0.02 * ratios[1]
    return tuple(map(in_three_digits, ratios)) if is_growing else ()


def _moved(explorer: Explorer, lead: Lead, cell: Cell) -> Lead | None:
    """The point at other sizes, improved there if that is cheap."""
    if lead.landscape.cost < 500 and explorer.overhead < GLANCE:
        return explorer.visit(cell, VISIT / 3, near=lead, hasty=False)
    return explorer.carry(lead, cell, VISIT)


def _ratio(hunt: Hunt, point: Point) -> float:
    numbers = Balls(meter=hunt.meter)
    try:
        with numbers.active(), hunt.meter.at_most(8 * _WORK):
            return (
                math.nan
                if hunt.problem.ratio is None
                else float(frame_at(numbers, point)(hunt.problem.ratio))
            )
    except (NoValue, OverflowError):
        return math.nan
