"""The search for a proof. Nothing here is trusted: `replay` checks what it finds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from boundcheck.claims.evidence import Step
from boundcheck.claims.statement import Statement
from boundcheck.kernel.definedness import Unprovable
from boundcheck.kernel.goal import Goal
from boundcheck.prove.catalogue import methods_for
from boundcheck.prove.method import GUESSING_RANK, LAST_RESORT_RANK, LOGIC_RANK, Method, Reduction
from boundcheck.prove.obligations import STATEMENT, opening, prepared
from boundcheck.prove.screen import looks_false
from boundcheck.prove.wording import worded
from boundcheck.support.meter import Meter
from boundcheck.terms.sorts import ShapeError

WORK_PER_GOAL = 2_500_000  # for each goal that the statement cannot do without
TOTAL_WORK = 10 * WORK_PER_GOAL
_MAX_COST = 5
_MAX_HEIGHT = 40
_ORDINARY_PARTS = 100
_MAX_PARTS = 3000
_FAILURES = (ArithmeticError, ShapeError, Unprovable)  # the first includes `TooLarge`


def prove(statement: Statement, meter: Meter, *, screen: bool = True) -> Step | None:
    """A proof of an expanded statement, if one is found. Raises `OutOfTime` at the meter's deadline.

    With `screen`, goals that fail at a few random points are not attempted.
    """
    parts = sum(1 for _ in statement.walk())
    if parts > _MAX_PARTS:
        return None
    # Every step on a large statement is dear and few succeed, so it gets just enough for the direct ones.
    share = min(1, max(0.03, (_ORDINARY_PARTS / parts) ** 5))
    search = _Search(meter, screen, WORK_PER_GOAL * share)
    try:
        with meter.at_most(TOTAL_WORK * share**1.5):
            first = opening(statement, meter)
            children = search.settle_all(first)
    except (*_FAILURES, _Exhausted, RecursionError):
        return None
    root = Goal((), statement.conclusion).assuming(*statement.assumptions)
    return None if children is None else _Proof(root, STATEMENT, first, children).as_step(root)


@dataclass(frozen=True)
class _Proof:
    goal: Goal
    method: str
    reduction: Reduction
    children: tuple["_Proof", ...]

    def as_step(self, parent: Goal) -> Step:
        steps = tuple(child.as_step(self.goal) for child in self.children)
        return worded(self.goal, parent, self.method, self.reduction, steps)


class _Exhausted(Exception):
    """The allowance of work is spent."""


@dataclass
class _Node:
    """What has been learned of one goal."""

    hopeless: bool
    proof: _Proof | None = None
    failed_at: float = -1  # the greatest cost that was not enough
    is_open: bool = False
    offers: dict[str, tuple[list[Reduction], Iterator[Reduction]]] = field(default_factory=dict)


class _Search:
    def __init__(self, meter: Meter, screen: bool, work_per_goal: float) -> None:
        self._meter, self._screen, self._work_per_goal = meter, screen, work_per_goal
        self._nodes: dict[Goal, _Node] = {}

    def settle_all(self, reduction: Reduction) -> tuple[_Proof, ...] | None:
        """Prove subgoals that are all needed, each with an allowance of its own."""
        if not self._is_plausible(reduction):
            return None
        proofs = []
        for goal in map(prepared, reduction.subgoals):
            if (proof := self._settle(goal)) is None:
                return None
            proofs.append(proof)
        return tuple(proofs)

    def _settle(self, goal: Goal) -> _Proof | None:
        for method in (each for each in methods_for(goal) if each.rank < LOGIC_RANK):
            for reduction in (each for each in self._offers(goal, method) if each.final):
                children = self.settle_all(reduction)
                return None if children is None else _Proof(goal, method.name, reduction, children)
        with self._meter.at_most(self._work_per_goal):
            return next(filter(None, (self._solve(goal, cost, 0) for cost in range(_MAX_COST + 1))), None)

    def _node(self, goal: Goal) -> _Node:
        if goal not in self._nodes:
            self._meter.charge(1500 + 60 * len(goal.parts))
            self._nodes[goal] = _Node(self._screen and looks_false(goal, self._meter))
        return self._nodes[goal]

    def _is_plausible(self, reduction: Reduction) -> bool:
        try:
            return not any(self._node(prepared(goal)).hopeless for goal in reduction.subgoals)
        except _FAILURES:
            self._require_allowance()
            return False

    def _solve(self, goal: Goal, cost: int, height: int) -> _Proof | None:
        node = self._node(goal)
        if node.proof or node.is_open or node.failed_at >= cost or height > _MAX_HEIGHT:
            return node.proof
        node.is_open = True
        node.proof = self._attempt(goal, cost, height)
        node.is_open, node.failed_at = False, max(cost, node.failed_at)
        return node.proof

    def _attempt(self, goal: Goal, cost: int, height: int) -> _Proof | None:
        limit = GUESSING_RANK if not cost else LAST_RESORT_RANK if height else math.inf
        for method in (each for each in methods_for(goal) if each.rank < limit):
            for reduction in self._offers(goal, method):
                left = cost - reduction.cost if reduction.subgoals else 0
                if left < 0:
                    continue
                if self._is_plausible(reduction):
                    if (children := self._solve_all(reduction, left, height + 1)) is not None:
                        return _Proof(goal, method.name, reduction, children)
                elif reduction.final:
                    self._nodes[goal].failed_at = math.inf
                if reduction.final:
                    return None
        return None

    def _solve_all(self, reduction: Reduction, cost: int, height: int) -> tuple[_Proof, ...] | None:
        proofs = []
        for goal in map(prepared, reduction.subgoals):
            if (proof := self._solve(goal, cost, height)) is None:
                return None
            proofs.append(proof)
        return tuple(proofs)

    def _offers(self, goal: Goal, method: Method) -> Iterator[Reduction]:
        """A method's reductions of a goal, each computed once and only when it is reached."""
        offers = self._node(goal).offers
        if method.name not in offers:
            offers[method.name] = [], self._generate(goal, method)
        known, rest = offers[method.name]
        yield from known[:]
        for reduction in rest:
            known.append(reduction)
            yield reduction

    def _generate(self, goal: Goal, method: Method) -> Iterator[Reduction]:
        try:
            self._meter.charge(30)
            yield from method.reductions(goal, self._meter)
        except _FAILURES:
            self._require_allowance()

    def _require_allowance(self) -> None:
        if self._meter.spent > self._meter.allowance:
            raise _Exhausted
