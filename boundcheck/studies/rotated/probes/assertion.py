"""The drop between rotated tasks against bounds that may each be missed with a stated chance."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from boundcheck.studies.arguments import Bound, check_count, check_false_alarm, value_at
from boundcheck.studies.rotated.estimate import Setting
from boundcheck.support.errors import InputError

_C_STAR = (1 - math.log(2)) / 2
_MAX_TRIALS = 10**7


@dataclass(frozen=True, kw_only=True)
class Misses:
    """How many trials fell `below` the lower bound and `above` the upper, and how many each is `allowed`."""

    lower: float
    upper: float
    below: int
    above: int
    allowed: int
    trials: int


def assert_between(
    setting: Setting,
    *,
    lower: Bound[Setting] | None = None,
    upper: Bound[Setting] | None = None,
    chance: Bound[Setting] | None = None,
    averaged: bool = False,
    false_alarm: float = 1e-6,
    trials: int | None = None,
    seed: int = 0,
) -> Misses:
    """Fail if simulated drops miss either bound more often than `chance` explains.

    The bounds and the chance are numbers or functions of the setting. By default the upper bound is Theorem
    2.3's, and the chance is its 3·exp(−c*d), but at most ½. With `averaged`, the bounds are on the drop's
    mean over the rotation, given task A. The test is binomial, so with true bounds it fails with a chance of
    at most `false_alarm`, whatever the tails.
    """
    __tracebackhide__ = True
    if not isinstance(setting, Setting):
        raise InputError(f"setting must be a Setting, not {setting!r}")
    check_false_alarm(false_alarm)
    check_count("seed", seed, 2**128, least=0)
    if averaged and setting.permutation:
        raise InputError("averaged=True needs a rotation: the mean over permutations is not known")
    if upper is None:
        if lower is None and setting.bound is None:
            raise InputError(f"give lower or upper, since {setting.bound_reason}")
        upper = math.inf if setting.bound is None else setting.bound
    least = -math.inf if lower is None else value_at("lower", lower, setting)
    most = value_at("upper", upper, setting)
    share = _chance(setting, chance)
    count = min(setting.default_trials, 2000) if trials is None else trials
    check_count("trials", count, _MAX_TRIALS)
    allowed = _most_misses(count, share, false_alarm / 2)
    if allowed == count:
        raise InputError(f"{count:,} trials could not show that chance={share:g} is exceeded; raise trials")

    draws = setting.draw(np.random.default_rng(seed), count)
    drops = setting.theta2 * (draws.mean_drop if averaged else draws.drop)
    # Counted so that NaN misses both.
    below, above = int(np.sum(~(drops >= least))), int(np.sum(~(drops <= most)))
    if max(below, above) > allowed:
        side = f"below the lower bound {least:.6g}" if below > above else f"above the upper bound {most:.6g}"
        raise AssertionError(
            f"the {'averaged drop' if averaged else 'drop'} is {side} in {max(below, above):,} of {count:,} "
            f"trials (seed {seed}), but a chance of {share:.3g} allows only {allowed:,}, in this setting:"
            f"\n\n{setting!r}"
        )
    return Misses(lower=least, upper=most, below=below, above=above, allowed=allowed, trials=count)


def _chance(setting: Setting, chance: Bound[Setting] | None) -> float:
    if chance is None:
        # The theorem's own is above 1 up to d = 7, and would let any bound pass.
        return min(3 * math.exp(-_C_STAR * setting.d), 0.5)
    share = value_at("chance", chance, setting)
    if not 0 <= share < 1:
        raise InputError(f"chance must be at least 0 and below 1, not {share:g} at {setting!r}")
    return share


def _most_misses(trials: int, chance: float, error: float) -> int:
    """The least count that a binomial variable exceeds with a probability of at most `error`."""
    return bisect_left(range(trials), True, key=lambda count: bool(bdtrc(count, trials, chance) <= error))
