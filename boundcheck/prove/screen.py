"""A look at a few random points, to spare the search a goal that is false. It can only cost a proof."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce

import numpy as np

from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.kernel.goal import Goal
from boundcheck.search.sample.charts import decode, fields
from boundcheck.search.sample.proposals import ordinary, simple
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import element_domain
from boundcheck.terms.parts import is_scalar, parts_of
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import COMPARISONS, Term

_CANDIDATES = 400  # for the integers, most of which the facts about them will reject
_SIZES = 3
_POINTS = 48
_WORK = 15_000
_MOST_ENTRIES = 2500
_VISIBLE = 1e-10
_TINY = 1e-6
_CLEAR = 1e-6  # a relative violation that is not rounding


def looks_false(goal: Goal, meter: Meter) -> bool:
    if any(part.op in ("P", "E", "random") for part in goal.parts):
        return False
    if any(part.op == "forall" for part in parts_of(goal.conclusion)):
        return False  # floats take it for false wherever they find no certificate
    numbers, rng = Floats(meter), np.random.default_rng(0)
    with suppress(NoValue, np.linalg.LinAlgError), numbers.active(), meter.at_most(_WORK):
        return any(_fails(goal, sizes, numbers, rng) for sizes in _integers(goal, numbers, rng))
    return False


def _integers(goal: Goal, numbers: Floats, rng: np.random.Generator) -> list[dict[Term, Value]]:
    """A few values for the integers, small ones first, that meet the facts about them alone."""
    symbols = [symbol for symbol in goal.symbols if all(part.sort == INTEGER for part in symbol.free)]
    values: dict[Term, Value] = {}
    for symbol in symbols:
        if symbol.op == "index":
            values[symbol] = rng.integers(0, 5, _CANDIDATES).astype(float)
        else:
            steps = np.log(rng.integers(0, 6, _CANDIDATES) + 0.1)
            values[symbol] = decode(symbol, [steps], Frame(numbers, values, (_CANDIDATES,)))
    frame, admitted = Frame(numbers, values, (_CANDIDATES,)), np.ones(_CANDIDATES, bool)
    for fact in goal.facts:
        admitted &= frame(fact) > 0 if fact.free <= values.keys() else True
    rows = {tuple(values[symbol][at] for symbol in symbols) for at in np.flatnonzero(admitted)[:12]}
    ordered = sorted(rows, key=lambda row: (sum(map(abs, row)), row))
    spread = ordered[:: max(1, -(-len(ordered) // _SIZES))]
    return [dict(zip(symbols, row, strict=True)) for row in spread]


def _fails(goal: Goal, sizes: Mapping[Term, Value], numbers: Floats, rng: np.random.Generator) -> bool:
    values = dict(sizes)
    for symbol in (symbol for symbol in goal.symbols if symbol not in sizes):
        frame = Frame(numbers, values, (_POINTS,))
        if math.prod(frame.shape(symbol.sort)) > _MOST_ENTRIES:
            return False  # drawing the points would take the work that the proof needs
        coordinates = [
            np.concatenate(
                [
                    simple(rng, kind, (_POINTS // 3, *shape)),
                    1.5 * ordinary(rng, kind, (_POINTS - _POINTS // 3, *shape)),
                ]
            )
            for kind, shape in fields(symbol, frame)
        ]
        values[symbol] = decode(symbol, coordinates, frame)
        numbers.meter.charge(120)
    frame = Frame(numbers, values, (_POINTS,))
    broken = reduce(np.logical_or, (_is_broken(link, frame) for link in conjuncts(goal.conclusion)))
    for symbol, value in values.items():
        broken = broken & (_is_ordinary(symbol, value).reshape((*np.shape(value)[:1], -1)).all(axis=-1))
    for fact in goal.facts:
        broken = broken & (frame(fact) > 0) if np.any(broken) else broken
    return bool(np.any(broken))


def _is_ordinary(symbol: Term, value: Value) -> Value:
    """Entry by entry. Next to an open end at 0, a quotient such as (exp(x) - 1)/x is all rounding."""
    is_real = bool(symbol.args) and element_domain(symbol.args[0]).op == "real"
    return np.isfinite(value) & ((value == 0) | (np.abs(value) >= _TINY * is_real))


def _is_broken(link: Term, frame: Frame) -> Value:
    margin = frame(link)
    broken = (margin < -_CLEAR) & (margin >= -1)  # below that is a tie, which may be rounding
    if link.op not in COMPARISONS:
        return broken
    gap = np.abs(frame(link.args[1] - link.args[0]))  # 0 against 1e-17 is a large relative gap
    return broken & ((gap if is_scalar(link.args[0]) else gap.max(axis=(-2, -1), initial=0)) > _VISIBLE)
