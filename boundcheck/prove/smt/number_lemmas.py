"""The lemmas about numbers. One about log is one about exp too, since log(exp(u)) is read as u."""

from boundcheck.prove.old_lemmas import Lemma

_POSITIVE, _NONNEGATIVE, _NATURAL = "real(0, inf)", "real[0, inf)", "int[0, inf)"
_X, _XY = {"x": _POSITIVE}, {"x": _POSITIVE, "y": _POSITIVE}
_POWER = {"x": _NONNEGATIVE, "a": "real"}

LOG_MONOTONE = Lemma(
    "log-monotone",
    "x < y and log(x) < log(y) or x > y and log(x) > log(y) or x == y and log(x) == log(y)",
    _XY,
)
LOG_TANGENT = Lemma("log-tangent", "log(x) < log(y) + (x - y)/y or x == y and log(x) == log(y)", _XY)
LOG_PRODUCT = Lemma(
    "log-product",
    "z < x*y and log(z) < log(x) + log(y) or z > x*y and log(z) > log(x) + log(y)"
    " or z == x*y and log(z) == log(x) + log(y)",
    {**_XY, "z": _POSITIVE},
)
LOG_RATIO = Lemma(
    "log-ratio",
    "log(a) + log(b) + log(c) - log(x) - log(y) - log(z) <= a*b*c/(x*y*z) - 1",
    dict.fromkeys("abcxyz", _POSITIVE),
)
LOG_POWER = Lemma("log-power", "x^a > 0 and log(x^a) == a*log(x)", {**_X, "a": "real"})
LOG_PADE = Lemma("log-pade", "(x - 1)*(log(x) - 2*(x - 1)/(x + 1)) >= 0", _X)
EXP_QUADRATIC = Lemma("exp-quadratic", "log(x)*(x - 1 - log(x) - log(x)^2/2) >= 0", _X)
EXP_MULTIPLE = Lemma(
    "exp-multiple", "x^m == y^n", {**_XY, "m": "int[1, 6]", "n": "int[-6, 6]"}, ["m*log(x) == n*log(y)"]
)
POWER_VALUES = Lemma(
    "power-values",
    "(a != 0 or x^a == 1) and (a != 1 or x^a == x) and (x != 0 or a <= 0 or x^a == 0)",
    {"x": "real", "a": "real"},
)
POWER_SUM = Lemma(
    "power-sum",
    "x^c == x^a*x^b",
    {**_POWER, "b": "real", "c": "real"},
    ["a + b == c", "x > 0 or a >= 0 and b >= 0"],
)
POWER_STEP = Lemma("power-step", "x^(m + n) == x^m*x^n", {"x": "real", "m": _NATURAL, "n": _NATURAL})
POWER_EXPONENT = Lemma(
    "power-exponent",
    "(x < 1 or x^a <= x^b) and (x > 1 or x^a >= x^b)",
    {**_POWER, "b": "real[a, inf)"},
    ["x > 0 or a >= 0"],
)
POWER_BASE = Lemma("power-base", "x^a <= y^a", {"x": _NONNEGATIVE, "y": "real[x, inf)", "a": _NONNEGATIVE})
BERNOULLI = Lemma(
    "bernoulli",
    "(0 < a < 1 or x^a >= y^a*(1 + a*(x - y)/y)) and (a < 0 or a > 1 or x^a <= y^a*(1 + a*(x - y)/y))",
    {**_POWER, "y": _POSITIVE},
    ["x > 0 or a >= 0"],
)
CIRCLE = Lemma(
    "circle", "sin(x)^2 + cos(x)^2 == 1 and sin(x)^2 <= x^2 and cos(x) >= 1 - x^2/2", {"x": "real"}
)
CHORD = Lemma("chord", "(sin(x) - sin(y))^2 + (cos(x) - cos(y))^2 <= (x - y)^2", {"x": "real", "y": "real"})
TANH = Lemma("tanh", "tanh(x)*(exp(2*x) + 1) == exp(2*x) - 1", {"x": "real"})
FACTORIAL = Lemma("factorial", "factorial(n + 1) == (n + 1)*factorial(n)", {"n": _NATURAL})
BINOMIAL = Lemma(
    "binomial",
    "binomial(n, k)*factorial(k)*factorial(n - k) == factorial(n)",
    {"n": _NATURAL, "k": "int[0, n]"},
)
_RANGE = {"m": "int", "n": "int[m, inf)"}
GEOMETRIC = Lemma(
    "geometric-sum",
    "(1 - x^a)*sum(x^(a*k + b) for k in range(m, n)) == x^(a*m + b) - x^(a*n + b)",
    {**_POWER, "b": "real", **_RANGE},
    ["x > 0 or a >= 0 and a*m + b >= 0"],
)
GEOMETRIC_DOWN = Lemma(
    "geometric-sum-down",
    "(1 - x^a)*sum(x^(b - a*k) for k in range(m, n)) == x^(b - a*n + a) - x^(b - a*m + a)",
    {"x": _NONNEGATIVE, "a": _NONNEGATIVE, "b": "real", **_RANGE},
    ["x > 0 or b - a*n + a >= 0"],
)
POWER_SUMS = Lemma(
    "power-sums",
    "2*sum(k for k in range(m, n)) == (n - m)*(n + m - 1)"
    " and 6*sum(k^2 for k in range(m, n)) == n*(n - 1)*(2*n - 1) - m*(m - 1)*(2*m - 1)",
    _RANGE,
)
LEMMAS = (
    *(LOG_MONOTONE, LOG_TANGENT, LOG_PRODUCT, LOG_RATIO, LOG_POWER, LOG_PADE, EXP_QUADRATIC, EXP_MULTIPLE),
    *(POWER_VALUES, POWER_SUM, POWER_STEP, POWER_EXPONENT, POWER_BASE, BERNOULLI),
    *(CIRCLE, CHORD, TANH, FACTORIAL, BINOMIAL, GEOMETRIC, GEOMETRIC_DOWN, POWER_SUMS),
)
