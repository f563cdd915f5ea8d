import numpy as np

from boundcheck.studies.table import FIGURES


def by_label(chart):
    return {series.label: series for series in chart.series}


def test_forgetting_lies_between_the_repaired_bounds_and_agrees_with_simulation():
    for chart in FIGURES["forgetting-against-N"](0):
        series = by_label(chart)
        exact, band = np.array(series["exact"].y), series["repaired bounds"]
        assert np.all(band.y <= exact * (1 + 1e-9))
        assert np.all(exact <= np.array(band.upper) * (1 + 1e-9))
        low, high = np.array(series["simulated"].y), np.array(series["simulated"].upper)
        assert np.isfinite(low).any()
        assert not np.any(np.abs((low + high) / 2 - exact) > high - low)


def test_the_drop_reaches_a_billion_features_below_its_bound():
    [chart] = FIGURES["drop-against-p"](0)
    series = by_label(chart)
    assert chart.x[-1] == 10**9
    assert series["mean drop"].y[-1] < series["bound"].y[-1] < series["null risk"].y[-1]
    assert np.isnan(series["bound"].y[0])
