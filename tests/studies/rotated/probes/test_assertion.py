import math

import numpy as np
import pytest
from scipy.stats import binom

from boundcheck import InputError, rotated
from boundcheck.rotated import Setting

SQUARE = Setting(40, 40, 680, gamma=1 / 40)


def test_the_defaults_are_the_theorem():
    result = rotated.assert_between(SQUARE)
    assert result.upper == pytest.approx(66 / math.sqrt(17) + 12 / 17)
    chance = 3 * math.exp(-20 * (1 - math.log(2)))
    tails = binom.sf([result.allowed, result.allowed - 1], result.trials, chance)
    assert tails[0] <= 0.5e-6 < tails[1]
    assert (result.below, result.above) == (0, 0)


def test_a_bound_that_is_missed_in_2_percent_of_trials_fails_with_a_setting_to_paste():
    with pytest.raises(AssertionError, match="above the upper bound") as failure:
        rotated.assert_between(SQUARE, upper=lambda s: 0.6 * math.sqrt(s.n / s.p), trials=5000)
    assert eval(str(failure.value).partition("\n\n")[2]) == SQUARE
    assert rotated.assert_between(SQUARE, upper=0.6 / math.sqrt(17), chance=0.03).above > 0


def test_a_small_d_does_not_excuse_every_bound():
    with pytest.raises(AssertionError, match="below the lower bound"):
        rotated.assert_between(Setting(1, 1, 17), lower=1)


def test_averaging_over_the_rotation_shows_the_mean_at_any_p():
    setting = Setting(20, 100, 10**9, theta2=4)
    band = {"lower": 4 * 21e-9, "upper": 4 * 26e-9, "chance": 0.01}
    assert rotated.assert_between(setting, averaged=True, **band).above == 0
    with pytest.raises(AssertionError):
        rotated.assert_between(setting, **band)


def test_a_bound_at_the_true_quantile_raises_few_alarms():
    setting = Setting(2, 4, 6)  # where the risk has no variance
    quantile = np.quantile(setting.draw(np.random.default_rng(1000), 50_000).drop, 0.9)
    alarms = 0
    for seed in range(200):
        try:
            rotated.assert_between(
                setting, upper=quantile, chance=0.1, false_alarm=0.2, trials=200, seed=seed
            )
        except AssertionError:
            alarms += 1
    assert 0 < alarms <= 40


@pytest.mark.parametrize(
    ("setting", "options", "message"),
    [
        (Setting(2, 4, 6), {}, "p ≥ 17n"),
        (Setting(2, 4, 6, permutation=True), {"upper": 1, "averaged": True}, "needs a rotation"),
        (SQUARE, {"chance": 1}, "chance must be"),
        (SQUARE, {"chance": 0.5, "trials": 10}, "raise trials"),
        ((40, 40, 680), {}, "must be a Setting"),
    ],
)
def test_what_could_not_fail_is_refused(setting, options, message):
    with pytest.raises(InputError, match=message):
        rotated.assert_between(setting, **options)
