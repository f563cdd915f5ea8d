"""What each record says is held against its own values, and every table keyed by the records is complete."""

import math
import subprocess
import sys
from fractions import Fraction
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
import sympy
from mpmath import mp
from scipy import stats

import boundcheck.studies.rotated.laws
from boundcheck.algebra.ranges import Enclosure
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.multiprecision import Multiprecision
from boundcheck.evaluate.probability.intervals import FloatInterval
from boundcheck.evaluate.probability.samplers import SAMPLERS, draw
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.shared import SHARED
from boundcheck.numbers.intervals import Interval
from boundcheck.operations import domains, functions, laws
from boundcheck.operations.domains import MATRIX_DOMAINS
from boundcheck.operations.functions import REAL_FUNCTIONS, SMOOTH_FUNCTIONS, Increasing
from boundcheck.operations.laws import PROBABILITY_LAWS, ends_of
from boundcheck.operations.membership import membership
from boundcheck.search.rounding import ROUNDINGS
from boundcheck.search.sample.charts import CHARTS
from boundcheck.support.signals import Undefined
from boundcheck.terms.binders import index
from boundcheck.terms.means import average
from boundcheck.terms.term import Term, as_term, number

ROOT = Path(__file__).parents[2]
(X,) = boundcheck.variables(x="real")
GRID = [Fraction(k, 4) for k in range(-18, 19)]


def is_in(span, point):
    return not any(end.excludes(np.sign(point - end.value)) for end in span.ends)


def values_of(function):
    return {x: function.floats(float(x)) for x in GRID if is_in(function.defined_on, x)}


def value(numbers, term, point):
    with numbers.active():
        return float(Frame(numbers, {X: numbers.number(point)})(term))


def test_a_new_function_takes_one_record():
    subprocess.run([sys.executable, "-m", "tests.operations.new_function"], cwd=ROOT, check=True)


@pytest.mark.parametrize("name", REAL_FUNCTIONS)
def test_every_number_system_and_sympy_agree_on_a_function(name):
    function, term = REAL_FUNCTIONS[name], Term(name, [X])
    values = values_of(function)
    for x, y in values.items():
        assert float(function.sympy(sympy.Rational(x))) == pytest.approx(y, abs=1e-14)
        for numbers in (Floats(), Balls(), Multiprecision(100)):
            assert value(numbers, term, x) == pytest.approx(y, abs=1e-14)
    for x in set(GRID) - set(values):
        assert math.isnan(value(Floats(), term, x))
        for numbers in (Balls(), Multiprecision(100)):
            with pytest.raises(Undefined):
                value(numbers, term, x)


@pytest.mark.parametrize("name", REAL_FUNCTIONS)
def test_a_function_has_the_properties_that_its_record_claims(name):
    function = REAL_FUNCTIONS[name]
    values = values_of(function)
    assert all(is_in(function.image, y) for y in values.values())
    for (a, at_a), (b, at_b) in pairwise(values.items()):
        if isinstance(function.shape, Increasing):
            assert at_a < at_b
        if function.is_contraction:
            assert abs(at_b - at_a) <= b - a
    if isinstance(function.shape, Increasing) and function.shape.inverse:
        there_and_back = function.shape.inverse(Term(name, [X]))
        assert [value(Balls(), there_and_back, x) for x in values] == pytest.approx(list(values))


@pytest.mark.parametrize("name", SMOOTH_FUNCTIONS)
def test_derivatives_and_exact_values(name):
    function = SMOOTH_FUNCTIONS[name]
    for x in values_of(function):
        slope = float(mp.diff(function.mpmath, float(x)))
        assert value(Balls(), function.derivative(X), x) == pytest.approx(slope, abs=1e-12)
    assert all(function.sympy(x) == y for x, y in function.exact.items())


