import math

import numpy as np
import pytest
from scipy import stats

from boundcheck.studies import estimates


def test_the_interval_of_a_mean_is_students():
    runs = np.array([1.0, 2.0, 4.0, 9.0])
    found = estimates.mean(runs)
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_1samp(runs, 0).confidence_interval()))


def test_the_jackknife_of_a_squared_mean_removes_its_bias():
    runs = np.array([1.0, 2.0, 6.0])
    # The unbiased estimate is the mean product of distinct runs.
    assert estimates.jackknife(lambda mean: float(mean**2), runs).value == pytest.approx((2 + 6 + 12) / 3)


def test_the_jackknife_cancels_what_a_run_shares():
    shared = np.array([1.0, 5.0, 30.0])
    found = estimates.jackknife(lambda means: means[0] / means[1], np.stack([2 * shared, shared], axis=1))
    assert (found.value, found.stderr) == pytest.approx((2, 0))


def test_intervals_of_ratios_cover_the_truth_as_often_as_they_say():
    rng = np.random.default_rng(0)
    ratios = [estimates.ratio(rng.gamma(6, size=40), rng.gamma(2, size=60)) for _ in range(1000)]
    assert np.mean([ratio.low < 3 < ratio.high for ratio in ratios]) == pytest.approx(0.95, abs=0.025)


def test_a_diverged_run_leaves_no_estimate():
    assert math.isnan(estimates.mean(np.array([1.0, math.nan])).low)
