"""Examples for a query to Z3. Each schema is tested by itself too, in `tests/kernel/smt`."""

from boundcheck.kernel.rules.arithmetic import Arithmetic, LemmaAt
from boundcheck.kernel.smt import schemas
from tests.kernel.examples.general import S, comparison, goal
from tests.kernel.writing import examples


@examples(Arithmetic)
def _(rng):
    wanted = goal(rng)
    facts = rng.choice([wanted.facts, (wanted.conclusion,)])
    return wanted, Arithmetic(facts)


@examples(Arithmetic)
def _(rng):
    show = rng.choice([comparison(rng), "x^2 + 1 > 0", "y >= 0", "x >= 0"])
    return S.goal(show), Arithmetic(schemas=(schemas.interval(S(show)),))


@examples(Arithmetic)
def _(rng):
    atom = rng.choice("xn")
    return S.goal(f"{atom} <= 0 or {atom} >= 1"), Arithmetic(integers=(S(atom),))


@examples(Arithmetic)
def _(rng):
    exponent = rng.choice(["y", "x", "-y"])
    cited = LemmaAt("power-base", (S("2"), S("3"), S(exponent)))
    return S.goal(f"2^({exponent}) <= 3^({exponent})"), Arithmetic(lemmas=(cited,))
