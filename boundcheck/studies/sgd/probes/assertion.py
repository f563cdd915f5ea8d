"""Forgetting under SGD against a pair of bounds, and a simulation of it against its exact value."""

import math
from dataclasses import dataclass

import numpy as np

from boundcheck.studies.arguments import Bound, check_false_alarm, value_at
from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, SMALLEST
from boundcheck.studies.sgd.numerics.exact import Forgetting, exact_forgetting
from boundcheck.studies.sgd.numerics.repaired import repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.simulation import samples_drawn, simulate
from boundcheck.studies.sgd.numerics.training import whole_number
from boundcheck.studies.sgd.probes.fourth_moment import risk_root_mean_square
from boundcheck.studies.sgd.probes.margins import margin_above, margin_below
from boundcheck.studies.sgd.scenarios.writer import scenario_text
from boundcheck.support.errors import InputError

# The relative rounding error that a bound computed in floats is allowed.
_ROUNDING = 1e-9
# Numbers drawn by default: a small part of the 200 ms that Hypothesis gives an example.
_WORK = 1_500_000


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """A correct simulator's mean lies in `allowed`, except with the chance of a false alarm."""

    lower: float
    upper: float
    exact: float
    simulated: float
    allowed: tuple[float, float]
    runs: int

    @property
    def trusted(self) -> bool:
        """Whether a mean of half the exact value would be noticed. No sample has a say in this."""
        return self.allowed[0] > self.exact / 2


def assert_between(
    scenario: Scenario,
    *,
    lower: Bound[Scenario] | None = None,
    upper: Bound[Scenario] | None = None,
    false_alarm: float = 1e-6,
    runs: int | None = None,
    seed: int = 0,
) -> Comparison:
    """Fail unless forgetting lies between the bounds, both exactly and as simulated.

    A bound is a number or a function of the scenario; by default it is the repaired one, where that applies.
    A variant of SGD has no default, so it needs at least one.
    The simulation is held to the exact value, since most bounds are too wide to notice a fault in it. With
    true bounds, the chance of a failure is at most `false_alarm`.
    """
    __tracebackhide__ = True
    if not isinstance(scenario, Scenario):
        raise InputError(f"scenario must be a Scenario, not {scenario!r}")
    check_false_alarm(false_alarm)
    seed = whole_number("seed", seed, least=0, most=2**128)
    least, most = _bounds(scenario, lower, upper)
    exact = exact_forgetting(scenario)
    F, error = exact.excess, exact.error + SMALLEST
    if F + error < least * (1 - _ROUNDING):
        raise _failure(f"forgetting is {F:.10g}, below the lower bound {least:.10g}", scenario)
    if (F - error if F < math.inf else F) > most * (1 + _ROUNDING):
        raise _failure(f"forgetting is {F:.10g}, above the upper bound {most:.10g}", scenario)

    simulation = simulate(scenario, runs=_default_runs(scenario) if runs is None else runs, seed=seed)
    count, rounding = len(simulation.samples), _rounding(scenario, exact)
    low, high = 0.0, math.inf
    if F < math.inf:
        low = _least_mean(scenario, max(F - rounding, 0), count, false_alarm / 2)
        high = F + rounding + margin_above(simulation.samples, F + rounding, false_alarm / 2)
    if not low <= simulation.mean <= high:
        raise _failure(
            f"{count:,} simulated runs (seed {seed}) have the mean {simulation.mean:.6g}, but forgetting is "
            f"{F:.6g}, which allows only {low:.6g} to {high:.6g}",
            scenario,
        )
    return Comparison(
        lower=least, upper=most, exact=F, simulated=simulation.mean, allowed=(low, high), runs=count
    )


def _bounds(
    scenario: Scenario, lower: Bound[Scenario] | None, upper: Bound[Scenario] | None
) -> tuple[float, float]:
    if lower is None or upper is None:
        repaired = repaired_bounds(scenario)
        if scenario.variants and lower is None and upper is None:
            raise InputError(
                f"there are no default bounds, since {repaired.reason}; give your own lower or upper, "
                "or lower=0 to check only the simulation"
            )
        if lower is None:
            lower = 0 if repaired.lower is None else repaired.lower
        if upper is None:
            upper = math.inf if repaired.upper is None else repaired.upper
    return value_at("lower", lower, scenario), value_at("upper", upper, scenario)


def _failure(finding: str, scenario: Scenario) -> AssertionError:
    return AssertionError(f"{finding}, in this scenario:\n\n{scenario_text(scenario)}")


def _steps(scenario: Scenario) -> int:
    return math.ceil(samples_drawn(scenario))


def _default_runs(scenario: Scenario) -> int:
    return min(max(_WORK // ((_steps(scenario) + 2) * (scenario.d + 2)), 200), 100_000)


def _least_mean(scenario: Scenario, expectation: float, count: int, error: float) -> float:
    if not expectation:
        return 0.0
    # In units of the expectation, whose square may underflow.
    ratio = risk_root_mean_square(scenario) * (1 + _ROUNDING) / expectation
    return expectation * max(1 - margin_below(count, 1, max(ratio * ratio - 1, 0), error), 0)


def _rounding(scenario: Scenario, exact: Forgetting) -> float:
    """How far floats can part a simulation's expectation from the exact value, which may be 0."""
    steepest = max(float(task.eigenvalues.max()) for task in scenario.tasks)
    start = float(np.linalg.norm(scenario.w0) + np.linalg.norm(scenario.w_star))
    root = math.sqrt(exact.excess)
    # Each step moves the root of the risk by a few roundings of the weights and the error.
    drift = 8 * EPSILON * scenario.d * _steps(scenario) * (math.sqrt(steepest) * start + root)
    return exact.error + drift * (2 * root + drift) + _ROUNDING * exact.excess + SMALLEST
