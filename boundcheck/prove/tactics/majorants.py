"""Replacing the entries in a sum by the bounds that their domain or a quantified fact gives them."""

from collections.abc import Iterator

from boundcheck.algebra.polynomials import simplified
from boundcheck.algebra.ranges import entry_domain
from boundcheck.kernel.goal import Goal
from boundcheck.prove.plans import Offer
from boundcheck.prove.tactics.adding import added_up, is_about_a_term, sums_compared
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.logic import both, compares_numbers
from boundcheck.terms.parts import at, replaced, subscripted
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term


def bound_terms(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not compares_numbers(goal.conclusion, ("le", "lt")) or is_about_a_term(goal):
        return
    key = goal.fresh_index("i")
    for total in sums_compared(goal.conclusion, *goal.facts):
        term = at(total, key)
        entries = [entry for entry in subscripted(term) if key in entry.free]
        low, high = (
            {e: end for e in entries if (end := domain_ends(e)[side]) is not None} for side in (0, 1)
        )
        least, most = replaced(term, low), replaced(term, high | upper_bounds(goal, key))
        bounds = [term <= most] if most != term else []
        if least != term and _varies(least, key):
            bounds.append(least <= term)
        for relation in dict.fromkeys([both(bounds), *bounds] if bounds else []):
            yield from added_up(goal, relation, key, total)


def _varies(term: Term, key: Term) -> bool:
    """If not, intervals have found the bound already."""
    return key in simplified(term).free


def upper_bounds(goal: Goal, key: Term) -> dict[Term, Term]:
    """For terms at an index, the constants that quantified facts put above them."""
    links = (link for fact in goal.facts if fact.op == "all" for link in conjuncts(at(fact, key)))
    return {
        simplified(link.args[0]): link.args[1]
        for link in links
        if compares_numbers(link, ("le", "lt")) and key in link.args[0].free - link.args[1].free
    }


def domain_ends(entry: Term) -> list[Term | None]:
    domain = entry_domain(entry)[0]
    ends = domain.args if domain is not None and domain.op in ("real", "int") else ()
    return [None if is_infinite(end) else end for end in ends] or [None, None]
