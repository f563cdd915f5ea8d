"""Features in very different units."""

from fractions import Fraction

import numpy as np
import pytest
from flint import ctx

from boundcheck.studies.sgd.numerics import precise
from boundcheck.studies.sgd.numerics.exact import digits_kept, exact_forgetting
from boundcheck.studies.sgd.numerics.repaired import repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.simulation import simulate
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.printed import printed_bounds
from boundcheck.support.errors import InputError
from tests.studies.sgd.numerics import cases, rational
from tests.studies.sgd.numerics.cases import critical_step


def seeds(quick, thorough):
    return [*range(quick), *(pytest.param(s, marks=pytest.mark.acceptance) for s in range(quick, thorough))]


def in_units(numbers, exponents):
    """Whole numbers times powers of ten, as the decimals that one would type."""
    return np.vectorize(lambda number, exponent: float(f"{number}e{exponent}"))(numbers, exponents)


def unlike_case(seed):
    """Singular, collinear and full tasks, whose features are up to 60 orders of magnitude apart."""
    generator = np.random.default_rng(seed)
    d, spread = int(generator.integers(2, 5)), generator.choice([1, 4, 9, 30])
    units, pairs = generator.integers(-spread, spread + 1, d), []
    for _ in range(generator.integers(1, 4)):
        if generator.random() < 0.2:
            units = generator.integers(-spread, spread + 1, d)
        rows = generator.integers(-3, 4, (generator.integers(1, 6), d))
        rows[0, 0] = 1
        if generator.random() < 0.3:
            rows[:, -1] = 3 * rows[:, 0]
        if generator.random() < 0.3:
            rows[:, 1] += 10 ** generator.integers(2, 7) * rows[:, 0]
        if generator.random() < 0.5:
            law = rational.data(rows.tolist())
            scaled = in_units(rows, units)
            pairs.append((Task(data=scaled), rational.data(scaled)._replace(alpha=law.alpha)))
        else:
            pairs.append(cases.gaussian(in_units(rows.T @ rows, np.add.outer(units, units))))
    R2 = max(task.alpha * task.trace for task, _ in pairs)
    eta = float(f"{generator.choice([0.6, 0.1, 1e-9]) / R2:.1g}")
    error = in_units(generator.integers(-2, 3, d), -units * generator.integers(2))
    return cases.case(
        pairs, eta=eta, N=generator.choice([1, 2, 7]), error=error, sigma=generator.choice([0, 0.5])
    )


def assert_digits(value, digits, truth):
    if digits:
        assert abs(Fraction(value) - truth) <= truth / 10**digits + Fraction(1e-300)


@pytest.mark.parametrize("in_balls", [True, False])
@pytest.mark.parametrize("seed", seeds(20, 300))
def test_every_reported_digit_is_true(seed, in_balls, monkeypatch):
    if not in_balls:
        monkeypatch.setattr(precise, "PATIENCE", 0)
    case = unlike_case(seed)
    result, truth = exact_forgetting(case.scenario), sum(rational.forgetting(*case.arguments))
    assert_digits(result.excess, result.digits, truth[-1].mean())
    errors = result.bias_errors + result.variance_errors
    for place, value in np.ndenumerate(result.table):
        assert_digits(value, digits_kept(value, errors[place]), truth[place])
    assert result.digits >= 9 or not in_balls


@pytest.mark.parametrize("in_balls", [True, False])
@pytest.mark.parametrize("seed", seeds(10, 300))
def test_the_repaired_bounds_hold_and_have_their_digits(seed, in_balls, monkeypatch):
    if not in_balls:
        monkeypatch.setattr(precise, "PATIENCE", 0)
    case = unlike_case(seed)
    bounds, (lower, upper) = repaired_bounds(case.scenario), rational.sandwich(*case.arguments)
    assert bounds.lower <= lower * (1 + 1e-8) + 1e-300
    assert bounds.upper >= upper * (1 - 1e-8) - 1e-300
    assert_digits(bounds.lower, max(bounds.digits - 1, 0), lower)


