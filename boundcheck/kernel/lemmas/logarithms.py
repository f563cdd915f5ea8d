"""Lemmas about the logarithm. Each is about exp too, since the normal form reads log(exp(u)) as u."""

from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.notation import eq, function, integer, positive, real, variable
from boundcheck.terms.binders import over
from boundcheck.terms.term import Term

log = function("log")
a, b, c, x, y, z = map(positive, "abcxyz")
m, n, p = integer("m", 1, 6), integer("n", -6, 6), real("p")


def _ordered_alike(u: Term, v: Term, log_u: Term, log_v: Term) -> Term:
    return Term("or", [(u < v) & (log_u < log_v), (u > v) & (log_u > log_v), eq(u, v) & eq(log_u, log_v)])


LOG_MONOTONE = Lemma("log-monotone", (x, y), _ordered_alike(x, y, log(x), log(y)))
LOG_PRODUCT = Lemma("log-product", (x, y, z), _ordered_alike(z, x * y, log(z), log(x) + log(y)))
LOG_POWER = Lemma("log-power", (x, p), (x**p > 0) & eq(log(x**p), p * log(x)))
LOG_TANGENT = Lemma("log-tangent", (x, y), (log(x) < log(y) + (x - y) / y) | eq(x, y) & eq(log(x), log(y)))
LOG_RATIO = Lemma(
    "log-ratio",
    (a, b, c, x, y, z),
    log(a) + log(b) + log(c) - log(x) - log(y) - log(z) <= a * b * c / (x * y * z) - 1,
)
LOG_PADE = Lemma("log-pade", (x,), (x - 1) * (log(x) - 2 * (x - 1) / (x + 1)) >= 0)
EXP_QUADRATIC = Lemma("exp-quadratic", (x,), log(x) * (x - 1 - log(x) - log(x) ** 2 / 2) >= 0)
EXP_MULTIPLE = Lemma("exp-multiple", (x, y, m, n), eq(x**m, y**n), assuming=(eq(m * log(x), n * log(y)),))

# These have the shape that a proof by hand needs, where a solver does better with those above.
LOG_ORDER = Lemma("log-order", (x, y), x <= y, assuming=(log(x) <= log(y),))
LOG_STRICT_ORDER = Lemma("log-strict-order", (x, y), x < y, assuming=(log(x) < log(y),))
LOG_OF_PRODUCT = Lemma("log-of-product", (x, y), eq(log(x * y), log(x) + log(y)))
LOG_OF_QUOTIENT = Lemma("log-of-quotient", (x, y), eq(log(x / y), log(x) - log(y)))

start = integer("m")
stop = integer("n", start)
factors, logs = (
    variable(name, Term("list", [*like.args, start, stop])) for name, like in (("a", x), ("b", p))
)
LOG_OF_RANGE_PRODUCT = Lemma(
    "log-of-range-product",
    (start, stop, factors, logs),
    eq(log(over("prod", lambda k: factors[k], start, stop)), over("sum", lambda k: logs[k], start, stop)),
    assuming=(over("all", lambda k: eq(log(factors[k]), logs[k]), start, stop),),
)
