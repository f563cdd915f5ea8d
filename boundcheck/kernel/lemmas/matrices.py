"""Norms, extremes, orders, inverses and entries of matrices."""

from collections.abc import Callable

from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.notation import eq, function, integer, ne, real, variable
from boundcheck.terms.binders import over
from boundcheck.terms.parts import ZERO
from boundcheck.terms.term import Term

norm, opnorm, inner, tr, det, inv = map(function, ("norm", "opnorm", "inner", "tr", "det", "inv"))
eigmin, eigmax, log, diag, identity = map(function, ("eigmin", "eigmax", "log", "diag", "I"))
n, d, k = (integer(name, 1) for name in "ndk")


def _in(names: str, domain: str, *sizes: Term) -> list[Term]:
    return [variable(name, Term(domain, sizes)) for name in names]


def _stack(entry: Callable[[Term], Term], size: Term) -> Term:
    return Term("stack", [over("tabulate", entry, ZERO, size)])


U, V = _in("UV", "matrix", n, d)
W, M = *_in("W", "matrix", d, k), *_in("M", "matrix", d, d)
F, P, S = *_in("F", "psd", n), *_in("P", "psd", d), *_in("S", "sym", d)
A, B, Q = *_in("AB", "pd", d), *_in("Q", "orthogonal", d)
u, v, w, p, q, r, z = *_in("uvwpq", "vector", d), *_in("r", "vector", n), *_in("z", "unit", d)
x, y = real("x"), real("y")

NORM_LAWS = (
    Lemma("cauchy-schwarz", (n, d, U, V), inner(U, V) <= norm(U) * norm(V)),
    Lemma("squared-cauchy-schwarz", (n, d, U, V), inner(U, V) ** 2 <= inner(U, U) * inner(V, V)),
    Lemma(
        "weighted-cauchy-schwarz", (n, d, F, U, V), inner(U, F * V) ** 2 <= inner(U, F * U) * inner(V, F * V)
    ),
    Lemma("triangle", (n, d, U, V), norm(U + V) <= norm(U) + norm(V)),
    Lemma("operator-triangle", (n, d, U, V), opnorm(U + V) <= opnorm(U) + opnorm(V)),
    Lemma("norm-of-product", (n, d, k, U, W), norm(U * W) <= opnorm(U) * norm(W)),
    Lemma("operator-product", (n, d, k, U, W), opnorm(U * W) <= opnorm(U) * opnorm(W)),
    Lemma("log-det-concave", (d, A, B), log(det(B)) <= log(det(A)) + tr(inv(A) * B) - d),
)

NORM_ATTAINED = Lemma("norm-attained", (n, d, U), eq(opnorm(U), norm(U * z)), witnesses=(z,))
AT_EIGENVECTOR = {
    "opnorm": Lemma("symmetric-norm-attained", (d, S), eq(opnorm(S), abs(z.T * S * z)), witnesses=(z,)),
    "eigmin": Lemma("eigmin-attained", (d, S), eq(eigmin(S), z.T * S * z), witnesses=(z,)),
    "eigmax": Lemma("eigmax-attained", (d, S), eq(eigmax(S), z.T * S * z), witnesses=(z,)),
}

BOTH_WAYS = Lemma("both-ways", (x, y), eq(x, y), assuming=(x <= y, y <= x))
SQUARES = Lemma("order-of-squares", (x, y), x <= y, assuming=(x**2 <= y**2, y >= 0))
STRICT_SQUARES = Lemma("strict-order-of-squares", (x, y), x < y, assuming=(x**2 < y**2, y >= 0))
MATRIX_SQUARES = Lemma("order-of-matrix-squares", (d, S, P), S <= P, assuming=(S**2 <= P**2,))
INVERSES = Lemma("order-of-inverses", (d, A, S), inv(S) <= inv(A), assuming=(A <= S,))

SEMIDEFINITE = Lemma("semidefinite-form", (d, P, u), u.T * P * u >= 0)
DEFINITE = Lemma("definite-form", (d, A, u), u.T * A * u > 0, assuming=(norm(u) > 0,))
NONZERO = Lemma("nonzero-vector", (d, u, v), norm(v) > 0, assuming=(ne(u.T * v, 0),))
INVERTIBLE = Lemma("definite-part", (d, M), ne(det(M), 0), assuming=(M + M.T > 0,))
SOLUTION = Lemma(
    "solution", (d, M, v), eq(inv(M) * v, w) & eq(v, M * w), assuming=(ne(det(M), 0),), witnesses=(w,)
)

ROTATED = Lemma(
    "rotated-norm", (n, d, k, U, W), eq(opnorm(U * W), opnorm(W)), assuming=(eq(U.T * U, identity(d)),)
)
CONJUGATED = {
    op: Lemma(f"rotated-{op}", (d, Q, X), eq(function(op)(Q * X * Q.T), function(op)(X)))
    for op, X in (("eigmin", S), ("eigmax", S), ("rank", M))
}

start, stop = integer("m"), integer("n")
terms, place = variable("P", Term("list", [*P.args, start, stop])), integer("j", start, stop - 1)
ONE_TERM = Lemma(
    "one-matrix", (d, start, stop, terms, place), terms[place] <= over("sum", lambda i: terms[i], start, stop)
)

i, j = integer("i", 0, n - 1), integer("j", 0, d - 1)
row, column = _stack(lambda t: identity(n)[t, i], n), _stack(lambda t: identity(d)[t, j], d)
AXIS = Lemma("coordinate-vector", (d, j), eq(z, column), witnesses=(z,))
COMPONENT = Lemma("component", (d, j, v, u), eq(v[j], u.T * v), assuming=(eq(u, column),))
ENTRY = Lemma("entry", (n, d, i, j, U, r, u), eq(U[i, j], r.T * U * u), assuming=(eq(r, row), eq(u, column)))

weighted, total = (over("sum", term, ZERO, d) for term in (lambda i: u[i] * p[i] * v[i], lambda i: p[i]))
DIAGONAL_FORM = Lemma("diagonal-form", (d, u, p, v), eq(u.T * diag(p) * v, weighted))
DIAGONAL_TRACE = Lemma("diagonal-trace", (d, p), eq(tr(diag(p)), total))
DIAGONAL_PRODUCT = Lemma(
    "diagonal-product", (d, p, q), eq(diag(p) * diag(q), diag(_stack(lambda i: p[i] * q[i], d)))
)
TRACE = Lemma("trace", (d, M), eq(tr(M), over("sum", lambda i: diag(M)[i], ZERO, d)))
FORM = Lemma("form", (d, u, M, v), eq(u.T * M * v, over("sum", lambda i: u[i] * (M * v)[i], ZERO, d)))
DIAGONAL_ENTRY = Lemma("diagonal-entry", (d, j, M, u), eq(diag(M)[j], u.T * M * u), assuming=(eq(u, column),))
DIAGONAL_QUOTIENT = Lemma(
    "diagonal-quotient",
    (d, j, p, q),
    eq((Term("pinv", [diag(p)]) * q)[j], Term("if", [eq(p[j], 0), ZERO, q[j] / p[j]])),
)
