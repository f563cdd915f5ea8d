"""The plots that a paper may ask for by name, in `Paper(figures=...)`. Each is computed afresh."""

from collections.abc import Sequence
from importlib import import_module

from boundcheck.report.plots.chart import Chart
from boundcheck.support.errors import InputError, suggestion

# Each module's `charts(seed)`. It is imported only if it is asked for, since it loads a whole model.
_MODULES = {"forgetting-against-N": "forgetting", "drop-against-p": "drop"}


def require_figures(names: Sequence[str]) -> None:
    for name in (name for name in names if name not in _MODULES):
        advice = suggestion(name, _MODULES) or f"; use {' or '.join(_MODULES)}"
        raise InputError(f"figures: '{name}' is not a plot{advice}")


def model_charts(names: Sequence[str], seed: int) -> list[Chart]:
    require_figures(names)
    modules = (import_module(f"{__package__}.{_MODULES[name]}") for name in names)
    return [chart for module in modules for chart in module.charts(seed)]
