"""Putting equals for equals, giving a value a name, and proving more than is asked."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import in_domain
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import index
from boundcheck.terms.logic import equal
from boundcheck.terms.parts import replaced
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sorts import INTEGER, Matrix, Scalar
from boundcheck.terms.term import SYMBOLS, Term, number

_POSITIVE_INTEGERS = Term("int", [number(1), Term("inf")], "[)")


@dataclass(frozen=True)
class Rewrite(Rule, name="rewrite"):
    """Put a term in the place of an equal one. Each equation is a subgoal, unless it is a fact."""

    replacements: tuple[tuple[Term, Term], ...]
    in_facts: bool = False

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        equations = []
        for old, new in self.replacements:
            require(isinstance(old.sort, Scalar | Matrix), "only numbers and matrices are rewritten")
            # Whether a power of a negative number counts as defined depends on the sort of its exponent.
            require(
                not self.in_facts or old.sort != INTEGER or new.sort == INTEGER, "it must stay an integer"
            )
            if equal(old, new) not in goal.facts and equal(new, old) not in goal.facts:
                equations.append(goal.showing(equal(old, new)))
        table = dict(self.replacements)
        facts = (replaced(fact, table) if self.in_facts else fact for fact in goal.facts)
        return *equations, Goal(tuple(dict.fromkeys(facts)), replaced(goal.conclusion, table))


@dataclass(frozen=True)
class Let(Rule, name="let"):
    """A new variable that equals a value. The value must lie in its domain, which is thus not empty."""

    variable: str
    domain: Term
    value: Term

    def new_variable(self, goal: Goal) -> Term:
        return goal.fresh_variable(self.variable, self.domain)

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        needs = goal.needing(in_domain(self.value, self.domain), values=[self.value])
        return *needs, goal.assuming(equal(self.new_variable(goal), self.value))


@dataclass(frozen=True)
class AnySize(Rule, name="any-size"):
    """The goal is an instance of the same goal with a variable in the place of a positive integer."""

    size: int

    def new_variable(self, goal: Goal) -> Term:
        taken = [
            part for each in (goal.conclusion, *goal.facts) for part in each.walk() if part.op in SYMBOLS
        ]
        return Term("variable", [_POSITIVE_INTEGERS], fresh(index("d"), taken).name)

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(self.size >= 1, "a size must be positive")
        literal, variable = number(self.size), self.new_variable(goal)
        statements = [goal.conclusion, *goal.facts]
        conclusion, *facts = general = [substitute(each, {literal: variable}) for each in statements]
        is_instance = [substitute(each, {variable: literal}) for each in general] == statements
        require(is_instance, "putting the size back gives another goal")
        return (Goal(tuple(facts), conclusion),)
