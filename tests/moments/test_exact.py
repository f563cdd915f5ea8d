"""Every exact form against a simulation of the term as it was written."""

import math
import random
import re

import numpy as np
import pytest
from flint import fmpq

from boundcheck import lower
from boundcheck.moments.exact import exact_form
from boundcheck.moments.scalar_moments import scalar_moment
from boundcheck.support.signals import NeedsSampling, Undefined
from boundcheck.terms.term import Term, number
from tests.chance import Case

POINT = {
    "d": ("int[1, inf)", 3),
    "n": ("int[1, inf)", 14),
    "k": ("int[0, d]", 2),
    "t": 0.4,
    "c": -1.5,
    "a": ("vector(d)", [1, -2, 0.5]),
    "b": ("vector(d)", [0.5, 1, 2]),
    "v": ("vector(n)", [1, 2] + [0] * 11 + [-1]),
    "A": ("matrix(d, d)", [[1, 2, 0], [-1, 0.5, 1], [0, 3, 1]]),
    "B": ("sym(d)", [[2, 1, 0], [1, -1, 0.5], [0, 0.5, 1]]),
    "V": ("matrix(d, k)", [[1, 0], [1, 2], [0, -1]]),
    "R": ("projection(d)", [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 0, 1]]),
    "Q": ("orthogonal(d)", [[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 1]]),
    "g": ("list(vector(d), k)", [[1, 0, 2], [-1, 3, 1]]),
}
RANDOM = {
    "x": "normal()",
    "y": "normal()",
    "z": "normal(d)",
    "w": "normal(d)",
    "X": "normal(n, d)",
    "Y": "normal(d, n)",
    "noise": "normal(n)",
    "u": "sphere(d)",
    "O": "haar(d)",
    "s": "rademacher(d)",
    "signs": "rademacher(n + 6)",
    "q": "chi2(n)",
    "r": "chi2(d)",
    "U": "uniform(c, t)",
    "S": "binomial(n, t)",
    "J": "randint(-1, d)",
    "zs": "list(normal(d), k)",
    "us": "list(uniform(0, 1), n)",
    "coins": "list(binomial(1, t), n + 6)",
    "picks": "list(randint(0, k - 1), n + 6)",
}
LET = {"W": "inv(X.T*X)", "H": "X*inv(X.T*X)*X.T", "PV": "V*inv(V.T*V)*V.T"}

