"""Exact forms against the sum over every outcome, at points with empty ranges and poles."""

import random
import re

import pytest
from flint import arb

from boundcheck.evaluate import means
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.moments.exact import exact_form
from boundcheck.support.signals import NoValue, Undefined
from tests.chance import Case

RANDOM = {"x": "randint(-1, 1)", "b": "binomial(n, p)", "s": "rademacher(n)", "c": "list(binomial(1, p), n)"}
GRAMMAR = {
    "F": "t|k|2|(1/t)|log(t)",
    "I": "c[i]|s[i + 1]|(c[i]/i)|(s[i]*@F)|(c[i]/x)",
    "N": "x|b|c[k]|sum(c)|sum(s)|sum(@I for i in range(k))|(@N + @N)|(@N*@N)|(@N/@N)|(@F*@N)|sqrt(@N)",
    "S": "E(@N)|E(@N*@N)|E(@N/@N)|E(exp(@N))|P(@N <= @F)",
}
VALUES = {"t": [0.0, 0.5, -1.0], "p": [0.0, 0.25, 1.0], "n": [0, 0, 1, 2], "k": [-1, 0, 1, 2]}


def _generated(rng, symbol="S", depth=0):
    choices = [each for each in GRAMMAR[symbol].split("|") if depth < 2 or "@N" not in each]
    return re.sub("@(.)", lambda match: _generated(rng, match[1], depth + 1), rng.choice(choices))


def _outcome(case):
    try:
        return arb(case.value(Balls()))
    except Undefined:
        return Undefined
    except NoValue:
        return None


@pytest.mark.parametrize("count", [150, pytest.param(2000, marks=pytest.mark.acceptance)])
def test_a_form_has_a_value_exactly_where_the_outcomes_do(count, monkeypatch):
    rng, undefined = random.Random(count), 0
    for _ in range(count):
        point = {name: rng.choice(values) for name, values in VALUES.items()}
        case = Case(_generated(rng), RANDOM, **{**point, "n": ("int[0, 2]", point["n"])})
        if exact_form(case.term) is None:
            continue
        by_form = _outcome(case)
        with monkeypatch.context() as patched:
            patched.setattr(means, "exact_form", lambda mean: None)
            summed = _outcome(case)
        if by_form is Undefined or summed is Undefined:
            undefined += 1
            assert not any(isinstance(each, arb) for each in (by_form, summed)), (case.term, point)
        elif by_form is not None and summed is not None:
            assert by_form.overlaps(summed), (case.term, point)
    assert undefined > count / 10
