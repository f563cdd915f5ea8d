"""Using facts about every matrix of a domain, facts about nested ranges, and implications."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product

from boundcheck.algebra.polynomials import simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import has_matrices, is_loewner, mentions
from boundcheck.kernel.rules.logic import Forget, Have, Instances, TakeApart
from boundcheck.kernel.rules.sums import AddUp
from boundcheck.kernel.smt.schemas import is_fold
from boundcheck.prove.arithmetic import arithmetic, arithmetic_with
from boundcheck.prove.plans import Offer, in_turn, then
from boundcheck.prove.tactics.termwise import termwise
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, gap_of, negation, within
from boundcheck.terms.matching import matching_keys
from boundcheck.terms.parts import at, is_scalar, parts_of, subscripted, with_tidy_indices
from boundcheck.terms.rewriting import conjuncts, evaluated, substitute
from boundcheck.terms.term import COMPARISONS, MEANS, Term

_MAX_MEMBERS = 6
_MAX_GAPS = 2


def _is_new(goal: Goal, fact: Term, key: Term) -> bool:
    return not set(conjuncts(with_tidy_indices(at(fact, key)))) <= set(goal.facts)


def at_matrices(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """At the matrices that occur where the fact has its variable, and at the gaps of orders between them."""
    general = [fact for fact in goal.facts if fact.op == "forall"]
    if not general or goal.conclusion.op not in COMPARISONS:
        return
    found = [(fact, key) for fact in general for key in _arguments(goal, fact)]
    new = [pair for pair in found if _is_new(goal, *pair)][:_MAX_MEMBERS]
    if new:
        yield Offer(Instances(tuple(new)), cost=0)
    if len(new) > 1:  # one of them may not be in the domain
        yield from (Offer(Instances((pair,))) for pair in new)
    if not new:
        yield from (Offer(rule, cost=0) for rule in _at_gaps(goal, found))


def _arguments(goal: Goal, fact: Term) -> list[Term]:
    body, variable, _ = fact.args
    maps = {part.args[0] for part in parts_of(body) if part.op == "apply" and variable in part.args[1].free}
    shown = list(evaluated(goal.conclusion))
    if maps:
        return [part.args[1] for part in shown if part.op == "apply" and part.args[0] in maps]
    letters = (part for part in shown if part.op in ("variable", "item", "member"))
    return [part for part in letters if part.sort == variable.sort and part not in fact.free]


def _at_gaps(goal: Goal, found: list[tuple[Term, Term]]) -> Iterator[Instances]:
    """A positive map keeps V <= c*I because it is positive at c*I - V. The bound then needs an instance."""
    arguments, facts = {key for _, key in found}, tuple(dict.fromkeys(fact for fact, _ in found))
    for order in [fact for fact in goal.facts if _bounds_one_of(fact, arguments)][:_MAX_GAPS]:
        smaller, larger = order.args
        keys = larger - smaller, *(side for side in order.args if side not in arguments)
        if new := tuple(pair for pair in product(facts, keys) if _is_new(goal, *pair)):
            yield Instances(new)


def _bounds_one_of(fact: Term, matrices: set[Term]) -> bool:
    is_plain = (
        is_loewner(fact) and not mentions(fact, "apply") and all(side.op != "zeros" for side in fact.args)
    )
    return is_plain and not matrices.isdisjoint(fact.args)


def consequences(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Arithmetic uses implications between numbers by itself. These are the ones about matrices."""
    if goal.conclusion.op not in COMPARISONS:
        return
    for fact in (fact for fact in goal.facts if fact.op == "or"):
        *denials, consequence = fact.args
        is_known = set(conjuncts(consequence)) <= set(goal.facts)
        if is_known or not has_matrices(consequence) or consequence.op in ("ne", "not"):
            continue
        premises = [link for denial in denials for link in conjuncts(negation(denial))]
        missing = [each for each in premises if each not in goal.facts and not goal.ranges.holds(each)]
        detached = then(Have(consequence), arithmetic_with(), None)
        yield Offer(in_turn(*map(Have, missing), detached), cost=1 if missing else 0)
        if not missing:
            return


def known_means(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """What facts say of each mean in a family can spare the proof their exact forms."""
    general = tuple(fact for fact in goal.facts if fact.op == "all" and mentions(fact, *MEANS))
    if not general or not compares_numbers(goal.conclusion):
        return
    means = _means(goal.conclusion)
    if not means and mentions(goal.conclusion, *MEANS):
        yield from (replace(offer, cost=0) for offer in islice(termwise(goal, meter), 1))
    for _ in range(2):  # an instance may bring a mean of which another fact speaks
        paths = [path for fact in general for path in _paths(goal, fact, means)]
        if not (steps := [Instances((pair,)) for pair in dict.fromkeys(chain(*paths))]):
            return
        rows = (with_tidy_indices(at(*pair)) for path in paths for pair in path[:-1])
        yield Offer(in_turn(*steps, Forget(tuple(dict.fromkeys((*general, *rows)))), arithmetic), cost=0)
        means = means.union(*(_means(with_tidy_indices(at(*path[-1]))) for path in paths))


def _means(statement: Term) -> set[Term]:
    return {part for part in evaluated(statement) if part.op in MEANS}


def _paths(goal: Goal, fact: Term, means: set[Term]) -> Iterator[list[tuple[Term, Term]]]:
    """Keys for its indices in turn, at which it speaks of one of these means."""
    if fact.op != "all":
        if not means.isdisjoint(evaluated(fact)):
            yield []
        return
    for key in matching_keys(fact, subscripted(*sorted(means, key=str))):
        if key.free <= set(goal.symbols) and all(map(goal.ranges.holds, within(key, *fact.args[2:]))):
            inner = with_tidy_indices(at(fact, key))
            yield from ([(fact, key), *path] for path in _paths(goal, inner, means))


def telescoped_rows(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """A fact about two indices may telescope in the inner one, which leaves a fact about the outer."""
    if not compares_numbers(goal.conclusion):
        return
    for fact in (fact for fact in goal.facts if is_fold(fact, ["all"]) and is_fold(fact.args[0], ["all"])):
        row, counter, *span = fact.args
        key = goal.fresh_index(counter.name)
        if (total := _telescoped(row)) is None or (
            every := Term("all", [total, counter, *span])
        ) in goal.facts:
            continue
        add_up = AddUp(with_tidy_indices(at(fact, key)))
        proof = in_turn(TakeApart(), Instances(((fact, key),)), add_up)
        yield Offer(then(Have(every), proof, None), cost=0)


def _telescoped(row: Term) -> Term | None:
    """The sum of a[t + 1] <= a[t] + b[t] over the range, with only the first and the last a left."""
    body, counter, start, stop = row.args
    if not compares_numbers(body, ("le", "lt", "eq")):
        return None
    entries = [entry for entry in subscripted(body) if is_scalar(entry) and counter in entry.free]
    for earlier in entries:
        later = with_tidy_indices(substitute(earlier, {counter: counter + 1}))
        for sign in (1, -1):
            rest = simplified(gap_of(body) - sign * (earlier - later))
            if later in entries and not {earlier, later} & set(subscripted(rest)):
                first, last = (
                    with_tidy_indices(substitute(earlier, {counter: end})) for end in (start, stop)
                )
                smaller, larger = (last, first) if sign > 0 else (first, last)
                total = larger + Term("sum", [rest, counter, start, stop])
                return Term("eq" if body.op == "eq" else "le", [smaller, total])
    return None