MEANS = """
(z.T*A*z)*(z.T*B*z); z*z.T*A*z*z.T; (z.T*A*z)^3; norm(A*z + b)^4; inner(a, z)*z; z[0]^2*z[k]^2 + z[k]*z[2]
(z.T*A*w)^2; X.T*X; X.T*X*A*X.T*X; tr((X.T*X/n - I(d))^2); X*A*Y; X[1, 2]*X[1, k]; norm(X*a)^4; X*A*X.T*X
sum(a[i]*z[i] for i in range(d))^2; sum(z[i]^2 for i in range(k))^2; norm(z[0:k])^2; diag(z)*A*diag(z)
sum(sum(z[j] for j in range(i + 1))^2 for i in range(d)); norm(sum(zs[i] + a for i in range(k)))^4
sum(zs[i]*zs[i].T for i in range(k))^2; inner(zs[0], zs[k - 1])^2; inner(zs[1], zs[k - 1])^2; u*u.T
(u.T*A*u)^2; inner(a, u)^6; O*A*O.T; O*A*O; tr(O)^2; (a.T*O*b)^4; tr(O*A)^4; O*A*O.T*B*O*A*O.T; (s.T*A*s)^2
inner(a, s)^4; inner(a, s)^6; s*s.T*A*s*s.T; sum(signs)^4; s[0]*s[k - 2]; (x + c)^5; q^2*x^2; (U - 1)^3
(S - n*t)^4; J^3; (sum(us)/n - 1/2)^2; sum(us)^3; norm(us)^2; W; tr(W*A); W*A*W; tr(W)^2; inv(X.T*X/n)
inv(A*X.T*X*A.T); (X.T*X)^-1; inv(Y*Y.T); v.T*H*v; (v.T*H*v)^2; norm(W*X.T*(X*a + c*noise) - a)^2
norm(H*v - v)^2; H*v*v.T*H; tr(H); tr(W)*H[0, 0]; W*X.T*v; v.T*X*W*A*X.T*v; norm(pinv(X)*noise)^2; pinv(Y)*Y
pinv(X)*X; norm(pinv(Y)*b)^2; pinv(Y.T*Y); pinv(X.T*X); pinv(Y.T)*v*v.T*pinv(Y); z*z.T/norm(z)^2
(z.T*A*z)^2/(z.T*z); norm(z); 1/norm(noise)^2; z*z.T/norm(z); norm(z)^3; abs(x); abs(c*x)^t; x^(2*k); x^d
abs(x + c); max(x, t); min(c*x + 1, 0); max(x, y); abs(inner(a, z)); exp(t*x + 1); exp(inner(a, z)/3)
exp(-t*x^2 + x); exp(c*r); exp(-norm(z)^2/2); sqrt(q); 1/q; q*exp(-q/9); exp(c*U); exp(S/9); 2^(-S)
exp(sum(signs)/9); exp(t*inner(a, s)); exp(t*sum(us)/n); prod(us[i] + t for i in range(d)); abs(inner(a, u))
norm(R*u); norm(X*a); abs(x)*y^2 + z[0]; 2 if x > t else c; abs(x)*x^2; abs(J)*x^2; sqrt(S)
g[picks[0]]*g[picks[0]].T; norm(sum(g[picks[i]] for i in range(n))/n)^2; x^2 if t > 0 else y
"""
EVENTS = """
inner(a, z) >= t*norm(a); abs(a.T*z + c) <= 1; x + c*y >= t; x >= y + 1; sum(z)/d > t; z[1] < t; X[1, 2]^2 > t
a.T*Y*v > 2; sum(a[i]*z[i] for i in range(k)) + z[0] <= 1; inner(zs[0] + zs[k - 1], a) < 2; us[k] < t
0*x + 0*y >= 0; norm(z)^2 > d; 1 <= norm(z) <= 2; z.T*z < 2; norm(c*z - w) > 3; norm(X)^2 > n*d
abs(norm(X*a)^2/(n*norm(a)^2) - 1) > t; norm(R*z)^2 < 1; z.T*R*z < 1; norm(z - R*z) < 1
norm((I(d) - R)*Q*z) < 1; norm(PV*z) < 1; norm(z[0:k]) < 1; sum(z[i]^2 for i in range(k)) < 1
sum(norm(zs[i])^2 for i in range(k)) < 5; q + r < 15; (q/n)/(r/d) > 2; r/(q + r) < t/2; u[0] > t
abs(inner(a, u)) < 1; norm(R*u)^2 > t; norm(R*O*a)^2 <= t*norm(a)^2; a.T*O*b > 1; O[0, 1] < -t; norm(O*a) > 2
norm(O*V*inv(V.T*V)*V.T*O.T*a) < 2; norm(PV*O.T*a) < 2; norm(u[0:k]) < 0.8; sum(u[i]^2 for i in range(k)) < t
norm(H*v)^2 < 1; norm(v - H*v)^2 < 5; norm((O*V)*inv((O*V).T*(O*V))*(O*V).T*a) < 2; norm(R*z)^2 <= t*norm(z)^2
z[0]/norm(z) > t; sum(signs) >= 4; abs(sum(signs))/n < t; sum(coins) == 8
sum(1 if us[i] < t else 0 for i in range(n)) > 5; sum((coins[i] - t)/n for i in range(n)) > 0.1; max(z) <= t
max(abs(z[i]) for i in range(d)) > 1; min(us) > t/9; not max(z) <= t; all(z[i] < a[i] for i in range(d))
any(norm(zs[i]) > 2 for i in range(k)); x > t and q < n; x > t or norm(z) < 1; max(x, y) < t
any(z[i] > b[i] for i in range(d)); norm(z[0:d] + w) < 2; norm(z[0:k] - w[0:k] + zs[0][0:k]) < 2
"""
MISFITS = """
P(norm(A*z) < 2); P(norm(z + a) < 2); P(x*y > 0); P(x > 0 and x + y > 0); P(tr(O) > 0)
P(norm(O*a + Q*O*b) < 2); P(inner(a, u) + u[0]*x > 0); P(q + 2*r < 9); P(norm(X*A) < 9); P(max(u) < t)
P(max(z[i] + x for i in range(d)) < t); P(max(z[i] + z[0] for i in range(d)) < t); P(z[0]/norm(z) > z[1])
P(r/(r + r*q) < t); P(sum(us) < 7); E(abs(x*y + x)); E(sin(x)*x*y^2*cos(y)); E(inv(X.T*X + I(d)))
E(W*X.T*X[:, 0]*tr(X.T*X)); E(prod(us[i] + us[0] for i in range(d)))
E(inv(u*u.T)*u*u.T); E(inv(X.T*v*v.T*X)*X.T*v*v.T*X)
"""


