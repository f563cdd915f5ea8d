"""The step size past which SGD, or a variant of it, enlarges the error's second moment on a task.

With K = H + λI, a step is S ← S − η(KS + SK) + η²Q(S), where Q(S) = KSK + (M(S) − HSH)/b, and H and M are
the means over a sample's sources. It is stable while ηQ ⪯ K ⊗ I + I ⊗ K.
"""

from decimal import ROUND_FLOOR, Context
from fractions import Fraction

import numpy as np
from scipy.optimize import brentq
from scipy.sparse.linalg import LinearOperator, eigsh

from boundcheck.studies.sgd.numerics.eigenpairs import Array, rounding_level
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.numerics.variants.inputs import in_floats

# Up to here a matrix is diagonalised whole.
_SMALL = 40


def diverging_tasks(scenario: Scenario) -> dict[int, float]:
    """The critical step size of each task whose every step exceeds it, by index."""
    limits = {}
    for index in scenario.visited:
        training = scenario.training[index]
        eta, tasks = min(training.etas), [scenario.tasks[source] for source in _sources(scenario, index)]
        # η(‖K‖ + R²/b) ≤ 2 is enough for stability, and much cheaper to test.
        steepest = max(task.eigenvalues.max() + task.alpha * task.trace / training.batch for task in tasks)
        if eta * (float(steepest) + training.l2) <= 2:
            continue
        if eta > (limit := task_limit(scenario, index)) * (1 + (1e-12 if scenario.variants else 1e-14)):
            limits[index] = limit
    return limits


def task_limit(scenario: Scenario, index: int) -> float:
    """The critical step size on one task, with the replay of its last visit."""
    training, sources = scenario.training[index], _sources(scenario, index)
    # A source that is zero adds nothing.
    chances = [(scenario.tasks[m], float(chance)) for m, chance in sources.items() if scenario.tasks[m].trace]
    if not chances:
        return 2 / training.l2 if training.l2 else np.inf
    if training.batch == 1 and not training.l2 and len(sources) == 1 and chances[0][0].data is None:
        return _in_closed_form(chances[0][0])
    unit = max(training.l2, *(task.trace for task, _ in chances))
    # Each source with its chance and its size beside the unit.
    laws = [(in_floats(task, is_diagonal=scenario.is_diagonal), chance) for task, chance in chances]
    mixture = [(inputs, chance, inputs.unit / unit) for inputs, chance in laws]
    H = np.sum([inputs.H * (chance * size) for inputs, chance, size in mixture], axis=0)
    h, basis = (H, None) if H.ndim == 1 else np.linalg.eigh(H)
    k = np.where(h > (0 if basis is None else rounding_level(len(h)) * h.max()), h, 0) + training.l2 / unit
    pair = np.multiply if basis is None else np.outer
    rates = 2 * k if basis is None else np.add.outer(k, k)
    scales = np.divide(1, np.sqrt(rates), out=np.zeros_like(rates), where=pair(k > 0, k > 0))
    direct = pair(k, k) - pair(h, h) / training.batch

    def apply(flat: Array) -> Array:
        S = flat.reshape(H.shape) * scales
        moments = (S if basis is None else basis @ (S + S.T) @ basis.T / 2)[None]
        fourth = sum(inputs.fourth(moments)[0] * (chance * size**2) for inputs, chance, size in mixture)
        if basis is not None:
            S, fourth = (S + S.T) / 2, basis.T @ fourth @ basis
        image: Array = (direct * S + fourth / training.batch) * scales
        return image.ravel()

    if H.size <= _SMALL:
        largest = np.linalg.eigvalsh([apply(column) for column in np.eye(H.size)])[-1]
    else:
        operator = LinearOperator((H.size, H.size), matvec=apply, dtype=np.float64)
        start = np.sqrt(k) if basis is None else np.diag(np.sqrt(k)).ravel()
        largest = eigsh(operator, k=1, which="LA", v0=start, tol=1e-13, return_eigenvectors=False)[0]
    return 1 / float(largest) / unit


def _sources(scenario: Scenario, index: int) -> dict[int, Fraction]:
    """At a task's last visit. A random order is taken to have visited all tasks equally often."""
    count = len(scenario.tasks)
    if scenario.order == "random":
        return scenario.training[index].sources(index, [1] * count)
    cycles = max(scenario.visits - 1 - index, 0) // count
    return scenario.training[index].sources(index, [cycles + (other < index) for other in range(count)])


def _in_closed_form(task: Task) -> float:
    """For plain SGD on any law but a data set."""
    _, square, _, coupling = task.fourth_moment
    if not coupling or not square:
        return 2 / task.trace
    shares = task.eigenvalues / task.trace

    def excess(step: float) -> float:
        return float((coupling * step * shares / (2 - square * step * shares)).sum()) - 1

    # Either the sum or its largest term reaches 1 by here.
    beyond = 2.000001 / max(coupling, (coupling + square) * float(shares.max()))
    return float(brentq(excess, 0, beyond, xtol=1e-15)) / task.trace


def limit_text(limit: float) -> str:
    """A largest step size, rounded down so that it can be used as it is printed."""
    return f"{float(Context(6, ROUND_FLOOR).create_decimal(f'{limit:.15g}')):.6g}"
