from xml.etree import ElementTree

import matplotlib
import pytest

from boundcheck import plotting
from boundcheck.errors import InputError


def parabola(title="A parabola"):
    with plotting.new_figure(width=3, height=2) as figure:
        axes = figure.subplots()
        axes.plot([0, 1, 2], [0, 1, 4])
        axes.set_title(title)
    return figure


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_the_same_data_give_the_same_bytes_whatever_the_users_settings(tmp_path, suffix, start):
    first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
    plotting.save(parabola(), first)
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "red"}):
        plotting.save(parabola(), second)
    assert first.read_bytes().startswith(start)
    assert first.read_bytes() == second.read_bytes()


def test_an_unknown_suffix_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match=r"plot\.docx: .* must end in \.png"):
        plotting.save(parabola(), tmp_path / "plot.docx")
    assert not list(tmp_path.iterdir())


def test_the_embedded_form_is_one_element_and_keeps_text_as_text():
    element = plotting.svg(parabola(plotting.literal(r"$\nonsense$ --><script>")))
    assert element.startswith("<svg")
    assert ElementTree.fromstring(element).tag.endswith("svg")
    assert "<script>" not in element