@pytest.mark.parametrize("seed", range(30))
def test_units_change_neither_the_rank_nor_alpha_nor_a_refusal(seed):
    generator = np.random.default_rng(seed)
    d, rank = 8, generator.integers(1, 9)
    rows = generator.standard_normal((20, rank)) @ generator.standard_normal((rank, d))
    units = 10 ** generator.uniform(-30, 30, d)
    H = rows.T @ rows
    for task in (Task(data=rows * units), Task(covariance=H * np.outer(units, units))):
        assert np.count_nonzero(task.eigenvalues) == rank
    leverages = np.diag(rows @ np.linalg.pinv(rows, rtol=1e-10))
    assert Task(data=rows * units).alpha == pytest.approx(20 * leverages.max())
    indefinite = H - (np.linalg.eigvalsh(H)[0] + 1e-3 * H.diagonal().min()) * np.eye(d)
    with pytest.raises(InputError, match="not positive semidefinite"):
        Task(covariance=indefinite * np.outer(units, units))
    H[0, 1] += 1e-3 * np.sqrt(H[0, 0] * H[1, 1])
    with pytest.raises(InputError, match="not symmetric"):
        Task(covariance=H * np.outer(units, units))


@pytest.mark.parametrize(
    ("pair", "error"),
    [
        (cases.gaussian([[1, 1], [1, 1.000000000000001]]), [1, -1]),
        (cases.data([[1, 1], [1, 1.0000000000000002]]), [1, -1]),
        (cases.gaussian([[1e70, 0], [0, 1]]), [1e-170, 0]),
        (
            (Task(covariance=np.diag([1e20, 1]), basis=np.eye(2)), rational.gaussian([[1e20, 0], [0, 1]])),
            [0, 1],
        ),
    ],
)
def test_what_floats_cannot_see_is_not_called_zero(pair, error):
    case = cases.case([pair], eta=1e-72, N=2, error=error)
    result = exact_forgetting(case.scenario)
    assert result.digits >= 9
    assert_digits(result.excess, result.digits, sum(rational.forgetting(*case.arguments))[-1, 0])


def test_a_step_that_overflows_is_reported_as_divergence():
    result = exact_forgetting(Scenario([Task(data=[[2, 1], [1, 1]])], eta=1e200, N=50, w_star=[1, 1]))
    assert (result.excess, list(result.diverging)) == (np.inf, [0])


def test_a_start_close_to_the_target_is_read_as_decimals():
    scenario = Scenario([Task(eigenvalues=[2])], eta=1e-30, N=1, w0=[1.0000000001], w_star=[1])
    assert exact_forgetting(scenario).excess == pytest.approx(1e-20, rel=1e-12, abs=0)


def test_a_large_scenario_keeps_its_small_features():
    generator = np.random.default_rng(0)
    units = 10 ** generator.uniform(-12, 12, 60)
    rows, error = generator.standard_normal((200, 60)), generator.standard_normal(60)
    for task in (Task(data=rows * units), Task(covariance=rows.T @ rows / 200 * np.outer(units, units))):
        result = exact_forgetting(Scenario([task], eta=1e-60, N=1, w_star=error / units))
        assert result.excess == pytest.approx(np.mean((rows @ error) ** 2) / 2, rel=1e-9)
        assert result.digits >= 9


def long_case(seed):
    """Tasks of full rank under every law, trained until the largest features have long been learnt."""
    generator = np.random.default_rng(seed)
    d, spread = int(generator.integers(2, 5)), generator.choice([2, 4, 9])
    units, tasks = 10 ** generator.uniform(-spread, spread, d), []
    for law in generator.choice([*cases.LAWS, "data", "diagonal"], generator.integers(1, 4)):
        rows = generator.standard_normal((d + 2, d)) + generator.choice([0, 0, 30]) * generator.random(d)
        rows *= generator.permutation(units) if generator.random() < 0.2 else units
        if law == "diagonal":
            tasks.append(Task(eigenvalues=rows[0] ** 2))
        else:
            tasks.append(Task(data=rows) if law == "data" else Task(covariance=rows.T @ rows, law=law))
    N = int(10 ** generator.uniform(0, 7))
    # Close to divergence, floats must take the steps one by one.
    share = generator.choice([0.9 if N < 1000 else 0.25, 0.2, 0.01])
    return Scenario(
        tasks,
        eta=share * min(map(critical_step, tasks)),
        N=N,
        sigma=generator.choice([0, 0.5]),
        w_star=generator.standard_normal(d) / units ** generator.integers(2),
    )


