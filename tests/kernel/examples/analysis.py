"""Examples for covers, the mean value theorem and branches.

Beside random ones, each list holds false goals with certificates that are nearly right.
"""

from boundcheck.kernel.rules.branch import Branch
from boundcheck.kernel.rules.cover import Cover, Cut, Enclosed, Excluded, Monotone, Shown
from boundcheck.kernel.rules.mean_value import MeanValue
from tests.kernel.writing import Setting, examples

S = Setting(x="real", y="real[0, inf)", u="real[0, 1]", v="real(0, 1]", w="real[-1, 1]", n="int[0, 1]")
PLAIN = Enclosed(factored=False)
BY_INTERVALS = Shown(cleared=False, sign=PLAIN)


def monotone(*, rises=True, face=None, slope=PLAIN, by_slope=False):
    return Monotone(0, rises, face, slope, by_slope)


def shown(sign, *, cleared=False):
    return Shown(cleared, sign)


def cover(show, unknown, tree, *facts):
    return S.goal(show, *facts), Cover((S(unknown),), tree)


TRUE_COVERS = [
    cover("1 + y <= exp(y)", "y", shown(monotone())),
    cover("1 + v < exp(v)", "v", shown(monotone(by_slope=True))),
    cover("1 + x <= exp(x)", "x", Cut(0, S("0"), shown(monotone(rises=False)), shown(monotone()))),
    cover("exp(x) >= 1", "x", Cut(0, S("0"), Excluded(S("x^3 > 0")), BY_INTERVALS), "x^3 > 0"),
    cover("n*(n - 1) >= 0", "n", Cut(0, S("0.5"), BY_INTERVALS, BY_INTERVALS)),
    cover("y/(1 + y) <= 1", "y", shown(PLAIN, cleared=True)),
]
FALSE_COVERS = [
    cover("exp(u) <= 1", "u", BY_INTERVALS),
    cover("1 + u < exp(u)", "u", shown(monotone())),
    cover("1 + u < exp(u)", "u", shown(monotone(by_slope=True))),  # the face is in the box
    cover("v - v < 0", "v", shown(monotone(by_slope=True))),
    cover("exp(u) >= 2", "u", shown(monotone())),
    cover("exp(u) >= 2", "u", shown(monotone(face=PLAIN))),
    cover("exp(u) >= 2", "u", shown(monotone(rises=False))),
    cover("0 == u + 1", "u", BY_INTERVALS),
    cover("u*(u - 1) >= 0", "u", Cut(0, S("0.5"), BY_INTERVALS, BY_INTERVALS)),
    cover("w >= 0", "w", Cut(0, S("0"), Excluded(S("w > 0")), BY_INTERVALS)),  # it is no fact
    cover("w >= 0", "w", Cut(0, S("0"), Excluded(S("w < 1")), BY_INTERVALS), "w < 1"),
    cover("1/(u - 2) >= 0", "u", shown(PLAIN, cleared=True)),
    cover("-1/w >= 1", "w", shown(monotone()), "w != 0"),  # a pole
    cover("0^u >= 1", "u", shown(monotone())),  # a jump
    cover("u - floor(u) - u/2 >= 0", "u", shown(monotone())),
    cover("sqrt(w^2)*0 + sqrt(w^2)^3/w^2 >= 1", "w", shown(monotone()), "w != 0"),
]


@examples(Cover)
def _(rng):
    return rng.choice(TRUE_COVERS + FALSE_COVERS)


def sign(rng, depth):
    if not depth or rng.random() < 0.3:
        return Enclosed(factored=rng.random() < 0.3)
    face = rng.choice([None, PLAIN])
    return monotone(
        rises=rng.random() < 0.7, face=face, slope=sign(rng, depth - 1), by_slope=rng.random() < 0.2
    )


def inequality(rng, x):
    curves = ["exp(#)", "1 + #", "1 + # + #^2/2", "1", "2^#", "abs(#) + 1", "1/(2 - #)", "1 + sqrt(#^2)"]
    left, right = rng.sample(curves, 2)
    return f"{left} {rng.choice(['<=', '<=', '<'])} {right}".replace("#", x)


@examples(Cover)
def _(rng):
    x, (below, above) = rng.choice("uvwn"), (shown(sign(rng, 2), cleared=rng.random() < 0.1) for _ in "ab")
    return cover(
        inequality(rng, x), x, rng.choice([above, Cut(0, S(rng.choice(["0", "0.5"])), below, above)])
    )


def mean_value(show, variable, anchor, side, *facts, by_slope=False):
    return S.goal(show, *facts), MeanValue(S(variable), S(anchor), side, by_slope)


FALSE_MEAN_VALUES = [
    mean_value("w >= 0", "w", "0", "above"),
    mean_value("w <= 0", "w", "0", "below"),
    mean_value("w >= 0", "w", "0", "either"),
    mean_value("u > 0", "u", "0", "above", by_slope=True),
    mean_value("u - u > 0", "u", "-1", "above", by_slope=True),
    mean_value("u >= 1", "u", "0", "above"),
    mean_value("0 == u", "u", "0", "above"),
    mean_value("-1/v >= 1", "v", "-1", "above"),  # a pole
    mean_value("u^y*0 + 0^u >= 1", "u", "0", "above"),  # a jump
    mean_value("1 - floor(u + 1) >= 0", "u", "0", "above"),
]


@examples(MeanValue)
def _(rng):
    return rng.choice(FALSE_MEAN_VALUES)


@examples(MeanValue)
def _(rng):
    x, side = rng.choice("xyuw"), rng.choice(["above", "below", "either"])
    return mean_value(inequality(rng, x), x, rng.choice(["0", "1", "v"]), side, by_slope=rng.random() < 0.2)


@examples(Branch)
def _(rng):
    part = rng.choice(["abs(x)", "min(x, y)", "max(x, w, u)", "(x if w > 0 else y)", "sqrt(y)"])
    facts = rng.choice([[], ["x >= 0"], ["w > 0"], ["x > y"]])
    show = f"{part} {rng.choice(['<=', '>=', '=='])} {rng.choice(['x', '-x', 'y', 'w'])}"
    return S.goal(show, *facts), Branch(S(part), is_first=rng.random() < 0.5)
