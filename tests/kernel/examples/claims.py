"""Examples for the use of other claims, all of which are true, and for generalising."""

from boundcheck import claim, variables
from boundcheck.kernel.rules.claims import UseClaim
from boundcheck.kernel.rules.generalise import Generalise
from boundcheck.terms.binders import index
from boundcheck.terms.term import Term
from tests.kernel.examples.general import S, comparison, goal, number
from tests.kernel.writing import examples


def _statement(show, assume=(), **domains):
    return claim("lemma", show, vars=domains, assume=assume).default.expanded


# Each with what it says of a value, for a goal that it would close if its conditions were not checked.
LEMMAS = [
    (_statement("z >= 0", z="real[0, inf)"), "{z} >= 0"),
    (_statement("z^2 >= z", z="int"), "({z})^2 >= {z}"),
    (_statement("z^2 <= z", ["z >= 0", "sqrt(z) <= 1"], z="real"), "({z})^2 <= {z}"),
    (_statement("z^2 >= 0", z="real"), "({z})^2 >= 0 and y <= 1"),
    (_statement("z == z", z="real"), "x != 0"),
]


@examples(UseClaim)
def _(rng):
    (statement, shown), value = rng.choice(LEMMAS), number(rng)
    return goal(rng, shown.format(z=value)), UseClaim("lemma", statement, (S(value),))


@examples(UseClaim)
def _(rng):
    k, entries = index("k"), S("a")
    start, stop = rng.choice(["0", "1", "-1"]), rng.choice(["n", "n + 1", "n - 1"])
    wanted = S.goal(
        "all(a[k] >= 0 for k in range(n))", *rng.sample(["a[0] >= 0", "n <= 2"], rng.randrange(3))
    )
    return wanted, UseClaim("lemma", LEMMAS[0][0], (Term("item", [entries, k]),), ((k, S(start), S(stop)),))


@examples(Generalise)
def _(rng):
    value = number(rng)
    (like,) = variables(u=rng.choice(["real", "real[0, inf)", "real(0, inf)", "int", "int[0, inf)"]))
    wanted = goal(rng, rng.choice([f"{value} >= 0", f"({value})^2 >= {value}", comparison(rng)]))
    facts = rng.choice([wanted.facts, (), (wanted.conclusion,)])
    return wanted, Generalise((("u", like.args[0], S(value)),), facts)
