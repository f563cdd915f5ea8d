"""The plots that a paper may ask for by name, in `Paper(figures=...)`. Each is computed afresh."""

from collections.abc import Callable, Mapping, Sequence

from boundcheck.report.plots.chart import Chart
from boundcheck.support.errors import InputError, suggestion

Figures = Mapping[str, Callable[[int], list[Chart]]]  # by name, a figure's charts at a seed


def require_figures(names: Sequence[str], figures: Figures) -> None:
    for name in names:
        if name not in figures:
            advice = suggestion(name, figures) or f"; use {' or '.join(figures)}"
            raise InputError(f"figures: '{name}' is not a plot{advice}")


def charts(names: Sequence[str], figures: Figures, seed: int) -> list[Chart]:
    require_figures(names, figures)
    return [chart for name in names for chart in figures[name](seed)]
