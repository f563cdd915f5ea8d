"""One look for every plot, and figures saved so that the same data give the same bytes.

Figures are made without pyplot, so nothing here opens a window or keeps global state.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.figure import Figure

from boundcheck.support.authorship import sealed
from boundcheck.support.errors import InputError, printable

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"]
BLUE, VERMILION, GREEN, ORANGE, PURPLE = _COLOURS[:5]
INK, GREY = "#222222", "#777777"
MARKERS = ("o", "s", "^", "D", "v", "P")

_STYLE: dict[str, Any] = {
    "axes.prop_cycle": f"cycler(color={_COLOURS})",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.titlesize": 11,
    "font.size": 9,
    "grid.color": "#E4E4E4",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 4,
    "savefig.dpi": 130,
    "svg.hashsalt": "boundcheck",
}
_STYLES = ("default", _STYLE)  # starting from the defaults keeps a user's matplotlibrc out of the picture

# Each format's fields that would otherwise record the time or Matplotlib's version.
_METADATA: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Creator": None, "Date": None, "Format": None, "Type": None},
    "pdf": {"Creator": None, "CreationDate": None, "Producer": None},
}


@contextmanager
def new_figure(*, width: float = 6.4, height: float = 4.0) -> Iterator[Figure]:
    """An empty figure, sized in inches. What is drawn inside the `with` block takes the style."""
    with matplotlib.style.context(_STYLES):
        yield Figure(figsize=(width, height), layout="constrained")


def literal(text: str) -> str:
    """A user's text as a label, so that no dollar sign starts a formula and no control character is drawn."""
    return printable(text).replace("$", r"\$")


def image_format(path: Path) -> str:
    """The format that a path's suffix asks for. Call it before long work, to refuse a bad one early."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in _METADATA:
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    return suffix


def image(figure: Figure, path: Path) -> bytes:
    """The contents of a figure's file, in the format of the path's suffix."""
    file_format, buffer = image_format(path), io.BytesIO()
    with matplotlib.style.context(_STYLES):
        figure.savefig(buffer, format=file_format, metadata=_METADATA[file_format])
        # The layout is iterative, and would drift a little at each further rendering.
        figure.set_layout_engine("none")
    return sealed(buffer.getvalue(), file_format)
