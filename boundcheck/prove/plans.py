"""What a tactic offers: some steps of a proof, with the rest left to the search."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Proof, Rule, require
from boundcheck.kernel.rules.definedness import Defined, of_goal
from boundcheck.kernel.rules.evaluation import Intervals
from boundcheck.kernel.theorem import apply
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term

Tactic = Callable[[Goal, Meter], Iterable["Offer"]]


@dataclass(frozen=True)
class Then:
    """A rule, with a plan for each of its last so many subgoals. Those before them are left open."""

    rule: Rule
    plans: tuple[Plan, ...]


Plan = Rule | Then | Proof | Tactic | None
"""A rule leaves its subgoals open. A `Proof` is one that the tactic has seen to hold, so it is not checked
until replay. A tactic is the only one that may try that goal, and `None` leaves it to all of them."""


@dataclass(frozen=True)
class Offer:
    plan: Plan
    cost: int = 1  # 0 for a step that strictly simplifies, more for a guess
    final: bool = False  # the open goals are equivalent to the goal, so nothing else is worth trying
    last_first: bool = False  # the last open goal is the likeliest to fail, so it is tried first


def then(rule: Rule, *plans: Plan) -> Then:
    return Then(rule, plans)


def in_turn(*plans: Plan) -> Plan:
    """Each plan goes on from the last subgoal of the one before, which is what is left of the goal."""
    first, *rest = plans
    if not rest:
        return first
    if isinstance(first, Rule):
        return then(first, in_turn(*rest))
    if isinstance(first, Then):
        return then(first.rule, *first.plans[:-1], in_turn(first.plans[-1], *rest))
    if first is not None:
        raise TypeError("nothing can follow a whole proof or a tactic")
    return in_turn(*rest)


@dataclass(frozen=True)
class Open:
    goal: Goal
    tactic: Tactic | None


@dataclass(frozen=True)
class Sketch:
    """A plan that the kernel has accepted as far as it goes."""

    rule: Rule
    steps: tuple[Outline, ...]


Outline = Proof | Sketch | Open


def outlined(plan: Plan, goal: Goal, meter: Meter) -> Outline:
    """Raises one of the kernel's `FAILURES` if a rule does not apply."""
    if plan is None:
        return Proof(Intervals()) if goal.defined and goal.ranges.holds(goal.conclusion) else Open(goal, None)
    if isinstance(plan, Rule):
        plan = then(plan)
    if not goal.defined and not isinstance(getattr(plan, "rule", None), Defined):
        plan = then(definedness_of(goal), plan)
    if not isinstance(plan, Then):
        return plan if isinstance(plan, Proof) else Open(goal, plan)
    subgoals = apply(plan.rule, goal, meter)
    require(len(plan.plans) <= len(subgoals), "there are more plans than subgoals")
    plans = (None,) * (len(subgoals) - len(plan.plans)) + plan.plans
    return Sketch(plan.rule, tuple(outlined(*pair, meter) for pair in zip(plans, subgoals, strict=True)))


def definedness_of(goal: Goal) -> Defined:
    return Defined(beyond_intervals(lambda is_apart: of_goal(goal, is_apart)))


def beyond_intervals(split: Callable[[Callable[[Goal], bool]], object]) -> tuple[Term, ...]:
    """The conditions for being defined that need a proof of their own."""
    listed = []

    def is_apart(condition: Goal) -> bool:
        if is_beyond := not condition.ranges.holds(condition.conclusion):
            listed.append(condition.conclusion)
        return is_beyond

    split(is_apart)
    return tuple(listed)


def open_goals(outline: Outline) -> Iterator[Open]:
    if isinstance(outline, Open):
        yield outline
    elif isinstance(outline, Sketch):
        for step in outline.steps:
            yield from open_goals(step)


def completed(outline: Outline, proofs: dict[Open, Proof]) -> Proof:
    if isinstance(outline, Sketch):
        return Proof(outline.rule, tuple(completed(step, proofs) for step in outline.steps))
    return proofs[outline] if isinstance(outline, Open) else outline
