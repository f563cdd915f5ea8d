"""How a statement, and then each goal, comes to be known as defined."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from boundcheck.claims.statement import Statement
from boundcheck.kernel.definedness import conditions, domain_conditions, system_conditions
from boundcheck.kernel.goal import Goal, is_reserved
from boundcheck.kernel.rule import Rejected, Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import TRUE
from boundcheck.terms.rewriting import unprovided
from boundcheck.terms.term import SYMBOLS, Term

IsShownApart = Callable[[Goal], bool]


@dataclass(frozen=True)
class Defined(Rule, name="defined"):
    """The conclusion is defined. The listed conditions become subgoals, and intervals show the rest."""

    conditions: tuple[Term, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        return by_certificate(self.conditions, lambda is_apart: of_goal(goal, is_apart))


@dataclass(frozen=True)
class Opening(Rule, name="statement"):
    """The first step of a proof: like `Defined`, for the domains, assumptions and recurrences too."""

    conditions: tuple[Term, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        raise Rejected("only a statement can be opened")

    def goals(self, statement: Statement) -> tuple[Goal, ...]:
        return by_certificate(self.conditions, lambda is_apart: of_statement(statement, is_apart))


@lru_cache(maxsize=5000)
def prepared(goal: Goal) -> Goal:
    """The goal, marked as defined if intervals show that it is. Raises `Unprovable`."""
    if goal.defined:
        return goal
    needed = goal.conditions(conditions(goal.conclusion))
    is_defined = all(goal.showing(link).ranges.holds(link) for link in needed)
    return replace(goal, defined=is_defined)


def of_goal(goal: Goal, is_apart: IsShownApart) -> list[Goal]:
    subgoals, rest = split_off(goal, conditions(goal.conclusion), is_apart)
    return [*subgoals, replace(rest, defined=True)]


def of_statement(statement: Statement, is_apart: IsShownApart) -> list[Goal]:
    """Each part must be defined wherever the hypotheses before it hold."""
    require(not statement.constants, "a constant has no value yet")
    require(not any(map(is_reserved, statement.variables)), "a variable has a reserved name")
    require_kept_apart(statement, unprovided)
    goal, subgoals, systems = Goal((), TRUE), [], set[Term]()
    for position, part in enumerate(statement.parts):
        new = [term for term in part.walk() if term.op == "system" and term not in systems]
        systems.update(new)
        needed = [condition for system in new for condition in system_conditions(system)]
        is_variable = position < len(statement.variables)
        needed += domain_conditions(part.args[0]) if is_variable else conditions(part)
        more, goal = split_off(goal, needed, is_apart, statement.variables)
        subgoals += more
        if not is_variable and position < len(statement.parts) - 1:
            goal = goal.assuming(unprovided(part))
    return [*subgoals, goal.showing(unprovided(statement.conclusion), defined=True)]


def require_kept_apart(statement: Statement, change: Callable[[Term], Term]) -> None:
    """With C = 1, say, an x in real[0, C] would turn into another x, in real[0, 1]."""
    symbols = [part for part in statement.walk() if part.op in SYMBOLS]
    require(len(set(map(change, symbols))) == len(symbols), "it makes two variables into one")


def split_off(
    goal: Goal, needed: list[Term], is_apart: IsShownApart, variables: Iterable[Term] = ()
) -> tuple[list[Goal], Goal]:
    """A subgoal for each condition that is shown apart, and the goal with those as facts."""
    subgoals, known = [], {*goal.symbols, *variables}
    for link in goal.conditions(needed, variables):
        about = goal.showing(link, defined=True)
        if not link.free <= known:  # it speaks of any outcome or argument, which the certificate cannot name
            subgoals.append(about)
        elif is_apart(about):
            subgoals.append(about)
            goal = goal.assuming(link)
    return subgoals, goal


def by_certificate(listed: tuple[Term, ...], split: Callable[[IsShownApart], list[Goal]]) -> tuple[Goal, ...]:
    pending = list(listed)

    def is_apart(condition: Goal) -> bool:
        if pending[:1] == [condition.conclusion]:
            del pending[0]
            return True
        require(condition.ranges.holds(condition.conclusion), "a condition for being defined is left out")
        return False

    subgoals = split(is_apart)
    require(not pending, "a condition is listed that is not needed")
    return tuple(subgoals)
