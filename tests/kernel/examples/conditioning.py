"""Examples for the rules that fix some draws. The laws are finite, so each mean is a sum."""

from boundcheck.kernel.rules.conditioning import Condition, Dominance, GoodEvents
from boundcheck.kernel.rules.defined_laws import UnfoldLaw
from boundcheck.rotated import wishart
from boundcheck.terms.means import average
from tests.kernel.examples.probability import S, event, mean
from tests.kernel.writing import examples


@examples(Condition)
def _(rng):
    forms = ["{0}", "{0}", "{0}^2", "1/2"]
    left, right = (rng.choice(forms).format(mean(rng)) for _ in range(2))
    given = rng.choice([("x",), ("x",), ("b",), ("x", "y")])
    return S.goal(f"{left} {rng.choice(['<=', '<', '=='])} {right}"), Condition(given)


@examples(Condition)
def _(rng):
    """Each is true at every x, if that is fixed inside a mean that is not the whole side."""
    return S.goal(rng.choice(["E(x^2) <= E(x)^2", "E(x^2) <= E(x)*E(x)"])), Condition(("x",))


@examples(GoodEvents)
def _(rng):
    facts = rng.sample(["P(x >= 0) >= 3/4", "P(y < 0) <= 1/4", "P(x > 1) <= 1/4", "P(b > 0) >= p"], 2)
    bound = rng.choice(["1/4", "1/2", "3/4", "t"])
    goal = S.goal(rng.choice([f"P({event(rng)}) <= {bound}", f"P({event(rng)}) >= {bound}"]), *facts)
    further = rng.choice([(), (), ("y",), ("x",)])
    remainder = S(rng.choice(["1/4", "0", "t"])) if further else None
    return goal, GoodEvents(goal.facts[rng.random() < 0.3 :], further, remainder)


@examples(GoodEvents)
def _(rng):
    """Each is false, and lacks one thing: room for all failures, the fact, or a remainder of at least 0."""
    facts = "P(x >= 0) >= 3/4", "P(y >= 0) >= 3/4"
    both, never = S.goal("P(x >= 0 and y >= 0) >= 3/4", *facts), S("P(x > 5) >= 0")
    return rng.choice(
        [
            (both, GoodEvents(both.facts)),
            (both, GoodEvents((S("P(x >= 0) >= 1"), S("P(y >= 0) >= 1")))),
            (S.goal("P(x + y > 9) >= 1/2", "P(x > 5) >= 0"), GoodEvents((never,), ("y",), S("-1"))),
        ]
    )


@examples(Dominance)
def _(rng):
    left, right = rng.sample(["x", "b", "y"], 2)
    side, shift = rng.choice(["<=", ">="]), rng.choice(["t", "1", "x"])
    goal = S.goal(f"P({left} {side} {shift}) <= P({right} {side} {shift})")
    return goal, Dominance(*rng.sample([left, right], 2))


@examples(Dominance)
def _(rng):
    """Both draws are in one event, where they are independent and cannot be put in order."""
    return S.goal("P(x > y) <= P(x > 5)"), Dominance("x", "y")


@examples(UnfoldLaw)
def _(rng):
    gram = average("E", wishart("S", 2, 2)[0, 0])
    if rng.random() < 0.3:
        return S.goal("t >= 1"), UnfoldLaw(gram, "S", ("G",))
    return S.goal("t >= 1").showing(gram <= S("t")), UnfoldLaw(gram, "S", (rng.choice(["G", "G#"]),))
