"""Recurrences against plain loops."""

import math
from fractions import Fraction

import numpy as np
import pytest

import boundcheck
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.terms.rewriting import expand

DOMAINS = {"T": "int[1, inf)", "d": "int[1, inf)", "H": "sym(d)", "start": "vector(d)", "eta": "real"}
POINT = {"T": 6, "d": 2, "H": [[2, 1], [1, 3]], "start": [1, -2], "eta": Fraction(1, 8)}


def term_for(text, let):
    return boundcheck.claim("c", f"{text} == 0", vars=DOMAINS, let=let).default.conclusion.args[0]


def test_momentum():
    let = {
        "x[0]": "start",
        "m[0]": "0",
        "x[t + 1] for t in range(T)": "x[t] - eta*m[t + 1]",
        "m[t + 1] for t in range(T)": "0.9*m[t] + H*x[t]",
    }
    x, m = np.array(POINT["start"], dtype=object), 0
    for _ in range(POINT["T"]):
        m = Fraction(9, 10) * m + np.array(POINT["H"], dtype=object) @ x
        x = x - POINT["eta"] * m
    assert list(boundcheck.lower(term_for("x[T]", let), "exact")(**POINT)) == list(x)


@pytest.mark.parametrize("step", ["eta*mhat[t]/(sqrt(vhat[t]) + 1e-3)", "eta/(vhat[t]^(1/2) + 1e-3)*mhat[t]"])
def test_adam(step):
    steps = "for t in range(1, T + 1)"
    let = {
        "x[0]": "start",
        "m[0]": 0,
        "v[0]": 0,
        f"g[t] {steps}": "H*x[t - 1]",
        f"m[t] {steps}": "0.9*m[t - 1] + 0.1*g[t]",
        f"v[t] {steps}": "0.99*v[t - 1] + 0.01*g[t]^2",
        f"mhat[t] {steps}": "m[t]/(1 - 0.9^t)",
        f"vhat[t] {steps}": "v[t]/(1 - 0.99^t)",
        f"x[t] {steps}": f"x[t - 1] - {step}",
    }

    def loop(eta):
        x, m, v = np.array(POINT["start"], dtype=float), 0, 0
        for t in range(1, POINT["T"] + 1):
            g = POINT["H"] @ x
            m, v = 0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g**2
            x = x - eta * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.99**t)) + 1e-3)
        return x

    term = term_for("x[T]", let)
    batch = boundcheck.lower(term)(**POINT | {"eta": [0.125, 0.5]})
    assert batch == pytest.approx(np.array([loop(0.125), loop(0.5)]))
    assert list(map(float, boundcheck.lower(term, "ball")(**POINT))) == pytest.approx(loop(0.125))


PASCAL = {
    "c[n, 0] for n in range(T + 1)": "1",
    "c[n, n] for n in range(1, T + 1)": "1",
    "c[n, k] for n in range(2, T + 1) for k in range(1, n)": "c[n - 1, k - 1] + c[n - 1][k]",
}


@pytest.mark.parametrize(
    ("text", "let", "expected"),
    [
        ("c[T, 2]", PASCAL, math.comb(6, 2)),
        ("sum(c[n][k] for n in range(T + 1) for k in range(n + 1))", PASCAL, 2**7 - 1),
        ("f[T]", {"f[-1]": "1", "f[0]": "1", "f[t] for t in range(1, T + 1)": "f[t - 1] + f[t - 2]"}, 21),
        ("f[-1] + sum(f)", {"f[1]": "1", "f[t + 1] for t in range(1, T)": "2*f[t]"}, 32 + 63),
        ("f[0]", {"f[T]": "1", "f[t] for t in range(T - 1, -1, -1)": "(t + 1)*f[t + 1]"}, 720),
        ("f[T]", {"f[t] for t in range(T + 1)": "1 if t == 0 else t*f[t - 1]"}, 720),
        ("f[T]", {"f[t] for t in range(T + 1)": "1 + sum(f[s] for s in range(t))"}, 64),
        ("f[T]", {"f[t] for t in range(T + 1)": "1 + sum(f[s] for s in range(T) if s < t)"}, 64),
        ("f[T]", {"f[0]": "6", "f[t + 1] for t in range(T)": "f[t]/2 if f[t] % 2 == 0 else 3*f[t] + 1"}, 4),
        ("tr(S[T])", {"S[0]": "0", "S[t + 1] for t in range(T)": "S[t] + start*start.T"}, 30),
        ("x[2][1] + x[1, 0]", {"x[0]": "start", "x[t + 1] for t in range(T)": "H*x[t]"}, -15),
        ("f[T]", {"h(y)": "2*y + 1", "f[0]": "0", "f[t + 1] for t in range(T)": "h(f[t])"}, 63),
    ],
)
def test_families(text, let, expected):
    term = term_for(text, let)
    assert boundcheck.lower(term, "exact")(**POINT) == expected
    assert boundcheck.lower(term)(**POINT) == expected


def test_ten_times_the_steps_are_ten_times_the_work():
    let = {"f[0]": "1", "f[t + 1] for t in range(T)": "f[t]/2 + 1"}
    term = expand(term_for("sum(f[t] for t in range(T))", let))
    (steps,) = term.free

    def work(count):
        numbers = Floats()
        assert Frame(numbers, {steps: np.float64(count)})(term) == pytest.approx(2 * count - 2)
        return numbers.meter.spent

    assert work(2000) < 11 * work(200)