def _listed(text):
    return [entry.strip() for line in text.strip().splitlines() for entry in line.split(";")]


def _case(text, **changes):
    return Case(text, RANDOM, LET, **{**POINT, **changes})


@pytest.mark.parametrize("text", [f"E({t})" for t in _listed(MEANS)] + [f"P({t})" for t in _listed(EVENTS)])
def test_exact_forms_agree_with_simulation(text):
    case = _case(text)
    assert exact_form(case.term) is not None
    case.assert_exact_and_right()


@pytest.mark.parametrize("text", _listed(MISFITS))
def test_what_fits_no_rule_is_left_to_sampling(text):
    with pytest.raises(NeedsSampling):
        _case(text).balls()


@pytest.mark.parametrize(
    "text",
    ["P(u[0] > t)", "E(O[0, 0]^4)", "P(norm(O*a) >= 2)", "P(abs(u[0]) < 1)", "E(tr(H*H[0, 0]))", "E(u[0]^4)"],
)
def test_one_dimension(text):
    sizes = dict.fromkeys("dnk", ("int[1, inf)", 1))
    Case(text, RANDOM, {"H": LET["H"]}, **sizes, c=-1.0, t=0.4, a=("vector(d)", [2])).assert_exact_and_right()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(inner(a, z) >= 0)", 1),
        ("P(inner(a, z) > 0)", 0),
        ("P(norm(R*z) <= 0)", 1),
        ("P(norm(R*u) > 0)", 0),
        ("P(norm(u - R*u) >= 1)", 1),
        ("E(norm(R*z))", 0),
    ],
)
def test_laws_that_collapse_to_a_point(text, expected):
    case = _case(text, a=("vector(d)", [0, 0, 0]), R=("projection(d)", np.zeros((3, 3), int)))
    assert case.floats() == expected == case.balls()


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("E(x/t)", {"t": 0.0}),
        ("E(x*log(c) - x*log(c))", {}),
        ("E(z[d])", {}),
        ("E(zs[k]*0)", {}),
        ("E(sum(x/i for i in range(d)))", {}),
        ("P(sqrt(c)*0*x + y > 0)", {}),
        ("E(exp(x + 0*x*log(c)))", {}),
        ("E(exp(sum(a[i]*s[i] for i in range(k))/k))", {"k": ("int[0, d]", 0)}),
        ("P(sum(norm(zs[i])^2 for i in range(t)) > 1)", {"t": ("real[0, k]", 0.5)}),
        ("E(S)", {"t": 2.0}),
        ("E(exp(x^2/2))", {}),
        ("E(1/x)", {}),
        ("E(exp(t*r))", {"t": 0.5}),
        ("E(W)", {"n": ("int[1, inf)", 4), "v": ("vector(n)", [1] * 4)}),
        ("E(norm(W*X.T*noise)^2)", {"n": ("int[1, inf)", 4), "v": ("vector(n)", [1] * 4)}),
        ("E(tr(H))", {"n": ("int[1, inf)", 2), "v": ("vector(n)", [1] * 2)}),
    ],
)
def test_nothing_undefined_gets_a_value(text, changes):
    case = _case(text, **changes)
    assert np.isnan(case.floats()).all()
    with pytest.raises(Undefined):
        case.balls()


@pytest.mark.parametrize("text", ["E(0*W)", "E(W - W)", "E(1/x - 1/x)", "E(t*exp(x^2))"])
def test_a_divergence_that_may_cancel_is_not_judged(text):
    with pytest.raises(NeedsSampling):
        _case(text, n=("int[1, inf)", 4), v=("vector(n)", [1] * 4), t=0.0).balls()


def test_an_empty_sum_needs_no_body():
    assert _case("E(sum(x^2/t for i in range(d, k)))", t=0.0).balls() == 0
    assert _case("P(sum(coins[i]/k for i in range(k)) >= 0)", k=("int[0, d]", 0)).balls() == 1


