"""The probes of Goldfarb and Hand's bound."""

from dataclasses import asdict, replace

from boundcheck.studies.probe import FALSE_ALARM, Probe
from boundcheck.studies.rotated.estimate import Setting
from boundcheck.studies.rotated.probes.assertion import assert_between
from boundcheck.studies.rotated.probes.cases import rotated_settings


def _rotated_bound(setting: Setting, seed: int) -> None:
    assert_between(setting, false_alarm=FALSE_ALARM, seed=seed)


def _rotated_rate(setting: Setting, seed: int) -> None:
    d, n, p, gamma = setting.d, setting.n, setting.p, setting.gamma
    rate = (d / p + 3 / (p * gamma) + (n / p) ** 2) * setting.theta2
    for averaged, chance in ((True, 0.05), (False, 0.5)):
        assert_between(
            setting,
            lower=0.75 * rate,
            upper=1.25 * rate,
            chance=chance,
            averaged=averaged,
            false_alarm=FALSE_ALARM,
            trials=1000,
            seed=seed,
        )


def _well_sampled(setting: Setting) -> Setting:
    """The same p/n, with n ≥ 5d and nγ ≥ 30."""
    n = 5 * setting.n
    return replace(setting, n=n, p=5 * setting.p, gamma=max(setting.gamma, 30 / n))


PROBES = (
    Probe(
        "rotated-bound",
        "goldfarb2023",
        "The drop is at most (66√(n/p) + 12/(pγ))‖θ‖², as often as Theorem 2.3 promises.",
        rotated_settings(min_d=12, max_d=60),
        _rotated_bound,
        asdict,
    ),
    Probe(
        "rotated-rate",
        "goldfarb2023",
        "For n ≥ 5d and nγ ≥ 30, the drop's median and its mean over the rotation are within 25% of "
        "(d/p + 3/(pγ) + (n/p)²)‖θ‖².",
        rotated_settings(min_d=8, max_d=30).map(_well_sampled),
        _rotated_rate,
        asdict,
    ),
)
