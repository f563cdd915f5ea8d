import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from flint import ctx

from boundcheck.sgd import Scenario, Task, exact_forgetting, printed_bounds, repaired_bounds, simulate
from boundcheck.studies.sgd.numerics import precise
from boundcheck.studies.sgd.numerics.stability import task_limit
from boundcheck.studies.sgd.numerics.variants import cost
from boundcheck.studies.sgd.numerics.variants.recursion import Recursion
from boundcheck.support.errors import InputError
from tests.studies.sgd.numerics import enumeration
from tests.studies.sgd.numerics.cases import random_case

KNOWN = json.loads((Path(__file__).parents[3] / "data" / "sgd-variants.json").read_text())
# For each known value: the options of both tasks, of the first and of the second.
CHANGES = {
    "schedule": ({}, {"eta": [1 / 10, 1 / 20], "N": 2}, {"eta": "1/(10*2^t)"}),
    "batch": ({"batch": 4}, {}, {}),
    "optima": ({}, {}, {"w_star": [0, 1]}),
    "l2": ({"l2": 2}, {}, {}),
    "tail": ({"average_last": 2}, {}, {}),
    "replay": ({}, {}, {"replay": 0.25}),
}
FIRST, SECOND, THIRD = {"data": [[1, 2], [-1, 0.5]]}, {"data": [[2, -1]]}, {"data": [[0.5, 1]]}
ELSEWHERE = {"w_star": [0.5, 3]}
TINY = {
    "all at once": (
        [
            FIRST | {"N": 1},
            SECOND | ELSEWHERE | {"eta": [0.2, 0.1], "batch": 2, "replay": 0.3, "average_last": 2},
        ],
        {"l2": 0.7, "N": 2},
    ),
    "a tail after other steps": ([FIRST | {"average_last": 2, "l2": 3, "N": 3}], {"sigma": 0.5}),
    "a long tail": ([FIRST, SECOND | ELSEWHERE], {"average_last": 3, "N": 3, "l2": 1}),
    "noisy batches": ([FIRST | {"batch": 2, "eta": 0.3}, SECOND | {"N": 2}], {"sigma": 0.5}),
    "noisy replay": ([SECOND, THIRD | ELSEWHERE], {"sigma": 0.5, "replay": 0.4, "batch": 2}),
    "cycles": ([SECOND, THIRD | ELSEWHERE], {"visits": 5, "replay": 0.5}),
    "a task never visited": ([FIRST, SECOND | ELSEWHERE], {"visits": 1, "N": 2}),
    "random": ([FIRST, SECOND | {"batch": 2, "N": 2}], {"order": "random", "visits": 3}),
    "random with replay": (
        [SECOND, THIRD | ELSEWHERE | {"l2": 1, "N": 2}],
        {"order": "random", "visits": 3, "replay": 0.5},
    ),
}
TINY_SETTING = {"eta": 0.1, "N": 1, "w_star": [1, -2], "w0": [0.5, 0.25]}


def reference(name):
    shared, *own = CHANGES[name]
    tasks = [Task(covariance=H, **options) for H, options in zip(KNOWN["setting"]["H"], own, strict=True)]
    return Scenario(tasks, eta=0.05, N=3, sigma=0.5, w_star=[1, -2], **shared)


def tiny(name):
    tasks, options = TINY[name]
    return Scenario([Task(**task) for task in tasks], **TINY_SETTING | options)


def in_balls(scenario, bits=400):
    with ctx.workprec(bits):
        return Recursion(scenario, in_balls=True).tables()


def random_variant(seed, *, diagonal=False, units=1.0):
    """Every law and every option, with features whose scales differ by up to `units`."""
    generator = np.random.default_rng(seed)
    plain = random_case(seed, diagonal=diagonal, steps=(2, 5, 12)).scenario
    scales, tasks = units ** generator.uniform(-1, 0, plain.d), []
    for number, task in enumerate(plain.tasks):
        choices = {"batch": 3, "l2": 0.5, "average_last": 2, "eta": f"{plain.eta}/t", "N": 3}
        choices |= {"replay": 0.3 if number else 0, "w_star": generator.integers(-2, 3, plain.d) / scales}
        options = {key: value for key, value in choices.items() if generator.random() < 0.35}
        if task.data is not None:
            tasks.append(Task(data=task.data * scales, **options))
        elif task.source is not None:
            tasks.append(Task(covariance=task.source * np.outer(scales, scales), **options))
        else:
            tasks.append(
                Task(eigenvalues=task.eigenvalues * scales**2, basis=task.basis, law=task.law, **options)
            )
    order, visits = str(generator.choice(["cyclic", "random"])), int(generator.integers(2, 5))
    return plain.replace(tasks=tasks, w0=plain.w0 / scales, order=order, visits=visits)


