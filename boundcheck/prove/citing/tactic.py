"""Closing a goal with one lemma, or with what several of them say about its parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Proof
from boundcheck.kernel.rules.claims import UseClaim
from boundcheck.kernel.rules.definedness import prepared
from boundcheck.kernel.rules.induction import InductionOverRange
from boundcheck.kernel.rules.logic import Forget
from boundcheck.kernel.theorem import FAILURES, apply
from boundcheck.prove.citing.abstraction import abstractions
from boundcheck.prove.citing.instances import Hint, Instance, instances
from boundcheck.prove.citing.pruning import Pruner
from boundcheck.prove.plans import Offer, Plan, Tactic, in_turn, then
from boundcheck.prove.tactics.quantified import known_means
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import parts_of
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import INTEGER, TRUTH
from boundcheck.terms.spelling import meaning
from boundcheck.terms.term import SYMBOLS, Term

_MOST_ROUNDS = 10
_MOST_FACTS = 40
_FOR_EACH_HINT = 3  # new instances in one round
_MOST_DEPTH = 3  # of lemmas that serve to show the hypotheses of others
_WORK_FOR_HYPOTHESIS = 400_000
_WORK_FOR_GUESS = 60_000
_WORK_TO_COMBINE = 600_000
_LEAST_WORK = 60_000
_TOO_LARGE_TO_OPEN = 400  # parts


class Solver(Protocol):
    def __call__(self, goal: Goal, work: float, first: Sequence[Tactic]) -> Proof | None:
        """A search of its own, which tries these tactics before the usual ones."""


@dataclass(frozen=True)
class _Step:
    """An instance with the proofs of its side conditions, and the goal that is left, if any."""

    rule: UseClaim
    sides: tuple[Proof, ...]
    rest: Goal | None


class Citing:
    """The tactic that uses a claim's hints."""

    def __init__(
        self, hints: Sequence[Hint], solve: Solver, depth: int = 0, failures: Counter[Term] | None = None
    ) -> None:
        self._failures = Counter[Term]() if failures is None else failures  # by conclusion
        self._hints, self._solve, self._depth = hints, solve, depth
        self._sides: dict[tuple[Goal, float], Proof | None] = {}
        self._exhausted: set[Goal] = set()  # goals that have all the facts that the hints give

    def __call__(self, goal: Goal, meter: Meter) -> Iterator[Offer]:
        if goal in self._exhausted:
            return
        if goal.conclusion.op == "all" and not self._depth and any(hint.is_step for hint in self._hints):
            yield Offer(InductionOverRange(), cost=0)
        is_routine = goal.conclusion.op == "eq" or _is_about_sizes(goal.conclusion)
        if (goal.conclusion.op == "ne" or (self._depth and is_routine)) and (
            proof := self._without_lemmas(goal)
        ):
            yield Offer(proof, cost=0)
        yield from known_means(goal, meter)  # before the means are closed up, which would hide them
        steps: list[_Step] = []
        current, used, tried = goal, set[UseClaim](), set[tuple[UseClaim, Goal]]()
        for turn in range(_MOST_ROUNDS):
            before = len(steps)
            for found in self._candidates(current, goal, used, meter, widely=turn > 0):
                if len(steps) >= _MOST_FACTS or (found.rule, current) in tried:
                    continue
                tried.add((found.rule, current))
                if (step := self._step(found, current, meter)) is None:
                    continue
                steps.append(step)
                used.add(step.rule)
                if step.rest is None:
                    yield Offer(_joined(steps, None), cost=0)
                    return
                current = step.rest
            if turn and len(steps) == before:
                break
            if len(steps) > before and (proof := self._combined(current, goal, meter)):
                yield Offer(_joined(steps, proof), cost=0)
                return
        if not steps and (proof := self._combined(goal, goal, meter)):
            yield Offer(proof, cost=0)
        if steps:
            self._exhausted.add(current)
            plans: list[Plan] = [then(step.rule, *step.sides, None) for step in steps]
            yield Offer(in_turn(*plans), cost=0)

    def _without_lemmas(self, goal: Goal) -> Proof | None:
        """Routine side conditions seldom need one, and one about sizes needs only the facts about sizes."""
        idle = tuple(fact for fact in goal.facts if not _is_about_sizes(fact))
        if not idle or not _is_about_sizes(goal.conclusion):
            return self._solve(goal, _WORK_FOR_GUESS, ())
        (rest,) = Forget(idle).subgoals(goal, Meter())
        proof = self._solve(prepared(rest), _WORK_FOR_GUESS, ())
        return proof and Proof(Forget(idle), (proof,))

    def _candidates(
        self, goal: Goal, start: Goal, used: set[UseClaim], meter: Meter, *, widely: bool
    ) -> list[Instance]:
        """One that is the goal comes first. The others must speak of what the goal or its lemmas do.

        Unless it looks `widely`, it matches only the conclusion itself, which is cheap and often enough.
        """
        added = goal.facts[len(start.facts) :]
        symbols = set(goal.symbols)
        targets = [part for part in parts_of(goal.conclusion, *added, *start.facts) if part.free <= symbols]
        targets = targets if widely else conjuncts(goal.conclusion)
        topics = {meaning(part) for part in parts_of(goal.conclusion, *added)}
        everything, known = {*map(meaning, goal.parts)}, {*map(meaning, goal.facts)}
        wanted = {*map(meaning, conjuncts(goal.conclusion))}
        meter.charge(10 * len(targets))
        closing, others = [], []
        for hint in self._hints:
            rated = []
            for found in instances(hint, goal, targets, meter):
                links = {*map(meaning, conjuncts(found.conclusion))}
                if found.rule in used or links <= known or _says_nothing(found.conclusion, wanted):
                    continue
                if wanted <= links and not found.rule.ranges:
                    closing.append(found)
                elif (rating := _relevance(found, topics, everything)) > 0 or self._is_owed(found):
                    rated.append((found.is_asked_for, rating, found))
            rated.sort(key=lambda entry: (not entry[0], -entry[1]))
            others += [found for _, _, found in rated[:_FOR_EACH_HINT]]
        return [*closing, *others]

    def _is_owed(self, found: Instance) -> bool:
        return found.is_asked_for and not self._depth

    def _step(self, found: Instance, goal: Goal, meter: Meter) -> _Step | None:
        try:
            subgoals = list(apply(found.rule, goal, meter))
        except FAILURES:
            meter.charge(0)  # unless it is the allowance that has run out
            return None
        is_closed = not subgoals or not _is_rest(subgoals[-1], found, goal)
        rest = None if is_closed else subgoals.pop()
        if rest == goal:
            return None
        work = _WORK_FOR_HYPOTHESIS if is_closed or found.is_asked_for else _WORK_FOR_GUESS
        sides = []
        for side in subgoals:
            if side.conclusion == goal.conclusion or (proof := self._side(side, work, found)) is None:
                return None
            sides.append(proof)
        return _Step(found.rule, tuple(sides), rest)

    def _side(self, goal: Goal, work: float, found: Instance) -> Proof | None:
        if (goal, work) not in self._sides:
            others = [hint for hint in self._hints if hint.id != found.rule.claim]
            first = (
                [Citing(others, self._solve, self._depth + 1, self._failures)]
                if self._depth < _MOST_DEPTH
                else []
            )
            self._sides[goal, work] = self._tried(goal, work, first)
        return self._sides[goal, work]

    def _tried(self, goal: Goal, work: float, first: Sequence[Tactic]) -> Proof | None:
        """A conclusion that has failed before gets less work: if a new fact helps, it mostly does at once."""
        least = _LEAST_WORK + 100 * len(goal.parts)
        proof = self._solve(goal, max(least, work / 4 ** self._failures[goal.conclusion]), first)
        self._failures[goal.conclusion] += proof is None
        return proof

    def _combined(self, goal: Goal, start: Goal, meter: Meter) -> Proof | None:
        """A proof from the facts, in which the large terms stay closed."""
        added = goal.facts[len(start.facts) :]
        for rule in abstractions(goal, added):
            try:
                last = self._solve(apply(rule, goal, meter)[-1], _WORK_TO_COMBINE, ())
            except FAILURES:
                meter.charge(0)
                continue
            if last:
                rule, last = Pruner(meter).leaner(rule, last, goal)
                if not rule.values:
                    return Proof(
                        Forget(tuple(fact for fact in goal.facts if fact not in rule.facts)), (last,)
                    )
                sides = [self._solve(side, _WORK_FOR_GUESS, ()) for side in apply(rule, goal, meter)[:-1]]
                if all(sides):
                    return Proof(rule, (*filter(None, sides), last))
        if added and len(goal.parts) <= _TOO_LARGE_TO_OPEN:
            return self._tried(goal, _WORK_TO_COMBINE / 2, ())
        return None


def _is_about_sizes(statement: Term) -> bool:
    return all(symbol.sort == INTEGER for symbol in statement.free)


def _is_rest(last: Goal, found: Instance, goal: Goal) -> bool:
    return last.conclusion == goal.conclusion and goal.conclusion not in found.hypotheses


def _says_nothing(conclusion: Term, wanted: set[bytes]) -> bool:
    return (
        conclusion.op in ("le", "eq") and len(set(conclusion.args)) == 1 and meaning(conclusion) not in wanted
    )


def _relevance(found: Instance, topics: set[bytes], everything: set[bytes]) -> float:
    """How much of its conclusion is there already, if any of it is a topic."""
    parts = [part for part in parts_of(found.conclusion) if part.sort != TRUTH and part.free]
    compound = [part for part in parts if part.op not in SYMBOLS] or parts
    if not any(meaning(part) in topics for part in compound):
        return 0
    return sum(meaning(part) in everything for part in compound) / len(compound)


def _joined(steps: Sequence[_Step], last: Proof | None) -> Proof:
    *earlier, final = steps
    proof = Proof(final.rule, (*final.sides, last) if last else final.sides)
    for step in reversed(earlier):
        proof = Proof(step.rule, (*step.sides, proof))
    return proof
