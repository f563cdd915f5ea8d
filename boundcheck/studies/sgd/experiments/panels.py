"""Six panels of Figure 1 and a close-up, drawn once for each w*."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from boundcheck.studies.estimates import Array, standard_error
from boundcheck.studies.sgd.experiments.tasks import (
    FIXED_SIZE,
    HIGH,
    LOW,
    ORDERS,
    OVER,
    STEP_SIZES,
    TARGETS,
    UNDER,
    Forgetting,
    spelled,
)
from boundcheck.support import plotting

# The claims are about the task that comes last, so it sets the colour.
_COLOUR_OF_LAST = (plotting.BLUE, plotting.GREEN, plotting.VERMILION)


def draw(forgetting: Forgetting, *, letters: str, title: str) -> Figure:
    """`letters` are the paper's for the pairs of panels on data size, dimension and step size."""
    (large, small), sizes = STEP_SIZES, forgetting.sizes
    low, high = forgetting.by_size(LOW), forgetting.by_size(HIGH)
    panels = [
        (f"d = {LOW}, η = {large}", "N", sizes, low[:, :, 0]),
        (f"d = {HIGH}, η = {large}", "N", sizes, high[:, :, 0]),
        (f"N = {FIXED_SIZE} > d, η = {large}", "d", UNDER, forgetting.by_dimension(UNDER)[:, :, 0]),
        (f"N = {FIXED_SIZE} < d, η = {large}", "d", OVER, forgetting.by_dimension(OVER)[:, :, 0]),
        (f"d = {LOW}, η = {small}", "N", sizes, low[:, :, 1]),
        (f"d = {HIGH}, η = {small}", "N", sizes, high[:, :, 1]),
    ]
    with plotting.new_figure(width=14.5, height=8.4) as figure:
        grid = figure.subplots(len(TARGETS), len(panels) + 1, sharex="col")
        lettered = sorted(zip(letters, panels, strict=True), key=lambda pair: pair[0])
        for column, (letter, (setting, variable, x, runs)) in zip(grid.T[:-1], lettered, strict=True):
            for target, axes in enumerate(column):
                _draw_orders(axes, x, runs[:, target])
                axes.set_ylim(bottom=0)
            column[0].set_title(f"({letter}) {setting}", pad=14)
            column[-1].set_xlabel(variable)
        _draw_close_up(list(grid[:, -1]), sizes, low[:, :, 0], letter=letters[0])
        for axes, name in zip(grid[:, 0], TARGETS, strict=True):
            axes.set_ylabel(f"{name}\nforgetting")
        entries = grid[0, 0].get_legend_handles_labels()
        figure.legend(*entries, loc="outside lower center", ncols=len(ORDERS), handlelength=3.5)
        figure.suptitle(title)
    return figure


def _draw_close_up(column: list[Axes], sizes: tuple[int, ...], runs: Array, *, letter: str) -> None:
    """The orders' curves nearly coincide, so show how far each is from the mean of the six."""
    typical = runs.mean(axis=2, keepdims=True)
    per_cent = 100 * (runs - typical) / typical.mean(axis=0)
    for target, axes in enumerate(column):
        _draw_orders(axes, sizes, per_cent[:, target])
    column[0].set_title(f"({letter}), % off the mean", pad=14)
    column[-1].set_xlabel("N")


def _draw_orders(axes: Axes, x: tuple[int, ...], runs: Array) -> None:
    for order, mean, stderr in zip(ORDERS, runs.mean(axis=0), standard_error(runs), strict=True):
        colour, dashes = _COLOUR_OF_LAST[order[-1]], "-" if order[0] < order[1] else "--"
        label = f"tasks {', '.join(spelled(order))}"
        marker = plotting.MARKERS[order[-1]]
        axes.plot(x, mean, dashes, color=colour, marker=marker, markersize=2.5, linewidth=1, label=label)
        if stderr.any():
            axes.fill_between(x, mean - stderr, mean + stderr, color=colour, alpha=0.13, linewidth=0)
    axes.yaxis.set_major_locator(MaxNLocator(4))
    axes.ticklabel_format(axis="y", scilimits=(-2, 3))
