"""The step size past which the expected squared error of SGD on a task grows without bound."""

from decimal import ROUND_FLOOR, Context

import numpy as np
from scipy.optimize import brentq
from scipy.sparse.linalg import LinearOperator, eigsh

from boundcheck.studies.sgd.numerics.eigenpairs import SMALLEST, Array, fourth_moment_sum
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task


def critical_step(task: Task) -> float:
    """The largest η for which ηM ⪯ H ⊗ I + I ⊗ H, so that no step enlarges the second moment."""
    if not task.trace:
        return np.inf
    if task.data is not None and task.basis is not None:
        active = task.eigenvalues > 0
        # At unit trace, fourth powers neither overflow nor vanish.
        rows = task.data @ (task.basis[:, active] / np.sqrt(task.trace))
        return (
            _critical_for_data(rows, np.maximum(task.eigenvalues[active] / task.trace, SMALLEST)) / task.trace
        )
    _, square, _, coupling = task.fourth_moment
    if not coupling or not square:
        return 2 / task.trace
    shares = task.eigenvalues / task.trace

    def excess(step: float) -> float:
        return float((coupling * step * shares / (2 - square * step * shares)).sum()) - 1

    # Either the sum or its largest term reaches 1 by here.
    beyond = 2.000001 / max(coupling, (coupling + square) * float(shares.max()))
    return float(brentq(excess, 0, beyond, xtol=1e-15)) / task.trace


def diverging_tasks(scenario: Scenario) -> dict[int, float]:
    """The critical step size of each task that the scenario's exceeds, by index."""
    # ηα·tr H ≤ 2 is enough for stability, and much cheaper to test.
    suspects = (
        item for item in enumerate(scenario.tasks) if scenario.eta * item[1].alpha * item[1].trace > 2
    )
    limits = {index: critical_step(task) for index, task in suspects}
    return {index: limit for index, limit in limits.items() if scenario.eta > limit * (1 + 1e-14)}


def limit_text(limit: float) -> str:
    """A largest step size, rounded down so that it can be used as it is printed."""
    return f"{float(Context(6, ROUND_FLOOR).create_decimal(f'{limit:.15g}')):.6g}"


def _critical_for_data(rows: Array, eigenvalues: Array) -> float:
    count, d = rows.shape
    if d == 1:
        return float(2 * eigenvalues[0] / np.mean(rows**4))
    scales = 1 / np.sqrt(np.add.outer(eigenvalues, eigenvalues))

    def apply(flat: Array) -> Array:
        image: Array = fourth_moment_sum(rows, flat.reshape(d, d) * scales) * scales / count
        return image.ravel()

    operator = LinearOperator((d * d, d * d), matvec=apply, dtype=np.float64)
    start = np.diag(np.sqrt(eigenvalues)).ravel()
    return 1 / float(eigsh(operator, k=1, which="LA", v0=start, return_eigenvectors=False)[0])
