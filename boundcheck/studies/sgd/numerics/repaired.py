"""The repaired bounds on forgetting, which hold for any covariances, at a cost that does not grow with N.

With A = I − ηH, u the mean error entering a task and W the mean covariance pulled back to its end,

    g = η² Σ_t ⟨W, A^{2t} H⟩        c = η² Σ_t ⟨W, A^{2(N−1−t)} H⟩ ‖A^t u‖²_H
    Ψ = η Σ over the tasks so far of α‖H‖(‖u‖² − ‖A^N u‖²)

    ‖u_end‖²_H̄ + Σ (βc + σ²g)  ≤  2F  ≤  ‖u_end‖²_H̄ + Σ (αc + (2σ²/(2 − ηR²) + R²Ψ) g).

In a task's eigenbasis these need only u² and the diagonal of W, and they increase with both.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from boundcheck.studies.sgd.numerics import precise
from boundcheck.studies.sgd.numerics.contour import (
    MIN_STEPS,
    POWER_ROUNDING,
    SUM_ROUNDING,
    Contour,
    log_factor,
    power,
)
from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array
from boundcheck.studies.sgd.numerics.exact import digits_kept, is_accurate
from boundcheck.studies.sgd.numerics.frames import frames, sensitivity
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.stability import limit_text

_MAX_PAIRWISE_DIMENSION = 2000


@dataclass(frozen=True)
class Bounds:
    """Bounds on F, with the digits that they are good to, or None with the reason."""

    lower: float | None = None
    upper: float | None = None
    reason: str | None = None
    digits: int | None = None


class _Pass(NamedTuple):
    """One task, in its eigenbasis, in floats."""

    x: Array
    weights: Array
    squares: Array


def repaired_bounds(scenario: Scenario) -> Bounds:
    """Where digits are lost, the bounds are moved outwards by the rounding error, so that they still hold."""
    if reason := failed_hypothesis(scenario):
        return Bounds(reason=reason)
    attempts: list[Callable[[], tuple[Array, Array]]] = [partial(_in_floats, scenario)]
    if precise.seconds(scenario) <= precise.PATIENCE:
        attempts += precise.at_each_precision(partial(_in_balls, scenario))
    for attempt in attempts:
        values, errors = attempt()
        if is_accurate(values, errors):
            break
    else:
        values = np.maximum(values + errors * [-1, 1], 0)
    return Bounds(float(values[0]), float(values[1]), digits=min(map(digits_kept, values, errors)))


def failed_hypothesis(scenario: Scenario) -> str | None:
    if scenario.variants:
        return f"the paper's setting does not cover {', '.join(scenario.variants)}"
    # A step size of exactly 1/R² must not be refused for its rounding.
    if scenario.eta * scenario.R2 > 1 + 1e-14:
        return f"needs eta ≤ 1/R² = {limit_text(1 / scenario.R2)}, but eta = {scenario.eta:.15g}"
    return None


def _in_floats(scenario: Scenario) -> tuple[Array, Array]:
    tasks, eta, N = scenario.tasks, scenario.eta, scenario.N
    if scenario.is_diagonal:
        views: Sequence[Any] = [(task.eigenvalues, None, task.eigenvalues) for task in tasks]
        error = scenario.initial_error
    else:
        views, error = frames(scenario)
    xs = [np.minimum(eta * view[0], 1) for view in views]
    decays = [power(x, N) for x in xs]
    weights, errors, end = _transport(views, decays, error)
    passes = [_Pass(x, np.abs(w), u * u) for x, w, u in zip(xs, weights, errors, strict=True)]
    values, slack = _sandwich(scenario, passes, abs(end))
    if (least := 1 - max(float(x.max()) for x in xs)) < 0.1:
        # 1 − x has cancelled, perhaps to zero.
        unmoved = float(passes[0].squares.sum()) * scenario.R2
        slack += abs(end) * min(1, 4 * N * EPSILON / max(least, EPSILON)) + unmoved * (4 * EPSILON) ** (2 * N)
    if scenario.is_diagonal:
        return values, slack
    return values, _sandwich(scenario, *_blurred(scenario, passes, decays, abs(end)))[0] - values + slack


def _in_balls(scenario: Scenario) -> tuple[Array, Array]:
    """Only the changes of basis cancel, so only they are done in balls."""
    views, error = precise.ball_frames(scenario)
    xs = [view.eigenvalues * precise.balls(scenario.eta) for view in views]
    weights, errors, end = _transport(views, [precise.ball_power(1 - x, scenario.N) for x in xs], error)

    def evaluate(radius_share: int) -> tuple[Array, Array]:
        def size(values: precise.Balls) -> Array:
            return np.abs(precise.midpoints(values)) + radius_share * precise.radii(values)

        passes = [
            _Pass(np.minimum(precise.midpoints(x), 1), size(w), size(u * u))
            for x, w, u in zip(xs, weights, errors, strict=True)
        ]
        return _sandwich(scenario, passes, float(size(np.array([end]))[0]))

    values, slack = evaluate(0)
    return values, evaluate(1)[0] - values + slack


def _transport(views: Sequence[Any], decays: Sequence[Any], error: Any) -> tuple[list[Any], list[Any], Any]:
    """The diagonal of W, and u, in each task's eigenbasis, and ‖u_end‖²_H̄: in floats or in balls."""
    errors, weights = [], []
    for (_, basis, *_), decay in zip(views, decays, strict=True):
        errors.append(error if basis is None else error @ basis)
        error = errors[-1] * decay if basis is None else basis @ (errors[-1] * decay)
    W: Any = sum(view[2] for view in views) / len(views)
    end = (W * error if W.ndim == 1 else W @ error) @ error
    for (_, basis, *_), decay in zip(views[::-1], decays[::-1], strict=True):
        if basis is None:
            weights.append(W)
            W = W * decay * decay
        else:
            inside = basis.T @ W @ basis
            weights.append(np.diag(inside).copy())
            W = (basis * decay) @ inside @ (basis * decay).T
    return weights[::-1], errors, end


