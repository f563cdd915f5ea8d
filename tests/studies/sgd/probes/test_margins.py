"""The margins are passed no more often than stated, even where a standard error misleads."""

import numpy as np
import pytest
from scipy.stats import binom

from boundcheck.studies.sgd.probes.margins import margin_above, margin_below


@pytest.mark.parametrize("error", [0.1, 1e-3, 1e-9])
@pytest.mark.parametrize("chance", [1e-4, 0.01, 0.5, 0.99])
def test_the_exact_rate_of_false_alarms_for_a_coin(chance, error):
    count = 200
    heads = np.arange(count + 1)
    weights, means = binom.pmf(heads, count, chance), heads / count
    above = np.array([margin_above(1.0 * (np.arange(count) < k), chance, error) for k in heads])
    below = margin_below(count, chance, chance * (1 - chance), error)
    assert weights[means > chance + above].sum() <= error
    assert weights[means < chance - below].sum() <= error


def test_they_are_within_a_half_of_the_normal_limit():
    samples = np.random.default_rng(0).exponential(size=40_000)
    normal = 4.75 / 200
    assert normal < margin_above(samples, 1, 1e-6) < 1.5 * normal
    assert normal < margin_below(len(samples), 1, 1, 1e-6) < 1.5 * normal


@pytest.mark.parametrize("size", [2, 1e6, 1e200])
def test_wild_samples_do_not_excuse_themselves(size):
    samples = size * np.random.default_rng(0).exponential(size=1000)
    assert samples.mean() > 1 + margin_above(samples, 1, 1e-6)
