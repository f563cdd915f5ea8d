"""Lemmas about powers, and sums of them. A base may be 0 wherever no exponent is negative, with 0^0 = 1."""

from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.notation import eq, integer, ne, positive, real
from boundcheck.terms.binders import over
from boundcheck.terms.logic import both, implies

x, y, z = real("x", 0), positive("y"), real("z")
a, b, c, p = real("a"), real("b"), real("c"), real("p", 0)
i, j = integer("i", 0), integer("j", 0)
m = integer("m")
n, larger_base, larger_exponent = integer("n", m), real("y", x), real("b", a)
_no_pole = (x > 0) | (a >= 0)
_tangent = y**a * (1 + a * (x - y) / y)

POWER_VALUES = Lemma(
    "power-values",
    (z, a),
    both([ne(a, 0) | eq(z**a, 1), ne(a, 1) | eq(z**a, z), implies([eq(z, 0), a > 0], eq(z**a, 0))]),
)
POWER_SUM = Lemma(
    "power-sum", (x, a, b, c), eq(x**c, x**a * x**b), assuming=(eq(a + b, c), (x > 0) | (a >= 0) & (b >= 0))
)
POWER_STEP = Lemma("power-step", (z, i, j), eq(z ** (i + j), z**i * z**j))
POWER_EXPONENT = Lemma(
    "power-exponent",
    (x, a, larger_exponent),
    ((x < 1) | (x**a <= x**larger_exponent)) & ((x > 1) | (x**a >= x**larger_exponent)),
    assuming=(_no_pole,),
)
POWER_BASE = Lemma("power-base", (x, larger_base, p), x**p <= larger_base**p)
BERNOULLI = Lemma(
    "bernoulli",
    (x, a, y),
    ((a > 0) & (a < 1) | (x**a >= _tangent)) & implies([a >= 0, a <= 1], x**a <= _tangent),
    assuming=(_no_pole,),
)
GEOMETRIC = Lemma(
    "geometric-sum",
    (x, a, b, m, n),
    eq((1 - x**a) * over("sum", lambda k: x ** (a * k + b), m, n), x ** (a * m + b) - x ** (a * n + b)),
    assuming=((x > 0) | (a >= 0) & (a * m + b >= 0),),
)
GEOMETRIC_DOWN = Lemma(
    "geometric-sum-down",
    (x, p, b, m, n),
    eq(
        (1 - x**p) * over("sum", lambda k: x ** (b - p * k), m, n),
        x ** (b - p * n + p) - x ** (b - p * m + p),
    ),
    assuming=((x > 0) | (b - p * n + p >= 0),),
)
POWER_SUMS = Lemma(
    "power-sums",
    (m, n),
    eq(2 * over("sum", lambda k: k, m, n), (n - m) * (n + m - 1))
    & eq(6 * over("sum", lambda k: k**2, m, n), n * (n - 1) * (2 * n - 1) - m * (m - 1) * (2 * m - 1)),
)
