import pytest

import boundcheck
from boundcheck.kernel.theorem import Theorem
from tests.prove.corpus import attempt, blind_proof, claims_in

VARS = {
    "d": "int[1, inf)",
    "n": "int[d, inf)",
    "t": "real",
    "s": "real[0, inf)",
    "p": "real[0, 1]",
    "a": "vector(d)",
    "Qs": "list(orthogonal(d), 1)",
}
RANDOM = {
    "x": "normal()",
    "y": "normal()",
    "z": "normal(d)",
    "X": "normal(n, d)",
    "Xs": "list(normal(n, d), d)",
    "S": "binomial(n, p)",
    "B": "binomial(n, t)",
    "q": "chi2(d)",
    "u": "sphere(d)",
    "U": "uniform(0, t)",
    "signs": "rademacher(d)",
    "Os": "list(haar(d), d)",
}
LET = {"w[0]": "a", "w[k + 1] for k in range(d)": "w[k] + pinv(Xs[k])*Xs[k][:, 0] + pinv(Xs[k])*I(n)[:, 0]"}


@pytest.mark.parametrize("name", ["c006", "c029", "c064", "c072"])
def test_the_exam_is_proved_and_replays(name):
    claim = claims_in("exam")[name]
    proof, _ = attempt(claim)
    assert proof is not None
    Theorem(claim.default, proof)


@pytest.mark.parametrize(
    "show",
    [
        "P(S - n*p >= s + 1) <= n*p*(1 - p)/(n*p*(1 - p) + (s + 1)^2)",
        "P(max(abs(z)) >= s) <= d*exp(-s^2/2)",
        "0 <= d*exp(-s^2/2) - P(s - max(abs(z)) <= 0)",
        "(s + 1)*P(0 >= s + 1 - norm(z)^2) <= d",
        "P(x >= s) + P(y <= -s) < 2*exp(-s^2/2)",
        "E(abs(x*y + t)) >= abs(t)",
        "E(sqrt(1 + x^2*y^2)) <= sqrt(2)",
    ],
)
def test_it_is_proved_and_replays(show):
    claim = boundcheck.claim("test", show, vars=VARS, random=RANDOM)
    Theorem(claim.default, attempt(claim)[0])


@pytest.mark.parametrize(
    "show",
    [
        # Not defined everywhere.
        "E(tr(inv(X.T*X))) >= 0",
        "E(norm(pinv(X))^2) >= 0",
        "E(norm(w[d])^2) >= 0",
        "E(exp(x^2)) >= 0",
        "E(exp(x*y)) >= 0",
        "E(exp(exp(x))) >= 0",
        "E(exp(q)) >= 0",
        "E(1/x^2) >= 0",
        "E(x/t - x/t) == 0",
        "E(inv(u*u.T)*u*u.T) == I(d)",
        "E(Os[S].T*Os[S]) == I(d)",
        "E(max(exp(i^2) for i in range(1 + floor(abs(x))))) >= 0",
        "P(norm(Qs[min(0, floor(abs(x) - E(abs(x))))]*z) >= 0) <= 1",
        "P(B >= 0) <= 1",
        "P(log(x) >= 0) <= 1",
        "P(1/S >= 0) <= 1",
        "t <= 0 and t > 1 or P(1/(U + 1) >= 0) <= 1",
        # False.
        "t > 0 and P(log(U) <= t) <= 1",
        "P(x >= t) <= exp(-t^2/2)",
        "P(abs(x) >= s) <= exp(-s^2/2)/2",
        "P(inner(a, z) >= s*norm(a)) <= exp(-s^2/2)",
        "P(inner(a, signs) >= s*norm(a)) <= exp(-s^2/2)",
        "P(t*x >= s*t) <= exp(-s^2/2)",
        "P(u[0] >= s) <= exp(-d*s^2)",
        "P(S >= n*p) <= 1/2",
        "E(exp(t*(S - n*p))) <= exp(n*p*(1 - p)*t^2/2)",
        "P(x >= 1 + s) <= E(x)/(1 + s)",
        "t*P(x >= s) <= t*exp(-s^2/2)",
        "P(x >= s) + P(x >= s)^2 >= 1/4",
        "P(x >= 0 and P(x >= 0) < 1) <= 0",
        "E(x*y)*E(x*y) == E(x*y*x*y)",
        "E(abs(x))^2 >= E(x^2)",
        "E(max(abs(z))) <= sqrt(2*log(d))",
        "P(S - n*p >= -s - 1) <= n*p*(1 - p)/(n*p*(1 - p) + (s + 1)^2)",
    ],
)
def test_what_is_false_or_undefined_is_not_proved(show):
    statement = boundcheck.claim("test", show, vars=VARS, random=RANDOM, let=LET).default.expanded
    assert blind_proof(statement, 500_000) is None


def test_the_moments_of_a_random_walk_are_a_recurrence_that_replays():
    claim = boundcheck.claim(
        "test",
        "E(norm(w[T])^2) == norm(a)^2 + T*d",
        vars={"d": "int[1, inf)", "T": "int[1, inf)", "a": "vector(d)"},
        random={"steps": "list(normal(d), T)"},
        let={"w[0]": "a", "w[k + 1] for k in range(T)": "w[k] + steps[k]"},
    )
    Theorem(claim.default, attempt(claim)[0])
