"""Examples for the rules on matrices. Where one is false, a rational eigenvalue or vector shows it."""

from boundcheck.kernel.matrices.spectra import Basis
from boundcheck.kernel.rules.matrices import AtAnyVector, ByNormalForm, MatrixCombination, Restate
from boundcheck.kernel.rules.spectral import Diagonalise, OverEigenvalues
from boundcheck.terms.logic import gap_of
from boundcheck.terms.term import Term
from tests.kernel.writing import Setting, examples

S = Setting(
    c="real", A="psd(2)", B="sym(2)", P="projection(2)", G="matrix(2, 2)", X="matrix(3, 2)", x="vector(2)"
)
SYMMETRIC = [
    "A",
    "B",
    "P",
    "I(2)",
    "c*A",
    "A + P",
    "G*A*G.T",
    "G*B*G.T",
    "B^2",
    "A*P + P*A",
    "X.T*X",
    "x*x.T",
]
NUMBERS = ["c", "x.T*A*x", "x.T*B*x", "tr(A*P)", "tr(A*B)", "tr(G*G)", "norm(G)^2", "det(A)", "det(B)", "1"]


def compared(rng, sides, ops=("<=", "<", "==")):
    return f"{rng.choice([*sides, '0', '0', '0'])} {rng.choice(ops)} {rng.choice(sides)}"


@examples(ByNormalForm)
def _(rng):
    show = compared(rng, SYMMETRIC) if rng.random() < 0.5 else compared(rng, NUMBERS, ("<=", "<", "!="))
    deferred = rng.sample(["c >= 0", "B >= 0", "A > 0"], rng.randrange(3))
    return S.goal(show), ByNormalForm(deferred=tuple(map(S, deferred)))


@examples(MatrixCombination)
def _(rng):
    multiples, count = ["1", "-1", "0", "c", "tr(A)"], rng.choice([1, 1, 2])
    summands = [
        (S(rng.choice(multiples)), S(compared(rng, NUMBERS, ("<=", "<=", "<")))) for _ in range(count)
    ]
    total = sum((multiple * gap_of(each) for multiple, each in summands), S(rng.choice(["0", "0", "-1"])))
    wanted = S.goal("0 <= 0").showing(Term(rng.choice(["le", "lt"]), [S("0"), total]))
    return wanted, MatrixCombination(tuple(summands))


@examples(Restate)
def _(rng):
    forms = ["tr(A*B) <= c", "tr(B*A) - c <= 0", "tr(B*A) < c", "tr(A*B) <= c*det(B)/det(B)", "0 <= tr(A)"]
    fact, new = rng.choice(forms[:3]), rng.choice(forms[:3])
    restated = rng.choice([(), (), ((S(fact), S(new)),)])
    evident = rng.choice([(), (), (S("tr(A*P) >= 0"),), (S(rng.choice(forms)),)])
    facts = rng.sample([fact], rng.random() < 0.3)
    return S.goal(rng.choice(forms[:3]), *facts), Restate(S(rng.choice(forms)), restated, evident)


@examples(AtAnyVector)
def _(rng):
    return S.goal(compared(rng, ["I(2)", "c*I(2)", "diag(x)", "diag(x)^2"])), AtAnyVector()


@examples(Diagonalise)
def _(rng):
    matrix, side, show, part = rng.choice(
        [
            ("A", None, rng.choice(["A <= A^2", "A > 0", "c*A >= 0", "A <= B", "A^2 == A"]), None),
            ("B", None, rng.choice(["B >= 0", "B^2 >= 0", "B^2 > 0"]), None),
            ("G", rng.choice([None, 0, 1]), rng.choice(["G*G.T == G.T*G", "G*G.T <= I(2)"]), None),
            ("X", rng.choice([0, 1]), rng.choice(["X*X.T > 0", "X.T*X > 0"]), None),
            ("P", None, "opnorm(P - I(2)) <= eigmax(P - I(2))", "opnorm(P - I(2))"),
            ("P", None, "eigmin(P) >= 1", "eigmin(P)"),
            ("P", None, rng.choice(["-P <= tr(-P)*I(2)", "P <= tr(P)*I(2)"]), None),
            ("P", None, rng.choice(["det(P) != 0", "det(P + I(2)) != 1"]), "det(P)"),
        ]
    )
    return S.goal(show), Diagonalise(Basis(S(matrix), side), part and S(part))


@examples(OverEigenvalues)
def _(rng):
    bases, show, parts = rng.choice(
        [
            ("A", rng.choice(["tr(A) <= 2", "tr(A) >= 0", "tr(A)*tr(A) <= tr(A^2)"]), ["tr(A)"]),
            ("P", rng.choice(["tr(P) <= 1", "tr(P) <= 2", "tr(P) < 2"]), ["tr(P)"]),
            ("AP", rng.choice(["tr(A*P) <= tr(A)", "tr(A*P) >= tr(A)"]), ["tr(A*P)", "tr(A)"]),
            ("BP", "tr(B*P*B*P) == tr(B*B*P)", ["tr(B*P*B*P)", "tr(B*B*P)"]),
            ("X", "tr(X*X.T + I(3)) <= tr(X.T*X + I(2))", ["tr(X*X.T + I(3))", "tr(X.T*X + I(2))"]),
        ]
    )
    chosen = tuple(Basis(S(name), rng.randrange(2) if name == "X" else None) for name in bases)
    return S.goal(show), OverEigenvalues(chosen, tuple(map(S, parts)))
