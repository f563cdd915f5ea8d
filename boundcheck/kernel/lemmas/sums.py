"""Sums over a range, and vectors in coordinates."""

from collections.abc import Callable

from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.notation import eq, function, integer, real, variable
from boundcheck.terms.binders import over
from boundcheck.terms.build import Operand
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import both
from boundcheck.terms.term import Term, number

m = integer("m")
n, later = integer("n", m), integer("n", m + 1)


def _numbers(name: str, stop: Term) -> Term:
    return variable(name, Term("list", [unbounded("real"), m, stop]))


def _sum(term: Callable[[Term], Operand], stop: Term = n) -> Term:
    return over("sum", term, m, stop)


COUNT = Lemma("count", (m, n), eq(_sum(lambda i: 1), n - m))

a, b, c = (_numbers(name, n) for name in "abc")
CAUCHY_SCHWARZ = Lemma(
    "cauchy-schwarz-sums",
    (m, n, a, b, c),
    _sum(lambda i: c[i]) ** 2 <= _sum(lambda i: a[i]) * _sum(lambda i: b[i]),
    assuming=(over("all", lambda i: both([c[i] ** 2 <= a[i] * b[i], a[i] >= 0, b[i] >= 0]), m, n),),
)

x, k = _numbers("x", later), integer("k")
total, placed = _sum(lambda i: x[i], later), both([m <= k, k < later])
LARGEST_TERM = Lemma("largest-term", (m, later, x), placed & (total <= (later - m) * x[k]), witnesses=(k,))
SMALLEST_TERM = Lemma("smallest-term", (m, later, x), placed & ((later - m) * x[k] <= total), witnesses=(k,))

y, w, B = _numbers("y", later + 1), _numbers("w", later), real("B")


def _is_bounded_with_growing_weight(t: Term) -> Term:
    return both([y[t] >= 0, y[t] <= B, y[t + 1] >= 0, w[t] >= 0, (t + 1 >= later) | (w[t] <= w[t + 1])])


BY_PARTS = Lemma(
    "summation-by-parts",
    (m, later, y, w, B),
    _sum(lambda t: (y[t] - y[t + 1]) * w[t], later) <= B * w[later - 1],
    assuming=(over("all", _is_bounded_with_growing_weight, m, later),),
)

d = integer("d", 0)
u, v = (variable(name, Term("vector", [d])) for name in "uv")
norm, inner, sqrt = map(function, ("norm", "inner", "sqrt"))
squares, products = (over("sum", term, number(0), d) for term in (lambda i: u[i] ** 2, lambda i: u[i] * v[i]))
IN_COORDINATES = (
    Lemma("squared-norm-in-coordinates", (d, u), eq(norm(u) ** 2, squares)),
    Lemma("norm-in-coordinates", (d, u), eq(norm(u), sqrt(squares))),
    Lemma("inner-in-coordinates", (d, u, v), eq(inner(u, v), products)),
    Lemma("product-in-coordinates", (d, u, v), eq(u.T * v, products)),
)
