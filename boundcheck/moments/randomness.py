"""Which random variables a term depends on."""

from fractions import Fraction

from boundcheck.terms.term import Term, is_random, number

ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))


class NoExactForm(Exception):
    """The rules do not cover this term."""


def standard(op: str, *parameters: Term, name: str = "ξ") -> Term:
    """A random variable with this law. The prime keeps it apart from any that a claim can declare."""
    return Term("random", [Term(op, parameters)], f"{name}'")


def random_parts(term: Term) -> list[Term]:
    """Every distinct random part, arguments first."""
    found: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in found and is_random(part):
            if part.op != "random":
                for arg in part.args:
                    visit(arg)
            found[part] = None

    visit(term)
    return list(found)
