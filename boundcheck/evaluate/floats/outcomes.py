"""What is averaged, in floats: the value inside E, or the indicator of the event inside P."""

import math
from collections.abc import Iterator

import numpy as np

from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.arrays import with_axes
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import draw
from boundcheck.support.signals import Ragged
from boundcheck.terms.sorts import List, Matrix, rank
from boundcheck.terms.term import Term, is_random, randoms

_CHUNK = 500_000  # entries of the largest array


def outcome_value(average: Term, frame: Frame) -> Value:
    """In a frame that has a value for every random variable."""
    value = frame(average.args[0])
    return value if average.op == "E" else (value > 0) + 0 * value


def outcome_values(average: Term, frame: Frame) -> Value:
    """With an entry for each outcome along the frame's first batch axis."""
    values = with_axes(outcome_value(average, frame), len(frame.batch) + rank(average.sort))
    return np.broadcast_to(values, (frame.batch[0], *values.shape[1:]))


def sample_frames(average: Term, frame: Frame, draws: Draws) -> Iterator[Frame]:
    """Frames that between them hold all of the draws, along a new first batch axis."""
    variables = randoms(average.args[0])
    rngs = {symbol: np.random.default_rng([draws.seed % 2**64, *symbol.digest]) for symbol in variables}
    for chunk in chunks(average, frame, draws.count):
        values = {symbol: draw(symbol.args[0], frame, rng, (len(chunk),)) for symbol, rng in rngs.items()}
        yield frame.bind(values, len(chunk))


def chunks(average: Term, frame: Frame, count: int) -> list[range]:
    """Split this many outcomes into runs that fit in memory, paying for the work that no evaluator sees."""
    varying = filter(is_random, average.args[0].walk())
    shapes = {part.sort for part in varying if isinstance(part.sort, Matrix | List)}
    entries = math.prod(frame.batch) * max((_entries(sort, frame) for sort in shapes), default=1)
    if any(part.op == "system" for part in average.walk()):
        entries *= 4  # every member of a recurrence is kept
    frame.numbers.meter.charge(count * entries / 200)
    step = max(1, _CHUNK // max(1, entries))
    return [range(first, min(first + step, count)) for first in range(0, count, step)]


def _entries(sort: Matrix | List, frame: Frame) -> int:
    sizes = (sort.rows, sort.cols) if isinstance(sort, Matrix) else (sort.start, sort.stop)
    if any(symbol.op == "index" for size in sizes for symbol in size.free):
        return 1
    try:
        return math.prod(frame.shape(sort))
    except Ragged:
        return 1
