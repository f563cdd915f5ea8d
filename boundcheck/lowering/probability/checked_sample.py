"""The sample behind an enclosure. It is computed in floats, which are checked twice.

Noise finds the single draws that rounding could have tipped. Balls, at a few draws, find what floats
get wrong with or without noise, such as the rank of an ill-conditioned matrix.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb

from boundcheck.lowering.draws import Draws, NeedsSampling, NoTailBound
from boundcheck.lowering.floats import Floats
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.numbers import Numbers, Value
from boundcheck.lowering.probability.monte_carlo import sample_frames
from boundcheck.lowering.probability.outcomes import outcome_value, outcome_values
from boundcheck.lowering.probability.wary import DOUBT, WaryFloats, WaryFrame
from boundcheck.lowering.signals import Indeterminate, TooLarge, Undefined, Unsupported, require_room
from boundcheck.symbolic.domains import element_domain
from boundcheck.symbolic.laws.randomness import fixed_parts, randoms
from boundcheck.symbolic.sorts import TRUTH, Matrix, Scalar
from boundcheck.symbolic.term import Term

_CHECKED_RANKS = (0, 1, 0.5, 0.001, 0.999, 0.1, 0.9)  # the extremes first, since a rare event shows there
_CHECKING_WORK = 100_000
_TOLERANCE = 1e-6
_UNCONSTRAINED_LAWS = ("normal", "rademacher", "uniform", "chi2", "randint", "binomial_law")


@dataclass(frozen=True)
class _Draw:
    outcome: dict[Term, Value]
    value: Value


def checked_sample(average: Term, frame: Frame, draws: Draws) -> Value:
    """For a P or an E in a frame of balls: the value at each draw, or NaN where floats are in doubt."""
    require_room(draws.count, *frame.shape(average.sort))
    runs, candidates = [], []
    fixed, numbers = _fixed_values(average, frame), Floats(frame.numbers.meter)
    with numbers.active():
        for sample, values in _in_floats(average, numbers, fixed, draws):
            runs.append(values)
            for at in _telling(values):
                outcome = {symbol: sample(symbol)[at].copy() for symbol in randoms(average.args[0])}
                candidates.append(_Draw(outcome, values[at]))
    chosen = [candidates[at] for at in _telling(np.array([each.value for each in candidates]))]
    _check_in_balls(average, frame, chosen)
    return np.concatenate(runs)


def _in_floats(
    average: Term, numbers: Floats, fixed: dict[Term, Value], draws: Draws
) -> Iterator[tuple[Frame, Value]]:
    root, wary = Frame(numbers, fixed), WaryFloats(draws.seed, numbers.meter)
    numbers.draws = wary.draws = (
        None  # an estimate inside an estimate would have an error that nothing counts
    )
    wary_root = WaryFrame(wary, fixed, root)
    try:
        for sample in sample_frames(average, root, draws):
            shaken = {symbol: wary.settle(symbol, sample(symbol)) for symbol in randoms(average.args[0])}
            plain, noisy = (
                outcome_values(average, each) for each in (sample, WaryFrame(wary, shaken, sample, wary_root))
            )
            if not np.isfinite(plain).all():
                raise Unsupported("a draw at which floats find no value")
            yield (
                sample,
                np.where(abs(plain - noisy) <= DOUBT * (abs(plain) + abs(plain).mean()), plain, np.nan),
            )
    except NeedsSampling:
        raise NoTailBound("one sampled value inside another") from None


def _telling(values: Value) -> list[int]:
    """The positions of a few draws whose values are spread over those that are not in doubt."""
    totals = values.sum(axis=tuple(range(1, values.ndim)))
    order = np.argsort(totals)[: np.count_nonzero(~np.isnan(totals))]
    ranks = _CHECKED_RANKS if len(order) else ()
    return list(dict.fromkeys(int(order[round(rank * (len(order) - 1))]) for rank in ranks))


def _check_in_balls(average: Term, frame: Frame, chosen: Sequence[_Draw]) -> None:
    """Raises if balls contradict floats. Where they are too wide or too dear, they say nothing."""
    numbers = frame.numbers
    slack = _TOLERANCE * max((np.abs(draw.value).max(initial=0) for draw in chosen), default=0)
    for draw in chosen:
        inner = frame.bind({symbol: _as_balls(numbers, symbol, at) for symbol, at in draw.outcome.items()})
        try:
            with numbers.meter.at_most(_CHECKING_WORK / len(chosen)), suppress(Indeterminate, TooLarge):
                errors = np.ravel(outcome_value(average, inner) - _exactly(numbers, draw.value))
                if any(abs(arb(error)) > float(slack) for error in errors):
                    raise Unsupported("a draw whose value floats get wrong")
        except Undefined:
            raise Unsupported("a draw that has a value only in floats") from None


def _as_balls(numbers: Numbers, symbol: Term, value: Value) -> Value:
    """A point of the sphere, say, is not exactly the floats that were drawn, but lies very near them."""
    exact = _exactly(numbers, value)
    if element_domain(symbol.args[0]).op in _UNCONSTRAINED_LAWS:
        return exact
    return exact + arb(0, 1e-13 * float(np.abs(value).max(initial=0)))


def _exactly(numbers: Numbers, floats: Value) -> Value:
    return numbers.convert(np.frompyfunc(Fraction, 1, 1)(floats))


def _fixed_values(average: Term, frame: Frame) -> dict[Term, Value]:
    """What is not random is computed in balls, and rounded only once."""
    fixed: dict[Term, Value] = {}
    for part in (*average.free, *fixed_parts(average.args[0])):
        if part.op == "family":
            raise NoTailBound("a sampled value inside a recurrence")
        if part in average.free or isinstance(part.sort, Scalar | Matrix):
            try:
                fixed[part] = _rounded(frame(part))
            except Undefined:
                fixed[part] = np.full(frame.shape(part.sort), np.nan)[()]
        elif part.sort == TRUTH and (truth := frame(part)) is not None:
            fixed[part] = np.float64(1 if truth else -1)
    return fixed


def _rounded(value: Value) -> Value:
    balls = [arb(entry) for entry in np.ravel(value)]
    centres = np.array([float(ball) for ball in balls])
    if not all(float(ball.rad()) <= 1e-15 * abs(centres).max() + 1e-30 for ball in balls):
        raise NoTailBound("a value inside P or E that is itself known only roughly")
    return centres.reshape(np.shape(value))[()]
