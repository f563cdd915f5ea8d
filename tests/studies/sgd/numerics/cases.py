"""Scenarios given twice: to the package, and to the recursion in fractions."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.stability import task_limit
from boundcheck.studies.sgd.numerics.task import Task
from tests.studies.sgd.numerics import rational

LAWS = ("gaussian", "sphere", "rademacher", "one-hot", "data")


class Case(NamedTuple):
    scenario: Scenario
    laws: list

    @property
    def arguments(self):
        scenario = self.scenario
        return self.laws, scenario.eta, scenario.N, scenario.sigma, scenario.initial_error


def case(pairs, *, eta, N, error, sigma=0):
    tasks, laws = zip(*pairs, strict=True)
    return Case(Scenario(tasks, eta=eta, N=N, sigma=sigma, w0=error, w_star=np.zeros(len(error))), list(laws))


def gaussian(H):
    return Task(covariance=H), rational.gaussian(H)


def data(rows):
    return Task(data=rows), rational.data(rows)


def spectral(law, eigenvalues, basis=None):
    task = Task(eigenvalues=eigenvalues, basis=basis, law=law)
    vectors = rational.exact(np.eye(len(eigenvalues), dtype=int) if basis is None else basis)
    if law in ("gaussian", "sphere"):
        return task, getattr(rational, law)(vectors * rational.exact(eigenvalues) @ vectors.T)
    return task, getattr(rational, law.replace("-", "_"))(eigenvalues, vectors)


def rotation(d, generator):
    """An orthogonal matrix whose entries are short decimals."""
    basis = rational.exact(np.eye(d, dtype=int))
    for _ in range(2 if d > 1 else 0):
        pair = generator.choice(d, 2, replace=False)
        basis[pair] = np.array([[3, 4], [-4, 3]]) * Fraction(1, 5) @ basis[pair]
    return basis.astype(float)


def random_case(seed, *, diagonal=False, steps=(1, 2, 7, 33), reach=1.0):
    """Singular, repeated and tiny eigenvalues, every law, and ηR² up to `reach`."""
    generator = np.random.default_rng(seed)
    d, pairs = int(generator.integers(1, 4)), []
    for _ in range(generator.integers(1, 4)):
        law = generator.choice(LAWS[:4] if diagonal else [*LAWS, "matrix"])
        eigenvalues = generator.choice([0, 1e-12, 0.01, 0.25, 1, 1, 4], d).tolist()
        eigenvalues[generator.integers(d)] = 1
        rows = generator.integers(-2, 3, (generator.integers(1, 5), d))
        rows[0, 0] = 1
        if law == "data":
            pairs.append(data(rows.tolist()))
        elif law == "matrix":
            pairs.append(gaussian((rows.T @ rows).tolist()))
        else:
            pairs.append(spectral(str(law), eigenvalues, None if diagonal else rotation(d, generator)))
    R2 = max(task.alpha * task.trace for task, _ in pairs)
    eta = float(f"{reach * generator.choice([0.94, 0.94, 0.1, 1e-11]) / R2:.2g}")
    error, sigma = generator.integers(-2, 3, d).tolist(), generator.choice([0, 0.5])
    return case(pairs, eta=eta, N=generator.choice(steps), error=error, sigma=sigma)


def critical_step(task):
    return task_limit(Scenario([task], eta=1, N=1, w_star=np.zeros(task.d)), 0)