@pytest.mark.parametrize("known", KNOWN["values"], ids=lambda known: known["id"])
def test_the_known_values(known):
    scenario, value = reference(known["id"]), float(Fraction(known["F"]))
    result = exact_forgetting(scenario)
    assert result.digits >= 11
    assert abs(result.excess - value) <= result.error
    assert in_balls(scenario)[:2, -1].sum() / 2 == pytest.approx(value, rel=4e-16)


@pytest.mark.parametrize("name", TINY)
def test_combinations_match_every_possible_run(name):
    tasks, options = TINY[name]
    expected = enumeration.risks(tasks, **TINY_SETTING | options).astype(float)
    result = exact_forgetting(tiny(name))
    np.testing.assert_allclose(result.table, expected, rtol=1e-12)
    np.testing.assert_allclose(in_balls(tiny(name))[:2].sum(axis=0), expected, rtol=1e-15)
    np.testing.assert_allclose(
        result.bias_table, exact_forgetting(tiny(name).replace(sigma=0)).table, rtol=1e-12
    )


@pytest.mark.parametrize("name", TINY)
def test_simulated_combinations_match(name):
    simulation = simulate(tiny(name), runs=20_000)
    assert (
        abs(simulation.mean - exact_forgetting(tiny(name)).excess)
        < 4 * simulation.stderr
        < 0.03 * simulation.mean
    )


@pytest.mark.parametrize("seed", range(12))
def test_every_law_matches_its_simulation(seed):
    scenario = random_variant(seed, diagonal=seed % 3 == 0)
    simulation, F = simulate(scenario, runs=5000), exact_forgetting(scenario).excess
    assert abs(simulation.mean - F) <= 4.5 * simulation.stderr + 1e-10 * F


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(n, marks=pytest.mark.acceptance) for n in range(8, 100))]
)
def test_floats_are_within_their_error_in_any_units(seed, monkeypatch):
    scenario = random_variant(seed, diagonal=seed % 3 == 0, units=1e9 if seed % 2 else 1)
    truth = in_balls(scenario)
    monkeypatch.setattr(precise, "PATIENCE", 0)
    result = exact_forgetting(scenario)
    found = np.array([result.bias_table, result.variance_table])
    errors = np.array([result.bias_errors, result.variance_errors])
    assert (np.abs(found - truth[:2]) <= errors + truth[2:] + 1e-13 * truth[:2]).all()


def test_unlike_units_keep_their_digits_past_the_reach_of_balls():
    generator, scales = np.random.default_rng(0), np.geomspace(1, 1e-12, 60)
    rows, error = generator.standard_normal((80, 60)) * scales, generator.standard_normal(60) / scales
    scenario = Scenario([Task(data=rows)], eta=0.1, N=2, average_last=2, w_star=-error)
    # Half of the first step, then half of both.
    first = error - 0.1 * rows * (rows @ error)[:, None]
    ends = first[:, None] - 0.05 * (first @ rows.T)[..., None] * rows
    result = exact_forgetting(scenario)
    assert result.digits >= 9
    assert result.excess == pytest.approx(np.mean((ends @ rows.T) ** 2) / 2, rel=1e-10)


def test_a_result_that_cancels_is_redone_in_balls():
    # Only the direction (1, 2) is seen, and it shrinks by 1 − 0.5 a step.
    task = Task(data=[[1, 2]], eta=[0.1] * 99 + [0.05])
    result = exact_forgetting(Scenario([task], w_star=[1, 0]))
    assert (result.excess, result.digits) == (pytest.approx(0.5**198 * 0.75**2 / 2, rel=1e-12, abs=0), 12)


def test_close_optima_are_read_as_decimals():
    tasks = [Task(eigenvalues=[1], law="rademacher", w_star=[w]) for w in (1000000000.1, 1000000000.3)]
    result = exact_forgetting(Scenario(tasks, eta=0.5, N=1, w0=[1000000000.1]))
    assert result.excess == pytest.approx(0.005, rel=1e-12)


