"""The bundled probes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from hypothesis import strategies as st

from boundcheck.models.rotated.estimate import Setting
from boundcheck.models.sgd.printed import printed_bounds
from boundcheck.models.sgd.scenario import Scenario
from boundcheck.probes import drop, forgetting
from boundcheck.probes.cases import rotated_settings, scenarios

Verdict = Literal["held", "failed"]

# For one assertion, so that a run of thousands still has next to no chance of one.
_FALSE_ALARM = 1e-9


@dataclass(frozen=True)
class Probe:
    id: str
    paper: str
    claim: str
    cases: st.SearchStrategy[Any]
    test: Callable[[Any, int], object]  # of a case and a seed; it fails with an AssertionError
    expected: Verdict = "held"


def _simulated_matches_exact(scenario: Scenario, seed: int) -> None:
    forgetting.assert_between(scenario, lower=0, upper=math.inf, false_alarm=_FALSE_ALARM, seed=seed)


def _repaired_sandwich(scenario: Scenario, seed: int) -> None:
    forgetting.assert_between(scenario, false_alarm=_FALSE_ALARM, seed=seed)


def _printed_upper(scenario: Scenario, seed: int) -> None:
    def upper(scenario: Scenario) -> float | None:
        bounds = printed_bounds(scenario)
        if bounds.upper is None or bounds.digits is None:
            return None
        return bounds.upper * (1 + 10.0**-bounds.digits)

    forgetting.assert_between(scenario, lower=0, upper=upper, false_alarm=_FALSE_ALARM, runs=200, seed=seed)


def _printed_lower(scenario: Scenario, seed: int) -> None:
    def lower(scenario: Scenario) -> float | None:
        bounds = printed_bounds(scenario)
        if bounds.lower is None or bounds.digits is None:
            return None
        # The paper's proofs bound twice the forgetting, and that factor alone should not count against it.
        return bounds.lower / 2 * (1 - 10.0**-bounds.digits)

    forgetting.assert_between(
        scenario, lower=lower, upper=math.inf, false_alarm=_FALSE_ALARM, runs=200, seed=seed
    )


def _rotated_bound(setting: Setting, seed: int) -> None:
    drop.assert_between(setting, false_alarm=_FALSE_ALARM, seed=seed)


def _rotated_rate(setting: Setting, seed: int) -> None:
    d, n, p, gamma = setting.d, setting.n, setting.p, setting.gamma
    rate = (d / p + 3 / (p * gamma) + (n / p) ** 2) * setting.theta2
    for averaged, chance in ((True, 0.05), (False, 0.5)):
        drop.assert_between(
            setting,
            lower=0.75 * rate,
            upper=1.25 * rate,
            chance=chance,
            averaged=averaged,
            false_alarm=_FALSE_ALARM,
            trials=1000,
            seed=seed,
        )


def _noiseless(scenario: Scenario) -> Scenario:
    return scenario.replace(sigma=0)


def _well_sampled(setting: Setting) -> Setting:
    """The same p/n, with n ≥ 5d and nγ ≥ 30."""
    n = 5 * setting.n
    return replace(setting, n=n, p=5 * setting.p, gamma=max(setting.gamma, 30 / n))


PROBES = (
    Probe(
        "simulated-matches-exact",
        "ding2024",
        "Simulated SGD has the exact expected forgetting.",
        scenarios(max_N=12),
        _simulated_matches_exact,
    ),
    Probe(
        "repaired-sandwich",
        "ding2024",
        "Forgetting, exact and simulated, lies between the repaired bounds.",
        scenarios(),
        _repaired_sandwich,
    ),
    Probe(
        "printed-upper",
        "ding2024",
        "Forgetting is at most the bound of Theorem 3.1 as printed.",
        # The bound survives where the noise is large or the training short.
        scenarios(min_N=10, max_N=300, max_tasks=2, laws=["gaussian"], aligned=True).map(_noiseless),
        _printed_upper,
        expected="failed",
    ),
    Probe(
        "printed-lower",
        "ding2024",
        "Forgetting is at least half the bound of Theorem 3.2 as printed.",
        scenarios(laws=["gaussian"], aligned=True),
        _printed_lower,
        expected="failed",
    ),
    Probe(
        "rotated-bound",
        "goldfarb2023",
        "The drop is at most (66√(n/p) + 12/(pγ))‖θ‖², as often as Theorem 2.3 promises.",
        rotated_settings(min_d=12, max_d=60),
        _rotated_bound,
    ),
    Probe(
        "rotated-rate",
        "goldfarb2023",
        "For n ≥ 5d and nγ ≥ 30, the drop's median and its mean over the rotation are within 25% of "
        "(d/p + 3/(pγ) + (n/p)²)‖θ‖².",
        rotated_settings(min_d=8, max_d=30).map(_well_sampled),
        _rotated_rate,
    ),
)
