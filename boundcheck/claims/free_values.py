"""A recurrence's values as free variables, so that only the premises say anything about them."""

from functools import reduce

from boundcheck.terms.binders import index
from boundcheck.terms.build import build
from boundcheck.terms.domains import everything
from boundcheck.terms.families import clauses, family_extent, family_named
from boundcheck.terms.means import average
from boundcheck.terms.rewriting import fresh, rewrite
from boundcheck.terms.term import MEANS, SYMBOLS, Term, is_random, number, randoms


def _is_recursive(system: Term) -> bool:
    """A family given by formulas alone, in pieces or with two indices, is a definition like any other."""
    return not system.args[0].free.isdisjoint(system.bound)


def recurrences_in(*terms: Term) -> set[Term]:
    return {part for term in terms for part in term.walk() if part.op == "system" and _is_recursive(part)}


def with_free_values(parts: list[Term]) -> list[Term]:
    """Random members take one of two free values, since with one, E(w^2) would pass for E(w)^2.

    That needs means that average the recurrences and nothing else. Otherwise each member has one value.
    """
    fixed = [_freed(part) for part in parts]
    terms = [term for part in parts for term in part.walk()]
    has_other_draws = any(is_random(t.args[0]) for part in fixed for t in part.walk() if t.op in MEANS)
    if has_other_draws or any(is_random(term) for term in terms if term.op in MEANS):
        return fixed
    symbols = [term for term in terms if term.op in (*SYMBOLS, "define")]
    coin = fresh(Term("random", [Term("binomial_law", [number(1), number(1) / 2])], "coin"), symbols)
    tossed = [_freed(part, coin) for part in parts]
    return fixed if any(map(is_random, tossed)) else tossed


def _freed(term: Term, coin: Term | None = None) -> Term:
    def free(part: Term) -> Term:
        if part.op in MEANS and coin in randoms(part.args[0]):
            return average(part.op, part.args[0])
        if part.op != "member" or not _is_recursive(part.args[0]):
            return part
        if coin is None or not is_random(part.args[0]):
            return _free_value(part, part.name)
        heads, tails = _free_value(part, part.name), _free_value(part, f"{part.name}'")
        return build("if", build("eq", coin, 1), heads, tails)

    return rewrite(term, free)


def values_of(system: Term, name: str) -> Term:
    """A family's members as a list, which is what its free variable stands for."""
    axes = len(next(clause for clause in clauses(system) if clause.name == name).target)
    keys = [index("i" + "'" * axis) for axis in range(axes)]
    entries = Term("member", [system, *keys], name)
    for axis in reversed(range(axes)):
        entries = Term("tabulate", [entries, keys[axis], *family_extent(system, name, axis)])
    return entries


def _free_value(member: Term, name: str) -> Term:
    system, *keys = member.args
    domain = everything(family_named(system, member.name).sort)
    for axis in reversed(range(len(keys))):
        domain = Term("list", [domain, *family_extent(system, member.name, axis)])
    return reduce(lambda owner, key: Term("item", [owner, key]), keys, Term("variable", [domain], name))
