"""Which step size forgets least?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize_scalar

from boundcheck.studies.sgd.numerics.eigenpairs import SMALLEST
from boundcheck.studies.sgd.numerics.exact import excess_of_orders
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.stability import task_limit
from boundcheck.studies.sgd.numerics.training import MAX_ETA
from boundcheck.studies.sgd.numerics.variants import cost
from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Workers, gather

_POINTS_PER_DECADE = 5
# Roughly, in the scan and the refinements together.
_EVALUATIONS = 80


@dataclass(frozen=True)
class BestStep:
    """The least F found among step sizes below `critical`, past which SGD diverges on some task."""

    eta: float
    excess: float
    critical: float
    note: str | None


def best_step(scenario: Scenario, workers: Workers) -> BestStep:
    """F can have several minima in η, so scan a logarithmic grid, then refine each dip in it."""
    check_tunable(scenario)
    if not any(task.trace for task in scenario.tasks):
        raise InputError("every covariance is zero, so no step size is better than another")
    critical = min(task_limit(scenario, index) for index in _tuned(scenario))
    if critical > MAX_ETA:
        raise InputError(
            f"the covariances are so small that step sizes past {MAX_ETA:g} are stable; rescale them"
        )
    # At the lower end, all the steps together barely move w.
    decades = np.log10(1e4 * max(training.N for training in scenario.training) * scenario.visits)
    slow = np.geomspace(10**-decades, 0.25, int(_POINTS_PER_DECADE * decades))
    etas = (critical * np.concatenate([slow, np.linspace(0.3, 0.9, 7), [0.95, 0.99, 1 - 1e-6]])).tolist()
    excess_at = partial(_excess_at, scenario)
    values = np.array(gather(excess_at, etas, workers))
    if len(vanishing := np.flatnonzero(values < SMALLEST)):
        note = f"forgetting is below {SMALLEST:g} at this step size, and perhaps at others"
        return BestStep(etas[vanishing[len(vanishing) // 2]], 0.0, critical, note)
    padded = np.pad(values, 1, mode="edge")
    dips = sorted(np.flatnonzero((values <= padded[:-2]) & (values <= padded[2:])), key=values.__getitem__)
    brackets = [(etas[max(dip - 1, 0)], etas[min(dip + 1, len(etas) - 1)]) for dip in dips[:3]]
    candidates = [*zip(values, etas, strict=True), *gather(partial(_refine, scenario), brackets, workers)]
    excess, eta = min(candidates)
    ends = {
        etas[0]: "this is the smallest step size tried: training does more harm than good",
        etas[-1]: "this is the largest stable step size: forgetting is still falling there",
    }
    return BestStep(eta, float(excess), critical, ends.get(eta))


def check_tunable(scenario: Scenario) -> None:
    scenario.check_variable("eta")
    if not _tuned(scenario):
        raise InputError("every task that is visited has its own eta, so there is no common eta to vary")
    if scenario.variants:
        cost.check_total("--best-eta", _EVALUATIONS * cost.least_seconds(scenario))


def _tuned(scenario: Scenario) -> list[int]:
    """The tasks that are trained with the scenario's step size."""
    return [index for index in scenario.visited if "eta" not in scenario.tasks[index].options]


def _excess_at(scenario: Scenario, eta: float) -> float:
    return float(excess_of_orders(scenario.replace(eta=eta), [range(len(scenario.tasks))])[0])


def _refine(scenario: Scenario, bracket: tuple[float, float]) -> tuple[float, float]:
    # In units of the bracket, since the method multiplies step sizes together.
    low, high = bracket
    found = minimize_scalar(
        lambda ratio: _excess_at(scenario, ratio * low), bounds=(1, high / low), options={"xatol": 1e-6}
    )
    return float(found.fun), float(found.x) * low
