"""Real arithmetic, by Z3. Whatever is not polynomial is an unknown, of which it is told some facts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Proof, Rejected
from boundcheck.kernel.rules.arithmetic import Arithmetic, LemmaAt
from boundcheck.kernel.smt.schemas import SchemaAt
from boundcheck.kernel.theorem import apply
from boundcheck.prove.plans import Offer, Tactic
from boundcheck.prove.smt.problem import Problem, Source
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import ZERO

_STEPS = 100_000
_LONG_STEPS = 800_000
_REPLAY_WORK = 400_000


def arithmetic(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if _is_about_numbers(goal):
        yield from _closing(goal, meter, _STEPS)


def long_arithmetic(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if _is_about_numbers(goal):
        yield from _closing(goal, meter, _LONG_STEPS)


def arithmetic_with(*hints: LemmaAt | SchemaAt) -> Tactic:
    """A tactic for any conclusion, which gives Z3 these instances from the start, beside the usual ones."""
    return partial(_closing, steps=_STEPS, hints=hints)


def entails(goal: Goal, meter: Meter) -> bool:
    """Whether a short try shows that the conclusion holds wherever it is defined."""
    try:
        return Problem(goal, meter).certificate(_STEPS, trim=False) is not None
    except TooLarge:
        return False


def is_contradictory(goal: Goal, meter: Meter) -> bool:
    """Whether a short try shows that the facts and the domains of the goal's variables cannot all hold."""
    return entails(Goal(goal.facts, ZERO < ZERO), meter)


def _is_about_numbers(goal: Goal) -> bool:
    return compares_numbers(goal.conclusion) or goal.conclusion.op in ("or", "any")


def _closing(goal: Goal, meter: Meter, steps: int, hints: Iterable[Source] = ()) -> Iterator[Offer]:
    rule = Problem(goal, meter, hints).certificate(steps, trim=True)
    if rule is not None and _replays(rule, goal, meter):
        for atom in rule.integers:
            fewer = replace(rule, integers=tuple(other for other in rule.integers if other != atom))
            rule = fewer if _replays(fewer, goal, meter) else rule
        yield Offer(Proof(rule))


def _replays(rule: Arithmetic, goal: Goal, meter: Meter) -> bool:
    """Z3's path depends on the order and the names of everything, so only the kernel's own query tells."""
    try:
        with meter.at_most(_REPLAY_WORK):
            apply(rule, goal, meter)
    except (Rejected, TooLarge):
        return False
    return True
