"""The kernel reads a recurrence only if each member has one clause and none rests on itself."""

import pytest

from boundcheck.kernel.recurrences import layout
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.binders import index
from boundcheck.terms.domains import everything, unbounded
from boundcheck.terms.families import Clause
from boundcheck.terms.parts import ONE, ZERO
from boundcheck.terms.quantifiers import for_every
from boundcheck.terms.sorts import ShapeError
from boundcheck.terms.term import Term, number
from tests.kernel.writing import Setting

n, A, B = Setting(n="int[1, inf)", A="sym(2)", B="matrix(2, 2)").variables
i, j = index("i"), index("j")
f, g = (Term("family", [unbounded("real")], name) for name in "fg")
ROW, GRID = ((i, ZERO, n),), ((i, ZERO, n), (j, ZERO, n))


def own(family, *keys):
    return Term("own", [family, *keys])


def system(*clauses, families=(f, g)):
    return Term("system", [Term("clauses", [Clause(*each).as_term() for each in clauses]), *families])


@pytest.mark.parametrize(
    "clauses",
    [
        [("f", (n,), ONE, ()), ("f", (i,), own(f, i + 1), ROW)],
        [("f", (n,), ONE, ()), ("f", (n - 1 - i,), Term("sum", [own(f, j), j, n - i, n + 1]), ROW)],
        [("f", (i, ZERO), own(f, i - 1, n), ROW), ("f", (i, j + 1), own(f, i, j), GRID)],
        [("f", (i,), own(g, i - 1, n), ROW), ("g", (i, j), own(f, i) + own(g, i, j + 1), GRID)],
    ],
)
def test_a_well_founded_system_is_read(clauses):
    assert len(layout(system(*clauses))) == len(clauses)


@pytest.mark.parametrize(
    "clauses",
    [
        [("f", (i,), own(f, i) + 1, ROW)],
        [("f", (i,), own(f, i + 1) + own(f, i - 1), ROW)],
        [("f", (i,), own(g, i + 1), ROW), ("g", (i,), own(f, i - 1), ROW)],
        [("f", (i,), own(f, n - 1 - i), ROW)],
        [("f", (i,), Term("sum", [own(f, j), j, i, n]), ROW)],
        [("f", (i,), Term("sum", [own(f, i - j), j, ZERO, n]), ROW)],
        [("f", (i, j), own(f, i - 1, j + 1) + own(f, i + 1, j - 1), GRID)],
        [("f", (i, j), own(f, j, i), GRID)],
        [("f", (ZERO,), ONE, ()), ("f", (i,), ZERO, ROW)],
        [("f", (n - 1,), ONE, ()), ("f", (i,), ZERO, ROW)],
        [("f", (i, ONE), ONE, ROW), ("f", (i, j), ZERO, GRID)],
        [("f", (i + j,), i, GRID)],
        [("f", (i,), j, GRID)],
        [("f", (i, j), ONE, ((i, ZERO, n), (j, ZERO, i)))],
    ],
)
def test_one_with_a_circle_or_two_values_for_a_member_is_not(clauses):
    assert not layout(system(*clauses))


@pytest.mark.parametrize(("first", "expected"), [(A, True), (B, False)])
def test_a_member_is_symmetric_only_if_all_that_it_rests_on_is(first, expected):
    X, Y = (Term("family", [everything(A.sort)], name) for name in "XY")
    steps = ("X", (i + 1,), B * own(Y, i) * B.T, ROW), ("Y", (i + 1,), own(X, i) + A, ROW)
    both = system(("X", (ZERO,), first, ()), ("Y", (ZERO,), A, ()), *steps, families=(X, Y))
    assert is_symmetric(Term("member", [both, n], "Y")) == expected


def test_a_quantifier_refuses_a_variable_whose_domain_could_become_its_own():
    bound, free = (Term("variable", [Term("psd", [size])], "S") for size in (i, number(2)))
    with pytest.raises(ShapeError, match="two variables that are named S"):
        for_every(bound, Term("tr", [bound]) <= Term("tr", [free]))