def _blurred(
    scenario: Scenario, passes: list[_Pass], decays: list[Array], end: float
) -> tuple[list[_Pass], float]:
    """The same ingredients, each enlarged by the error that the changes of basis may have left in it."""
    angles, drifts = zip(*map(sensitivity, scenario.tasks, scenario.training), strict=True)
    rounding, drift = max(angles), 1 + sum(drifts)
    shrinks = [float(decay.max()) for decay in decays]
    weight_errors, carried = [], 0.0
    for step, shrink in zip(passes[::-1], shrinks[::-1], strict=True):
        weight_errors.append(carried := carried + rounding * float(step.weights.sum()))
        carried *= shrink * shrink
    blurred, carried = [], rounding * float(np.linalg.norm(scenario.initial_error))
    for (x, weights, squares), shrink, weight_error in zip(passes, shrinks, weight_errors[::-1], strict=True):
        carried += rounding * float(np.sqrt(squares.sum()))
        blurred.append(_Pass(x, (weights + weight_error) * drift, (np.sqrt(squares) + carried) ** 2))
        carried *= shrink
    trace, left = float(passes[-1].weights.sum()), float(passes[-1].squares @ decays[-1] ** 2)
    return blurred, drift * (np.sqrt(end) + carried * np.sqrt(trace)) ** 2 + 4 * EPSILON * trace * left


def _sandwich(scenario: Scenario, passes: list[_Pass], end: float) -> tuple[Array, Array]:
    eta, N, R2, noise = scenario.eta, scenario.N, scenario.R2, scenario.sigma**2
    totals, slack, Psi = np.array([end, end]), np.zeros(2), 0.0
    for task, (x, weights, squares) in zip(scenario.tasks, passes, strict=True):
        removed = -np.expm1(2 * N * log_factor(x))
        g = eta * float(weights @ (removed / (2 - x)))
        c, c_error = _convolution(x, weights, squares, N)
        Psi += task.alpha * float(x.max()) * float(squares @ removed)
        totals += [task.beta * c + noise * g, task.alpha * c + (2 * noise / (2 - eta * R2) + R2 * Psi) * g]
        slack += [task.beta * c_error, task.alpha * c_error]
    return totals / 2, (slack + POWER_ROUNDING * totals) / 2


def _convolution(x: Array, weights: Array, squares: Array, N: int) -> tuple[float, float]:
    """Σ_t ⟨weights, x a^{N−1−t}⟩⟨squares, x a^t⟩ with a = (1 − x)², and its rounding error."""
    active = x > 0
    x, rows = x[active], np.array([weights[active], squares[active]])
    if N < MIN_STEPS or not (x < 1).any():
        sums, rows = [], rows * x
        for _ in range(min(N, MIN_STEPS)):
            sums.append(rows.sum(axis=1))
            rows *= (1 - x) ** 2
        left, right = np.transpose(sums)
        return float(left[::-1] @ right), 0.0
    if len(x) <= _MAX_PAIRWISE_DIMENSION:
        logs = np.maximum(2 * log_factor(x), -1e3)
        apart = -np.abs(np.subtract.outer(logs, logs))
        ratios = np.divide(np.expm1(N * apart), np.expm1(apart), out=np.full_like(apart, N), where=apart < 0)
        kernel = np.exp((N - 1) * np.maximum.outer(logs, logs)) * ratios
        return float((rows[0] * x) @ kernel @ (rows[1] * x)), 0.0
    rates = x * (2 - x)
    contour = Contour(x, rates, N, -float(rates.min()))
    values, sizes = contour.gather(rows)
    total = float((values.prod(axis=0) @ contour.weights).real)
    return max(total, 0), SUM_ROUNDING * float(sizes.prod(axis=0) @ np.abs(contour.weights))
