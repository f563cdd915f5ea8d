"""P and E over laws with few outcomes, by going through them all."""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.outcomes import chunks, outcome_value, outcome_values
from boundcheck.evaluate.probability.samplers import element_shape
from boundcheck.evaluate.structure import lifted
from boundcheck.moments.randomness import HALF
from boundcheck.operations.laws import record_of
from boundcheck.support.signals import Unsupported
from boundcheck.terms.binders import index
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sorts import rank
from boundcheck.terms.term import Term, randoms

MAX_OUTCOMES = 2**14
_DIGIT = index("outcome'")


@dataclass(frozen=True)
class _Source:
    """A random variable as independent entries, each of which is a digit below `base` in disguise."""

    symbol: Term
    shape: tuple[int, ...]
    base: int
    value: Term  # of an entry, by its digit
    chance: Term

    @property
    def entries(self) -> int:
        return math.prod(self.shape)


def enumerated(average: Term, frame: Frame) -> Value | None:
    """None unless every law is finite, with few outcomes in all."""
    variables = randoms(average.args[0])
    if not all(record_of(symbol.args[0]).is_finite for symbol in variables):
        return None
    sources = [_source(symbol, frame) for symbol in variables]
    bits = sum(source.entries * math.log2(max(source.base, 1.1)) for source in sources)
    if bits > math.log2(MAX_OUTCOMES):
        return None
    bases = [source.base for source in sources for _ in range(source.entries)]
    places = np.cumprod([1, *bases])
    digits = np.arange(places[-1])[:, None] // places[:-1] % np.array(bases, dtype=int)
    columns = np.split(digits, list(accumulate(source.entries for source in sources))[:-1], axis=1)
    method = _all_at_once if frame.numbers.batched else _one_by_one
    return method(average, frame, dict(zip(sources, columns, strict=True)), len(digits))


def _source(symbol: Term, frame: Frame) -> _Source:
    law, k = element_domain(symbol.args[0]), _DIGIT
    shape = element_shape(symbol.args[0], frame)
    if law.op == "rademacher":
        return _Source(symbol, shape, 2, 2 * k - 1, HALF)
    if law.op == "randint":
        low, high = law.args
        last, value, chance = high - low, low + k, 1 / (high - low + 1)
    elif law.op == "binomial_law":
        last, p = law.args
        value, chance = k, Term("binomial_chance", [k, last, p])
    else:
        raise Unsupported(f"no list of the outcomes of {law.op}")
    if not frame.numbers.batched:
        return _Source(symbol, shape, frame.integer(last) + 1, value, chance)
    most = np.fmax.reduce(np.minimum(frame(last), MAX_OUTCOMES), axis=None, initial=0)
    return _Source(symbol, shape, int(most) + 1, value, Term("if", [k <= last, chance, 0 * k]))


def _all_at_once(average: Term, frame: Frame, columns: dict[_Source, Value], count: int) -> Value:
    total, axes = 0.0, len(frame.batch)
    for chunk in chunks(average, frame, count):
        values, weights = {}, np.ones((len(chunk),) + (1,) * axes)
        for source, digits in columns.items():
            table = frame.bind({_DIGIT: lifted(np.arange(source.base, dtype=float), axes)}, source.base)
            chances = table(source.chance) + 0 * table(_DIGIT)
            taken = digits[chunk.start : chunk.stop]
            weights = weights * chances[taken].prod(axis=1)
            entries = np.moveaxis(table(source.value)[taken], 1, -1)
            values[source.symbol] = entries.reshape(entries.shape[:-1] + source.shape)
        weights = lifted(weights, rank(average.sort))
        outcomes = outcome_values(average, frame.bind(values, len(chunk)))
        total = total + np.where(weights == 0, 0, weights * outcomes).sum(axis=0)
    return total


def _one_by_one(average: Term, frame: Frame, columns: dict[_Source, Value], count: int) -> Value:
    numbers = frame.numbers
    entries, weights = {}, np.full(count, numbers.number(1), dtype=object)
    for source, digits in columns.items():
        table = [frame.bind({_DIGIT: numbers.number(digit)}) for digit in range(source.base)]
        values, chances = (
            np.array([at(t) for at in table], dtype=object) for t in (source.value, source.chance)
        )
        entries[source.symbol] = values[digits].reshape(count, *source.shape)
        weights = weights * chances[digits].prod(axis=1)
    total = numbers.full(frame.shape(average.sort), 0)
    for at, weight in enumerate(weights):
        if not weight == 0:  # noqa: SIM201  # a ball may be neither equal nor unequal
            outcome = frame.bind({symbol: values[at] for symbol, values in entries.items()})
            total = total + outcome_value(average, outcome) * weight
    return total
