"""The answers, as a picture: the sweep or each task's risk, and beside that any ranking of orders."""

from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from boundcheck.studies.sgd.numerics.eigenpairs import SMALLEST, Array
from boundcheck.studies.sgd.numerics.exact import Forgetting
from boundcheck.studies.sgd.scenarios.answers import Answers
from boundcheck.studies.sgd.scenarios.orders import Ranking
from boundcheck.studies.sgd.scenarios.sweeps import Point
from boundcheck.support import plotting
from boundcheck.support.errors import one_line

_LABELS = {"eta": "step size η", "N": "steps for each task, N", "d": "dimension d"}
_MOST_LABELS = 12


def as_image(answers: Answers, path: Path) -> bytes:
    """The picture, in the format that the path's suffix asks for."""
    names = [plotting.literal(one_line(name)) for name in answers.file.names]
    panels = 2 if answers.ranking else 1
    with plotting.new_figure(width=1.2 + 5.4 * panels) as figure:
        axes = figure.subplots(1, panels, squeeze=False)[0]
        if answers.points:
            _draw_sweep(axes[0], answers.points, list(answers.questions.axes))
        elif answers.exact:
            _draw_stages(axes[0], answers.exact, names)
        if answers.ranking:
            _draw_ranking(axes[1], answers.ranking)
    return plotting.image(figure, path)


def _drawable(values: object) -> Array:
    """Gaps in place of what a logarithmic axis cannot show."""
    array = np.array(values, dtype=float)
    return np.where((array > SMALLEST) & (array < 1e150), array, np.nan)


def _finish(axes: Axes, title: str, xlabel: str, ylabel: str) -> None:
    axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
    if any(np.isfinite(line.get_ydata()).any() for line in axes.lines):
        axes.set_yscale("log")
    else:
        axes.text(0.5, 0.5, "Every value is zero, or SGD diverges.", ha="center", transform=axes.transAxes)
    if 0 < len(axes.get_legend_handles_labels()[0]) <= _MOST_LABELS + 1:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _draw_stages(axes: Axes, exact: Forgetting, names: list[str]) -> None:
    table = exact.table
    for column, name, marker in zip(table.T, names, cycle(plotting.MARKERS)):
        label = f"task {name}" if name.isdigit() else name
        axes.plot(_drawable(column), marker=marker, markevery=len(table) // 30 + 1, label=label)
    axes.plot(_drawable(table.mean(axis=1)), "--", color=plotting.INK, label="mean")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    title = "Each task's risk as training goes on"
    if exact.diverging:
        title += " (SGD diverges)"
    _finish(axes, title, "visits to tasks", "expected excess risk")


def _draw_sweep(axes: Axes, points: list[Point], swept: list[str]) -> None:
    """The first swept name runs along the axis, with a line for each setting of the others."""
    lines: dict[str, list[Point]] = {}
    for point in points:
        label = ", ".join(f"{name.replace('eta', 'η')} = {point[name]:g}" for name in swept[1:])
        lines.setdefault(label or "exact", []).append(point)
    for (label, line), marker in zip(lines.items(), cycle(plotting.MARKERS)):
        excess = _drawable([np.nan if point["diverges"] else point["excess"] for point in line])
        axes.plot([point[swept[0]] for point in line], excess, marker=marker, label=label)
    along = [point[swept[0]] for point in points]
    if len(lines) == 1:
        lower, upper = _drawable([(point["repaired_lower"], point["repaired_upper"]) for point in points]).T
        if np.isfinite(lower + upper).any():
            axes.fill_between(along, lower, upper, alpha=0.2, linewidth=0, label="repaired bounds")
    if max(along) > 10 * min(along):
        axes.set_xscale("log")
    title = "Forgetting"
    if any(point["diverges"] for point in points):
        title += " (left out where SGD diverges)"
    _finish(axes, title, _LABELS[swept[0]], "mean excess risk after the last task")


def _draw_ranking(axes: Axes, ranking: Ranking) -> None:
    orders, values = zip(*ranking.orders, strict=True)
    ranks, is_short = range(1, len(orders) + 1), len(orders) <= 2 * _MOST_LABELS
    axes.plot(ranks, _drawable(values), "o" if is_short else "-")
    if is_short:
        labels = [" ".join(str(index + 1) for index in order) for order in orders]
        axes.set_xticks(ranks, labels, rotation=90 if len(orders) > 6 else 0)
    title = "Every order" if ranking.exhaustive else "Orders tried by a heuristic search"
    _finish(axes, title, "order of the tasks" if is_short else "rank", "forgetting")
