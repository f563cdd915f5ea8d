"""Exact and simulated forgetting, between the printed and the repaired bounds, as N grows."""

import math
from collections.abc import Sequence

import numpy as np

from boundcheck.report.plots.chart import Chart, Series, with_gaps
from boundcheck.studies.sgd.numerics.exact import exact_forgetting
from boundcheck.studies.sgd.numerics.repaired import repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.simulation import simulate
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.printed import printed_bounds

_MOST_SIMULATED = 3000  # steps for each task


def charts(seed: int) -> list[Chart]:
    i = np.arange(1.0, 11.0)
    tasks = [Task(eigenvalues=i**-power) for power in (3, 2, 1)]
    noisy = Scenario(tasks, eta=0.01, N=10_000, w_star=1 / i, sigma=0.1)
    quiet = Scenario([Task(eigenvalues=[1, 0.005])], eta=0.25, N=100, w_star=[0, 0], w0=[1, 0])
    three = (
        "Theorems 3.1 and 3.2 say that the exact value lies between the printed bounds. See that here, with"
        " noise, the upper bound holds, while the lower one lies above the exact value until N nears 1,000."
        " Eigenvalues i⁻³, i⁻² and i⁻¹ in that order; d = 10, η = 0.01, σ = 0.1, w* = 1/i and w₀ = 0."
        " The paper's proofs bound twice the excess risk, so a printed lower bound that is up to twice"
        " the exact value fails only by that convention."
    )
    one = (
        "Theorem 3.1 fails here. See the printed upper bound fall below the exact value as N grows, while"
        " the repaired bounds still enclose it. Eigenvalues 1 and 0.005; η = 0.25, w* = 0 and w₀ = (1, 0)."
    )
    return [
        _chart(noisy, "Forgetting over three noisy tasks", three, runs=300, seed=seed),
        # Without noise, rare runs carry the mean.
        _chart(quiet, "Forgetting on one task without noise", one, runs=20_000, seed=seed),
    ]


def _chart(longest: Scenario, title: str, setting: str, *, runs: int, seed: int) -> Chart:
    steps = sorted({round(N) for N in np.geomspace(longest.N**0.25, longest.N, 19)})
    scenarios = [longest.replace(N=N) for N in steps]
    printed, repaired = (list(map(bounds, scenarios)) for bounds in (printed_bounds, repaired_bounds))
    lower, upper = with_gaps(b.lower for b in repaired), with_gaps(b.upper for b in repaired)
    series = [
        Series("repaired bounds", lower, "green", "band", upper),
        Series("printed upper bound (Theorem 3.1)", with_gaps(b.upper for b in printed), "orange", "dashed"),
        Series("printed lower bound (Theorem 3.2)", with_gaps(b.lower for b in printed), "orange", "dotted"),
        Series("exact", [exact_forgetting(scenario).excess for scenario in scenarios], "blue"),
        _simulated(scenarios, runs, seed),
    ]
    caption = (
        f"{setting} Inputs are Gaussian, and the printed bounds are drawn as they stand. Dots are means"
        f" of {runs:,} runs of SGD with two standard errors, where those can be trusted."
    )
    x_label, y_label = "steps for each task, N", "mean excess risk"
    return Chart(caption, x_label, steps, series, title, y_label, log_x=True, log_y=True)


def _simulated(scenarios: Sequence[Scenario], runs: int, seed: int) -> Series:
    lower, upper = [math.nan] * len(scenarios), [math.nan] * len(scenarios)
    for position, scenario in list(enumerate(scenarios))[::2]:
        if scenario.N <= _MOST_SIMULATED and (sample := simulate(scenario, runs=runs, seed=seed)).trusted:
            lower[position], upper[position] = sample.mean + 2 * sample.stderr * np.array([-1, 1])
    return Series("simulated", lower, "ink", "bars", upper)
