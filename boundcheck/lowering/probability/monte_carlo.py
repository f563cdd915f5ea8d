"""Sample means in floats. A seed gives every point the same draws, so that margins vary smoothly."""

from collections.abc import Iterator

import numpy as np

from boundcheck.lowering.draws import Draws
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.probability.outcomes import chunks, outcome_values
from boundcheck.lowering.probability.samplers import draw
from boundcheck.symbolic.laws.randomness import is_random, randoms
from boundcheck.symbolic.rewriting import conjuncts
from boundcheck.symbolic.sorts import Scalar
from boundcheck.symbolic.term import Term


def sample_frames(average: Term, frame: Frame, draws: Draws) -> Iterator[Frame]:
    """Frames that between them hold all of the draws, along a new first batch axis."""
    variables = randoms(average.args[0])
    generators = [np.random.default_rng([draws.seed % 2**64, *symbol.digest]) for symbol in variables]
    for chunk in chunks(average, frame, draws.count):
        values = {
            symbol: draw(symbol.args[0], frame, rng, (len(chunk),))
            for symbol, rng in zip(variables, generators, strict=True)
        }
        yield frame.bind(values, len(chunk))


def sample_mean(average: Term, frame: Frame, draws: Draws) -> Value:
    total = 0.0
    for sample in sample_frames(average, frame, draws):
        total = total + outcome_values(average, sample).sum(axis=0)
        if average.op == "P":
            _note_ratios(average.args[0], sample, draws)
    return total / draws.count


def _note_ratios(event: Term, sample: Frame, draws: Draws) -> None:
    for link in conjuncts(event.args[0] if event.op == "not" else event):
        if link.op in ("le", "lt") and isinstance(link.args[0].sort, Scalar) and is_random(link):
            small, large = map(sample, link.args)
            ratios = np.asarray(small / large)
            if (ratios := ratios[(large > 0) & np.isfinite(ratios)]).size:
                seen = -np.inf if draws.event_ratio is None else draws.event_ratio
                draws.event_ratio = max(seen, float(ratios.max()))
