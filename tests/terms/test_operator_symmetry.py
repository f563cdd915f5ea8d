"""Symmetry by form, for operators and for products too large to multiply out."""

import pytest

from boundcheck import variables
from boundcheck.functions import I, Prod, operator, tr
from boundcheck.operations.symmetry import is_symmetric

d, n, c, S, L = variables(d="int[1, inf)", n="int[0, inf)", c="real", S="sym(d)", L="matrix(d, d)")
congruence, one_sided = operator(lambda A: L * A * L.T, d), operator(lambda A: L * A, d)


def test_a_power_of_an_operator_keeps_symmetry_only_if_the_operator_does():
    assert is_symmetric(((congruence - c * congruence) ** n)(S))
    assert is_symmetric(Prod(lambda j: congruence**j, 1, n)(S))
    assert not is_symmetric((congruence**n)(L))
    assert not is_symmetric(((congruence + one_sided) ** n)(S))


def test_a_product_too_large_to_multiply_out_is_judged_by_its_factors():
    large = S
    for _ in range(14):
        large = large + large
    assert is_symmetric(c * large)
    assert not is_symmetric(L * large)


@pytest.mark.parametrize("action", [lambda S: S + I(2), lambda S: S * S, lambda S: S / tr(S), lambda S: I(2)])
def test_an_operator_that_is_not_linear_is_refused(action):
    with pytest.raises(ValueError, match="must be linear"):
        operator(action, 2)
