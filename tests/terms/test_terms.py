"""Terms mean what was written, and survive substitution, printing, pickling and storage."""

import json
import pickle

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import boundcheck
from boundcheck.functions import Sum, define
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.binders import index
from boundcheck.terms.rewriting import expand, substitute
from boundcheck.terms.storage import TermTable, read_terms
from boundcheck.terms.term import Term, number
from tests.evaluate.trees import VARIABLES, batches, expressions, seeded

d, n, x, y, u, v, A, B, a = VARIABLES


def value_at(term, point):
    try:
        return np.ravel(boundcheck.lower(term, "exact")(**point)).tolist()
    except ArithmeticError:
        return None


@seeded(120)
@given(st.sampled_from("SVMT").flatmap(expressions), batches())
def test_round_trips(tree, points):
    term, table = boundcheck.expression(tree[0], *VARIABLES), TermTable()
    position = table.add(term)
    assert read_terms(json.loads(json.dumps(table.rows)))[position] is term
    assert pickle.loads(pickle.dumps(term)) is term
    # A renamed index is printed with a prime, which the grammar does not have.
    reread = boundcheck.expression(str(term).replace("'", "_"), *VARIABLES)
    assert value_at(reread, points[1]) == value_at(term, points[1])


@seeded(80)
@given(expressions("S"), batches())
def test_substituting_an_index_is_the_same_as_giving_its_value(tree, points):
    term, i = boundcheck.expression(tree[0], *VARIABLES), index("i")
    in_a_loop = Term("sum", [term.subs({n: i, x: i + y}), i, number(3), number(4)])
    point = points[0]
    assert value_at(in_a_loop, point) == value_at(term, point | {"n": 3, "x": 3 + point["y"]})


def test_renaming_one_parameter_does_not_merge_it_with_another():
    i, primed = index("i"), index("i'")
    first = Term("call", [Term("define", [i + n, i, primed], ("f",)), number(1), number(2)])
    assert boundcheck.lower(first.subs(n, i), "exact")(i=10) == 11


def test_a_definition_does_not_capture_its_argument():
    triangle = define("triangle", lambda k: Sum(lambda i: i * k, 1, k))
    assert boundcheck.lower(Sum(lambda i: triangle(i), 1, 3), "exact")() == 1 + 6 + 18


@pytest.mark.parametrize("text", ["x/x", "sqrt(x)^2", "(A^2)^(1/2)", "x - x", "0*x", "A*B - B*A", "1 > 0"])
def test_nothing_is_simplified(text):
    term = boundcheck.expression(text, *VARIABLES)
    assert str(term) == str(expand(term)) == str(sympy.sympify(term)) == text
    assert str(term.subs(x, y)) == text.replace("x", "y")


def test_python_cannot_mistake_a_statement_for_true():
    with pytest.raises(TypeError, match="join statements with"):
        bool(0 < x < 1)


SQUARES = boundcheck.variables(d, S="sym(d)", R="pd(d)")
SYMMETRIC = ["A*A.T", "A + A.T", "A*S*A.T", "S*R + R*S", "inv(R)*(R + I(d))", "u*u.T/x", "R^(1/2)*S*R^(1/2)"]
NOT_SYMMETRIC = ["S*R", "inv(R)*S", "A*S*A", "A - A.T", "x*A + y*A.T", "u*v.T", "(S*R)^2", "expm(S)*R"]


@pytest.mark.parametrize("text", SYMMETRIC + NOT_SYMMETRIC)
def test_symmetry_by_form(text):
    assert is_symmetric(boundcheck.expression(text, *VARIABLES, *SQUARES)) == (text in SYMMETRIC)


@seeded(150)
@given(st.randoms(use_true_random=True))
def test_what_is_called_symmetric_is_symmetric(random):
    def grown(depth):
        if not depth:
            return random.choice(["S", "S", "R", "R", "A", "A.T", "I(d)"])
        forms = ["({0}*{1})", "({0} + {1})", "({0} - x*{1})", "{0}.T", "({0}^2)", "({0}*{1}*{0})", "({0}/x)"]
        return random.choice(forms).format(grown(depth - 1), grown(random.randrange(depth)))

    term = boundcheck.expression(grown(2), *VARIABLES, *SQUARES)
    point = {"d": 2, "x": 3, "S": [[1, 2], [2, -5]], "R": [[7, 1], [1, 3]], "A": [[1, 4], [-2, 3]]}
    value = boundcheck.lower(term, "exact")(**point)
    assert not is_symmetric(term) or value[0, 1] == value[1, 0]


def test_a_renamed_index_is_not_taken_for_one_that_is_being_replaced():
    i, primed, t = index("i"), index("i'"), index("t")
    total = Term("sum", [i * t, i, number(0), number(3)])
    result = substitute(total, {t: i, primed: number(7)}, sealed={"system"})
    assert result.args[0] == result.args[1] * i
