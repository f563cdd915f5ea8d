"""Evaluating P and E from text, and estimating them with no help from any exact law."""

from fractions import Fraction

import numpy as np
from flint import arb

from boundcheck.evaluate.confidence.enclosures import SampledBalls
from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.floats.outcomes import outcome_values, sample_frames
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.language.claims import claim
from boundcheck.terms.layout import ends_in_column


class Case:
    """An expression at a point. Each variable is given as (domain, value), or as a bare number."""

    def __init__(self, text, random, let=None, **point):
        point = {name: given if isinstance(given, tuple) else _typed(given) for name, given in point.items()}
        domains = {name: domain for name, (domain, _) in point.items()}
        made = claim("case", f"{text} == {text}", vars=domains, random=random, let=let or {})
        statement = made.default.expanded
        self.term = statement.conclusion.args[0]
        self.point = {symbol: _exact(symbol, point[symbol.name][1]) for symbol in statement.variables}

    def frame(self, numbers):
        return Frame(numbers, {symbol: numbers.convert(value) for symbol, value in self.point.items()})

    def value(self, numbers):
        with numbers.active():
            return self.frame(numbers)(self.term)

    def floats(self):
        """The value in floats, which must not come from a sample."""
        numbers = Floats()
        numbers.draws = None
        return self.value(numbers)

    def balls(self, draws=None, precision=128):
        return self.value(SampledBalls(draws, precision) if draws else DivergenceAwareBalls(precision))

    def simulated(self, count=20_000):
        """The sample mean and its standard error."""
        numbers = Floats()
        with numbers.active():
            samples = sample_frames(self.term, self.frame(numbers), Draws(1, count))
            values = np.concatenate([outcome_values(self.term, sample) for sample in samples])
        return values.mean(axis=0), values.std(axis=0) / np.sqrt(count)

    def assert_exact_and_right(self):
        """Floats and balls agree without sampling, and a simulation agrees with them."""
        value, (mean, error) = self.floats(), self.simulated()
        balls = np.array([float(arb(entry)) for entry in np.ravel(self.balls())])
        np.testing.assert_allclose(np.ravel(value), balls, rtol=1e-9, atol=1e-12)
        assert np.all(abs(value - mean) <= 5 * error + (3e-4 if self.term.op == "P" else 1e-9)), (value, mean)


def _typed(value):
    return "int" if isinstance(value, int) else "real", value


def _exact(symbol, value):
    entries = np.frompyfunc(lambda entry: Fraction(str(entry)), 1, 1)(np.array(value, dtype=object))
    return entries[..., None] if ends_in_column(symbol.sort) else entries
