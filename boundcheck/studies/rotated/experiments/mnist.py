"""Figure 1: ten Permuted-MNIST tasks, learnt by networks of several widths with SGD, EWC and SI."""

import numpy as np
from matplotlib.axes import Axes

from boundcheck.studies import estimates
from boundcheck.studies.bench import Arrays, Bench
from boundcheck.studies.experiment import Request, Size
from boundcheck.studies.reproduction import Picture, Reproduction
from boundcheck.studies.rotated.experiments.digits import read_digits, sample_digits
from boundcheck.studies.rotated.experiments.mnist_findings import Accuracies, findings
from boundcheck.studies.rotated.experiments.permuted_mnist import Run, train
from boundcheck.support import plotting

TASKS = 10
UNITS = 400  # in each hidden layer, for each unit of the width w
REPEATS = 4  # at w = 1. A wider network costs about w² times as much, and runs once.
WIDTHS: dict[Size, dict[str, tuple[int, ...]]] = {
    "quick": {"SGD": (1, 3), "EWC": (1,), "SI": (1,)},
    "default": {"SGD": (1, 3, 5, 7, 9), "EWC": (1,), "SI": (1, 3)},
    "full": {"SGD": (1, 3, 5, 7, 9), "EWC": (1, 3, 5), "SI": (1, 3, 5, 7, 9)},
}
_COLOURS = {"SGD": plotting.BLUE, "EWC": plotting.ORANGE, "SI": plotting.VERMILION}
_MARKERS = dict(zip(WIDTHS["full"]["SGD"], plotting.MARKERS, strict=False))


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
    return Reproduction(setup, [_picture(accuracies, setup)], _rows(results), findings(accuracies))


def _by_network(results: dict[Run, Arrays]) -> Accuracies:
    grouped: dict[tuple[str, int], list[estimates.Array]] = {}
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


def _draw_curve(axes: Axes, runs: estimates.Array, method: str, w: int) -> None:
    learnt = np.arange(1, TASKS + 1)
    axes.errorbar(
        learnt,
        runs.mean(axis=0),
        estimates.standard_error(runs),
        color=_COLOURS[method],
        alpha=0.55 + w / 20,
        marker=_MARKERS[w],
        linestyle={"SGD": "-", "EWC": ":", "SI": "--"}[method],
        label=f"{method}, w = {w}",
    )
    axes.set(xlabel="tasks learnt", xticks=learnt)
