"""Replacing the entries in a sum by the bounds that their domain or a quantified fact gives them."""

from collections.abc import Iterator

from boundcheck.algebra.polynomials import simplified
from boundcheck.algebra.ranges import entry_domain
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.tactics.termwise import is_about_a_term, sums_in
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.logic import both, compares_numbers, within
from boundcheck.terms.parts import at, replaced, subscripted
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term


@method("bound-terms", rank=54)
def bound_terms(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not compares_numbers(goal.conclusion, ("le", "lt")) or is_about_a_term(goal):
        return
    key, summed = (
        goal.fresh_index("i"),
        [fact for fact in goal.facts if compares_numbers(fact) and sums_in(fact)],
    )
    gaps = [simplified(each.args[1] - each.args[0]) for each in (goal.conclusion, *summed)]
    for position, total in enumerate(dict.fromkeys(total for gap in gaps for total in sums_in(gap))):
        term, span = at(total, key), total.args[2:]
        entries = [entry for entry in subscripted(term) if key in entry.free]
        low, high = (
            {e: end for e in entries if (end := domain_ends(e)[side]) is not None} for side in (0, 1)
        )
        least, most = replaced(term, low), replaced(term, high | upper_bounds(goal, key))
        above, below = (
            [term <= most] * (most != term),
            [least <= term] * (least != term and _varies(least, key)),
        )
        for name, bounds in (("both", below and above and above + below), ("above", above), ("below", below)):
            facts = [
                bound.rebuilt(*(Term("sum", [side, key, *span]) for side in bound.args)) for bound in bounds
            ]
            if not set(facts) <= set(goal.facts):
                subgoals = goal.showing(both(bounds), *within(key, *span)), goal.assuming(*facts)
                yield Reduction(
                    f"Bound each term of {total}.", subgoals, certificate={"sum": position, "from": name}
                )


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
