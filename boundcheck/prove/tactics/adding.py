"""What the tactics on sums share: finding the sums of a goal, and adding up a relation between terms."""

from collections.abc import Iterator, Sequence

from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.sums import (
    COUNT,
)
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.sums import AddUp
from boundcheck.kernel.smt.schemas import is_fold
from boundcheck.prove.arithmetic import arithmetic
from boundcheck.prove.plans import Offer, Tactic, then
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, gap_of
from boundcheck.terms.parts import ZERO, is_scalar, parts_of
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term


def sums_in(term: Term) -> list[Term]:
    return [part for part in evaluated(term) if is_fold(part, ["sum"]) and is_scalar(part)]


def sums_compared(*statements: Term) -> list[Term]:
    """The sums in the normal forms of those that compare numbers."""
    gaps = (gap_of(each) for each in statements if compares_numbers(each) and sums_in(each))
    return list(dict.fromkeys(total for gap in gaps for total in sums_in(simplified(gap))))


def is_about_a_term(goal: Goal) -> bool:
    """Whether the conclusion is about an index on which none of its sums depends."""
    sums = sums_in(goal.conclusion)
    indices = {symbol for symbol in goal.conclusion.free if symbol.op == "index"}
    return bool(indices) and all(indices.isdisjoint(total.free) for total in sums)


def added_up(goal: Goal, relation: Term, key: Term, total: Term, *, cost: int = 1) -> Iterator[Offer]:
    """Show a relation at one index, and add it up over the range of a sum, unless that has been done."""
    _, _, start, stop = total.args
    rule = AddUp(Term("all", [relation, key, start, stop]))
    if not set(rule.sums()) <= set(goal.facts):
        yield Offer(rule, cost)


def by_combination(summands: Sequence[tuple[Term, Term]], start: Term, stop: Term) -> Tactic:
    """The goal is this combination, once the terms that do not depend on the index have been counted."""

    def tactic(goal: Goal, meter: Meter) -> Iterator[Offer]:
        counted = COUNT.at((start, stop)).conclusion
        rest = normal(gap_of(goal.conclusion) - sum((c * gap_of(each) for c, each in summands), ZERO))
        multiple = rest.by_powers(simplified(counted.args[0])).get(1)
        if multiple is None:
            yield Offer(Combination(tuple(summands)), cost=0)
        else:
            combination = Combination((*summands, (multiple.scaled(-1).as_term(), counted)))
            yield Offer(then(combination, UseLemma(COUNT.name, (start, stop))), cost=0)
        yield from arithmetic(goal, meter)

    return tactic


def is_unrolled(term: Term) -> bool:
    """Whether it is a sum with a power whose exponent moves with the index and with the end of the range."""
    exponents = [part.args[1] for part in parts_of(term) if part.op == "pow"] if term.op == "sum" else []
    return any(term.args[1] in each.free and each.free & term.args[3].free for each in exponents)
