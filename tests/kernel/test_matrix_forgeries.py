"""False statements about matrices, each of which the normal form would show without one of its checks."""

import pytest

from boundcheck import claim
from boundcheck.claims.statement import Statement
from boundcheck.kernel.definedness import conditions
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.matrices import ByNormalForm
from boundcheck.kernel.theorem import FAILURES
from tests.kernel.test_forgeries import theorem

SIZES = {"n": "int[1, inf)", "m": "int[1, inf)"}
TOTAL = "sum(A[i] for i in range(n))"


def in_a_band(term):
    return f"sum(sum({term} for j in range(k, k + m)) for k in range(n))"


def assumed_defined(show, assume, **variables):
    """The statement with the conditions for being defined among its assumptions."""
    statement = claim("c", show, vars=SIZES | variables, assume=assume).default.expanded
    parts = (*statement.assumptions, statement.conclusion)
    *assumptions, last = (
        each for part in parts for each in (*Goal((), part).conditions(conditions(part)), part)
    )
    return Statement(statement.variables, tuple(dict.fromkeys(assumptions)), last)


def a_root_brings_an_inner_index_out():
    """False at n = 2, m = 1, A = -I, and a = b = (1, -1)."""
    assume = ["sum(a[k] for k in range(n)) == 0", in_a_band("tr(sqrtm(A*A*A + a[k]*b[j]*I(2)))") + " >= 0"]
    show = "sum(A*A*A for k in range(n)) >= zeros(2, 2)"
    return assumed_defined(show, assume, A="sym(2)", a="list(real, n)", b="list(real, n + m)")


def a_sum_commutes_with_what_only_one_term_does():
    """False at n = 2, m = 1, and A = B = two matrices that do not commute."""
    assume = [in_a_band("tr(sqrtm(A[k]*B[j]))") + " >= 0", f"tr({TOTAL}) >= 0"]
    show = in_a_band(f"norm({TOTAL}*B[j] - B[j]*{TOTAL})") + " == 0"
    return assumed_defined(show, assume, A="list(psd(2), n)", B="list(psd(2), n + m)")


def test_a_true_statement_about_a_band_passes():
    show = in_a_band("tr(A*sqrtm(B[j])^2)") + " == " + in_a_band("tr(B[j]*A)")
    assert theorem(assumed_defined(show, [], A="sym(2)", B="list(psd(2), n + m)"), ByNormalForm())


@pytest.mark.parametrize(
    ("forgery", "problem"),
    [
        (a_root_brings_an_inner_index_out, "an index outside its sum"),
        (a_sum_commutes_with_what_only_one_term_does, "does not show it"),
    ],
)
def test_a_forged_proof_is_rejected(forgery, problem):
    with pytest.raises(FAILURES, match=problem):
        theorem(forgery(), ByNormalForm())
