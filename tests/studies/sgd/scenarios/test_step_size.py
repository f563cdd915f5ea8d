import numpy as np
import pytest

from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.scenarios.step_size import best_step
from boundcheck.support.parallel import Workers

SCALAR = Scenario([Task(eigenvalues=[1])], eta=5, N=10, w_star=[1])


def test_without_noise_the_best_step_minimises_the_contraction():
    best = best_step(SCALAR, Workers(1))
    assert (best.eta, best.critical) == pytest.approx((1 / 3, 2 / 3), rel=1e-5)
    assert (best.excess, best.note) == (pytest.approx((2 / 3) ** 10 / 2), None)


def test_with_noise_it_matches_a_fine_scan_of_the_closed_form():
    etas = np.geomspace(1e-7, 1e-3, 100_000)
    left = (1 - 2 * etas + 3 * etas**2) ** 10**6
    values = (left + (1 - left) * etas / (2 - 3 * etas)) / 2
    best = best_step(SCALAR.replace(N=10**6, sigma=1), Workers(1))
    assert (best.eta, best.excess) == pytest.approx((etas[values.argmin()], values.min()), rel=1e-3)


@pytest.mark.parametrize(
    ("changes", "note"), [({"w0": [1], "sigma": 1}, "smallest"), ({"N": 10**5}, "below")]
)
def test_an_optimum_that_is_not_sharp_is_noted(changes, note):
    assert note in best_step(SCALAR.replace(**changes), Workers(1)).note