def test_tiny_covariances_do_not_underflow():
    scenario = Scenario([Task(eigenvalues=[1e-200, 2e-200])], eta=1e199, N=4, l2=1e-200, w_star=[1e50, 1e50])
    usual = Scenario([Task(eigenvalues=[1, 2])], eta=0.1, N=4, l2=1, w_star=[1, 1])
    assert exact_forgetting(scenario).excess * 1e100 == pytest.approx(
        exact_forgetting(usual).excess, rel=1e-12
    )


def test_very_many_steps_are_taken_by_squaring():
    # The mean of n iterates tends to a risk of σ²d/(2n), times what the step size adds.
    task = Task(eigenvalues=[1, 2], law="one-hot")
    scenario = Scenario([task], eta=1e-3, N=10**13, average_last=10**12, sigma=1, w_star=[1, 1])
    result = exact_forgetting(scenario)
    assert (result.excess * 1e12, result.digits) == (pytest.approx(1, rel=2e-3), 12)


def test_squaring_agrees_with_stepping(monkeypatch):
    scenario = tiny("a long tail").replace(N=7, replay=0.5, sigma=1)
    monkeypatch.setattr(cost, "should_leap", lambda *_: True)
    np.testing.assert_allclose(
        in_balls(scenario)[:2].sum(axis=0), exact_forgetting(scenario).table, rtol=1e-12
    )


@pytest.mark.parametrize("seed", range(10))
def test_closed_forms_agree_with_stepping(seed):
    plain = random_case(seed, diagonal=seed % 2 == 0, steps=(2, 40)).scenario
    scenario = plain.replace(batch=2 + seed**3, order="random" if seed % 3 else "cyclic", visits=3)
    stepped = Recursion(scenario).tables()
    assert (
        np.abs(exact_forgetting(scenario).table - stepped[:2].sum(axis=0))
        <= 1e-9 * stepped[:2].sum(axis=0) + stepped[2:].sum(axis=0)
    ).all()


def test_cycles_are_the_tasks_written_out():
    once = tiny("cycles").replace(sigma=1, N=3)
    written_out = once.replace(tasks=once.tasks * 3, visits=6)
    assert exact_forgetting(once.replace(visits=6)).excess == pytest.approx(
        exact_forgetting(written_out).excess
    )


@pytest.mark.parametrize("options", [{"batch": 4}, {"l2": 2}, {"replay": 0.5, "batch": 2, "l2": 1}])
@pytest.mark.parametrize("first", [{"eigenvalues": [1, 0.5]}, FIRST])
def test_the_critical_step_is_where_the_risk_starts_to_grow(first, options):
    tasks = [Task(**first, eta=0.01), Task(eigenvalues=[1, 2], **options)]
    scenario = Scenario(tasks, eta=0.1, N=10**5, sigma=1, w_star=[1, 1])
    limit = task_limit(scenario, 1)
    below, above = (exact_forgetting(scenario.replace(eta=limit * ratio)) for ratio in (0.999, 1.001))
    assert (below.diverging, above.diverging) == ({}, {1: limit})
    assert below.excess < 1e6 < 1e20 < above.excess


@pytest.mark.parametrize("name", CHANGES)
def test_the_papers_bounds_are_withheld(name):
    for bounds in (printed_bounds(reference(name)), repaired_bounds(reference(name))):
        assert (bounds.lower, bounds.upper) == (None, None)
        assert "does not cover" in bounds.reason


def test_options_that_change_nothing_leave_a_plain_scenario():
    tasks = [
        Task(eigenvalues=[1], eta=[0.1, 0.1], batch=1),
        Task(eigenvalues=[2], eta="1/10", N=2, w_star=[1]),
    ]
    scenario = Scenario(tasks, w_star=[1], l2=0, replay=0, average_last=1, order="cyclic", visits=2)
    assert (scenario.variants, scenario.eta, scenario.N) == ((), 0.1, 2)
    assert repaired_bounds(scenario).upper > exact_forgetting(scenario).excess


def test_an_option_that_differs_is_not_given_as_one_number():
    with pytest.raises(InputError, match=r"scenario\.training\[m\]\.eta"):
        _ = reference("schedule").eta
    assert reference("schedule").training[1].eta == (0.05, 0.025, 0.0125)


def test_other_learners_refuse_options_that_they_would_ignore():
    with pytest.raises(InputError, match="l2 can be simulated only with the learner sgd"):
        simulate(reference("l2"), runs=10, learner="normalised")
