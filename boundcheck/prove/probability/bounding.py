"""Putting a bound in the place of a probability or an expectation, wherever it stands in an inequality."""

from collections.abc import Sequence

from boundcheck.algebra.calculus import balanced, cancelled, factored, mentions
from boundcheck.algebra.polynomials import normal
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.equality import Rewrite
from boundcheck.prove.plans import Plan, then
from boundcheck.terms.logic import compares_numbers, gap_of
from boundcheck.terms.parts import ONE, is_scalar, parts_of, replaced
from boundcheck.terms.term import Term, is_random

Link = tuple[Term, Plan]  # an inequality, and how to show it


def averages(goal: Goal, op: str, *, small: bool = True) -> list[Term]:
    """The P or E for which an upper bound may stand in the conclusion, or unless `small`, a lower one."""
    if not compares_numbers(goal.conclusion, ("le", "lt")) or not any(part.op == op for part in goal.parts):
        return []
    atoms = normal(gap_of(goal.conclusion)).atoms
    means = [atom for atom in atoms if atom.op == op and is_random(atom.args[0])]
    return [mean for mean in means if _weight(goal, mean, -1 if small else 1) is not None]


def _weight(goal: Goal, mean: Term, sign: int = -1) -> Term | None:
    """The size of the mean's coefficient in the gap, if the gap is linear in it and that has this sign."""
    gap = normal(gap_of(goal.conclusion))
    by_power = gap.by_powers(mean)
    if max(by_power) != 1 or any(atom != mean and mentions(atom, mean) for atom in gap.atoms):
        return None
    weight = by_power[1].scaled(sign)
    forms = (form for form in (weight.as_term(), factored(weight.as_term())) if normal(form) == weight)
    return next((form for form in forms if goal.ranges(form).nonnegative), None)


def by_bound(goal: Goal, mean: Term, bound: Term, links: Sequence[Link]) -> Plan:
    """Leaves open the goal with a bound for one of its `averages`. The links add up to `mean <= bound`."""
    wanted, weight = goal.conclusion, _weight(goal, mean) or ONE
    if mean == wanted.args[0] and weight == ONE:
        rest = wanted.rebuilt(bound, wanted.args[1])
    else:
        rest = balanced(wanted.op, gap_of(wanted) + weight * (mean - bound))
    steps = [(weight, link, plan) for link, plan in links]
    if wanted.op == "lt" or normal(gap_of(rest)).constant != 0:
        steps.insert(0, (ONE, rest, _cancelling(rest)))
    if [statement for _, statement, _ in steps] == [wanted]:
        return links[0][1]
    rule = Combination(tuple((multiple, statement) for multiple, statement, _ in steps))
    return then(rule, *(plan for _, statement, plan in steps if statement not in goal.facts))


def _cancelling(statement: Term) -> Plan:
    """A lemma's instance holds such exponents as (n*t)^2/n, which the normal form does not cancel."""
    arguments = (part.args[0] for part in parts_of(statement) if part.op in ("exp", "log", "sqrt"))
    free = [each for each in arguments if is_scalar(each) and each.free <= statement.free]
    loose = [each for each in dict.fromkeys(free) if normal(cancelled(each)) != normal(each)]
    innermost = {
        each: cancelled(each)
        for each in loose
        if not any(other != each and mentions(each, other) for other in loose)
    }
    if not innermost:
        return None
    identities = [Combination()] * len(innermost)
    return then(Rewrite(tuple(innermost.items())), *identities, _cancelling(replaced(statement, innermost)))
