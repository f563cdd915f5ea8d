"""The probes of Goldfarb and Hand's bound."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from boundcheck.studies.probe import FALSE_ALARM, Probe
from boundcheck.studies.rotated.estimate import Setting
from boundcheck.studies.rotated.probes.assertion import assert_between
from boundcheck.studies.rotated.probes.cases import rotated_settings


def _rotated_bound(setting: Setting, seed: int) -> None:
    assert_between(setting, false_alarm=FALSE_ALARM, seed=seed)


def _rotated_rate(setting: Setting, seed: int) -> None:
    d, n, p, gamma = setting.d, setting.n, setting.p, setting.gamma
    rate = (d / p + 3 / (p * gamma) + (n / p) ** 2) * setting.theta2
    between = partial(assert_between, setting, lower=0.75 * rate, upper=1.25 * rate, trials=1000, seed=seed)
    between(chance=0.05, averaged=True, false_alarm=FALSE_ALARM)
    between(chance=0.5, false_alarm=FALSE_ALARM)


def _well_sampled(setting: Setting) -> Setting:
    """The same p/n, with n ≥ 5d and nγ ≥ 30."""
    n = 5 * setting.n
    return replace(setting, n=n, p=5 * setting.p, gamma=max(setting.gamma, 30 / n))


def _probes() -> Iterator[Probe[Any]]:
    probe: Callable[..., Probe[Any]] = partial(Probe, paper="goldfarb2023", to_json=asdict)
    claim = "The drop is at most (66√(n/p) + 12/(pγ))‖θ‖², as often as Theorem 2.3 promises."
    yield probe("rotated-bound", claim, rotated_settings(min_d=12, max_d=60), _rotated_bound)

    claim = (
        "For n ≥ 5d and nγ ≥ 30, the drop's median and its mean over the rotation are within 25% of "
        "(d/p + 3/(pγ) + (n/p)²)‖θ‖²."
    )
    yield probe("rotated-rate", claim, rotated_settings(min_d=8, max_d=30).map(_well_sampled), _rotated_rate)


PROBES = tuple(_probes())
