import pytest
from flint import fmpq

from boundcheck.evaluate.floats.batches import Floats
from boundcheck.support.signals import NeedsSampling
from tests.chance import Case

POINT = {
    "T": ("int[1, inf)", 3),
    "p": ("int[1, inf)", 9),
    "n": ("int[1, inf)", 2),
    "eta": 0.1,
    "v": ("vector(p)", [1, -1, 0, 0, 2, 0, 0, 0, 1]),
    "g": ("list(vector(p), n)", [[1, 0, 0, 0, 1, 0, 0, 0, 0], [0, 2, 0, 0, 1, 0, 0, 0, -1]]),
}
RANDOM = {
    "X": "list(normal(p, n), T)",
    "noise": "list(normal(n), T)",
    "z": "list(normal(p), T + 1)",
    "e": "normal(T)",
    "s": "rademacher(T)",
    "pick": "list(randint(0, n - 1), T)",
    "start": "normal(p)",
}
STEP = "w[t + 1] for t in range(T)"
LINEAR = {
    "minimum norm": {
        "y[t] for t in range(T)": "X[t].T*v + noise[t]",
        "w[0]": "zeros(p)",
        STEP: "w[t] + X[t]*inv(X[t].T*X[t])*(y[t] - X[t].T*w[t])",
    },
    "pseudoinverse": {"w[0]": "v", STEP: "w[t] + pinv(X[t].T)*(noise[t] - X[t].T*w[t])"},
    "label noise": {"w[0]": "start", STEP: "w[t] - eta/(t + 1)*z[t + 1]*(inner(z[t + 1], w[t] - v) - e[t])"},
    "random rows": {"w[0]": "v", STEP: "w[t] - eta*g[pick[t]]*(g[pick[t]].T*w[t] - s[t])"},
    "normalised": {
        "w[0]": "2*v",
        "w[t] for t in range(1, T + 1)": "w[t - 1] - z[t]*inner(z[t], w[t - 1])/norm(z[t])^2",
    },
    "momentum": {
        "w[0]": "v",
        "m[0]": "w[0]/2",
        "m[t + 1] for t in range(T)": "m[t]/2 + z[t]*z[t].T*w[t]",
        STEP: "w[t] - eta*m[t + 1]",
    },
    "gradient table": {"w[0]": "v", "h[t] for t in range(T)": "w[t] + z[t]", STEP: "w[t] - eta*h[t]"},
    "scalar and vector": {
        "w[0]": "v",
        "a[0]": "1",
        "a[t + 1] for t in range(T)": "a[t]*e[t] + inner(w[t], v)/9",
        STEP: "w[t]/2 + a[t]*(v + z[t])",
    },
}


@pytest.mark.parametrize("let", LINEAR.values(), ids=LINEAR)
@pytest.mark.parametrize("text", ["E(w[T])", "E(sum(norm(w[t] - v)^2 for t in range(T + 1)))"])
def test_moments_through_a_recurrence_agree_with_simulation(let, text):
    Case(text, RANDOM, let, **POINT).assert_exact_and_right()


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("E(norm(w[T])^2)", "w[t]*e[t] + z[0]"),
        ("E(norm(w[T])^2)", "w[t] + z[t] + z[t + 1]"),
        ("E(norm(w[T])^2)", "w[t] + start"),
        ("E(norm(w[T])^2)", "w[t]*norm(w[t]) + z[t]"),
        ("E(norm(w[T])^2)", "w[t] + w[0] + z[t]"),
        ("E(norm(w[T])^4)", "w[t] + z[t]"),
        ("E(inner(w[T], z[0]))", "w[t] + z[t]"),
        ("E(inner(w[T], w[1]))", "w[t] + z[t]"),
    ],
)
def test_dependent_draws_and_nonlinear_steps_are_not_taken_for_exact(text, step):
    with pytest.raises(NeedsSampling):
        Case(text, RANDOM, {"w[0]": "v", STEP: step}, **POINT).balls()


def test_minimum_norm_regression_is_rational():
    r, risk = fmpq(7, 9), fmpq(7)
    for _ in range(3):
        risk = r * risk + fmpq(2, 6)
    assert Case("E(norm(w[T] - v)^2)", RANDOM, LINEAR["minimum norm"], **POINT).balls() == risk


def test_work_is_linear_in_the_number_of_steps():
    def work(steps):
        numbers = Floats()
        Case("E(norm(w[T])^2)", RANDOM, LINEAR["minimum norm"], **{**POINT, "T": steps}).value(numbers)
        return numbers.meter.spent

    assert work(200) <= 10 * work(20)