@pytest.mark.parametrize(
    "text", ["E(sum(s[0:k])/J)", "E(exp(x/t)*sum(exp(i*x) for i in range(k)))", "E(sum(z[0:k])*abs(us[n]))"]
)
def test_a_factor_beside_an_empty_sum_must_be_defined(text):
    with pytest.raises(Undefined):
        _case(text, t=0.0, k=("int[0, d]", 0)).balls()


def test_the_largest_size_of_gaussians_has_an_exact_law():
    assert float(_case("P(max(abs(z)) <= 1)").balls()) == pytest.approx(0.6826894921**3)


def test_a_count_that_a_guard_skips_need_not_be_defined():
    case = _case("P(t == 0 or sum(1 if s[i]/t > 0 else 0 for i in range(d)) > 1)", t=0.0)
    assert case.balls() == 1


def test_an_inner_expectation_keeps_its_own_draws():
    assert _case("E((q - E(q))^2)").balls() == fmpq(28)
    assert _case("P(z[0] >= E(z[0]*z[0]*z[1]))").balls() == fmpq(1, 2)


INNER = ["h + c*tr(inv(Y*Y.T)*A)", "h*s[k] + c*sum(s)^4", "h^2*r + abs(y)", "h*inner(a, u)^2 + 1/chi"]
OUTER = ["1", "tr(W)", "tr(W*B)*x", "sum(z)^2/norm(z)^2", "abs(J)*sum(us)", "1/q"]


@pytest.mark.parametrize("inner", INNER)
@pytest.mark.parametrize("outer", OUTER)
def test_a_mean_of_a_mean_is_the_mean_over_both(inner, outer):
    laws, let = {**RANDOM, "chi": "chi2(n)"}, {**LET, "mean(h)": f"E({inner})", "body(h)": inner}
    nested, flat = (Case(f"E({f}(x + 1)*{outer})", laws, let, **POINT) for f in ("mean", "body"))
    assert float(nested.balls()) == pytest.approx(float(flat.balls()))


def test_sizes_stay_symbolic():
    case = Case("P(norm(R*O*v)^2 <= 1e-9*norm(v)^2) + E(norm(z)^4)/d^2", {"O": "haar(2)", "z": "normal(d)"},
                d=10**9, R=("projection(2)", [[0, 0], [0, 0]]), v=("vector(2)", [1, 1]))  # fmt: skip
    assert case.balls() == 2 + fmpq(2, 10**9)


GRAMMAR = {
    "N": "x|U|J|r|t|c|us[k]|us[2]|z[1]|s[k]|u[0]|inner(@V, @V)|tr(@M)|(@N + @N)|@N*@N|norm(@V)^2|(@M)[0, k]"
    "|sum(zs[i][0]*@N for i in range(k))|sum(a[i]*(@V)[i] for i in range(1, d))|abs(@N)|(@V.T*@M*@V)",
    "V": "a|b|z|w|u|s|zs[0]|zs[k - 1]|g[picks[1]]|(@M*@V)|(@V - @V)|(@N*@V)|(Y*v)|(W*X.T*v)|(z/norm(z))",
    "M": "A|B|R|Q|PV|O|O.T|(I(d) - R)|(X.T*X/n)|W|(@V*@V.T)|(@M*@M)|(@M + @M).T|diag(@V)",
    "S": "E(@N)|E(@V)|E(@M)|E(@N*@N)|P(@N > t)|P(norm(@V) < 1.7)|P(abs(@N) <= 1.1)|P(@N + t < @N)",
}


def _generated(rng, symbol="S", depth=0):
    choices = [each for each in GRAMMAR[symbol].split("|") if depth < 3 or "@" not in each]
    return re.sub("@(.)", lambda match: _generated(rng, match[1], depth + 1), rng.choice(choices))


@pytest.mark.parametrize("count", [40, pytest.param(700, marks=pytest.mark.acceptance)])
def test_generated_terms_agree_with_simulation(count):
    rng, seen = random.Random(count), set()
    while len(seen) < count:
        case = _case(_generated(rng))
        if case.term not in seen and exact_form(case.term) not in (None, case.term.args[0]):
            seen.add(case.term)
            case.assert_exact_and_right()


def test_a_high_moment_of_a_binomial_is_the_sum_over_its_outcomes():
    moment = scalar_moment(Term("binomial_law", [number(5), number(1) / 2]), 48)
    assert lower(moment, "exact")() * 2**5 == sum(math.comb(5, k) * k**48 for k in range(6))
