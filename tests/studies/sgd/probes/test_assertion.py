import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis.errors import FailedHealthCheck, Unsatisfiable

from boundcheck import InputError, sgd
from boundcheck.strategies import scenarios
from boundcheck.studies.sgd.probes import assertion as forgetting

# One step multiplies E e² by 1 − 2η + 3η² = 11/16.
SCALAR = sgd.Scenario([sgd.Task(eigenvalues=[1])], eta=0.25, N=2, w_star=[1])
F = (11 / 16) ** 2 / 2


def test_bounds_may_touch_the_exact_value():
    result = sgd.assert_between(SCALAR, lower=F, upper=lambda scenario: F)
    assert result.exact == pytest.approx(F)
    assert result.simulated == sgd.simulate(SCALAR, runs=result.runs).mean
    assert 0.9 * F < result.allowed[0] < result.simulated < result.allowed[1] < 1.1 * F
    assert result.trusted


@pytest.mark.parametrize(
    ("bounds", "finding"),
    [({"lower": F * 1.000001}, "below the lower"), ({"upper": F * 0.999999}, "above the upper")],
)
def test_a_miss_too_small_to_simulate_fails_with_a_scenario_to_paste(bounds, finding, tmp_path):
    with pytest.raises(AssertionError, match=finding) as failure:
        sgd.assert_between(SCALAR, **bounds)
    (tmp_path / "pasted.toml").write_text(str(failure.value).partition("\n\n")[2])
    assert sgd.exact_forgetting(sgd.load_scenario(tmp_path / "pasted.toml")).excess == pytest.approx(F)


def test_the_default_bounds_are_the_repaired_where_they_apply():
    result, repaired = sgd.assert_between(SCALAR), sgd.repaired_bounds(SCALAR)
    assert (result.lower, result.upper) == (repaired.lower, repaired.upper)
    beyond = sgd.assert_between(SCALAR.replace(eta=0.5))
    assert (beyond.lower, beyond.upper, beyond.trusted) == (0, math.inf, False)


def test_a_mean_that_rare_runs_carry_raises_no_alarm():
    result = sgd.assert_between(SCALAR.replace(N=100), false_alarm=0.1)
    assert result.simulated < 0.5 * result.exact
    assert not result.trusted


@pytest.mark.parametrize(
    "scenario",
    [
        SCALAR.replace(w_star=[0]),
        SCALAR.replace(eta=3, N=1000),
        SCALAR.replace(w_star=[1e-100]),
        sgd.Scenario([sgd.Task(data=[[3, 4]])], w_star=[1, 2], N=2, eta=0.04),
        sgd.Scenario([sgd.Task(covariance=[[1, 2], [2, 4]])], w_star=[2, -1], N=2, eta=0.01),
        SCALAR.replace(tasks=[sgd.Task(eigenvalues=[1], law="rademacher")], eta=0.3, N=50),
        SCALAR.replace(tasks=[sgd.Task(eigenvalues=[1e-200])], eta=1e199),
        SCALAR.replace(tasks=[sgd.Task(data=[[1]])], w0=[1.000000000000001]),
    ],
    ids=[
        "at-the-optimum",
        "overflow",
        "tiny",
        "solved-in-one-step",
        "unseen-error",
        "no-randomness",
        "faint",
        "near",
    ],
)
def test_rounding_raises_no_alarm(scenario):
    result = sgd.assert_between(scenario, runs=2000)
    assert result.allowed[0] <= result.simulated <= result.allowed[1]


@pytest.mark.parametrize("factor", [0.8, 1.1, math.nan])
def test_a_simulator_that_distrusts_itself_is_not_excused(monkeypatch, factor):
    def broken(scenario, **options):
        simulation = sgd.simulate(scenario, **options)
        return replace(simulation, samples=factor * simulation.samples, warning="far from the exact value")

    monkeypatch.setattr(forgetting, "simulate", broken)
    with pytest.raises(AssertionError, match="simulated runs"):
        sgd.assert_between(SCALAR)


def test_a_bound_that_never_applies_does_not_pass():
    @settings(max_examples=2, derandomize=True, deadline=None, database=None)
    @given(scenarios(max_d=1, max_tasks=1))
    def probe(scenario):
        sgd.assert_between(scenario, lower=0, upper=lambda scenario: None)

    with pytest.raises((FailedHealthCheck, Unsatisfiable)):
        probe()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"upper": lambda scenario: None}, "upper returned None"),
        ({"lower": lambda scenario: math.nan}, "lower must be a number"),
        ({"upper": sgd.repaired_bounds}, "upper must be a number"),
        ({"false_alarm": 0}, "false_alarm"),
        ({"runs": 1}, "runs"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        sgd.assert_between(SCALAR, **options)


@pytest.mark.acceptance
def test_false_alarms_are_rarer_than_stated():
    alarms = []

    @settings(max_examples=1000, derandomize=True, deadline=None, database=None)
    @given(scenarios())
    def probe(scenario):
        try:
            sgd.assert_between(scenario, false_alarm=0.05, runs=500, seed=len(alarms))
        except AssertionError:
            alarms.append(True)
        else:
            alarms.append(False)

    probe()
    assert sum(alarms) <= 0.05 * len(alarms)


def test_a_variant_needs_a_bound_and_fails_with_a_scenario_to_paste(tmp_path):
    tasks = [
        sgd.Task(eigenvalues=[1], eta=[0.1, 0.2, 1 / 30], N=3, average_last=2),
        sgd.Task(data=[[1], [2]], w_star=[3], replay=0.25, l2=0.5),
    ]
    scenario = sgd.Scenario(tasks, eta="0.1/t", N=2, batch=2, sigma=1, w_star=[1], order="random", visits=3)
    excess = sgd.exact_forgetting(scenario).excess
    with pytest.raises(InputError, match="no default bounds, since the paper's setting does not cover"):
        sgd.assert_between(scenario)
    assert sgd.assert_between(scenario, upper=excess, runs=2000).simulated == pytest.approx(excess, rel=0.05)
    with pytest.raises(AssertionError, match="above the upper") as failure:
        sgd.assert_between(scenario, upper=0.99 * excess)
    (tmp_path / "pasted.toml").write_text(str(failure.value).partition("\n\n")[2])
    assert sgd.exact_forgetting(sgd.load_scenario(tmp_path / "pasted.toml")).excess == excess
