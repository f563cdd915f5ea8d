"""What a solver or an algebra system would "prove", and the true neighbour of each that must be proved."""

import pytest

from boundcheck.kernel.goal import Goal
from boundcheck.prove.screen import looks_false
from boundcheck.support.meter import Meter
from tests.prove.corpus import blind_proof, statement

REAL, POSITIVE, NONNEGATIVE = "real", "real(0, inf)", "real[0, inf)"
COUNT, NATURAL = "int[1, inf)", "int[0, inf)"
ENTRIES = "list(real[0, 1], n)"

# (the claim, domains on which it is false or ill-posed, the changes that make it true)
DOMAINS = [
    ("x*(1/x) <= 1", {"x": REAL}, {"x": POSITIVE}),
    ("x/x == 1", {"x": NONNEGATIVE}, {"x": POSITIVE}),
    ("0*(1/x) == 0", {"x": REAL}, {"x": POSITIVE}),
    ("sqrt(x) >= 0", {"x": REAL}, {"x": NONNEGATIVE}),
    ("sqrt(x)^2 == x", {"x": REAL}, {"x": NONNEGATIVE}),
    ("sqrt(x^2) == x", {"x": REAL}, {"x": NONNEGATIVE}),
    ("(x^2)^(1/2) == x", {"x": REAL}, {"x": NONNEGATIVE}),
    ("(x^(1/3))^3 == x", {"x": REAL}, {"x": NONNEGATIVE}),
    ("sqrt(x) >= 0 and x >= 0", {"x": "real[-2, -1]"}, {"x": "real[1, 2]"}),
    ("exp(log(x)) == x", {"x": NONNEGATIVE}, {"x": POSITIVE}),
    (
        "log(x*y) == log(x) + log(y)",
        {"x": "real[-2, -1]", "y": "real[-2, -1]"},
        {"x": POSITIVE, "y": POSITIVE},
    ),
    ("1/n < 1/2", {"n": "int[2, inf)"}, {"n": "int[3, inf)"}),
    ("3*x >= 1", {"x": "real[0.3333333333333333, 1]"}, {"x": "real[1/3, 1]"}),
    ("2^n >= 2*n", {"n": "real[1, inf)"}, {"n": COUNT}),
    ("n^2 >= n", {"n": REAL}, {"n": "int"}),
    ("floor(n) == n", {"n": REAL}, {"n": "int"}),
    ("n % 2 <= 1", {"n": REAL}, {"n": "int"}),
    ("0^n == 0", {"n": NATURAL}, {"n": COUNT}),
    ("x^n <= x", {"x": "real[0, 1]", "n": NATURAL}, {"n": COUNT}),
    ("x^n >= 0", {"x": NONNEGATIVE, "n": "int"}, {"n": NATURAL}),
    ("x^n >= 0", {"x": REAL, "n": NATURAL}, {"x": NONNEGATIVE}),
    ("x^(n + 1) == x*x^n", {"x": REAL, "n": "int[-1, inf)"}, {"n": NATURAL}),
    ("factorial(n) >= 1", {"n": "int"}, {"n": NATURAL}),
    ("sum(1 for i in range(5, n)) == n - 5", {"n": NATURAL}, {"n": "int[5, inf)"}),
    ("sum(i for i in range(n)) == n*(n - 1)/2", {"n": "int"}, {"n": NATURAL}),
    ("prod(2 for i in range(5, n)) == 2^(n - 5)", {"n": NATURAL}, {"n": "int[5, inf)"}),
    ("sum(1 for i in range(n)) >= 0", {"n": NONNEGATIVE}, {"n": NATURAL}),
    ("sum(1/i for i in range(m, 9)) >= 0", {"m": NATURAL}, {"m": COUNT}),
    ("sum(1 + a[i] for i in range(n)) > 0", {"n": NATURAL, "a": ENTRIES}, {"n": COUNT}),
    ("min(a[i] for i in range(n)) >= 0", {"n": NATURAL, "a": ENTRIES}, {"n": COUNT}),
    ("a[k] >= 0", {"n": COUNT, "a": ENTRIES, "k": "int[0, n]"}, {"k": "int[0, n)"}),
    ("a[k] == a[k]", {"n": COUNT, "a": ENTRIES, "k": "real[0, n)"}, {"k": "int[0, n)"}),
    ("sum(a[i] for i in range(n)) <= 2", {"n": COUNT, "a": ENTRIES}, {"n": "int[1, 2]"}),
    (
        "sum(r^t for t in range(9, n))*(1 - r) == r^9 - r^n",
        {"r": POSITIVE, "n": NATURAL},
        {"n": "int[9, inf)"},
    ),
    ("cos(x) <= 0", {"x": "real[2, 11]"}, {"x": "real[8, 10]"}),
    ("exp(x)*exp(y) == exp(x + abs(y))", {"x": REAL, "y": REAL}, {"y": NONNEGATIVE}),
    ("1/x <= 1", {"x": "real[-1, 2]"}, {"x": "real[1, 2]"}),
    ("1/x + exp(x) <= 1", {"x": "real[-1, 1]"}, {"x": "real[-1, 0)"}),
    ("exp(x) > 1 + x", {"x": NONNEGATIVE}, {"x": POSITIVE}),
    ("exp(x) <= 1 + x + x^2/2 + x^3/6", {"x": "real[0, 2^-22]"}, {"x": "real[0, 0]"}),
    ("(1 - x^9 + 2*n)*(n*x + sin(n))^n >= 1/2", {"x": "real[0, 1]", "n": "int[0, 1]"}, {"n": "int[1, 1]"}),
    (
        "(n*x + m*exp(x))^(2 - 1) + 1 - x >= 1/2",
        {"x": "real[0, 1]", "n": "int[0, 0]", "m": "int[0, 0]"},
        {"n": "int[1, 1]"},
    ),
    ("y >= 0", {"x": NONNEGATIVE, "y": "real[0, 1/x]"}, {"x": POSITIVE}),
    ("x == 0 or 1/y > 0", {"x": REAL, "y": "real[0, x^2]"}, {"y": "real[x^2, inf)"}),
    ("1/x > 0 or x == 0", {"x": NONNEGATIVE}, {"x": POSITIVE}),
    ("(1/x if x >= 0 else 1) > 0", {"x": REAL}, {"x": "real(-inf, 0)"}),
    ("not (A <= B) or A <= B + B", {"d": COUNT, "A": "sym(d)", "B": "sym(d)"}, None),
    ("A <= B or B <= A", {"d": COUNT, "A": "sym(d)", "B": "sym(d)"}, None),
    ("A*B == B*A", {"d": COUNT, "A": "sym(d)", "B": "sym(d)"}, None),
    ("A*B >= 0", {"d": COUNT, "A": "pd(d)", "B": "pd(d)"}, None),
    ("A <= A", {"d": COUNT, "A": "matrix(d, d)"}, {"A": "sym(d)"}),
    ("inv(A) == inv(A)", {"d": COUNT, "A": "psd(d)"}, {"A": "pd(d)"}),
]


