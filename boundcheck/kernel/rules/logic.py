"""Connectives, quantifiers, cases, and the use of facts."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import in_domain
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import negation, within
from boundcheck.terms.parts import at, with_tidy_indices
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import INTEGER, TRUTH
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class TakeApart(Rule, name="logic"):
    """The conclusion is an `and`, a `not`, an `if` or an `all`, and follows from its parts."""

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        match goal.conclusion:
            case Term("and"):
                links = conjuncts(goal.conclusion)
                return tuple(goal.showing(link, *links[:n], defined=True) for n, link in enumerate(links))
            case Term("not", (inner,)):
                return (goal.showing(negation(inner), defined=True),)
            case Term("if", (test, then, otherwise)):
                cases = (then, test), (otherwise, negation(test))
                return tuple(goal.showing(branch, taken, defined=True) for branch, taken in cases)
            case Term("forall", (_, variable, domain)):
                member = goal.fresh_variable(variable.name, domain)
                return (goal.showing(at(goal.conclusion, member), defined=True),)
        require(goal.conclusion.op == "all", "the conclusion has no parts to take")
        _, counter, start, stop = goal.conclusion.args
        key = goal.fresh_index(counter.name)
        one = with_tidy_indices(at(goal.conclusion, key))
        return (goal.showing(one, *within(key, start, stop), defined=True),)


@dataclass(frozen=True)
class Alternative(Rule, name="alternative"):
    """One part of an `or` holds if the others fail. Were the whole false, each would be defined and false."""

    part: Term

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(goal.conclusion.op == "or" and self.part in goal.conclusion.args, "it is no alternative")
        others = (negation(other) for other in goal.conclusion.args if other != self.part)
        return (goal.showing(self.part, *others, defined=True),)


@dataclass(frozen=True)
class Have(Rule, name="have"):
    """Show a statement, and then use it."""

    statement: Term

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(self.statement.sort == TRUTH, "only a statement can be shown")
        return goal.showing(self.statement), goal.assuming(self.statement)


@dataclass(frozen=True)
class Cases(Rule, name="cases"):
    """Where a statement holds, and where it fails."""

    test: Term

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(self.test.sort == TRUTH, "only a statement has cases")
        cases = goal.assuming(self.test), goal.assuming(negation(self.test))
        return *goal.needing((), values=[self.test]), *cases


@dataclass(frozen=True)
class Forget(Rule, name="forget"):
    """Do without some facts, which would only distract a solver."""

    facts: tuple[Term, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(set(self.facts) <= set(goal.facts), "it is no fact")
        return (Goal(tuple(fact for fact in goal.facts if fact not in self.facts), goal.conclusion),)


@dataclass(frozen=True)
class Instances(Rule, name="instances"):
    """Use facts about every index, each at one index of its range, or likewise about a whole domain."""

    facts_at: tuple[tuple[Term, Term], ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        in_range, members, found = [], [], []
        for fact, key in self.facts_at:
            require(fact.op in ("all", "forall") and fact in goal.facts, "it is no fact about every index")
            if fact.op == "forall":
                _, _, domain = fact.args
                in_range += in_domain(key, domain)
                members.append(key)
            else:
                require(key.sort == INTEGER, "an index must be an integer")
                _, _, start, stop = fact.args
                in_range += within(key, start, stop)
            found.append(with_tidy_indices(at(fact, key)))
        return *goal.needing(in_range, values=members), goal.assuming(*found)
