"""Forgetting and its repaired bounds over a grid of η, N and d."""

import math
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from boundcheck.studies.arguments import located
from boundcheck.studies.sgd.numerics.exact import exact_forgetting
from boundcheck.studies.sgd.numerics.repaired import repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import MAX_DIMENSION, Scenario
from boundcheck.studies.sgd.numerics.training import MAX_STEPS, whole_number
from boundcheck.studies.sgd.numerics.variants import cost
from boundcheck.studies.sgd.scenarios.cells import number_in
from boundcheck.studies.sgd.scenarios.reader import ScenarioFile, load_scenario
from boundcheck.support.errors import InputError, suggestion
from boundcheck.support.parallel import Workers, gather

Axes = dict[str, list[float]]
Point = dict[str, Any]

MAX_POINTS = 10_000
_NAMES = ("eta", "N", "d")
_FORMS = "write NAME=A,B,C for a list, or NAME=FIRST:LAST:COUNT for values in equal ratios"


def parse_axes(texts: list[str]) -> Axes:
    """Sweeps as they are written on the command line, such as `N=100,200` and `eta=1e-4:0.1:20`."""
    axes: Axes = {}
    for text in texts:
        name, _, values = (part.strip() for part in text.replace("η", "eta").partition("="))
        with located(f"--sweep {text}"):
            if name not in _NAMES:
                raise InputError(f"only eta, N and d can be swept{suggestion(name, _NAMES)}")
            if name in axes:
                raise InputError(f"{name} is already swept")
            axes[name] = _values(name, values)
    if (count := math.prod(map(len, axes.values()))) > MAX_POINTS:
        raise InputError(f"the sweep has {count:,} points, past the limit of {MAX_POINTS:,}")
    return axes


def _values(name: str, text: str) -> list[float]:
    is_range = ":" in text
    values = [number_in(part) for part in text.split(":" if is_range else ",")]
    if not all(0 < value < math.inf for value in values) or (is_range and len(values) != 3):
        raise InputError(f"the values must be positive numbers; {_FORMS}")
    if is_range:
        count = whole_number("COUNT, in FIRST:LAST:COUNT,", values[2], least=2, most=MAX_POINTS)
        spaced = np.geomspace(values[0], values[1], count)
        values = [float(f"{value:.4g}") if name == "eta" else round(value) for value in spaced]
    if name != "eta":
        most = MAX_STEPS if name == "N" else MAX_DIMENSION
        values = [whole_number(name, value, most=most) for value in values]
    return sorted(set(values))


def check_sweep(file: ScenarioFile, axes: Axes) -> None:
    """Raise, before any work, if some point of the grid is impossible or all are too much."""
    largest = file.scenario
    if "d" in axes:
        try:
            load_scenario(file.path, d=int(axes["d"][0]))
            largest = load_scenario(file.path, d=int(axes["d"][-1]))
        except InputError as error:
            raise InputError(f"{error} (to sweep d, give every vector as a formula)") from None
    with located(f"{file.path}: --sweep"):
        for name in axes.keys() - {"d"}:
            largest.check_variable(name)
        needed = 0.0
        scenarios = (largest.replace(N=N) for N in axes["N"]) if "N" in axes else [largest]
        for scenario in scenarios:
            if scenario.variants:
                cost.check_affordable(scenario)
                needed += cost.least_seconds(scenario) * len(axes.get("eta", [0])) * len(axes.get("d", [0]))
                cost.check_total("this grid", needed)


def sweep(file: ScenarioFile, axes: Axes, workers: Workers) -> list[Point]:
    """One row for each point of the grid, with the last axis changing fastest."""
    settings = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    # A cluster's workers need not see the file, so each dimension is read here.
    points: dict[int, Point] = {}
    for d in axes.get("d", [None]):
        scenario = file.scenario if d is None else load_scenario(file.path, d=int(d))
        chosen = {place: setting for place, setting in enumerate(settings) if setting.get("d") == d}
        results = gather(partial(_point, scenario), list(chosen.values()), workers)
        points.update(zip(chosen, results, strict=True))
    return [points[place] for place in range(len(settings))]


def _point(scenario: Scenario, setting: dict[str, float]) -> Point:
    scenario = scenario.replace(**{name: value for name, value in setting.items() if name != "d"})
    result, bounds = exact_forgetting(scenario), repaired_bounds(scenario)
    point: Point = {name: setting.get(name, scenario.common(name)) for name in ("eta", "N")}
    point |= {"d": scenario.d, "excess": result.excess, "bias": result.bias, "variance": result.variance}
    point |= {"digits": result.digits, "diverges": bool(result.diverging)}
    return point | {f"repaired_{key}": getattr(bounds, key) for key in ("lower", "upper", "reason")}
