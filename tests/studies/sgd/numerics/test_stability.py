import numpy as np
import pytest

from tests.studies.sgd.numerics import cases, rational
from tests.studies.sgd.numerics.cases import critical_step


def spectral_radius(law, eta):
    """Of one step, written out on a basis of the symmetric matrices."""
    d = len(law.H)
    columns = []
    for unit in np.eye(d * d, dtype=int).reshape(-1, d, d):
        S = rational.exact(unit + unit.T) / 2
        columns.append((S - eta * (law.H @ S + S @ law.H) + eta**2 * law.fourth(S)).astype(float).ravel())
    return np.abs(np.linalg.eigvals(columns)).max()


@pytest.mark.parametrize("seed", range(20))
def test_the_second_moment_starts_to_grow_at_the_critical_step(seed):
    scenario, laws = cases.random_case(seed)
    for task, law in zip(scenario.tasks, laws, strict=True):
        assert spectral_radius(law, 0.9999 * critical_step(task)) < 1 + 1e-12
        assert spectral_radius(law, 1.0001 * critical_step(task)) > 1 + 1e-6
