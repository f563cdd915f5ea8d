"""Each of the six laws meets Assumption 2.3, with the α and β that the models give it. These are ours.

For the laws that are built from the rows of a matrix X, it is a matter of the diagonal of G = XSXᵀ.
"""

from boundcheck import claim
from boundcheck.functions import All

from .all_tasks import law_of
from .setting import M, general

SOURCE = "Repaired proof, the laws"
GRAM = {"n": "int[1, inf)", "G": "psd(n)"}
ROWS = {"n": "int[1, inf)", "d": "int[1, inf)", "X": "matrix(n, d)", "S": "psd(d)"}
OF_ROWS = {"H": "X.T*X/n", "G": "X*S*X.T", "Pi": "X*pinv(X)"}
WEIGHTS = {"L": "psd(n)", "v": "vector(n)"}
WEIGHTED = "all(v[k] >= 0 and diag(G)[k] <= v[k]*diag(L)[k] for k in range(n))"

elliptical = [
    claim(
        "law-elliptical",
        "H*S*H + beta*inner(H, S)*H <= s*(2*H*S*H + inner(H, S)*H) <= 3*s*inner(H, S)*H",
        vars={"d": "int[1, inf)", "H": "psd(d)", "S": "psd(d)", "s": "real[0, inf)", "beta": "real"},
        assume=["beta <= s", "beta <= 3*s - 1"],
        source=SOURCE,
        note="The Gaussian, Laplace and spherical laws have s = 1, 2 and d/(d + 2).",
    ),
]

rademacher = [
    claim(
        "law-square",
        "0 <= tr(Z.T*G*Z) == (e.T*G*e)*(z.T*z - 4*(e.T*z)^2) + (e.T*z)^2*tr(G) + 2*(e.T*z)*(e.T*(G*z))",
        vars={**GRAM, "e": "unit(n)", "z": "vector(n)"},
        let={"Z": "e*z.T + (e.T*z)*(I(n) - 2*e*e.T)"},
        source=SOURCE,
    ),
    claim(
        "law-entries",
        "all(0 <= diag(G)[k]*(z.T*z - 4*z[k]^2) + z[k]^2*tr(G) + 2*z[k]*(G*z)[k] for k in range(n))",
        vars={**GRAM, "z": "vector(n)"},
        by=["law-square"],
        source=SOURCE,
        note="Take for e each coordinate vector.",
    ),
    claim(
        "law-signs",
        "2*diag(diag(G)) <= G + tr(G)*I(n)",
        vars=GRAM,
        by=["law-entries(G = G)"],
        source=SOURCE,
        note="Add up over k.",
    ),
    claim(
        "law-rademacher",
        "H*S*H <= 2*H*S*H + inner(H, S)*H - 2*X.T*diag(diag(G))*X/n^2 <= 3*inner(H, S)*H",
        vars=ROWS,
        let=OF_ROWS,
        by=["law-signs(G = G)"],
        source=SOURCE,
    ),
]

