"""Bounding a probability from others: each gives a good event, and on all of them the claim's event holds.

Draws are matched by name. A lemma that is cited at random values is used once their outcomes are fixed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.conditioning import GoodEvents, Guarantee, guarantee
from boundcheck.kernel.rules.generalise import Generalise
from boundcheck.prove.arrangement import total
from boundcheck.prove.citing.abstraction import part_count
from boundcheck.prove.citing.instances import Hint, Instance, instances
from boundcheck.prove.citing.tactic import Citing, Solver
from boundcheck.prove.plans import Offer, Tactic, in_turn, then
from boundcheck.prove.probability.definitions import unfoldings
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import ONE, parts_of, replaced
from boundcheck.terms.rewriting import conjuncts, evaluated, substitute
from boundcheck.terms.term import Term, is_random, randoms

_WORK = 4_000_000  # for what is left once some draws are fixed or written out
_LARGE = 40  # parts


def from_facts(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """The good events are those of the hypotheses."""
    wanted = guarantee(goal.conclusion)
    if wanted and (facts := tuple(fact for fact in goal.facts if _bears_on(fact, wanted))):
        yield Offer(GoodEvents(facts))


def _bears_on(bound: Term, wanted: Guarantee) -> bool:
    """Whether it bounds the chance of an event in some of the same draws. A bound of 0 says nothing."""
    known = guarantee(bound)
    return bool(_draws([known]) & _draws([wanted])) and bound.args[0].value != 0


def _draws(guarantees: Iterable[Guarantee | None]) -> set[Term]:
    return {draw for each in guarantees if each for draw in each.chance.bound}


@dataclass(frozen=True, eq=False)
class FromEvents:
    """The good events are those of a claim's lemmas too."""

    hints: Sequence[Hint]
    solve: Solver

    def __call__(self, goal: Goal, meter: Meter) -> Iterator[Offer]:
        if wanted := guarantee(goal.conclusion):
            yield from self._by_union(goal, wanted, meter)
            yield from self._by_definition(goal, wanted.chance)

    def _by_union(self, goal: Goal, wanted: Guarantee, meter: Meter) -> Iterator[Offer]:
        cited = _cited(self.hints, goal, meter)
        if all(wanted.chance in _bound_in(each).args for each in cited):
            return  # any that there are bound this very probability, which is for `Citing`
        informed = goal.assuming(*(each.conclusion for each in cited))
        facts = tuple(fact for fact in informed.facts if _bears_on(fact, wanted))
        rule, used = GoodEvents(facts), {each.rule.claim for each in cited}
        later = [hint for hint in self.hints if hint.statement.randoms and _is_at_random_values(hint)]
        fixed = _draws(map(guarantee, facts)).union(
            *(randoms(v) for hint in later for v in hint.values.values())
        )
        further = tuple(draw.name for draw in wanted.chance.bound if draw not in fixed)
        if later and further:
            inner, outcomes = GoodEvents(facts, further, ONE).on_good_events(informed)
            bounds = map(_bound_in, _cited(_at(later, outcomes), inner, meter))
            if failures := [each.failure for each in map(guarantee, bounds) if each]:
                rule = GoodEvents(facts, further, total(failures))
        _, outcomes = rule.on_good_events(informed)
        others = [hint for hint in self.hints if hint.id not in used or hint in later]
        # The sum of the failures is a number, and no lemma about outcomes bears on it.
        of_numbers = [hint for hint in others if not _is_at_random_values(hint)]
        last = then(rule, self._using(of_numbers), self._using(_at(others, outcomes)))
        yield Offer(in_turn(*(each.rule for each in cited), last), cost=0)

    def _by_definition(self, goal: Goal, chance: Term) -> Iterator[Offer]:
        """Where a lemma speaks of a definition's draws. It is then about the definition's choices too."""
        for rule, _ in unfoldings(chance):
            if any(draw.name in rule.names for hint in self.hints for draw in hint.statement.randoms):
                unfolded, facts = rule.unfolded(goal)
                new = goal.showing(unfolded >= 0, *facts).symbols
                chosen = {symbol.name.rstrip("'"): symbol for symbol in new if symbol not in goal.symbols}
                yield Offer(then(rule, self._using([_naming(hint, chosen) for hint in self.hints])), cost=0)

    def _using(self, hints: Sequence[Hint]) -> Tactic:
        first: list[Tactic] = [FromEvents(hints, self.solve), Citing(hints, self.solve)]
        first = first if hints else [_by_bounded_values, *first]

        def tactic(goal: Goal, meter: Meter) -> Iterator[Offer]:
            if proof := self.solve(goal, _WORK, first):
                yield Offer(proof, cost=0)

        return tactic


def _by_bounded_values(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """A large term that a good event bounds is taken for any number with that bound."""
    parts = set(evaluated(goal.conclusion))
    bounds = [fact for fact in goal.facts if compares_numbers(fact, ("le", "lt"))]
    values = {
        side: None for fact in bounds for side in fact.args if side in parts and part_count(side) > _LARGE
    }
    if values:
        small = [
            fact for fact in goal.facts if part_count(replaced(fact, dict.fromkeys(values, ONE))) <= _LARGE
        ]
        named = tuple((f"u{count}", unbounded("real"), value) for count, value in enumerate(values, 1))
        yield Offer(Generalise(named, tuple(small)), cost=0)


def _cited(hints: Sequence[Hint], goal: Goal, meter: Meter) -> list[Instance]:
    """One instance of each lemma that bears on the conclusion."""
    wanted = guarantee(goal.conclusion)
    targets = [part for part in parts_of(goal.conclusion, *goal.facts) if part.free <= set(goal.symbols)]
    usable = (hint for hint in hints if hint.statement.randoms and not hint.ranges)
    firsts = (next(instances(hint, goal, targets, meter), None) for hint in usable)
    return [found for found in firsts if found and wanted and _bears_on(_bound_in(found), wanted)]


def _bound_in(found: Instance) -> Term:
    """In a chain, the first link."""
    return conjuncts(found.conclusion)[0]


def _is_at_random_values(hint: Hint) -> bool:
    return any(map(is_random, hint.values.values()))


def _at(hints: Sequence[Hint], outcomes: Mapping[Term, Term]) -> list[Hint]:
    return [
        replace(hint, values={name: substitute(value, outcomes) for name, value in hint.values.items()})
        for hint in hints
    ]


def _naming(hint: Hint, chosen: Mapping[str, Term]) -> Hint:
    named = {symbol: chosen[symbol.name] for symbol in hint.statement.variables if symbol.name in chosen}
    return replace(hint, values={**named, **hint.values})