@pytest.mark.parametrize("seed", seeds(15, 300))
def test_floats_alone_know_their_error_at_any_N(seed, monkeypatch):
    monkeypatch.setattr(precise, "PATIENCE", 0)
    scenario = long_case(seed)
    result = exact_forgetting(scenario)
    with ctx.workprec(500):
        model = precise.PreciseModel(scenario)
        state = model.start()
        for index in range(len(scenario.tasks)):
            state = model.train(state, index)
            truth = model.risks(state)[:2].sum(axis=0)
            allowed = (result.bias_errors + result.variance_errors)[index + 1] + 1e-14 * truth + 1e-100
            assert (np.abs(result.table[index + 1] - truth) <= allowed).all()


def test_many_rows_beside_a_column_of_timestamps_keep_their_digits(monkeypatch):
    monkeypatch.setattr(precise, "PATIENCE", 0)
    rows = [[1.7e15, 1, 0.5], [1.7e15, -1, 2], [1.6e15, 1.5, -1], [1.65e15, 0.25, 1]]
    case = cases.case([cases.data(rows)], eta=3e-31, N=40, error=[1, 1, 1])
    result = exact_forgetting(case.scenario.replace(tasks=[Task(data=np.tile(rows, (5000, 1)))]))
    assert result.digits >= 9
    assert_digits(result.excess, result.digits, sum(rational.forgetting(*case.arguments))[-1, 0])


def test_small_eigenvalues_that_differ_are_not_called_repeated():
    task = Task(covariance=[[1e20, 1, 0], [1, 2, 1], [0, 1, 2]], law="rademacher")
    np.testing.assert_allclose(task.eigenvalues, [1e20, 3, 1])


def test_the_printed_bounds_see_whether_small_features_are_aligned():
    first, second = ([[1e20, 0, 0], [0, 2, c], [0, c, 2]] for c in (1, -1))
    scenario = Scenario([Task(covariance=first)] * 2, eta=1e-21, N=3, sigma=1, w_star=[1e-10, 1, 1])
    diagonal = scenario.replace(tasks=[Task(eigenvalues=[1e20, 3, 1])] * 2, w_star=[1e-10, 2**0.5, 0])
    assert printed_bounds(scenario).upper == pytest.approx(printed_bounds(diagonal).upper)
    crossed = scenario.replace(tasks=[Task(covariance=first), Task(covariance=second)])
    assert "eigenbasis" in printed_bounds(crossed).reason


@pytest.mark.parametrize("unit", [1e-90, 1, 1e70])
@pytest.mark.parametrize("rows", [[[1], [2]], [[1, 2], [3, -1], [0, 1]]])
def test_the_critical_step_follows_the_unit(rows, unit):
    expected = critical_step(Task(data=rows))
    assert critical_step(Task(data=np.array(rows) * unit)) * unit**2 == pytest.approx(expected)


@pytest.mark.parametrize("task", [Task(eigenvalues=[1e40, 1]), Task(covariance=[[1e40, 5e19], [5e19, 1]])])
def test_the_simulator_sees_a_small_feature(task):
    scenario = Scenario([task], eta=1e-60, N=5, w_star=[0, 1])
    assert simulate(scenario, runs=5).mean == pytest.approx(0.5)
    assert simulate(scenario.replace(w_star=[1, 1]), runs=5, learner="min-norm").mean < 1e-25
    # One sample is fitted by the large feature alone, which then adds (x₂/x₁)²·H₁₁ to the risk.
    assert simulate(scenario.replace(N=1), runs=5, learner="min-norm").samples.min() > 0.37
