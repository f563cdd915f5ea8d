import math
from fractions import Fraction

import numpy as np
import pytest

import boundcheck
from boundcheck.certify.examination import examine
from boundcheck.claims.points import as_point
from boundcheck.report.plots.slices import crossing
from boundcheck.support.meter import Meter


def sliced(show, witness, *, assume=(), **domains):
    statement = boundcheck.claim("c", show, vars=domains, assume=assume).default
    return crossing(statement, examine(statement, as_point(witness, statement.expanded.variables), Meter()))


def failing(chart):
    return [x for x, fails in zip(chart.x, chart.fails, strict=True) if fails]


def test_the_curves_are_the_two_sides_and_cross_where_they_should():
    chart = sliced("x >= x^2", {"x": 2}, x="real[0, inf)")
    x = np.array(chart.x)
    assert chart.series[0].y == pytest.approx(x)
    assert chart.series[1].y == pytest.approx(x**2)
    assert failing(chart) == list(x[x > 1 + 1e-9])
    assert x.min() >= 0


def test_it_stays_inside_assumptions_and_other_variables_domains():
    witness = {"L": 2, "eta": Fraction(1, 4)}
    chart = sliced("L <= 1", witness, L="real(0, inf)", eta="real(0, 1/L]", assume=["L >= 1/2"])
    assert 0.5 <= min(chart.x) < 1 < max(chart.x) <= 4


def test_it_runs_along_the_index_of_an_all_within_its_range():
    chart = sliced("all(t^2 <= 20 for t in range(2, 9))", {})
    assert (chart.x_label, list(chart.x), failing(chart)) == ("t", [2, 3, 4, 5, 6, 7, 8], [5, 6, 7, 8])


def test_matrices_are_shown_by_the_least_eigenvalue_of_their_gap():
    chart = sliced("A <= I(2)", {"A": [[2, 0], [0, 0]]}, A="psd(2)")
    assert chart.x_label == "A[0, 0]"
    assert chart.series[0].y == pytest.approx(1 - np.array(chart.x))


def test_there_is_no_plot_where_the_sides_never_cross():
    assert sliced("x + 1 <= x", {"x": 0}, x="real") is None


def test_huge_values_are_drawn_inside_the_box():
    chart = sliced("exp(x) <= 10^100", {"x": 300}, x="real")
    places = [place for place, _ in (*chart.up.ticks(), *chart.across.ticks())]
    assert len(places) > 3
    assert all(math.isfinite(place) and 0 <= place <= 520 for place in places)
