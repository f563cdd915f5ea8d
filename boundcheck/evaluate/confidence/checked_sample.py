"""The sample behind an enclosure. It is computed in floats, which are checked twice.

A perturbed pass finds the draws that rounding or a cutoff could have tipped, and those are computed again
in balls. So are a few of the others, in case floats are wrong in a way that the perturbed pass does not see.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from flint import arb

from boundcheck.evaluate.confidence.nested import is_rough
from boundcheck.evaluate.confidence.perturbed import (
    DOUBT,
    Fixed,
    PerturbedFloats,
    PerturbedFrame,
    short_fractions,
)
from boundcheck.evaluate.draws import Draws, NoTailBound, fixed_parts
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.floats.outcomes import outcome_values, sample_frames
from boundcheck.evaluate.floats.single_draws import at_draw, exactly, recomputed
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import out_of_range
from boundcheck.evaluate.rigorous.means import outcome_value
from boundcheck.support.meter import require_room
from boundcheck.support.signals import Indeterminate, NeedsSampling, TooLarge, Undefined, Unsupported
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sorts import TRUTH, Matrix, Scalar
from boundcheck.terms.term import Term

_CHECKED_RANKS = (0, 1, 0.5, 0.001, 0.999, 0.1, 0.9)  # the extremes first, since a rare event shows there
_CHECKING_WORK = 100_000
_RECOMPUTING_WORK = 2_500_000  # for the draws in doubt
_RECOMPUTING_PER_DRAW = 125
_FAILURE = 50_000  # what a draw that balls cannot decide takes from that work, so as to give up soon
_TOLERANCE = 1e-6


@dataclass(frozen=True)
class _Draw:
    outcome: dict[Term, Value]
    value: Value


def checked_sample(average: Term, frame: Frame, draws: Draws) -> Value:
    """For a P or an E in a frame of balls: the value at each draw, or NaN where it stays in doubt."""
    if any(part.op == "forall" for part in average.walk()):  # floats only try a few members
        raise Unsupported("a statement about every matrix inside a sampled P or E")
    require_room(draws.count, *frame.shape(average.sort))
    runs, candidates, work = [], [], float(min(_RECOMPUTING_WORK, _RECOMPUTING_PER_DRAW * draws.count))
    fixed, numbers = _fixed_values(average, frame), Floats(frame.numbers.meter)
    try:
        with numbers.active():
            for sample, values in _in_floats(average, numbers, fixed, draws):
                candidates += [_Draw(_outcome(average, sample, at), values[at]) for at in _telling(values)]
                work = _recompute(average, frame, sample, values, work)
                runs.append(values)
        chosen = [candidates[at] for at in _telling(np.array([each.value for each in candidates]))]
        _check_in_balls(average, frame, chosen)
    except Undefined:
        raise Unsupported("a draw that has a value only in floats") from None
    return np.concatenate(runs)


def _in_floats(
    average: Term, numbers: Floats, fixed: Mapping[Term, Fixed], draws: Draws
) -> Iterator[tuple[Frame, Value]]:
    rounded = {part: value.rounded for part, value in fixed.items()}
    root, perturbed = Frame(numbers, rounded), PerturbedFloats(draws.seed, numbers.meter)
    # An estimate inside an estimate would have an error that nothing counts.
    numbers.draws = perturbed.draws = None
    perturbed_root = PerturbedFrame(perturbed, rounded, root, fixed)
    try:
        for sample in sample_frames(average, root, draws):
            if refusal := out_of_range(average.bound, sample):
                raise Unsupported(refusal)
            shaken = {symbol: perturbed.rounded(symbol, sample(symbol)) for symbol in average.bound}
            plain = outcome_values(average, sample)
            noisy = outcome_values(average, PerturbedFrame(perturbed, shaken, sample, fixed, perturbed_root))
            if not np.isfinite(plain).all():
                raise Unsupported("a draw at which floats find no value")
            is_steady = abs(plain - noisy) <= DOUBT * (abs(plain) + abs(plain).mean())
            yield sample, np.where(is_steady, plain, np.nan)
    except NeedsSampling:
        raise NoTailBound("a sampled value that changes from draw to draw of another") from None


def _outcome(average: Term, sample: Frame, at: int) -> dict[Term, Value]:
    return {symbol: sample(symbol)[at].copy() for symbol in average.bound}


def _recompute(average: Term, frame: Frame, sample: Frame, values: Value, work: float) -> float:
    """Fill in draws that are in doubt, with at most this much work. Returns what is left of it."""
    meter = frame.numbers.meter
    for at in np.flatnonzero(np.isnan(values).any(axis=tuple(range(1, values.ndim)))).tolist():
        if work <= 0:
            break
        before = meter.spent
        with meter.at_most(_CHECKING_WORK), suppress(TooLarge):
            values[at] = recomputed(average, frame, _outcome(average, sample, at))
        work -= meter.spent - before + (_FAILURE if np.isnan(values[at]).any() else 0)
    return work


def _telling(values: Value) -> list[int]:
    """The positions of a few draws whose values are spread over those that are not in doubt."""
    totals = values.sum(axis=tuple(range(1, values.ndim)))
    order = np.argsort(totals)[: np.count_nonzero(~np.isnan(totals))]
    if not len(order):
        return []
    return list(dict.fromkeys(int(order[round(rank * (len(order) - 1))]) for rank in _CHECKED_RANKS))


def _check_in_balls(average: Term, frame: Frame, chosen: Sequence[_Draw]) -> None:
    """Raises if balls contradict floats. Where they are too wide or too expensive, they say nothing."""
    numbers = frame.numbers
    slack = _TOLERANCE * max((np.abs(draw.value).max(initial=0) for draw in chosen), default=0)
    for draw in chosen:
        inner = at_draw(frame, draw.outcome)
        with numbers.meter.at_most(_CHECKING_WORK / len(chosen)), suppress(Indeterminate, TooLarge):
            errors = np.ravel(outcome_value(average, inner) - exactly(numbers, draw.value))
            if any(abs(arb(error)) > float(slack) for error in errors):
                raise Unsupported("a draw whose value floats get wrong")


def _fixed_values(average: Term, frame: Frame) -> dict[Term, Fixed]:
    """What is not random, the laws' parameters included, is computed in balls and rounded only once."""
    fixed: dict[Term, Fixed] = {}
    parameters = [part for symbol in average.bound for part in element_domain(symbol.args[0]).args]
    for part in (*average.free, *parameters, *fixed_parts(average.args[0])):
        if part.op == "family":
            raise NoTailBound("a sampled value inside a recurrence")
        if part in average.free or isinstance(part.sort, Scalar | Matrix):
            try:
                fixed[part] = Fixed(_rounded(frame(part)), short_fractions(frame(part)))
            except Undefined:
                nothing = np.full(frame.shape(part.sort), np.nan)[()]
                fixed[part] = Fixed(nothing, nothing)
        elif part.sort == TRUTH and (truth := frame(part)) is not None:
            margin = np.float64(1 if truth else -1)
            fixed[part] = Fixed(margin, margin)
    return fixed


def _rounded(value: Value) -> Value:
    if is_rough(value):
        raise NoTailBound("a value inside P or E that is itself known only roughly")
    return np.reshape([float(arb(entry)) for entry in np.ravel(value)], np.shape(value))[()]
