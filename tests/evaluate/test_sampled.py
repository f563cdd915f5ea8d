"""A value that `lower` sampled has its standard error, and is otherwise a plain number or array."""

import json
import pickle

import numpy as np
import pytest

from boundcheck import claim, lower
from boundcheck.evaluate.compiled import SampledArray, SampledNumber


def side(text, **options):
    made = claim("sampled", f"{text} <= 9", vars={"a": "real"}, random={"x": "normal()", "y": "normal()"})
    return lower(made.default.conclusion.args[0], **options)


# E sin(ax + y) = 0, with the variance (1 − exp(−2a² − 2))/2. The floor only hides that from the exact laws.
WAVE = "E(sin(a*x + y + floor(tanh(x*y)^2)))"


def test_the_error_is_the_known_one_through_any_function():
    expected = np.sqrt((1 - np.exp(-2 * np.array([0, 1]) ** 2 - 2)) / 2 / 2000)
    values = side(WAVE, draws=2000)(a=[0, 1])
    assert values.stderr == pytest.approx(expected, rel=0.3)
    assert (abs(values) < 4 * values.stderr).all()
    assert side(f"exp(1 + {WAVE})", draws=2000)(a=1).stderr == pytest.approx(np.e * expected[1], rel=0.3)


def test_what_was_never_seen_is_not_given_an_error_of_zero():
    rare = "P(sin(x*y) + x*y > a)"
    assert (side(rare)(a=40), side(rare)(a=40).stderr) == (0, 1 / 500)
    assert np.isnan(side(f"2*{rare}")(a=40).stderr)


def test_an_exact_law_gives_a_plain_number():
    assert type(side("E((a*x)^2)")(a=2)) is np.float64


def test_a_sampled_number_is_a_number():
    value = side(WAVE)(a=1)
    assert isinstance(value, SampledNumber)
    assert isinstance(value, np.float64)
    assert float(str(value)) == float(f"{value}") == json.loads(json.dumps(value)) == value
    assert pickle.loads(pickle.dumps(value)) == value
    assert type(2 * value) is np.float64
    assert repr(value) == f"{float(value)} ± {value.stderr:.2g}"
    assert side(WAVE)(a=1) == value != side(WAVE, seed=1)(a=1)


def test_a_sampled_array_is_an_array_whose_error_stays_its_own():
    points = np.array([0.0, 1.0])
    values = side(WAVE)(a=points)
    points[:] = np.nan
    assert isinstance(values, SampledArray)
    assert np.isfinite(values.stderr).all()
    assert [type(each) for each in (2 * values, values[:1], values.sum())] == [np.ndarray] * 2 + [np.float64]
    assert not hasattr(values.reshape(2, 1), "stderr")
    assert str(values) == str(np.array(values.tolist()))
    assert repr(values.copy()) == repr(np.array(values.tolist()))
    assert np.array_equal(pickle.loads(pickle.dumps(values)), values)
