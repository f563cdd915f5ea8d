from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest

from boundcheck.support import plotting
from boundcheck.support.errors import InputError


def parabola(title="A parabola"):
    with plotting.new_figure(width=3, height=2) as figure:
        axes = figure.subplots()
        axes.plot([0, 1, 2], [0, 1, 4])
        axes.set_title(title)
    return figure


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_the_same_data_give_the_same_bytes_whatever_the_users_settings(suffix, start):
    first = plotting.image(parabola(), Path(f"first.{suffix}"))
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "red"}):
        second = plotting.image(parabola(), Path(f"second.{suffix}"))
    assert first.startswith(start)
    assert first == second


def test_an_unknown_suffix_is_refused():
    with pytest.raises(InputError, match=r"plot\.docx: .* must end in \.png"):
        plotting.image(parabola(), Path("plot.docx"))


def test_a_label_stays_text():
    figure = parabola(plotting.literal(r"$\nonsense$ --><script>" + "\x1b\0"))
    element = plotting.image(figure, Path("plot.svg")).decode()
    assert ElementTree.fromstring(element).tag.endswith("svg")
    assert "<script>" not in element
