"""The mean drop against p, with the bound and the null risk."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from boundcheck.studies.rotated.estimate import DropEstimate, Setting
from boundcheck.support import plotting


def plot_drop(
    path: Path, setting: Setting, result: DropEstimate, curve: Sequence[tuple[Setting, DropEstimate]]
) -> bytes:
    """A sweep over p with one result marked on it, in the format of the path's suffix."""
    p = np.array([each.p for each, _ in curve], dtype=float)
    drop, stderr = np.array([point.drop for _, point in curve]).T
    bound = np.array([point.bound for _, point in curve], dtype=float)
    with plotting.new_figure() as figure:
        axes = figure.subplots()
        axes.axhline(setting.theta2, color=plotting.GREY, linestyle="--", label="null risk ‖θ‖²")
        if not np.isnan(bound).all():
            axes.plot(p, bound, color=plotting.VERMILION, label="bound, where its hypotheses hold")
        axes.plot(p, drop, color=plotting.BLUE, label="mean drop ± 2 standard errors")
        low, high = drop - 2 * stderr, drop + 2 * stderr
        axes.fill_between(p, low, high, color=plotting.BLUE, alpha=0.2, linewidth=0)
        axes.plot(setting.p, result.drop.mean, "o", color=plotting.INK, label=f"p = {setting.p:,}")
        axes.set(xscale="log", yscale="log", xlabel="features p", ylabel="rise in the risk on task A")
        axes.set_title(setting.describe())
        figure.legend(loc="outside lower center", ncols=2)
    return plotting.image(figure, path)
