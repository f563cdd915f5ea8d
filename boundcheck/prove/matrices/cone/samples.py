"""Typical values for the scalar parameters of a goal, at which a linear programme can be solved."""

from collections.abc import Iterable, Iterator

import numpy as np

from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.kernel.goal import Goal
from boundcheck.prove.matrices.bases import implied_facts
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import bounds, compares_numbers
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_DRAWS = 1500
_ARITHMETIC = (
    "add",
    "sub",
    "neg",
    "mul",
    "div",
    "pow",
    "sqrt",
    "exp",
    "log",
    "abs",
    "min",
    "max",
    "le",
    "lt",
)


def samples(goal: Goal, parameters: list[Term], meter: Meter, count: int) -> list[dict[Term, float]]:
    """Points that meet as many of the goal's inequalities as random draws can."""
    if not parameters:
        return [{}]
    limits = [bound for symbol in goal.symbols if symbol.args for bound in bounds(symbol, symbol.args[0])]
    limits += [fact for fact in (*goal.facts, *implied_facts(goal)) if compares_numbers(fact, ("le", "lt"))]
    generator, ranges = np.random.default_rng(0), goal.ranges
    leaves = dict.fromkeys(_leaves([*parameters, *limits]))
    draws = {leaf: _draw(generator, leaf, signed=not ranges(leaf).nonnegative) for leaf in leaves}
    meter.charge(500 + 150 * (len(leaves) + len(limits)))
    numbers = Floats(meter)
    with numbers.active():
        frame = Frame(numbers, draws, (_DRAWS,))
        values = {atom: np.broadcast_to(frame(atom), _DRAWS) for atom in parameters}
        gaps = [frame(limit.args[1]) - frame(limit.args[0]) for limit in limits]
        score = sum((gap > 0 for gap in gaps), np.zeros(_DRAWS)) + sum(map(np.isfinite, values.values()))
    best = np.argsort(-score, kind="stable")[:count]
    return [{atom: float(np.nan_to_num(each[k], nan=1.0)) for atom, each in values.items()} for k in best]


def _leaves(terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        if term.op in _ARITHMETIC and all(map(is_scalar, term.args)):
            yield from _leaves(term.args)
        elif term.op not in ("number", "pi", "e"):
            yield term


def _draw(generator: np.random.Generator, leaf: Term, *, signed: bool) -> np.ndarray:
    if leaf.sort == INTEGER:
        return generator.integers(2, 40, _DRAWS).astype(float)
    signs = np.where(generator.random(_DRAWS) < 0.15, -1, 1) if signed else 1
    return np.asarray(signs * np.exp(generator.uniform(-2, 2, _DRAWS)))
