"""Examples for the rules on probabilities and expectations. The laws are finite, so each mean is a sum."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.exact_forms import ExactForms, by_exact_forms
from boundcheck.kernel.rules.probability import (
    Complement,
    IdenticalTerms,
    Jensen,
    Pointwise,
    UnionBound,
    as_multiple,
)
from boundcheck.kernel.rules.sub_gaussian import SubGaussian, sub_gaussian_bound
from boundcheck.prove.plans import beyond_intervals
from boundcheck.terms.logic import equal
from tests.kernel.writing import Setting, examples

S = Setting(
    t="real",
    p="real[0, 1]",
    n="int[0, 3]",
    x="randint(-1, 2)",
    y="randint(-1, 2)",
    b="binomial(2, p)",
    signs="rademacher(2)",
    coins="list(binomial(1, p), 3)",
)
VALUES = ["x", "y", "b", "x*y", "x^2", "abs(x - y)", "x + t", "t*b", "b - x"]
COUPLINGS = [(), (), (("y", "x"),), (("b", "x"),), (("x", "y"), ("y", "x"))]


def event(rng):
    return f"{rng.choice(VALUES)} {rng.choice(['<=', '>=', '>', '=='])} {rng.choice(['0', '1', 't'])}"


def mean(rng):
    return rng.choice([f"P({event(rng)})", f"E({rng.choice(VALUES)})"])


@examples(ExactForms)
def _(rng):
    left = rng.choice(["E((x + t)^2)", "E(t*b*x)", "P(sum(coins) >= t)", "P(t > 0)", "E(coins[n])"])
    goal = S.goal(f"{left} <= {rng.choice(['1', 't', 'p'])}")
    listed = beyond_intervals(lambda is_apart: by_exact_forms(goal, is_apart))
    return goal, ExactForms(listed[rng.random() < 0.3 :])


@examples(Pointwise)
def _(rng):
    forms = ["{0}", "{0} - {1}", "t*{0}", "{0}/2", "sum({0} for i in range(n))", "{0}*{1}", "{0}^2"]
    left, right = (rng.choice(forms).format(mean(rng), mean(rng)) for _ in range(2))
    return S.goal(f"{left} {rng.choice(['<=', '<', '=='])} {right}"), Pointwise(rng.choice(COUPLINGS))


@examples(Pointwise)
def _(rng):
    """Each is true at every outcome, once its means are dropped or its draws are taken for one."""
    show = rng.choice(["E(x^2) <= E(x)*E(x)", "E(x^2) <= E(x)^2", "E(x^2) <= E(x*y)", "E(b^2) <= E(b)^2"])
    return S.goal(show), Pointwise(rng.choice([(), (("y", "x"),)]))


@examples(UnionBound)
def _(rng):
    one, two, three = (event(rng) for _ in range(3))
    shows = [
        f"P({one} or {two}) <= P({one}) + P({rng.choice([two, three])})",
        f"P({one} or {two}) {rng.choice(['<', '=='])} P({one}) + P({two})",
        f"P({one}) <= P({two}) - P({three})",
        f"P({one}) <= P({two})",
        f"P(max(coins) >= 1) <= sum(P(coins[i] >= 1) for i in range({rng.choice('23')}))",
        "P(x >= 0) <= P(x >= 0 and y >= 0)",
    ]
    return S.goal(rng.choice(shows)), UnionBound(rng.choice(COUPLINGS))


@examples(Complement)
def _(rng):
    chance = mean(rng)
    return S.goal(f"{chance} {rng.choice(['<=', '>='])} 1/2"), Complement((S(chance),))


@examples(IdenticalTerms)
def _(rng):
    bodies = ["P(coins[i] >= t)", "E(t*signs[i])", "E(coins[i]*signs[i]^2)", "P(coins[i] >= i)"]
    totals = [S(f"sum({body} for i in range(2))") for body in bodies]
    total = rng.choice(totals)
    multiple = as_multiple(rng.choice([total, totals[0]])) or S("2*P(coins[0] >= 0)")
    return Goal((), equal(total, multiple)), IdenticalTerms()


@examples(Jensen)
def _(rng):
    value = rng.choice(["b + 1", "x + 2", "x - 1"])
    function = rng.choice(["exp({})", "abs({})", "({})^2", "({})^3", "sqrt({})", "log({})", "sin({})"])
    sides = [function.format(f"E({value})"), f"E({function.format(value)})"]
    rng.shuffle(sides)
    return S.goal(" <= ".join(sides)), Jensen()


@examples(SubGaussian)
def _(rng):
    total = rng.choice(["sum(coins)", "t*signs[0] + signs[1]", "signs[0] + signs[0]", "b - coins[1]", "b^2"])
    means = [
        f"E(exp({total}))",
        f"P({total} >= t)",
        f"P({total} <= t)",
        f"E(max({rng.choice(['coins[i]', 'abs(coins[i] - 1)', 'signs[i]'])} for i in range(2)))",
    ]
    wanted = S(rng.choice(means))
    bound = sub_gaussian_bound(wanted)
    value = bound.value if bound and rng.random() < 0.8 else S("1/10")
    return Goal((), wanted <= value), SubGaussian()
