"""P and E in floats, by the best method that applies, and the operations that only exact forms use."""

from collections.abc import Iterable

import numpy as np

from boundcheck.evaluate import means
from boundcheck.evaluate.floats.arrays import Batched, lifted
from boundcheck.evaluate.floats.monte_carlo import sample_mean
from boundcheck.evaluate.floats.outcomes import chunks, outcome_value, outcome_values
from boundcheck.evaluate.floats.tails import TAILS
from boundcheck.evaluate.frame import Evaluators, Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import batch_of
from boundcheck.moments.crossings import crossings
from boundcheck.moments.events import is_solved
from boundcheck.operations.laws import tails_of
from boundcheck.support.signals import NeedsSampling, Undefined
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import INTEGER, rank
from boundcheck.terms.term import Term, is_random

MEANS = Evaluators()


def _all_hold(conditions: Iterable[Term], frame: Frame) -> Value:
    valid: Value = True
    for condition in conditions:
        valid = valid & (frame(condition) > 0)
    return valid


@MEANS.of("P", "E")
def _mean(term: Term, frame: Frame[Batched]) -> Value:
    if not term.bound:
        return outcome_value(term, frame)
    if is_random(term):
        return means.at_given_draws(term, frame)
    valid = _all_hold(means.conditions_of_laws(term), frame)
    if not np.any(valid):
        return np.full(frame.shape(term.sort), np.nan)
    value = _by_best_method(term, frame)
    return value if np.all(valid) else np.where(lifted(valid, rank(term.sort)), value, np.nan)


def _by_best_method(mean: Term, frame: Frame[Batched]) -> Value:
    if (value := means.by_exact_form(mean, frame)) is not None:
        return value
    if mean.op == "P" and is_solved(mean.args[0]):
        return _by_segments(mean, frame)
    if (value := _enumerated(mean, frame)) is not None:
        return value
    if (draws := frame.numbers.draws) is None:
        raise NeedsSampling("a sample, since no exact law is known,")
    draws.used = True
    return sample_mean(mean, frame, draws)


def _by_segments(mean: Term, frame: Frame) -> Value:
    """As in `rigorous.means`."""
    event, symbol = mean.args
    law, points = symbol.args[0], crossings(event) or ()
    ends = zip(means.support_of(symbol), (-np.inf, np.inf), strict=True)
    low, high = (infinite if end is None else frame(end) for end, infinite in ends)
    cuts = [np.where(np.isfinite(cut), cut, low) for cut in map(frame, points)]
    if symbol.sort == INTEGER:
        cuts = [np.round(cut) - step for cut in cuts for step in (0, 1)]
    shape = batch_of(frame, low, high, *cuts, *map(frame, law.args))
    edges = np.sort([np.broadcast_to(np.clip(cut, low, high), shape) for cut in (low, high, *cuts)], axis=0)
    family, *arguments = tails_of(law, edges, *map(frame, law.args))
    frame.numbers.meter.charge(150 + edges.size * (1.5 if family in ("beta", "binomial") else 0.4))
    below, above = TAILS[family](*arguments)
    masses = np.where(below[1:] < above[:-1], below[1:] - below[:-1], above[:-1] - above[1:])
    left, right = edges[:-1], edges[1:]
    middle = np.where(np.isinf(left), right - 1 - abs(right) / 8, (left + right) / 2)
    middle = np.nan_to_num(np.where(np.isinf(right), left + 1 + abs(left) / 8, middle))
    holds = outcome_values(mean, frame.bind({symbol: right if symbol.sort == INTEGER else middle}, len(left)))
    inside, outside = (np.where(masses == 0, 0, masses * each).sum(axis=0) for each in (holds, 1 - holds))
    return np.where(inside > 0.5, 1 - outside, inside)


def _enumerated(mean: Term, frame: Frame) -> Value | None:
    def greatest(last: Term) -> int:
        return int(np.fmax.reduce(np.minimum(frame(last), means.MAX_OUTCOMES), axis=None, initial=0))

    if (columns := means.all_outcomes(mean, frame, greatest)) is None:
        return None
    total, axes = 0.0, len(frame.batch)
    for chunk in chunks(mean, frame, max(map(len, columns.values()))):
        values, weights = {}, np.ones((len(chunk),) + (1,) * axes)
        for source, digits in columns.items():
            table = frame.bind({means.DIGIT: lifted(np.arange(source.base, dtype=float), axes)}, source.base)
            is_outcome = means.DIGIT <= source.outcomes.last
            chance = Term("if", [is_outcome, source.outcomes.chance, 0 * means.DIGIT])
            chances = table(chance) + 0 * table(means.DIGIT)
            taken = digits[chunk.start : chunk.stop]
            weights = weights * chances[taken].prod(axis=1)
            entries = np.moveaxis(table(source.outcomes.value)[taken], 1, -1)
            values[source.symbol] = entries.reshape(entries.shape[:-1] + source.shape)
        weights = lifted(weights, rank(mean.sort))
        outcomes = outcome_values(mean, frame.bind(values, len(chunk)))
        total = total + np.where(weights == 0, 0, weights * outcomes).sum(axis=0)
    return total


@MEANS.of("provided", "known_if")
def _guarded(term: Term, frame: Frame) -> Value:
    value, condition = term.args
    try:
        valid = _all_hold(conjuncts(condition), frame)
    except Undefined:
        if term.op == "provided":
            raise
        raise means.FormDoesNotApply("no exact law is known") from None
    return frame(value) if np.all(valid) else np.where(lifted(valid, rank(term.sort)), frame(value), np.nan)


@MEANS.of("pole")
def _pole(term: Term, frame: Frame) -> Value:
    residue, gap = term.args
    return frame(Term("known_if", [residue / gap, gap > 0]))


@MEANS.of("basis")
def _basis(term: Term, frame: Frame) -> Value:
    key, size = term.args
    return 1.0 * (np.arange(frame.size(size))[:, None] == lifted(frame(key), 2))


@MEANS.of("at_least_once")
def _at_least_once(term: Term, frame: Frame) -> Value:
    chance, count = map(frame, term.args)
    return np.where(count == 0, 0.0, -np.expm1(count * np.log1p(-np.minimum(chance, 1))))


@MEANS.of("binomial_chance")
def _binomial_chance(term: Term, frame: Frame) -> Value:
    # Logarithms of factorials would lose five digits at large n, and near ties would look like violations.
    from scipy.stats import binom

    hits, count, chance = map(frame, term.args)
    frame.numbers.meter.charge(100 + np.broadcast(hits, count, chance).size / 2)
    return binom.pmf(hits, count, np.where(chance < 1e-290, 0, chance))  # SciPy overflows below this
