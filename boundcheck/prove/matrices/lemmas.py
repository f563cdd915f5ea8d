"""The facts of linear algebra that the methods for matrices rely on."""

from collections.abc import Sequence

from boundcheck.prove.old_lemmas import Lemma

_SIZE = "int[1, inf)"


def _lemma(name: str, show: str, *, assume: Sequence[str] = (), **domains: str) -> Lemma:
    sizes = {
        size: _SIZE for size in "ndk" if any(size in domain.partition("(")[2] for domain in domains.values())
    }
    return Lemma(name, show, {**sizes, **domains}, assume)


_TALL, _WIDE, _SQUARE, _VECTOR = "matrix(n, d)", "matrix(d, n)", "matrix(d, d)", "vector(d)"

IDENTITIES = (
    _lemma("trace-cyclic", "tr(A*B) == tr(B*A)", A=_TALL, B=_WIDE),
    _lemma("determinant-product", "det(A*B) == det(A)*det(B)", A=_SQUARE, B=_SQUARE),
    _lemma("sylvester", "det(I(n) + A*B) == det(I(d) + B*A)", A=_TALL, B=_WIDE),
    _lemma(
        "sherman-morrison",
        "inv(A + u*v.T) == inv(A) - inv(A)*u*v.T*inv(A)/(1 + v.T*inv(A)*u)",
        assume=["det(A) != 0", "det(A + u*v.T) != 0"],
        A=_SQUARE,
        u=_VECTOR,
        v=_VECTOR,
    ),
    _lemma(
        "penrose",
        "A*pinv(A)*A == A and pinv(A)*A*pinv(A) == pinv(A)"
        " and (A*pinv(A)).T == A*pinv(A) and (pinv(A)*A).T == pinv(A)*A",
        A=_TALL,
    ),
    _lemma("functions-commute", "sqrtm(A*A.T)*A == A*sqrtm(A.T*A)", A=_TALL),
    _lemma("rank-of-projection", "rank(P) == tr(P)", P="projection(d)"),
)

POSITIVITY = (
    _lemma("congruence", "X*A*X.T >= 0", A="psd(d)", X=_TALL),
    _lemma("trace-of-product", "tr(A*B) >= 0", A="psd(d)", B="psd(d)"),
    _lemma("commuting-product", "A*B >= 0", assume=["A*B == B*A"], A="psd(d)", B="psd(d)"),
    _lemma("order-of-squares", "A <= B", assume=["A^2 <= B^2"], A="sym(d)", B="psd(d)"),
    _lemma("order-of-inverses", "inv(B) <= inv(A)", assume=["A <= B"], A="pd(d)", B="sym(d)"),
    _lemma("rayleigh", "eigmin(A) <= z.T*A*z <= eigmax(A)", A="sym(d)", z="unit(d)"),
)

NORM_LAWS = (
    _lemma("cauchy-schwarz", "inner(U, V) <= norm(U)*norm(V)", U=_TALL, V=_TALL),
    _lemma(
        "weighted-cauchy-schwarz",
        "inner(U, A*V)^2 <= inner(U, A*U)*inner(V, A*V)",
        A="psd(n)",
        U=_TALL,
        V=_TALL,
    ),
    _lemma("triangle", "norm(U + V) <= norm(U) + norm(V)", U=_TALL, V=_TALL),
    _lemma("operator-triangle", "opnorm(U + V) <= opnorm(U) + opnorm(V)", U=_TALL, V=_TALL),
    _lemma("norm-of-product", "norm(A*U) <= opnorm(A)*norm(U)", A=_TALL, U="matrix(d, k)"),
    _lemma("operator-product", "opnorm(A*U) <= opnorm(A)*opnorm(U)", A=_TALL, U="matrix(d, k)"),
    _lemma("log-det-concave", "log(det(B)) <= log(det(A)) + tr(inv(A)*B) - d", A="pd(d)", B="pd(d)"),
)

LEMMAS = (*IDENTITIES, *POSITIVITY, *NORM_LAWS)
