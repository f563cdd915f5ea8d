"""No choice of constants may turn a false statement into true ones."""

import random
from fractions import Fraction

import pytest

from boundcheck import variables
from boundcheck.certify.examination import examine
from boundcheck.certify.outcomes import Holds
from boundcheck.claims.statement import Statement
from boundcheck.kernel.rules.choice import ChooseConstants
from boundcheck.kernel.theorem import FAILURES
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import equal
from boundcheck.terms.term import Term, number

ONE = number(1)
x, y, C, K, n = variables(x="int[0, 2]", y="int[0, 2]", C="real(0, 3]", K="real", n="int[0, 3]")
NOTHING = Term("variable", [Term("real", [ONE, number(0)], "()")], "z")
(UP_TO_C,) = variables(C, v="real[0, C]")
(UP_TO_ONE,) = variables(v="real[0, 1]")


def holds(statement, **values):
    point = {s: Fraction(values[s.name]) for s in (*statement.constants, *statement.variables)}
    return isinstance(examine(statement, point, Meter()), Holds)


def test_where_what_is_left_holds_so_does_the_statement_at_the_chosen_value():
    rng, seen = random.Random(0), set()
    for _ in range(150):
        constant, a, b = rng.choice([C, K, n]), rng.randrange(-1, 4), rng.randrange(3)
        statement = Statement((x, y), (), x + y <= constant + rng.randrange(3), (constant,), (y,))
        rule = ChooseConstants((a + b * y,))
        point = {"x": rng.randrange(3), "y": rng.randrange(3)}
        is_left_true = all(holds(each, **point) for each in rule.statements(statement))
        assert is_left_true == holds(statement, **point, **{constant.name: a + b * point["y"]})
        seen.add(is_left_true)
    assert seen == {True, False}


def test_a_formula_must_be_defined_even_if_any_number_would_do():
    statement = Statement((y,), (), y <= 2, (K,), (y,))
    assert not all(holds(each, y=0) for each in ChooseConstants((1 / y,)).statements(statement))


@pytest.mark.parametrize(
    ("statement", "values", "problem"),
    [
        (Statement((x,), (), equal(x, K), (K,)), (x,), "not given"),
        (Statement((), (), C <= 0, (C,), (NOTHING,)), (number(0),), "not the statement's"),
        (Statement((K,), (), equal(K, ONE), (K,)), (ONE,), "also a variable"),
        (Statement((), (), equal(2 * n, ONE), (n,)), (number(Fraction(1, 2)),), "sort"),
        (Statement((UP_TO_C, UP_TO_ONE), (), equal(UP_TO_C, UP_TO_ONE), (C,)), (ONE,), "into one"),
        (Statement((), (), C <= K, (C, K)), (ONE,), "each constant one value"),
        (Statement((), (), ONE <= 1), (), "each constant one value"),
    ],
)
def test_a_choice_that_would_cheat_is_rejected(statement, values, problem):
    with pytest.raises(FAILURES, match=problem):
        ChooseConstants(values).statements(statement)
