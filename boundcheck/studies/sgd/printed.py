"""Theorems 3.1 and 3.2 as printed, in their default reading: the audited trees, evaluated at a scenario."""

from functools import cache
from typing import Any

import numpy as np

from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array, cholesky_factor, eigenpairs
from boundcheck.studies.sgd.numerics.exact import digits_kept, is_accurate
from boundcheck.studies.sgd.numerics.precise import midpoints, radii
from boundcheck.studies.sgd.numerics.repaired import Bounds, failed_hypothesis
from boundcheck.studies.sgd.numerics.scenario import Scenario

# In d·M. Each is a few seconds' work.
_MAX_SIZE = 10**6
_MAX_SIZE_IN_BALLS = 600
_MAX_TASKS = 20
# Enough to keep 1/(Nη) exact, so that an eigenvalue at that cut-off can be placed.
_BITS = 512


def printed_bounds(scenario: Scenario) -> Bounds:
    """The lower bound alone is withheld where some law has β = 0, which the paper does not allow."""
    if reason := failed_hypothesis(scenario) or _failed_condition(scenario):
        return Bounds(reason=reason)
    spectra = np.array([np.sort(task.eigenvalues)[::-1] for task in scenario.tasks])
    omega = _aligned_error(scenario, spectra)
    if omega is None:
        return Bounds(reason="needs one eigenbasis in which every task's eigenvalues decrease")
    values, errors = _evaluate(scenario, spectra, omega)
    if not scenario.is_diagonal:
        # Both bounds grow with each |ωᵢ|, which the change of basis has blurred.
        blurred = np.abs(omega) + 8 * EPSILON * np.linalg.norm(omega)
        errors += np.abs(_evaluate(scenario, spectra, blurred)[0] - values)
        moved = spectra + [np.broadcast_to(task.eigenvalue_errors, task.d) for task in scenario.tasks]
        if (moved > spectra * (1 + 1e-13)).any():
            errors += np.abs(_evaluate(scenario, moved, omega)[0] - values)
        if any(task.has_faint_eigenvalues for task in scenario.tasks):
            errors += max(task.blur for task in scenario.tasks) * (omega @ omega)
        errors += 4 * scenario.N * scenario.eta * sum(task.blur for task in scenario.tasks) * values
    lower, upper = map(float, values)
    digits = min(map(digits_kept, values, errors))
    if not digits:
        return Bounds(reason="rounding leaves them no reliable digit")
    if all(task.beta for task in scenario.tasks):
        return Bounds(lower, upper, digits=digits)
    return Bounds(None, upper, "the lower bound needs β > 0, which only the Gaussian law is given", digits)


def _failed_condition(scenario: Scenario) -> str | None:
    count = len(scenario.tasks)
    if scenario.eta * scenario.R2 > 1 - 1e-14:
        return "needs eta < 1/R², since the upper bound divides by 1 − eta·R²"
    if count > _MAX_TASKS or scenario.d * count > _MAX_SIZE:
        return f"they are evaluated only up to {_MAX_TASKS} tasks and d·M = {_MAX_SIZE:,}"
    return None


def _aligned_error(scenario: Scenario, spectra: Array) -> Array | None:
    """w₀ − w* in a basis, if any, that makes every covariance the diagonal of its row of `spectra`."""
    tasks, error = scenario.tasks, scenario.initial_error
    if scenario.is_diagonal:
        given = np.array([task.eigenvalues for task in tasks])
        order = np.lexsort(-given)
        return error[order] if np.array_equal(given[:, order], spectra) else None
    # If the tasks are aligned, their sum has a repeated eigenvalue only where all of them do.
    total = np.sum([task.covariance / (task.trace or 1) for task in tasks], axis=0)
    factor, _ = cholesky_factor(total)
    basis = eigenpairs(factor, total).vectors
    # Each direction is judged by the size of the features in it, not by that of the largest.
    sizes = np.where(factor.scales > 0, factor.scales, factor.scales.max()) @ np.abs(basis)
    for task, spectrum in zip(tasks, spectra, strict=True):
        misfit = np.abs(basis.T @ task.covariance @ basis - np.diag(spectrum))
        if (misfit > 1e-11 * np.minimum(spectrum[0], 1e4 * task.trace * np.outer(sizes, sizes))).any():
            return None
    rotated: Array = error @ basis
    return rotated


@cache
def _trees() -> tuple[Any, Any]:
    # They load SymPy, which scenarios that are not aligned need not wait for.
    from boundcheck.studies.sgd.terms.spectra import Spectra

    symbols = Spectra()
    return symbols.printed_lower(), symbols.printed_upper()


def _evaluate(scenario: Scenario, spectra: Array, omega: Array) -> tuple[Array, Array]:
    """The lower and the upper bound, and their rounding errors."""
    from boundcheck.evaluate.compiled import lower

    tasks, eta, N = scenario.tasks, scenario.eta, scenario.N
    arguments: dict[str, Any] = {"lam": spectra, "omega": omega, "eta": eta, "N": N, "sigma": scenario.sigma}
    arguments |= {"alpha": [task.alpha for task in tasks], "beta": [task.beta for task in tasks]}
    trees = _trees()
    values = np.array([lower(tree)(**arguments) for tree in trees])
    errors = _relative_error(scenario, spectra) * values
    if not is_accurate(values, errors) and spectra.size <= _MAX_SIZE_IN_BALLS:
        balls = np.array([lower(tree, "ball", precision=_BITS)(**arguments) for tree in trees])
        return midpoints(balls), radii(balls)
    return values, errors


def _relative_error(scenario: Scenario, spectra: Array) -> float:
    """In floats, 1 − ηλ is rounded before it is raised to the power 2N, and before that is taken from 1."""
    seen = spectra[spectra[:, 0] > 0]
    with np.errstate(divide="ignore", over="ignore"):
        cancellation = float((seen.sum(axis=1) / seen[:, 0] / (scenario.eta * seen[:, 0])).max(initial=0))
    return EPSILON * (2 * scenario.N * len(spectra) + cancellation + 1 / (1 - scenario.eta * scenario.R2))
