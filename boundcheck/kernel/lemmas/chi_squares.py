"""Chi-squares, their ratios and Wishart matrices, as in a book on multivariate statistics."""

from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.notation import eq, function, integer, positive, real, variable
from boundcheck.moments.randomness import standard
from boundcheck.terms.means import average
from boundcheck.terms.term import Term

exp, log, norm, inv = map(function, ("exp", "log", "norm", "inv"))
a, b, t, rate = positive("a"), positive("b"), real("t"), real("r", 0)

# More degrees of freedom add an independent chi-square.
x, y = standard("chi2", a, name="x"), standard("chi2", b, name="y")
DOMINANCE = Lemma(
    "chi-square-dominance", (a, b, t), average("P", y <= t) <= average("P", x <= t), assuming=(a <= b,)
)

# Chernoff's bound at any rate r: the right side is the mean of exp(r*(x - t*y)).
RATIO = Lemma(
    "chi-square-ratio",
    (a, b, t, rate),
    average("P", x / y >= t) <= exp(-a / 2 * log(1 - 2 * rate) - b / 2 * log(1 + 2 * rate * t)),
    assuming=(t >= 0, 2 * rate < 1),
)

# For any v but 0, ‖v‖²/vᵀS⁻¹v has the law χ²(k − n + 1). There is one lemma for each kind of half line.
n = integer("n", 1)
k, v = integer("k", n), variable("v", Term("vector", [n]))
S, Y = standard("wishart", n, k, name="S"), standard("chi2", k - n + 1, name="Y")
form, ratio = v.T * inv(S) * v, norm(v) ** 2 / Y
INVERSE_WISHART = {
    op: Lemma(
        f"inverse-wishart-{side}",
        (n, k, v, t),
        eq(average("P", function(op)(form, t)), average("P", function(op)(ratio, t))),
    )
    for op, side in (("gt", "above"), ("ge", "at-least"), ("lt", "below"), ("le", "at-most"))
}
