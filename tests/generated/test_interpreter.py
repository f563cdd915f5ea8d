"""The interpreter against hand calculations."""

from fractions import Fraction

import pytest

from tests.generated import arithmetic as exact
from tests.generated.arithmetic import Undefined, Unknown, array
from tests.generated.claims import ONE, TWO, ZERO
from tests.generated.forms import number
from tests.generated.growing import FORMS
from tests.generated.interpreter import Outcome, Place, outcome_of_witness, points
from tests.generated.trees import Case, Node


def tree(name: str, *parts) -> Node:
    return FORMS[name](*(number(part) if isinstance(part, int | Fraction) else part for part in parts))


def value(node: Node, **point):
    return Place.at(point)(node)


def squared(node: Node) -> Node:
    return tree("^", node, 2)


DIE = tree("random", "x", tree("randint", 1, 6))
COIN = tree("random", "y", tree("binomial", 1, Fraction(1, 3)))
NORMALS = tree("random", "z", tree("normal(d)", 3))
LIST = tree("variable", "g", FORMS["list from"](tree("any real"), number(3), 1))
FROM_ONE = exact.Listed((5, 6, 7), 1)
I, U = tree("local", "i"), tree("local", "u")
RISK = tree("function", "risk", "u", tree("E", squared(tree("-", DIE, U))))  # 35/12 + (7/2 - u)^2
POLE = tree("/", 1, 0)


def walk(step: Node, start: int = 0, direction: int = 1) -> Node:
    return FORMS["recurrence"]("w", DIE, step, start, TWO, direction)


PREVIOUS = tree("previous", "w")
CENTRED = walk(tree("-", PREVIOUS, tree("E", PREVIOUS)))
BACKWARDS = walk(tree("+", tree("*", 2, PREVIOUS), tree("local", "t")), direction=-1)


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (tree("^", 0, 0), 1),
        (tree("%", -7, 3), 2),
        (tree("sqrt", Fraction(9, 4)), Fraction(3, 2)),
        (tree("sum for", I, "i", FORMS["range(a, b, step)"](number(5), ZERO, -2)), 5 + 3 + 1),
        (tree("prod for", POLE, "i", tree("range(a, b)", 3, 1)), 1),
        (tree("any", tree(">", tree("/", 1, tree("-", 1, I)), 0), "i", tree("range(b)", 2)), True),
        (tree("x[i]", LIST, 1), 5),
        (tree("x[i]", LIST, -1), 7),
        (tree("x[i]", tree("x[a:b]", LIST, 2, 4), 0), 6),
        (tree("len", tree("x[a:b]", LIST, 9, 1)), 0),
        (tree("P", tree(">", tree("+", DIE, COIN), 6)), Fraction(1, 18)),
        (tree("E", squared(tree("-", DIE, tree("E", DIE)))), Fraction(35, 12)),
        (tree("E", tree("f(a)", RISK, DIE)), Fraction(35, 6)),
        (tree("P", tree(">", tree("f(a)", RISK, COIN), 10)), Fraction(2, 3)),
        (tree("E", squared(tree("w[t]", CENTRED, 2))), Fraction(35, 12)),
        (tree("E", tree("w[t]", BACKWARDS, 0)), 2 * (2 * Fraction(7, 2) + 2) + 1),
        (tree("E", squared(tree("norm^2", NORMALS))), 3 * 5),
        (tree("E", squared(squared(tree("sum(x)", NORMALS)))), 3 * 9),
        (tree("E", squared(tree("random", "c", tree("chi2", 3)))), 15),
        (tree("E", tree("^", tree("random", "v", tree("uniform", -1, 2)), 4)), Fraction(11, 5)),
    ],
    ids=str,
)
def test_values(node, expected):
    assert value(node, g=FROM_ONE) == expected


@pytest.mark.parametrize(
    "node",
    [
        tree("*", 0, POLE),
        tree("^", -1, Fraction(1, 2)),
        tree("x[i]", LIST, 0),
        tree("x[i]", LIST, tree("-", 0, 1)),
        tree("len", tree("x[a:b]", LIST, 1, 5)),
        tree("len", tree("[a, b]", 1, POLE)),
        tree("sum for", 1, "i", tree("range(a, b)", Fraction(1, 2), Fraction(1, 2))),
        tree("max for", 1, "i", tree("range(b)", 0)),
        tree("E", tree("/", 1, COIN)),
        tree("E", tree("w[t]", CENTRED, 3)),
    ],
    ids=str,
)
def test_undefined(node):
    with pytest.raises(Undefined):
        value(node, g=FROM_ONE)


def test_a_tie_between_irrational_numbers_decides_nothing():
    with pytest.raises(Unknown):
        value(tree("==", squared(tree("sqrt", 2)), 2))


def test_matrices():
    regular, singular = array([2, 1, 1, 1], 2, 2), array([1, 2, 2, 4], 2, 2)
    assert exact.inv(regular).tolist() == [[1, -1], [-1, 2]]
    assert (25 * exact.pinv(singular)).tolist() == singular.tolist()
    assert (exact.det(regular), exact.rank(regular), exact.rank(singular)) == (1, 2, 1)
    assert [exact.is_psd(singular), exact.is_pd(singular), exact.is_psd(regular - singular)] == [
        True,
        False,
        False,
    ]


def test_points_and_witnesses():
    n = tree("variable", "n", tree("int", "[", 0, 2, "]"))
    k = tree("variable", "k", tree("int", "[", 0, n, ")"))
    case = Case("", tree("<", tree("/", ONE, k), 1))
    assert points(case.having("variable"), {}) == (
        [{"n": 1, "k": 0}, {"n": 2, "k": 0}, {"n": 2, "k": 1}],
        True,
    )
    outcomes = [outcome_of_witness(case, {"n": 2, "k": k}) for k in (0, 1, 2)]
    assert outcomes == [Outcome.UNDEFINED, Outcome.FALSE, Outcome.EXCLUDED]
