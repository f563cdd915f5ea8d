"""Figure 1: ten Permuted-MNIST tasks, learnt by networks of several widths with SGD, EWC and SI."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from boundcheck.studies import estimates
from boundcheck.studies.bench import Arrays, Bench
from boundcheck.studies.estimates import Array, Estimate
from boundcheck.studies.findings import Finding
from boundcheck.studies.reproduction import Picture, Reproduction
from boundcheck.studies.rotated.experiments.digits import read_digits, sample_digits
from boundcheck.studies.rotated.experiments.permuted_mnist import Run, train
from boundcheck.studies.study import Request, Size
from boundcheck.support import plotting

TASKS = 10
UNITS = 400  # in each hidden layer, for each unit of the width w
REPEATS = 4  # at w = 1. A wider network costs about w² times as much, and runs once.
WIDTHS: dict[Size, dict[str, tuple[int, ...]]] = {
    "quick": {"SGD": (1, 3), "EWC": (1,), "SI": (1,)},
    "default": {"SGD": (1, 3, 5, 7, 9), "EWC": (1,), "SI": (1, 3)},
    "full": {"SGD": (1, 3, 5, 7, 9), "EWC": (1, 3, 5), "SI": (1, 3, 5, 7, 9)},
}
_STYLES = {"SGD": (plotting.BLUE, "-"), "EWC": (plotting.ORANGE, ":"), "SI": (plotting.VERMILION, "--")}
_MARKERS = dict(zip(WIDTHS["full"]["SGD"], plotting.MARKERS, strict=False))
# For each method and width, the per cent correct by run, tasks learnt and task tested.
Accuracies = dict[tuple[str, int], Array]

NEGLIGIBLE_POINTS = 2.0


def run(request: Request, bench: Bench) -> Reproduction:
    digits = sample_digits() if request.mnist is None else read_digits(request.mnist)
    widths = WIDTHS[request.size]
    runs = [
        Run(method, UNITS * w, repeat, request.seed)
        for method in widths
        for w in widths[method]
        for repeat in range(REPEATS if w == 1 else 1)
    ]
    runs.sort(key=lambda run: -run.hidden)  # the longest first, so that the workers finish together
    results = dict(zip(runs, train(runs, digits, bench, tasks=TASKS), strict=True))
    listed = "; ".join(f"{method} at w = {', '.join(map(str, widths[method]))}" for method in widths)
    setup = (
        f"Data: {digits.describe()}; all of MNIST has 60,000 to train.\n"
        f"Two hidden layers of {UNITS}w units: {listed}.\n"
        f"Table 1's settings; {REPEATS} runs at w = 1, and one at each other width ({request.size} run)."
    )
    accuracies = _by_network(results)
    return Reproduction(setup, [_picture(accuracies, setup)], _rows(results), list(findings(accuracies)))


def _by_network(results: dict[Run, Arrays]) -> Accuracies:
    grouped: dict[tuple[str, int], list[Array]] = {}
    for run, result in results.items():
        grouped.setdefault((run.method, run.hidden // UNITS), []).append(100 * result["accuracy"])
    return {network: np.array(grouped[network]) for network in sorted(grouped)}


def _rows(results: dict[Run, Arrays]) -> list[dict[str, object]]:
    return [
        {
            "method": run.method,
            "w": run.hidden // UNITS,
            "run": run.repeat + 1,
            "tasks_learnt": learnt + 1,
            "task": task + 1,
            "accuracy": float(result["accuracy"][learnt, task]),
            "penalty": float(result["penalty"][learnt]),
        }
        for run, result in results.items()
        for learnt in range(TASKS)
        for task in range(learnt + 1)
    ]


def _picture(accuracies: Accuracies, setup: str) -> Picture:
    with plotting.new_figure(width=10, height=4.8) as figure:
        seen, first = figure.subplots(1, 2, sharey=True)
        for (method, w), runs in accuracies.items():
            _draw_curve(seen, np.tril(runs).sum(axis=2) / np.arange(1, TASKS + 1), method, w)
            _draw_curve(first, runs[:, :, 0], method, w)
        seen.set(title="Mean over the tasks seen so far, as in the paper", ylabel="test accuracy (%)")
        first.set(title="The first task alone")
        figure.legend(*seen.get_legend_handles_labels(), loc="outside right center")
        figure.suptitle(f"Goldfarb and Hand (2023), Figure 1, with standard errors\n{setup}")
    return Picture(figure, "Test accuracy on Permuted MNIST as ten tasks are learnt in turn.")


def _draw_curve(axes: Axes, runs: Array, method: str, w: int) -> None:
    learnt, (colour, dashes) = np.arange(1, TASKS + 1), _STYLES[method]
    style: dict[str, Any] = {"color": colour, "ls": dashes, "marker": _MARKERS[w], "alpha": 0.55 + w / 20}
    mean, stderr = runs.mean(axis=0), estimates.standard_error(runs)
    axes.errorbar(learnt, mean, stderr, label=f"{method}, w = {w}", **style)
    axes.set(xlabel="tasks learnt", xticks=learnt)


def findings(accuracies: Accuracies) -> Iterator[Finding]:
    """What Goldfarb and Hand say about Permuted MNIST, each put as a number of percentage points."""
    gain = partial(Finding, source="Section 1, Figure 1", above=0)
    plain = accuracies["SGD", 1]
    # Each wider network runs once, so they are pooled.
    wider = [runs for (method, w), runs in accuracies.items() if method == "SGD" and w > 1]
    narrow, wide = _final(plain), _final(np.concatenate(wider))

    claim = "With plain SGD the mean accuracy falls as tasks are added."
    fall = {"w = 1": estimates.mean(plain[:, 0, 0] - narrow)}
    yield gain("sgd-forgets", claim, "the fall in points from the first task to the last", fall)

    for method in ("EWC", "SI"):
        claim = f"{method} lessens the forgetting."
        quantity = f"the forgetting that {method} saves, in points,"
        saved = {"w = 1": estimates.mean(_forgotten(plain) - _forgotten(accuracies[method, 1]))}
        yield gain(f"{method.lower()}-forgets-less", claim, quantity, saved)

    claim = "A wider network does better under plain SGD."
    margins = {"w > 1": _margin(wide, narrow, like=narrow)}
    yield gain("width-helps", claim, "the wider networks' mean gain in final points", margins)

    for method in ("EWC", "SI"):
        claim = f"{method} raises the final accuracy, and width alone gives much of that gain."
        helped = _final(accuracies[method, 1])
        margins = {
            f"{method} over SGD": estimates.mean(helped - narrow),
            f"width over half of {method}'s gain": _margin(wide, (narrow + helped) / 2, like=narrow),
        }
        yield gain(f"width-rivals-{method.lower()}", claim, "the margin in points", margins)

    claim = "With only two tasks there is next to no forgetting."
    quantity = "the loss in points on the first task while SGD learns the second"
    loss = {"w = 1": estimates.mean(plain[:, 0, 0] - plain[:, 1, 0])}
    yield Finding("two-tasks-are-kept", claim, quantity, loss, source="Section 3", below=NEGLIGIBLE_POINTS)


def _final(runs: Array) -> Array:
    return np.asarray(runs[:, -1].mean(axis=1))


def _forgotten(runs: Array) -> Array:
    """Each earlier task's accuracy when it had just been learnt, less its accuracy at the end."""
    return np.asarray((runs.diagonal(axis1=1, axis2=2) - runs[:, -1])[:, :-1].mean(axis=1))


def _margin(wide: Array, baseline: Array, *, like: Array) -> Estimate:
    """The wide networks are taken to vary from run to run as much as the narrow one does."""
    stderr = math.hypot(like.std(ddof=1) / math.sqrt(len(wide)), estimates.standard_error(baseline))
    return Estimate.student(float(wide.mean() - baseline.mean()), stderr, runs=len(baseline))