one_row = [
    claim(
        "law-row",
        "diag(G)[k] >= 0 and (G*z)[k]^2 <= diag(G)[k]*(z.T*G*z)",
        vars={**GRAM, "z": "vector(n)", "k": "int[0, n - 1]"},
        source=SOURCE,
    ),
    claim(
        "law-sum",
        "sum(c[k] for k in range(n))^2 <= sum(a[k] for k in range(n))*sum(b[k] for k in range(n))",
        vars={"n": "int[1, inf)", **dict.fromkeys("abc", "list(real, n)")},
        assume=["all(a[k] >= 0 and b[k] >= 0 and c[k]^2 <= a[k]*b[k] for k in range(n))"],
        source=SOURCE,
        note="The Cauchy–Schwarz inequality.",
    ),
    claim(
        "law-form",
        "q >= 0 and tr(L) >= 0 and q <= tr(L)*(z.T*diag(v)*z)",
        vars={**GRAM, **WEIGHTS, "z": "vector(n)"},
        let={"q": "z.T*G*z"},
        assume=[WEIGHTED],
        by=[
            "law-row(k = k) for k in range(n)",
            "law-row(G = L, k = k) for k in range(n)",
            """law-sum(a = [v[k]*z[k]^2 for k in range(n)], b = [q*diag(L)[k] for k in range(n)],
                       c = [z[k]*(G*z)[k] for k in range(n)])""",
        ],
        source=SOURCE,
    ),
    claim(
        "law-weights",
        "G <= tr(L)*diag(v)",
        vars={**GRAM, **WEIGHTS},
        assume=[WEIGHTED],
        by=["law-form(G = G)"],
        source=SOURCE,
    ),
    claim(
        "law-rows",
        """
        tr(G) >= 0 and all(v[k] <= c*tr(G) for k in range(n)) and diag(v) <= c*tr(G)*I(n)
        and H*S*H <= tr(L)*X.T*diag(v)*X/n^2 <= alpha*inner(H, S)*H""",
        vars={**ROWS, **WEIGHTS, "r": "list(real, n)", "alpha": "real"},
        let={**OF_ROWS, "c": "max(r[k] for k in range(n))"},
        assume=[WEIGHTED, "all(v[k] <= r[k]*tr(G) for k in range(n))", "c*tr(L) <= alpha"],
        by=["law-weights(G = G)"],
        source=SOURCE,
        note="The input is a multiple of row k, which is drawn with a probability in proportion to Lₖₖ.",
    ),
    claim(
        "law-leverage",
        """
        0 <= diag(G)[k] <= Pi[k, k]*tr(G) and diag(Pi)[k] == Pi[k, k]
        and 0 <= diag(X*X.T)[k] and diag(G)[k] <= diag(X*X.T)[k]*tr(S)""",
        vars={**ROWS, "k": "int[0, n - 1]"},
        let=OF_ROWS,
        source=SOURCE,
    ),
    claim(
        "law-data",
        "H*S*H <= X.T*diag(diag(G))*X/n <= alpha*inner(H, S)*H",
        vars=ROWS,
        let={**OF_ROWS, "alpha": "max(1, n*max(Pi[k, k] for k in range(n)))"},
        by=[
            "law-leverage(k = k) for k in range(n)",
            "law-rows(v = diag(G), L = I(n), r = [Pi[k, k] for k in range(n)], alpha = alpha)",
        ],
        source=SOURCE,
    ),
    claim(
        "law-one-hot",
        "H*S*H <= tr(H)*X.T*diag(per_length(G))*X/n <= alpha*inner(H, S)*H",
        vars=ROWS,
        let={
            **OF_ROWS,
            "per_length(Y)": "pinv(diag(diag(X*X.T)))*diag(Y)",
            "alpha": "max(1, tr(H)*(n*max(per_length(Pi)[k] for k in range(n))))",
        },
        by=[
            "law-leverage(k = k) for k in range(n)",
            """law-rows(v = per_length(G), L = X*X.T, r = [per_length(Pi)[k] for k in range(n)],
                        alpha = alpha)""",
        ],
        source=SOURCE,
    ),
]

claims = [
    *elliptical,
    *rademacher,
    *one_row,
    claim(
        "asm-2.3",
        All(lambda m: law_of(general, m), 1, M),
        by=[
            f"{entry} for m in range(1, M + 1)"
            for entry in (
                "law-elliptical(H = X[m].T*X[m]/n, s = 1, beta = 1)",
                "law-elliptical(H = X[m].T*X[m]/n, s = 2, beta = 2)",
                "law-elliptical(H = X[m].T*X[m]/n, s = d/(d + 2), beta = 0)",
                "law-rademacher(X = X[m])",
                "law-one-hot(X = X[m])",
                "law-data(X = X[m])",
            )
        ],
        source="Assumption 2.3",
        note="It holds for each of the six laws, with the α and β that they are given here.",
    ),
]
