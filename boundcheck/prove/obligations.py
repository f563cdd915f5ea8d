"""What a statement obliges its proof to show, and how a goal comes to be known as defined.

The prover and the replay share this, so that both see the same goals.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from boundcheck.claims.statement import Statement
from boundcheck.kernel.definedness import Unprovable, conditions, domain_conditions, system_conditions
from boundcheck.kernel.goal import Goal
from boundcheck.prove.arithmetic import is_contradictory
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.logic import TRUE, equal
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import conjuncts, unprovided
from boundcheck.terms.term import Term

STATEMENT = "statement"


def _discharged(goal: Goal, needed: list[Term]) -> tuple[list[Goal], Goal]:
    """A subgoal for each condition that intervals do not settle, and the goal with those as facts."""
    subgoals = []
    for condition in (link for each in needed for link in conjuncts(unprovided(each))):
        if not (about := goal.showing(condition, defined=True)).ranges.holds(condition):
            subgoals.append(about)
            goal = goal.assuming(condition)
    return subgoals, goal


@lru_cache(maxsize=5000)
def prepared(goal: Goal) -> Goal:
    """The goal, marked as defined if intervals show that it is. Raises `Unprovable`."""
    if goal.defined or _discharged(goal, conditions(goal.conclusion))[0]:
        return goal
    return replace(goal, defined=True)


@method("defined", rank=0)
def defined(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """The only method for a goal that is not yet known to be defined."""
    subgoals, rest = _discharged(goal, conditions(goal.conclusion))
    yield Reduction("Every part is defined.", (*subgoals, replace(rest, defined=True)), cost=0, final=True)


def opening(statement: Statement, meter: Meter) -> Reduction:
    """The first step: domains, assumptions and recurrences are defined, and then the conclusion holds."""
    if statement.constants:
        raise Unprovable("a constant that has no value yet")
    goal, subgoals, systems = Goal((), TRUE), [], set[Term]()
    for part in statement.parts:
        new = [term for term in part.walk() if term.op == "system" and term not in systems]
        systems.update(new)
        needed = [condition for system in new for condition in system_conditions(system)]
        needed += domain_conditions(part.args[0]) if part.op == "variable" else conditions(part)
        more, goal = _discharged(goal, needed)
        subgoals += more
        goal = goal.assuming(unprovided(part)) if part in statement.assumptions else goal
    mentioned = [equal(symbol, symbol) for symbol in statement.variables if is_scalar(symbol)]
    if _may_be_empty(statement) and is_contradictory(goal.assuming(*mentioned), meter):
        raise Unprovable("the hypotheses contradict each other")
    return Reduction(
        "Every part of the statement is defined wherever the hypotheses before it hold.",
        (*subgoals, goal.showing(unprovided(statement.conclusion), defined=True)),
        certificate={"statement": statement.digest},
    )


def _may_be_empty(statement: Statement) -> bool:
    ends = [symbol.args[0].args for symbol in statement.variables if is_scalar(symbol)]
    return bool(statement.assumptions) or any(not any(map(is_infinite, pair)) for pair in ends)
