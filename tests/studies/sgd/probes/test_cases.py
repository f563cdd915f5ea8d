import numpy as np
import pytest
from hypothesis import find, given, settings

from boundcheck import InputError, sgd
from boundcheck.strategies import rotated_settings, scenarios
from boundcheck.studies.sgd.scenarios.writer import scenario_document, scenario_text

QUICK = settings(derandomize=True, deadline=None, database=None)


def drawn(strategy, count):
    cases = []

    @settings(QUICK, max_examples=count)
    @given(strategy)
    def collect(case):
        cases.append(case)

    collect()
    return cases


def test_scenarios_are_varied_and_many_have_close_bounds():
    cases = drawn(scenarios(), 100)
    bounds = [sgd.repaired_bounds(scenario) for scenario in cases]
    assert all(scenario.eta * scenario.R2 < 1 for scenario in cases)
    assert sum(0 < each.upper < 1.1 * each.lower for each in bounds) >= 15
    assert len({task.law for scenario in cases for task in scenario.tasks}) == 5
    assert {scenario.is_diagonal for scenario in cases} == {True, False}


def test_a_pasted_scenario_is_the_same_one(tmp_path):
    full = [sgd.Task(covariance=[[2, 1], [1, 1 / 1.1]], law="one-hot")] * 2
    own_targets = sgd.Scenario(full, eta=1e-5 / 3, N=3, w_star=[[1e20, 0], [0, 1]])
    for scenario in [own_targets, *drawn(scenarios(max_N=3), 25)]:
        (tmp_path / "pasted.toml").write_text(scenario_text(scenario))
        samples = [
            sgd.simulate(each, runs=5).samples
            for each in (scenario, sgd.load_scenario(tmp_path / "pasted.toml"))
        ]
        assert np.array_equal(*samples)


def test_sizes_and_laws_can_be_set():
    sizes = {"min_d": 200, "max_d": 300, "min_tasks": 4, "max_tasks": 5, "min_N": 70, "max_N": 71}
    for scenario in drawn(scenarios(**sizes, laws=["sphere", "data"], aligned=True), 10):
        assert 200 <= scenario.d <= 300
        assert (len(scenario.tasks), scenario.N) in [(4, 70), (4, 71), (5, 70), (5, 71)]
        assert all(task.law == "sphere" and (np.diff(task.eigenvalues) <= 0).all() for task in scenario.tasks)


def test_a_scenario_shrinks_to_plain_numbers():
    smallest = find(scenarios(), lambda scenario: scenario.d > 1 and scenario.sigma > 0, settings=QUICK)
    assert scenario_document(smallest) == {
        "d": 2,
        "eta": 0.05,
        "N": 1,
        "sigma": 1,
        "w_star": [1, 1],
        "task": [{"eigenvalues": [1, 1]}],
    }


def test_settings_meet_the_theorem_and_reach_where_it_says_something():
    cases = drawn(rotated_settings(), 100)
    assert sum(setting.bound < setting.theta2 for setting in cases) >= 25
    for setting in drawn(rotated_settings(min_d=3, max_d=9, min_n=5, min_p=100, max_p=120), 20):
        assert setting.bound is not None
        assert 3 <= setting.d <= setting.n
        assert setting.n >= 5
        assert 100 <= setting.p <= 120


@pytest.mark.parametrize(
    ("strategy", "options", "message"),
    [
        (scenarios, {"min_d": 5}, "min_d=5 is above max_d=4"),
        (scenarios, {"max_N": 0}, "max_N must be"),
        (scenarios, {"laws": ["gausian"]}, "did you mean 'gaussian'"),
        (scenarios, {"laws": "gaussian"}, "must be a list"),
        (scenarios, {"laws": ["data"], "aligned": True}, "other than 'data'"),
        (rotated_settings, {"min_d": 10, "max_p": 100}, "no setting"),
    ],
)
def test_an_empty_range_is_an_error(strategy, options, message):
    with pytest.raises(InputError, match=message):
        strategy(**options)
