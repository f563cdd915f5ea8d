"""After a counterexample: the worst one, and the factor that would mend the bound."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

import numpy as np

from boundcheck.certify.ratios import BEYOND, covering, ratio_at
from boundcheck.claims.evidence import Mend
from boundcheck.claims.points import Point
from boundcheck.evaluate.numbers import Value
from boundcheck.search.exact.judging import Counterexample
from boundcheck.search.rounding import rounded, simple_near
from boundcheck.search.run import Search
from boundcheck.search.sample.explorer import SHORT_VISIT, VISIT, Explorer
from boundcheck.search.sample.landscape import SizeChoice, Suspect
from boundcheck.search.sample.ledger import in_three_digits
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

_WORK = 250_000  # for each stage
_LARGE = 1e4  # a ratio past which it is worth asking whether it has any bound
_PUSH = 100


def worst_and_mend(search: Search, found: Counterexample) -> tuple[Counterexample, Mend | None]:
    """Floats are least accurate at the extremes, so a factor always comes from a certified point."""
    if found.violation.sampling is not None:
        return found, None
    if search.explorer.deepest is None and search.problem.variables and found.violation.relative > 1e-9:
        search.survey(_WORK * 0.3)
    search.deepen(_WORK * 0.6)
    growing = _at_doubled_sizes(search)
    ledger, certified, before = search.explorer.ledger, [found], search.meter.spent
    for suspect in dict.fromkeys(filter(None, (search.explorer.deepest, ledger.steepest))):
        with suppress(NoValue), search.meter.at_most(_WORK):
            certified += filter(None, [search.judge.confirm(suspect, keep=0.999)])
    suspected = max(ledger.records, default=0) if search.meter.spent - before > _WORK else 0
    certified += search.worst_enumerated(_WORK)
    rated = [(_ratio(search, each.point), each) for each in certified]
    # Rounding that keeps a margin near −1 may still lose most of the ratio.
    for tolerance in (1e-6, 0.0):
        is_short = max(ledger.records, default=0) > 1.001 * max(ratio for ratio, _ in rated)
        if is_short and ledger.steepest is not None and not suspected:
            finer = search.judge.decide(search.judge.exact(ledger.steepest, tolerance), _WORK / 4)
            if finer:
                rated.append((_ratio(search, finer.point), finer))
    for run in _with_doubled_counts(search, found):
        along = [_ratio(search, each.point) for each in run]
        # Short of what the search has seen, a rise says nothing of where the ratio ends.
        if along[-1] > 1.02 * max(ledger.records, default=math.inf):
            rated.append((along[-1], run[-1]))
            growing = growing or _if_growing(along)
    worst = max(rated, key=lambda pair: (pair[1].violation.relative, np.nan_to_num(pair[0])))[1]
    if not ledger.is_mendable or not all(ratio > 1 for ratio, _ in rated):
        return worst, None
    ratio, steepest = max(rated, key=lambda pair: pair[0])
    if math.isinf(ratio):
        growing = ()
    elif ratio >= _LARGE and (run_on := _pushed(search, ratio, steepest)):
        (ratio, steepest), growing = run_on[-1], tuple(in_three_digits(each) for each, _ in run_on)
    suspected = min(max(suspected, *growing[-1:], 0), BEYOND)
    beyond = in_three_digits(suspected) if suspected > 1.01 * ratio else None
    witness = steepest.violation.witness
    return worst, Mend(covering(ratio), growing, witness, beyond, search.problem.is_complemented)


def _pushed(search: Search, ratio: float, start: Counterexample) -> list[tuple[float, Counterexample]]:
    """Four violations, each further out than the last and with twice its ratio, if some move gives that."""
    end = search.meter.spent + _WORK / 6
    for move in _moves(search, start.point):
        run = [(ratio, start)]
        while len(run) < 4 and search.meter.spent < end:
            last = run[-1][1].point
            moved = last | {symbol: change(last[symbol]) for symbol, change in move.items()}
            further = search.judge.decide(search.judge.projector.projected(moved, 1e-9))
            if further is None or not 2 * run[-1][0] < (greater := _ratio(search, further.point)) < math.inf:
                break
            run.append((greater, further))
        if len(run) == 4:
            return run
    return []


def _moves(search: Search, point: Point) -> Iterator[dict[Term, Callable[[Value], Value]]]:
    """Each variable outwards, towards zero or a simple number nearby, or with its small entries smaller."""

    def towards(anchor: Value) -> Callable[[Value], Value]:
        return lambda value: anchor + (value - anchor) / _PUSH

    for symbol in search.problem.free:
        if np.any(point[symbol]):
            yield {symbol: lambda value: value * _PUSH}
            yield {symbol: towards(Fraction(0))}
            if isinstance(symbol.sort, Scalar):
                yield {symbol: towards(simple_near(point[symbol], 1e-3))}
            else:
                yield {symbol: lambda array: array * np.abs(array) / np.abs(array).max()}
    # A matrix that is nearly singular is rounded to one that is.
    with suppress(OverflowError):
        yield {symbol: towards(rounded(symbol, point[symbol], 1e-2)) for symbol in search.problem.free}


def _at_doubled_sizes(search: Search) -> tuple[float, ...]:
    """The ratios as one size doubles again and again, if they show no sign of levelling off."""
    explorer, end = search.explorer, search.meter.spent + _WORK
    for symbol in filter(_is_unbounded, search.problem.sizes):
        suspect, ratios = explorer.deepest, [explorer.ledger.records[-1:]]
        while suspect and len(ratios) < 4 and search.meter.spent < end:
            sizes = suspect.landscape.sizes
            choice = search.choices.changed(sizes, symbol, 2 * max(sizes[symbol], Fraction(1)))
            suspect = _moved(explorer, suspect, choice) if choice else None
            if explorer.ledger.records[-1:] <= [1.02 * ratio for ratio in ratios[-1]]:
                break
            ratios.append(explorer.ledger.records[-1:])
        if growing := _if_growing([ratio for latest in ratios for ratio in latest]):
            return growing
    return ()


def _with_doubled_counts(search: Search, found: Counterexample) -> Iterator[list[Counterexample]]:
    """For each count, the witness and those that doubling it gives, for as long as they fail."""
    for count in filter(_is_unbounded, search.problem.statement.expanded.counts):
        run = [found]
        for factor in (2, 4, 8):
            if (longer := search.judge.decide(found.point | {count: factor * found.point[count]})) is None:
                break
            run.append(longer)
        if run[1:]:
            yield run


def _is_unbounded(symbol: Term) -> bool:
    return is_infinite(symbol.args[0].args[1])


def _if_growing(ratios: list[float]) -> tuple[float, ...]:
    """Four ratios at doubled sizes, unless they show a sign of levelling off."""
    gains = [after - before for before, after in pairwise(ratios)]
    is_growing = len(gains) == 3 and gains[2] >= 0.95 * gains[1] and gains[1] > 0.02 * ratios[1]
    return tuple(map(in_three_digits, ratios)) if is_growing else ()


def _moved(explorer: Explorer, suspect: Suspect, choice: SizeChoice) -> Suspect | None:
    """The point at other sizes, improved there if that is cheap."""
    if suspect.landscape.cost < 500 and explorer.overhead < SHORT_VISIT:
        return explorer.visit(choice, VISIT / 3, near=suspect, stops_early=False)
    return explorer.carry(suspect, choice, VISIT)


def _ratio(search: Search, point: Point) -> float:
    with search.meter.at_most(8 * _WORK):
        return ratio_at(search.problem.statement, point, search.meter)
