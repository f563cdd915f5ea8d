"""What an import needs of a formula: the uses of its symbols, and opaque terms."""

import pytest

from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.latex.uses import uses
from tests.language.latex.helpers import readings, tree


def test_each_symbol_has_its_roles():
    found = uses(tree(r"\|Ax\| + y^\top z + \sqrt{a}/b + F(c) + \operatorname{tr}(B) + 2^k"))
    assert {use.name: set(use.roles) for use in found} == {
        "A": {"applied"},
        "x": {"normed"},
        "y": {"transposed"},
        "z": {"applied"},
        "a": {"root"},
        "b": {"divisor"},
        "F": {"called"},
        "c": set(),
        "B": {"matrix"},
        "k": {"exponent"},
    }


def test_a_bound_index_is_no_symbol_and_has_its_ends():
    limit, member, free = uses(tree(r"\sum_{i=1}^n \hat{\mathbf{x}}_{i+1,t}"))
    assert (limit.name, member.stem, member.font, free.name) == ("n", "x_hat", "bold", "t")
    bound, unbound = member.indices
    assert (bound.text, [str(end) for end in bound.ends], unbound.is_bound) == ("i_plus_1", ["1", "n"], False)


def test_one_call_is_one_number_however_it_is_set():
    (reading,) = readings(r"F(a + b) - F\left(a+b\right) \le F(a) + F(b)", opaque=True)
    both, first, second = (term.name for term in reading.opaque)
    assert reading.text == f"{both} - {both} <= {first} + {second}"
    assert len(reading.guesses) == 3


def test_a_call_under_a_sum_is_a_list():
    (reading,) = readings(r"\sum_{i=1}^n F(u_i) \le n F(a)", opaque=True)
    each, _ = reading.opaque
    assert each.domain == "list(real, range(1, n + 1))"
    assert reading.text.startswith(f"sum({each.name}[i] for")


@pytest.mark.parametrize(
    ("formula", "domain", "needs"),
    [
        (r"\mathbb{E}[z F(z)]", "real", "unspecified laws"),
        (r"\mathbb{E}\|x\|^2", "real", "unspecified laws"),
        (r"\mathbb{E}[x x^\top]", "matrix(d, d)", "unspecified laws"),
        (r"\Pr(a > b \mid \mathcal{F}_t)", "real[0, 1]", "conditioning"),
        (r"\nabla F(x)", "vector(d)", "gradients"),
        (r"a(b)", "real", "unknown functions"),
    ],
)
def test_the_whole_of_what_cannot_be_read_is_opaque(formula, domain, needs):
    (reading,) = readings(formula, opaque=True)
    (term,) = reading.opaque
    assert (reading.text, term.domain, term.needs) == (term.name, domain, needs)


@pytest.mark.parametrize(
    "formula", [r"a \le O(b)", r"\sum_{i=1}^n \sum_{j=1}^i F(i, j)", r"x^q", r"\frac{da}{db}"]
)
def test_what_no_variable_can_stand_for_is_refused(formula):
    with pytest.raises(Unreadable):
        readings(formula, opaque=True)
