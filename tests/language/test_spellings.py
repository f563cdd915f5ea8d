"""What people type: each spelling is accepted, or its error says what to type instead."""

import math
import pickle
from fractions import Fraction

import pytest

import boundcheck
from boundcheck import InputError
from boundcheck.language.one_line import one_line_claim
from tests import known


def typed(show, *declarations):
    return one_line_claim(show, {"for": declarations, "exists": [], "let": [], "assume": []})


def value(text, x):
    return boundcheck.lower(boundcheck.expression(text, *boundcheck.variables(x="real")))(x=x)


@pytest.mark.parametrize("x", [0.3, 2.0])
@pytest.mark.parametrize(
    ("text", "function"),
    [
        *((f"{name}(x)", getattr(math, name)) for name in ("log2", "log10", "sinh", "cosh", "tan")),
        ("ln(x)", math.log),
        ("sigmoid(x)", lambda x: math.exp(x) / (1 + math.exp(x))),
        ("sign(x - 2) + sign(x)", lambda x: 1 - (x < 2)),
        ("sum(cosh([x, 0]))", lambda x: math.cosh(x) + 1),
        ("dot([x, 1], [2, x])", lambda x: 3 * x),
        ("trace(x*eye(3))", lambda x: 3 * x),
        ("1 if x =< 1 else 0", lambda x: x <= 1),
    ],
)
def test_a_spelling_with_one_meaning_is_accepted(text, function, x):
    assert value(text, x) == pytest.approx(float(function(x)))


@pytest.mark.parametrize(
    ("show", "hint"),
    [
        ("xy < 1", "write x*y"),
        ("xexp(y) < 1", "write x*exp(...)"),
        ("z < 1", '--for "z in real"'),
        ("x => 1", "write >= to compare; for an implication, put the hypothesis under --assume"),
        ("x > 0 implies y > 0", "--assume"),
        ("x > 0 -> y > 0", "--assume"),
        ("x mod 2 == 0", "write %"),
        ("sin x < 1", "write sin(x)"),
        ("P(x > 0 | y > 0) < 1", "conditioning is not supported"),
        ("E(|x|) < 1", "write abs(x)"),
        ("np.sqrt(x) < 1", "write sqrt, without a module"),
        ("x^T y < 1", "as in x.T*y"),
        ("x_1 < 1", "write x[1]"),
        ("x < oo", "write inf"),
        ("lambda_max(x) < 1", "write eigmax(A)"),
        ("$x$ < 1", "plain text"),
        ("asin(x) < 1", "define it"),
        ("sqrtt(x) < 1", "did you mean 'sqrt'"),
    ],
)
def test_a_hint_says_what_to_type(show, hint):
    with pytest.raises(InputError) as caught:
        typed(show, "x, y in real")
    assert hint in str(caught.value)


@pytest.mark.parametrize(
    ("declaration", "hint"),
    [
        ("x >= 0", '"x in real[0, inf)"'),
        ("1 > x", '"x in real(-inf, 1)"'),
        ("0 < x <= 1", '"x in real(0, 1]"'),
        ("x in [0, 1]", "write real[0, 1]"),
        ("x ~ N(0, 1)", "the laws are"),
        *(
            (f"x ~ normal({a}, {b})", f"normal(mean={a}, sd={b})")
            for a, b in ((0, 1), (1, 1), (2, 3), (0.5, 2))
        ),
        ("x ~ normal(mean=1, var=2)", "normal takes mean, and sd or cov"),
    ],
)
def test_a_bad_declaration_says_what_to_type(declaration, hint):
    with pytest.raises(InputError) as caught:
        typed("P(x > 0) < 1", declaration)
    assert hint in str(caught.value)


def test_a_list_of_normals_that_are_used_as_numbers_is_refused():
    with pytest.raises(InputError, match="used as a number"):
        typed("E(x[0]^2) == 2", "x ~ list(normal(1, 1), 2)")


@pytest.mark.parametrize(
    ("show", "declarations"),
    [
        ("E(tr(x.T*x)) == 1 and E(x[0, 0]) == 0", ["x ~ normal(1, 1)"]),
        ("E(x) == 0", ["x ~ normal(2, 2)"]),
        ("E(x^2) == 5 and P(x > 1) == 1/2", ["x ~ normal(mean=1, sd=2)"]),
        ("E(norm(x)^2) == 5*d", ["d in int[1, inf)", "x ~ normal(d, mean=1, sd=2)"]),
        ("E(x*x.T) == S + m*m.T", ["m in vector(2)", "S in psd(2)", "x ~ normal(mean=m, cov=S)"]),
        ("E((sum(x)/3 - m)^2) == 3", ["m in real", "x ~ list(normal(mean=m, sd=3), 3)"]),
        ("E(x) == 1/3", ["x ~ bernoulli(1/3)"]),
    ],
)
def test_laws_mean_what_they_say(show, declarations):
    assert boundcheck.check(typed(show, *declarations), effort=0.02, timeout=known.NO_CAP).verdict == "proved"


def test_a_negative_spread_is_undefined():
    claim = typed("E(x^2) == s^2", "s in real", "x ~ normal(sd=s)")
    assert known.search(claim, effort=0.05).verdict == "ill-posed"


@pytest.mark.parametrize("length", [40, 150, 2000])
@pytest.mark.parametrize("signs", ["+--", "*//"])
def test_a_long_sum_or_product_is_not_nested(length, signs):
    text, expected = "1", Fraction(1)
    for position in range(length):
        sign, operand = signs[position % 3], 1 + position % 7
        text += f"{sign}{operand}"
        expected = {
            "+": expected + operand,
            "-": expected - operand,
            "*": expected * operand,
            "/": expected / operand,
        }[sign]
    assert boundcheck.lower(boundcheck.expression(text), "exact")() == expected


def chained(count):
    """Each name comes before the one that it needs."""
    let = {f"a{k + 1}": f"abs(a{k})" for k in reversed(range(count))} | {"a0": "x"}
    return boundcheck.claim("c", f"a{count} >= 0", vars={"x": "real"}, let=let)


def test_definitions_may_be_nested_up_to_the_limit():
    for claim in (known.claims("chained-lets")["c"], pickle.loads(pickle.dumps(chained(190)))):
        assert boundcheck.check(claim, effort=0.01, timeout=known.NO_CAP).verdict == "proved"
    with pytest.raises(InputError, match="limit of 200 levels"):
        chained(210)


@pytest.mark.parametrize(
    "show", ["factorial(-10^5000) > 0", "factorial(10^5000/3) > 0", "[1, 2][10^5000] > 0"]
)
def test_a_number_of_thousands_of_digits_fits_in_a_message(show):
    result = known.search(boundcheck.claim("c", show), effort=0.01)
    assert result.verdict == "ill-posed"
    assert len(result.finding.reason) < 400
