"""The probes of Ding et al.'s bounds."""

import math
from collections.abc import Iterator
from functools import partial

from hypothesis import reject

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
    bounds = printed_bounds(scenario)
    if bounds.upper is None or bounds.digits is None:
        reject()
    upper = bounds.upper * (1 + 10.0**-bounds.digits)
    assert_between(scenario, lower=0, upper=upper, false_alarm=FALSE_ALARM, runs=200, seed=seed)


def _printed_lower(scenario: Scenario, seed: int) -> None:
    bounds = printed_bounds(scenario)
    if bounds.lower is None or bounds.digits is None:
        reject()
    # The paper's proofs bound twice the forgetting, and that factor alone should not count against it.
    lower = bounds.lower / 2 * (1 - 10.0**-bounds.digits)
    assert_between(scenario, lower=lower, upper=math.inf, false_alarm=FALSE_ALARM, runs=200, seed=seed)


def _probes() -> Iterator[Probe[Scenario]]:
    probe = partial(Probe, paper="ding2024", to_json=scenario_document)
    claim = "Simulated SGD has the exact expected forgetting."
    yield probe("simulated-matches-exact", claim, scenarios(max_N=12), _simulated_matches_exact)

    claim = "Forgetting, exact and simulated, lies between the repaired bounds."
    yield probe("repaired-sandwich", claim, scenarios(), _repaired_sandwich)

    claim = "Forgetting is at most the bound of Theorem 3.1 as printed."
    # The bound survives where the noise is large or the training short.
    long = scenarios(min_N=10, max_N=300, max_tasks=2, laws=["gaussian"], aligned=True)
    yield probe("printed-upper", claim, long.map(lambda s: s.replace(sigma=0)), _printed_upper, "failed")

    claim = "Forgetting is at least half the bound of Theorem 3.2 as printed."
    yield probe("printed-lower", claim, scenarios(laws=["gaussian"], aligned=True), _printed_lower, "failed")


PROBES = tuple(_probes())
