"""Forgetting what some terms are, so that no later step has to look inside them."""

from collections.abc import Iterator
from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import in_domain
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import replaced
from boundcheck.terms.rewriting import fresh
from boundcheck.terms.term import SYMBOLS, Term, is_random


@dataclass(frozen=True)
class Generalise(Rule, name="generalise"):
    """The goal is an instance of one with a new variable for each of some values, and only these facts."""

    values: tuple[tuple[str, Term, Term], ...]  # the new variable's name and domain, and the value
    facts: tuple[Term, ...]

    def terms(self) -> Iterator[Term]:
        return (term for _, *terms in self.values for term in terms)  # the facts must be the goal's own

    def variables(self, goal: Goal) -> dict[Term, Term]:
        taken, table = [part for part in goal.parts if part.op in SYMBOLS], dict[Term, Term]()
        for name, domain, value in self.values:
            table[value] = fresh(goal.fresh_variable(name, domain), [*taken, *goal.symbols, *table.values()])
        return table

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(set(self.facts) <= set(goal.facts), "it is no fact")
        table, needs = self.variables(goal), list[Goal]()
        for value, variable in table.items():
            # Whether a power of a negative number counts as defined depends on the sort of its exponent.
            require(value.sort == variable.sort and not is_random(value), "a variable cannot stand for it")
            needs += goal.needing((), values=[value])
            needs += goal.needing(in_domain(value, variable.args[0]))
        return *needs, self.general(goal)

    def general(self, goal: Goal) -> Goal:
        table = self.variables(goal)
        facts = tuple(dict.fromkeys(replaced(fact, table) for fact in self.facts))
        return Goal(facts, replaced(goal.conclusion, table))
