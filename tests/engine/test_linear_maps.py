"""A point meets an assumption about every PSD matrix only with a certificate."""

from fractions import Fraction

import numpy as np
import pytest

import boundcheck
from boundcheck import check, claim
from boundcheck.certify.examination import examine
from boundcheck.certify.outcomes import Holds, Outside, Unknown
from boundcheck.claims.points import as_point
from boundcheck.claims.storage import result_to_json
from boundcheck.engine.verify.results import verify_stored
from boundcheck.support.meter import Meter

MAP = {"d": "int[1, 3]", "M": "linear_map(d)", "A": "psd(d)"}
POSITIVE = "all(M(S) >= 0 for S in psd(d))"


def checked(show, assume=(), **options):
    return check(claim("c", show, vars=MAP, assume=assume), effort=0.2, timeout=120, **options)


def matrix_of(action, size):
    units = np.eye(size**2, dtype=int).reshape(-1, size, size)
    return np.array([action(unit).ravel() for unit in units]).T.tolist()


def choi_map(S):
    """Positive, though its form is no sum of squares (Choi, 1975)."""
    return 2 * np.diag(np.diag(S) + np.roll(np.diag(S), 1)) - S


@pytest.mark.parametrize(
    ("action", "outcome"),
    [
        (lambda S: S, Holds),
        (lambda S: S.T, Holds),
        (lambda S: np.trace(S) * np.eye(3, dtype=int) - S, Holds),
        (choi_map, Unknown),
        (lambda S: S - np.diag(np.diag(S)), Outside),
        (np.triu, Outside),
        # Negative at the vector of ones, but at no vector with two entries.
        (lambda S: 5 * np.trace(S) * np.eye(3, dtype=int) - 2 * S.sum() * np.eye(3, dtype=int), Unknown),
    ],
)
def test_a_map_is_admitted_only_with_a_certificate(action, outcome):
    statement = claim("c", "d >= 1", vars=MAP, assume=[POSITIVE]).default
    values = {"d": 3, "M": matrix_of(action, 3), "A": np.eye(3, dtype=int).tolist()}
    assert isinstance(examine(statement, as_point(values, statement.expanded.variables), Meter()), outcome)


def test_a_witness_meets_the_assumption_and_breaks_the_claim():
    show = "M(A*A) <= M(A)*M(A)"
    result = checked(show, [POSITIVE])
    d, M, A = (np.array(result.witness[name], dtype=float) for name in MAP)

    def applied(S):
        return (M @ S.ravel()).reshape(S.shape)

    vectors = np.random.default_rng(0).normal(size=(200, int(d)))
    assert min(np.linalg.eigvalsh(applied(np.outer(x, x)))[0] for x in vectors) >= -1e-9
    assert np.linalg.eigvalsh(applied(A) @ applied(A) - applied(A @ A))[0] < 0
    assert verify_stored(result_to_json(result)).ok
    again = checked(show, [POSITIVE], at=result.witness)
    assert again.verdict == "refuted"
    assert verify_stored(result_to_json(again)).ok


def test_a_proof_needs_an_admissible_point():
    result = checked("M(A) >= 0", [POSITIVE])
    assert result.verdict == "proved"
    assert verify_stored(result_to_json(result)).ok
    assert checked("M(A) >= 0", [POSITIVE, "tr(M(I(d))) < 0"]).verdict == "undecided"


@pytest.mark.acceptance
def test_an_assumption_without_a_certificate_refutes_nothing():
    assert checked("tr(M(A)) < 0", ["all(M(S)*M(S) >= 0 for S in psd(d))"]).verdict == "undecided"


def test_a_map_has_no_value_at_a_matrix_that_is_not_symmetric():
    stated = claim("c", "M(X) == M(X.T)", vars={"M": "linear_map(2)", "X": "matrix(2, 2)"})
    assert check(stated, effort=0.2, timeout=120).verdict == "ill-posed"


def test_the_new_words_are_still_names():
    stated = claim(
        "c",
        "all(S <= linear_map for S in psd(1))",
        vars={"linear_map": "real[2, 3]"},
        let={"psd(y)": "[y, 2*y]"},
    )
    assert "psd" not in {part.op for part in stated.default.walk()}
    assert check(stated, effort=0.02, timeout=120, prove=False).verdict == "tested"


def test_a_bound_matrix_does_not_capture_a_declared_one():
    stated = claim("c", "all(T >= S for S in psd(2))", vars={"S": "psd(2)"}, let={"T": "S"})
    assert check(stated, effort=0.1, timeout=120).verdict == "refuted"


def test_sympy_gets_the_matrix_of_a_map():
    M, S = boundcheck.variables(M="linear_map(2)", S="sym(2)")
    assert boundcheck.to_sympy(M(S)).is_symmetric()
    image = boundcheck.to_sympy(M(S), M=matrix_of(lambda S: 2 * S, 2), S=[[1, Fraction(1, 2)], ["1/2", 3]])
    assert image.tolist() == [[2, 1], [1, 6]]


@pytest.mark.parametrize(
    "show", ["(M^(-1))(A) == A", "(inv(M))(A) == A", "(M^(1/2))(A) == A", "M == M*M", "M == M^0"]
)
def test_no_verdict_rests_on_what_a_map_does_to_antisymmetric_matrices(show):
    """Each claim is true, since the map is the identity on symmetric matrices."""
    statement = claim("c", show, vars=MAP, assume=["all(M(S) == S for S in sym(d))"]).default
    for action in (lambda S: (S + S.T) * Fraction(1, 2), lambda S: S.T):
        values = {"d": 2, "M": matrix_of(action, 2), "A": [[1, 0], [0, 1]]}
        point = as_point(values, statement.expanded.variables)
        assert isinstance(examine(statement, point, Meter()), Unknown)


@pytest.mark.parametrize("show", ["(M^(-1))(A) == A", "(inv(M))(A) == A", "(M^(1/2))(A) == A", "M == M*M"])
def test_a_map_is_not_fixed_where_its_action_on_antisymmetric_matrices_would_count(show):
    with pytest.raises(boundcheck.InputError, match="does more than apply it"):
        boundcheck.check(claim("c", show, vars=MAP), at={"d": 2, "M": matrix_of(lambda S: S.T, 2)})
