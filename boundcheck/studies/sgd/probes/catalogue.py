"""The probes of Ding et al.'s bounds."""

import math

from boundcheck.studies.probe import FALSE_ALARM, Probe
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.printed import printed_bounds
from boundcheck.studies.sgd.probes.assertion import assert_between
from boundcheck.studies.sgd.probes.cases import scenarios
from boundcheck.studies.sgd.scenarios.writer import scenario_document


def _simulated_matches_exact(scenario: Scenario, seed: int) -> None:
    assert_between(scenario, lower=0, upper=math.inf, false_alarm=FALSE_ALARM, seed=seed)


def _repaired_sandwich(scenario: Scenario, seed: int) -> None:
    assert_between(scenario, false_alarm=FALSE_ALARM, seed=seed)


def _printed_upper(scenario: Scenario, seed: int) -> None:
    def upper(scenario: Scenario) -> float | None:
        bounds = printed_bounds(scenario)
        if bounds.upper is None or bounds.digits is None:
            return None
        return bounds.upper * (1 + 10.0**-bounds.digits)

    assert_between(scenario, lower=0, upper=upper, false_alarm=FALSE_ALARM, runs=200, seed=seed)


def _printed_lower(scenario: Scenario, seed: int) -> None:
    def lower(scenario: Scenario) -> float | None:
        bounds = printed_bounds(scenario)
        if bounds.lower is None or bounds.digits is None:
            return None
        # The paper's proofs bound twice the forgetting, and that factor alone should not count against it.
        return bounds.lower / 2 * (1 - 10.0**-bounds.digits)

    assert_between(scenario, lower=lower, upper=math.inf, false_alarm=FALSE_ALARM, runs=200, seed=seed)


def _noiseless(scenario: Scenario) -> Scenario:
    return scenario.replace(sigma=0)


PROBES = (
    Probe(
        "simulated-matches-exact",
        "ding2024",
        "Simulated SGD has the exact expected forgetting.",
        scenarios(max_N=12),
        _simulated_matches_exact,
        scenario_document,
    ),
    Probe(
        "repaired-sandwich",
        "ding2024",
        "Forgetting, exact and simulated, lies between the repaired bounds.",
        scenarios(),
        _repaired_sandwich,
        scenario_document,
    ),
    Probe(
        "printed-upper",
        "ding2024",
        "Forgetting is at most the bound of Theorem 3.1 as printed.",
        # The bound survives where the noise is large or the training short.
        scenarios(min_N=10, max_N=300, max_tasks=2, laws=["gaussian"], aligned=True).map(_noiseless),
        _printed_upper,
        scenario_document,
        expected="failed",
    ),
    Probe(
        "printed-lower",
        "ding2024",
        "Forgetting is at least half the bound of Theorem 3.2 as printed.",
        scenarios(laws=["gaussian"], aligned=True),
        _printed_lower,
        scenario_document,
        expected="failed",
    ),
)
