"""Lemmas about the other functions of a number."""

from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.notation import eq, function, integer, real
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.terms.logic import both

sin, cos, factorial, binomial = map(function, ("sin", "cos", "factorial", "binomial"))
x, y, n = real("x"), real("y"), integer("n", 0)
k = integer("k", 0, n)

CIRCLE = Lemma(
    "circle", (x,), both([eq(sin(x) ** 2 + cos(x) ** 2, 1), sin(x) ** 2 <= x**2, cos(x) >= 1 - x**2 / 2])
)
CHORD = Lemma("chord", (x, y), (sin(x) - sin(y)) ** 2 + (cos(x) - cos(y)) ** 2 <= (x - y) ** 2)
FACTORIAL = Lemma("factorial", (n,), eq(factorial(n + 1), (n + 1) * factorial(n)))
BINOMIAL = Lemma("binomial", (n, k), eq(binomial(n, k) * factorial(k) * factorial(n - k), factorial(n)))

# By the name of the function that each ties to others.
IDENTITIES = {
    name: Lemma(name, (x,), eq(*record.identity(x)), assuming=tuple(record.defined_on.conditions(x)))
    for name, record in SMOOTH_FUNCTIONS.items()
    if record.identity
}