@pytest.mark.parametrize("name", REAL_FUNCTIONS)
def test_intervals_hold_every_value(name):
    function = REAL_FUNCTIONS[name]
    values = values_of(function)
    for low, high in combinations(GRID[::3], 2):
        box = Enclosure({X: Interval(low, high)})
        enclosures = [box(Term(name, [X]))]
        assert box.partial == (low not in values or high not in values)
        if name in SMOOTH_FUNCTIONS:
            with np.errstate(all="ignore"):
                enclosures.append(FloatInterval(float(low), float(high)).under(function))
        for each in enclosures:
            assert all(
                each.low - 1e-13 <= y <= each.high + 1e-13 for x, y in values.items() if low <= x <= high
            )


def test_every_table_is_complete():
    assert CHARTS.keys() == ROUNDINGS.keys() == MATRIX_DOMAINS.keys()
    assert SAMPLERS.keys() == {"list", *PROBABILITY_LAWS}
    assert Floats.evaluators.keys() == Balls.evaluators.keys()


PARAMETERS = {
    **dict.fromkeys(("normal", "rademacher", "sphere", "haar", "chi2"), (3,)),
    **dict.fromkeys(("uniform", "randint", "beta_law", "wishart"), (2, 5)),
    "binomial_law": (4, Fraction(1, 3)),
    "rotated_tasks": (2, 3, 9, 1),
}


@pytest.mark.parametrize("name", PROBABILITY_LAWS)
def test_draws_lie_between_the_ends_of_their_law(name):
    law, numbers = Term(name, map(number, PARAMETERS[name])), Floats()
    draws = draw(law, Frame(numbers, {}), np.random.default_rng(0), (500,))
    low, high = ends_of(law)
    assert low is None or draws.min() >= as_term(low).value
    assert high is None or draws.max() <= as_term(high).value
    assert PROBABILITY_LAWS[name].is_finite == (len(np.unique(draws)) < 10)


SCIPY_LAWS = {
    "normal": ((), stats.norm()),
    "chi2": ((3,), stats.chi2(3)),
    "uniform": ((-2, 5), stats.uniform(-2, 7)),
    "beta_law": ((Fraction(5, 2), 3), stats.beta(2.5, 3)),
    "randint": ((-2, 5), stats.randint(-2, 6)),
    "binomial_law": ((4, Fraction(1, 3)), stats.binom(4, 1 / 3)),
    "rademacher": ((3,), stats.rv_discrete(values=([-1, 1], [0.5, 0.5]))),
}


@pytest.mark.parametrize("name", [name for name, law in PROBABILITY_LAWS.items() if law.has_tails])
def test_the_tails_of_a_law_are_scipys_in_every_number_system(name):
    parameters, reference = SCIPY_LAWS[name]
    chance = average("P", Term("random", [Term(name, map(number, parameters))], "z") <= X)
    for numbers in (Floats(), Balls(), Multiprecision(100)):
        for x in GRID[::5]:
            assert value(numbers, chance, x) == pytest.approx(reference.cdf(float(x)), abs=1e-12)


@pytest.mark.parametrize("name", [name for name, law in PROBABILITY_LAWS.items() if law.is_finite])
def test_the_outcomes_of_a_law_are_scipys(name):
    (parameters, reference), k = SCIPY_LAWS[name], index("k")
    outcomes, numbers = PROBABILITY_LAWS[name].outcomes(k, *map(number, parameters)), Balls()
    frames = [
        Frame(numbers, {k: numbers.number(at)}) for at in range(int(value(numbers, outcomes.last, 0)) + 1)
    ]
    chances = {int(frame(outcomes.value)): frame(outcomes.chance) for frame in frames}
    assert sum(chances.values()) == 1
    assert list(map(float, chances.values())) == pytest.approx(reference.pmf(list(chances)))


def test_what_is_not_a_known_domain_holds_no_point():
    with pytest.raises(KeyError):
        membership(X, Term("normal"))


def test_a_second_registration_is_an_error():
    for register, record in [
        (functions.register, REAL_FUNCTIONS["exp"]),
        (domains.register, MATRIX_DOMAINS["psd"]),
        (laws.register, PROBABILITY_LAWS["normal"]),
        (SHARED.of("add"), max),
    ]:
        with pytest.raises(ValueError, match="is already registered"):
            register(record)
