"""The tasks' eigenbases, within the subspace that at least one task sees.

No task moves or measures the rest of w₀ − w*, but left in place it would drown a small result in rounding.
"""

from typing import NamedTuple

import numpy as np

from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array, in_like_units
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.numerics.training import Training


class Frame(NamedTuple):
    eigenvalues: Array
    basis: Array
    covariance: Array
    # What takes a data set's rows to `basis`.
    to_basis: Array | None


def frames(scenario: Scenario) -> tuple[list[Frame], Array]:
    """Each task's frame, and w₀ − w*, in common coordinates."""
    subspace = _seen_subspace(scenario.tasks)
    error = scenario.initial_error if subspace is None else scenario.initial_error @ subspace
    return [_frame(task, subspace) for task in scenario.tasks], error


def sensitivity(task: Task, training: Training) -> tuple[float, float]:
    """Relative errors from a computed eigendecomposition: in directions, and in their decay over N steps."""
    if not task.blur:
        return 4 * EPSILON, 0.0
    horizon = training.N * training.eta_at(0)
    # Eigenvectors are uncertain where eigenvalues are close, but then training treats them alike.
    decay_time = min(horizon, 1 / float(task.eigenvalues[task.eigenvalues > 0].min()))
    angle = task.blur * (decay_time + (1 / task.gap if task.depends_on_basis else 0))
    return 4 * EPSILON + angle, 4 * task.blur * horizon


def _seen_subspace(tasks: tuple[Task, ...]) -> Array | None:
    """An orthonormal basis of the sum of the ranges, or None if that is everything."""
    if any(task.eigenvalues.all() for task in tasks):
        return None
    variances = np.sum([task.variances / (task.trace or 1) for task in tasks], axis=0)
    if not _have_clear_ranges(tasks, variances):
        return None if variances.all() or not variances.any() else np.eye(len(variances))[:, variances > 0]
    spans = []
    for task in tasks:
        active = task.eigenvalues > 0
        # A computed eigenvector is known only in proportion to its eigenvalue.
        weights = task.eigenvalues[active] / task.eigenvalues.max() if task.blur else 1.0
        spans.append(task.eigenvectors[:, active] * weights)
    vectors, singular, _ = np.linalg.svd(np.hstack(spans), full_matrices=False)
    rank = int((singular > 8 * EPSILON * np.sqrt(tasks[0].d * len(tasks))).sum())
    if rank == tasks[0].d or rank < max(1, *(span.shape[1] for span in spans)):
        return None
    return vectors[:, :rank]


def _have_clear_ranges(tasks: tuple[Task, ...], variances: Array) -> bool:
    """Whether no direction that a task sees could be mistaken for rounding, and projected out."""
    for task in tasks:
        least = task.eigenvalues[task.eigenvalues > 0].min(initial=np.inf)
        if task.has_faint_eigenvalues or least < 1e4 * task.blur:
            return False
    return in_like_units(np.sqrt(variances))


def _frame(task: Task, subspace: Array | None) -> Frame:
    active = task.eigenvalues > 0
    to_basis = None if task.data is None else task.eigenvectors * active
    if subspace is None:
        return Frame(task.eigenvalues, task.eigenvectors, task.covariance, to_basis)
    seen = subspace.T @ task.eigenvectors[:, active]
    complement = np.linalg.qr(seen, mode="complete").Q[:, seen.shape[1] :]
    padding = (0, complement.shape[1])
    values = task.eigenvalues[active]
    if to_basis is not None:
        to_basis = np.pad(to_basis[:, active], ((0, 0), padding))
    return Frame(np.pad(values, padding), np.hstack([seen, complement]), seen * values @ seen.T, to_basis)
