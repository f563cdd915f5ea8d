"""Figures 3 to 5: the risk on task A, before and after learning a rotated or permuted copy of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from boundcheck.studies import estimates
from boundcheck.studies.bench import Arrays, Bench
from boundcheck.studies.findings import Finding
from boundcheck.studies.reproduction import Picture, Reproduction
from boundcheck.studies.rotated.estimate import Setting
from boundcheck.studies.study import Request
from boundcheck.support import plotting

D, N, GAMMA = 20, 100, 1.0
THETA2 = float(D)  # the paper draws θ from N(0, I), and every risk is proportional to ‖θ‖²
FEATURES = (110, 125, 150, 200, 300, 500, 750, 1000, 1500, 2000)
ROTATIONS = 20_000
PERMUTATIONS = {"quick": 100, "default": 400, "full": 2000}
TOLERANCE = 1.25  # risks within this factor count as "the same behaviour"

Curves = dict[int, Arrays]  # for each p, every trial's `risk_a`, `risk_ba` and `drop`


@dataclass(frozen=True)
class Trials:
    p: int
    permuted: bool
    count: int
    seed: int


def run(request: Request, bench: Bench) -> Reproduction:
    counts = {False: ROTATIONS, True: PERMUTATIONS[request.size]}
    items = [Trials(p, permuted, counts[permuted], request.seed) for permuted in counts for p in FEATURES]
    results = bench.compute(_draw, items)
    rotated = dict(zip(FEATURES, results[: len(FEATURES)], strict=True))
    permuted = dict(zip(FEATURES, results[len(FEATURES) :], strict=True))
    setup = (
        f"d = {D}, n = {N}, γ = {GAMMA:g}, ‖θ‖² = {THETA2:g}; "
        f"{ROTATIONS:,} rotations and {counts[True]:,} permutations at each p ({request.size} run)."
    )
    rows = [_row(item, result) for item, result in zip(items, results, strict=True)]
    return Reproduction(setup, [_picture(rotated, permuted, setup)], rows, [*_findings(rotated, permuted)])


def _draw(trials: Trials) -> Arrays:
    rng = np.random.default_rng([trials.seed, trials.p, trials.permuted])
    draws = Setting(D, N, trials.p, GAMMA, permutation=trials.permuted).draw(rng, trials.count)
    # The drop averaged over the rotation has the same mean and much less variance.
    risk_a, drop = THETA2 * draws.risk_a, THETA2 * draws.mean_drop
    return {"risk_a": risk_a, "risk_ba": risk_a + drop, "drop": drop}


def _row(trials: Trials, result: Arrays) -> dict[str, object]:
    transform = "permutation" if trials.permuted else "orthogonal"
    row: dict[str, object] = {"transform": transform, "p": trials.p, "trials": trials.count}
    for name, values in result.items():
        estimate = estimates.mean(values)
        row |= {name: estimate.value, f"{name}_stderr": estimate.stderr}
    return row


def _findings(rotated: Curves, permuted: Curves) -> Iterator[Finding]:
    for curve, when in (("risk_a", "before"), ("risk_ba", "after")):
        yield Finding(
            f"{curve.replace('_', '-')}-beats-null",
            f"The estimator beats the zero estimator on task A {when} it learns task B.",
            "its risk divided by the null risk",
            {f"p = {p}": estimates.mean(rotated[p][curve] / THETA2) for p in FEATURES},
            left_out="the values of p that are plotted",
            source="Section 2.3, Figure 3",
            below=1,
        )
    names = {"risk_a": "risk before task B", "risk_ba": "risk after task B", "drop": "performance drop"}
    for curve, name in names.items():
        claim, source = f"The {name} falls as p grows.", f"Section 2.3, Figure {4 if curve == 'drop' else 3}"
        ratios = {
            f"p = {p} to {larger}": estimates.ratio(rotated[larger][curve], rotated[p][curve])
            for p, larger in pairwise(FEATURES)
        }
        quantity = "its ratio from one p to the next"
        yield Finding(f"{curve.replace('_', '-')}-falls", claim, quantity, ratios, source=source, below=1)
    yield Finding(
        "permutations-agree",
        "Permuted tasks behave as rotated tasks do.",
        "the drop under permutations divided by the drop under rotations",
        {f"p = {p}": estimates.ratio(permuted[p]["drop"], rotated[p]["drop"]) for p in FEATURES},
        source="Appendix D, Figure 5",
        above=1 / TOLERANCE,
        below=TOLERANCE,
    )


def _picture(rotated: Curves, permuted: Curves, setup: str) -> Picture:
    with plotting.new_figure(width=10.5, height=3.7) as figure:
        left, middle, right = figure.subplots(1, 3)
        right.sharey(left)
        _draw_risks(left, rotated, "Figure 3: rotated tasks")
        _draw_risks(right, permuted, "Figure 5: permuted tasks")
        _draw_curve(middle, rotated, "drop", color=plotting.PURPLE, marker="o", label="rotated")
        _draw_curve(middle, permuted, "drop", color=plotting.GREEN, fmt="x", label="permuted")
        middle.set(title="Figure 4: the drop", xlabel="features p", ylabel="risk after B − risk before B")
        middle.legend()
        figure.suptitle(f"Goldfarb and Hand (2023), Figures 3 to 5, with 95% intervals\n{setup}")
    return Picture(figure, "The risk on task A before and after task B, and their difference, as p grows.")


def _draw_risks(axes: Axes, curves: Curves, title: str) -> None:
    axes.axhline(THETA2, color=plotting.INK, linestyle="--", linewidth=1, label="zero estimator")
    _draw_curve(axes, curves, "risk_ba", color=plotting.VERMILION, marker="s", label="after A, then B")
    _draw_curve(axes, curves, "risk_a", color=plotting.BLUE, marker="o", label="after A")
    axes.set(title=title, xlabel="features p", ylabel="risk on task A", yscale="log")
    axes.legend(loc="upper right", bbox_to_anchor=(1, 0.82))


def _draw_curve(axes: Axes, curves: Curves, name: str, **style: Any) -> None:
    points = [estimates.mean(result[name]) for result in curves.values()]
    margins = [point.high - point.value for point in points]
    axes.errorbar(list(curves), [point.value for point in points], margins, capsize=2, **style)