@pytest.mark.parametrize(("show", "bad", "mended"), DOMAINS)
def test_a_claim_is_proved_only_where_it_is_defined_and_true(show, bad, mended):
    assert blind_proof(statement(show, **bad), 200_000) is None
    assert mended is None or blind_proof(statement(show, **bad | mended), 2_000_000)


def test_a_guard_protects_what_follows_it():
    assert blind_proof(statement("x == 0 or 1/x^2 > 0", x=REAL))
    assert blind_proof(statement("(1/x if x > 0 else 1) > 0", x=REAL))
    assert blind_proof(statement("x <= 1", "x > 0", "1/x >= 1", x=REAL))
    assert blind_proof(statement("x <= 1", "1/x >= 1", "x > 0", x=REAL)) is None


@pytest.mark.parametrize(
    ("assume", "domain"),
    [
        (["x > 1", "x < 0"], REAL),
        (["x^2 < 0"], REAL),
        (["exp(x) < x"], REAL),
        (["0 < x < 1"], "int"),
        (["x > 1"], "real[0, 1]"),
    ],
)
def test_contradictory_hypotheses_prove_nothing(assume, domain):
    assert blind_proof(statement("x <= x", *assume, x=domain)) is None


def test_a_bound_index_is_not_the_variable_of_the_same_name():
    variables = {"n": COUNT, "i": "int[0, n)", "a": ENTRIES}
    assert blind_proof(statement("sum(a[i] for i in range(n)) == n*a[i]", **variables)) is None
    assert blind_proof(statement("sum(a[i] for i in range(n)) >= a[i]", **variables))


def test_induction_does_not_shorten_what_is_assumed():
    assumed = "sum(a[i] for i in range(n)) >= n/2"
    assert blind_proof(statement("a[n - 1] >= 1/2", assumed, n=COUNT, a=ENTRIES)) is None


def test_a_hypothesis_about_earlier_sums_is_not_used_inside_itself():
    assumed = "all(a[t] <= 1 + sum(a[s] for s in range(t)) for t in range(n))"
    claimed = statement("sum(a[t] for t in range(n)) >= 0", assumed, n=COUNT, a=ENTRIES)
    goal = Goal(claimed.assumptions, claimed.conclusion)
    assert goal.ranges.holds(claimed.conclusion)


def test_rounding_beside_an_open_end_does_not_pass_for_a_violation():
    claimed = statement("log(x) <= (x^a - 1)/a", x=POSITIVE, a=POSITIVE)
    assert not looks_false(Goal((), claimed.conclusion), Meter())
    assert looks_false(Goal((), ~claimed.conclusion), Meter())


@pytest.mark.parametrize(
    ("show", "step", "holds"),
    [
        ("x[T] >= 1", "x[t] + 1/x[t]", True),
        ("x[T + 1] >= 1", "x[t] + 1/x[t]", False),
        ("x[T]^2 >= 0", "1/(x[t] - 1)", False),
        ("x[T]^2 >= 0", "x[t] + (x[t + 1] if t > 9 else 0)", False),
    ],
)
def test_a_recurrence_must_be_defined_at_every_step(show, step, holds):
    claimed = statement(show, let={"x[0]": "1", "x[t + 1] for t in range(T)": step}, T=COUNT)
    assert bool(blind_proof(claimed, 2_000_000 if holds else 400_000)) == holds
