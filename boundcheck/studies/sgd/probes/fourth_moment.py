"""A bound on how much the risk of one run of SGD varies, from the scenario alone.

With e = w − w* and ‖·‖₄ the fourth root of the fourth moment, an *envelope* is a matrix Σ with
‖vᵀe‖₄² ≤ vᵀΣv for every v. A step adds to vᵀAe, where A = I − ηH, the centred terms ηY and ηZ, with
Y = vᵀ(H − xxᵀ)e and Z = ε·vᵀx. Expanding the fourth power and applying Hölder's inequality gives the next:

    Σ ← AΣA + η²(c⟨H, Σ⟩ + 3σ²√(m₂ + 1))H,    c = 2m₂ + √max(m₄, 2m₂²).

Here m₂ and m₄ bound E(ξ² − 1)² and E(ξ² − 1)⁴ for every linear form ξ of x with E ξ² = 1. They serve for Y
too, which for vᵀHv = eᵀHe = 1 is a convex combination of two terms ±(ξ² − 1). By Minkowski's inequality, the
risk ½eᵀH̄e then has a root mean square of at most ½⟨H̄, Σ⟩.
"""

import math

import numpy as np

from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.numerics.repaired import failed_hypothesis
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task


def risk_root_mean_square(scenario: Scenario) -> float:
    """An upper bound. It is infinite outside the paper's setting, for which alone the step is derived."""
    if failed_hypothesis(scenario):
        return math.inf
    error, tasks = scenario.initial_error, scenario.tasks
    after = _diagonal_after if scenario.is_diagonal else _matrix_after
    with np.errstate(over="ignore", invalid="ignore"):
        envelope = error**2 if scenario.is_diagonal else np.outer(error, error)
        for task in tasks:
            envelope = after(scenario, task, envelope)
        weights = (task.eigenvalues if scenario.is_diagonal else task.covariance for task in tasks)
        total = sum(float(np.vdot(H, envelope)) for H in weights)
    return math.inf if math.isnan(total) else total / (2 * len(tasks))


def _matrix_after(scenario: Scenario, task: Task, envelope: Array) -> Array:
    basis = task.eigenvectors
    before = basis.T @ envelope @ basis
    decay = (1 - scenario.eta * task.eigenvalues) ** scenario.N
    after = before * np.outer(decay, decay)
    np.fill_diagonal(after, _diagonal_after(scenario, task, np.diag(before)))
    return basis @ after @ basis.T


def _diagonal_after(scenario: Scenario, task: Task, diagonal: Array) -> Array:
    """In the task's eigenbasis."""
    m2, m4 = _moments(task)
    c, noise = 2 * m2 + math.sqrt(max(m4, 2 * m2 * m2)), 3 * math.sqrt(m2 + 1) * scenario.sigma**2
    eta, eigenvalues = scenario.eta, task.eigenvalues
    kept, gained = (1 - eta * eigenvalues) ** 2, eta * (eta * eigenvalues)
    for _ in range(scenario.N):
        diagonal = kept * diagonal + (c * (eigenvalues @ diagonal) + noise) * gained
    return diagonal


def _moments(task: Task) -> tuple[float, float]:
    """m₂ and m₄."""
    d = task.d
    if task.law == "gaussian":
        return 2, 60
    if task.law == "sphere":
        fourth = 3 * d / (d + 2)
        sixth = fourth * 5 * d / (d + 4)
        eighth = sixth * 7 * d / (d + 6)
        return fourth - 1, eighth - 4 * sixth + 6 * fourth - 3
    if task.law == "rademacher":
        # Here ξ² ≤ d, and (ξ² − 1)⁴ ≤ ξ⁸ + 1, whose mean is at most a Gaussian's.
        return 2 - 2 / d, min(max(d - 1, 1) ** 2 * (2 - 2 / d), 106)
    # The other laws have ξ² ≤ xᵀH⁺x ≤ α.
    m2 = max(task.alpha - 1, 0)
    return m2, m2 * max(m2 * m2, 1)
