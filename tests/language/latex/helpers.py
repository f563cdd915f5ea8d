"""One set of declarations for the tests' formulas."""

import boundcheck
from boundcheck.language.latex.macros import Macros
from boundcheck.language.latex.parser import parse
from boundcheck.language.latex.readings import declared, resolve
from boundcheck.language.latex.tokens import tokenise

VARS = {
    **dict.fromkeys(["d", "n", "m", "T"], "int[1, inf)"),
    "t": "int[1, T]",
    **dict.fromkeys(
        ["a", "b", "c", "s", "lambda_max", "r_hat_star", "s_prime_n", "t_0", "gap_n", "Delta_s"], "real"
    ),
    **dict.fromkeys(["eta", "epsilon", "delta", "L_max", "G_N_lambda", "beta_hat_B"], "real(0, inf)"),
    "q": "real[1, inf)",
    **dict.fromkeys(["x", "y", "x_star"], "vector(d)"),
    **dict.fromkeys(["A", "B"], "pd(d)"),
    "X": "matrix(n, d)",
    "M": "list(linear_map(d), T)",
    **dict.fromkeys(["u", "v"], "list(real, range(1, n + 1))"),
    "w": "list(vector(d), T + 1)",
    "g": "list(list(real, range(1, n + 1)), range(1, T + 1))",
}
RANDOM = {"z": "normal()", "Y": "uniform(0, 1)", "xi": "normal(d)"}
LET = {"f(r)": "r^2", "h[0]": "1", "h[k + 1] for k in range(T)": "h[k]/2"}


def read(formula, macros=""):
    return boundcheck.from_latex(formula, VARS, RANDOM, macros, let=LET)


def tree(formula):
    return parse(Macros().expand(tokenise(formula)))


def readings(formula, *, opaque=False):
    return resolve(tree(formula), declared(VARS, RANDOM, LET), opaque=opaque)
