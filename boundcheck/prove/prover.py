"""The search for a proof: iterative deepening over what the tactics offer."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from boundcheck.claims.statement import Statement
from boundcheck.kernel.definedness import Unprovable
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Proof, Rejected
from boundcheck.kernel.rules.definedness import Opening, of_statement
from boundcheck.prove.arithmetic import is_contradictory
from boundcheck.prove.catalogue import DIRECT, GUESSES, LAST_RESORTS, WITH_HINTS
from boundcheck.prove.citing.in_order import InOrder
from boundcheck.prove.citing.instances import Hint
from boundcheck.prove.citing.pruning import Pruner
from boundcheck.prove.citing.tactic import Solver
from boundcheck.prove.leftovers import Attempt
from boundcheck.prove.plans import (
    Offer,
    Open,
    Outline,
    Sketch,
    Tactic,
    beyond_intervals,
    completed,
    definedness_of,
    open_goals,
    outlined,
)
from boundcheck.prove.screen import looks_false
from boundcheck.prove.tactics.logic import connectives
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.logic import TRUE, equal
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import unprovided
from boundcheck.terms.sorts import ShapeError

WORK_PER_GOAL = 2_500_000  # for each goal that the statement cannot do without
TOTAL_WORK = 10 * WORK_PER_GOAL
_WORK_WITH_HINTS = 4 * WORK_PER_GOAL
_WORK_FOR_THE_REST = 400_000  # for a goal that a failed search never reached
_MAX_COST = 5
_MAX_HEIGHT = 40
_ORDINARY_PARTS = 100
_MAX_PARTS = 3000
_MAX_PARTS_TO_EXPLAIN = 200  # a larger statement is hardly searched, so where that stopped says little
_FAILURES = (ArithmeticError, ShapeError, Unprovable, Rejected)  # the first includes `TooLarge`


def prove(
    statement: Statement,
    meter: Meter,
    *,
    screen: bool = True,
    hints: Sequence[Hint] = (),
    record: list[Attempt] | None = None,
) -> Proof | None:
    """A proof of an expanded statement, if one is found. Raises `OutOfTime` at the meter's deadline.

    With `screen`, goals that fail at a few random points are not attempted. Each search adds itself to
    `record`, so that it can be asked later where it stopped.
    """
    record = [] if record is None else record
    if hints and (proof := _from_hints(statement, meter, screen, hints, record)):
        return proof
    parts = sum(1 for _ in statement.walk())
    if parts > _MAX_PARTS:
        return None
    # Every step on a large statement is expensive and few succeed, so it gets enough for the direct ones.
    share = min(1, max(0.03, (_ORDINARY_PARTS / parts) ** 5))
    search = _Search(meter, screen, WORK_PER_GOAL * share)
    try:
        with meter.at_most(TOTAL_WORK * share**1.5):
            if (opening := _opening(statement, meter)) is None:
                return None
            steps = tuple(outlined(None, goal, meter) for goal in opening.goals(statement))
            if parts <= _MAX_PARTS_TO_EXPLAIN:
                record.append(Attempt(search, Sketch(opening, steps), meter))
            return search.prove_essential(Sketch(opening, steps))
    except (*_FAILURES, _Exhausted, RecursionError):
        return None


def _from_hints(
    statement: Statement, meter: Meter, screen: bool, hints: Sequence[Hint], record: list[Attempt]
) -> Proof | None:
    """However large the statement is, since lemmas may spare the search from looking inside it."""

    def solve(goal: Goal, work: float, first: Sequence[Tactic]) -> Proof | None:
        with suppress(*_FAILURES, _Exhausted), meter.at_most(work):
            return _Search(meter, screen, work, first).prove_essential(outlined(None, goal, meter))
        meter.charge(0)  # the allowance of whoever asked may have run out too
        return None

    search = _Search(meter, screen, _WORK_WITH_HINTS, [make(hints, solve) for make in WITH_HINTS])
    try:
        with meter.at_most(4 * _WORK_WITH_HINTS):
            if (opening := _opening(statement, meter)) is None:
                return None
            goals = opening.goals(statement)
            if (proof := _in_order(opening, goals, hints, solve, meter)) is None:
                steps = tuple(outlined(None, goal, meter) for goal in goals)
                record.append(Attempt(search, Sketch(opening, steps), meter))
                proof = search.prove_essential(record[-1].opening)
            elif sum(1 for _ in statement.walk()) > _ORDINARY_PARTS:
                return proof  # its author chose each instance, and pruning would replay it once for each
        return proof and Proof(opening, tuple(map(Pruner(meter).pruned, proof.steps, goals)))
    except (*_FAILURES, _Exhausted, RecursionError):
        return None


def _in_order(
    opening: Opening, goals: Sequence[Goal], hints: Sequence[Hint], solve: Solver, meter: Meter
) -> Proof | None:
    if not any(hint.values for hint in hints):
        return None
    *conditions, main = goals
    reader = InOrder(solve, meter)
    with suppress(*_FAILURES), meter.at_most(_WORK_WITH_HINTS):
        last = reader.follow(main, hints)
        return Proof(opening, (*(reader.follow(condition, ()) for condition in conditions), last))
    return None


def _opening(statement: Statement, meter: Meter) -> Opening | None:
    """The first step of any proof, unless the hypotheses contradict each other."""
    opening = Opening(beyond_intervals(lambda is_apart: of_statement(statement, is_apart)))
    return None if _has_contradictory_hypotheses(statement, meter) else opening


def _has_contradictory_hypotheses(statement: Statement, meter: Meter) -> bool:
    """Anything would follow from them, and that is no answer to give."""
    numbers = [symbol for symbol in statement.variables if is_scalar(symbol)]
    is_bounded = any(not any(map(is_infinite, symbol.args[0].args)) for symbol in numbers)
    facts = [*map(unprovided, statement.assumptions), *(equal(symbol, symbol) for symbol in numbers)]
    may_be_empty = is_bounded or bool(statement.assumptions)
    return may_be_empty and is_contradictory(Goal((), TRUE).assuming(*facts), meter)


class _Exhausted(Exception):
    """The allowance of work is spent."""


Outlined = tuple[Offer, Outline]


@dataclass
class _Node:
    """What has been learned of one open goal."""

    hopeless: bool
    proof: Proof | None = None
    failed_at: float = -1  # the greatest cost that was not enough
    is_open: bool = False
    offers: dict[Tactic, tuple[list[Outlined], Iterator[Outlined]]] = field(default_factory=dict)


class _Search:
    def __init__(
        self, meter: Meter, screen: bool, work_per_goal: float, first: Sequence[Tactic] = ()
    ) -> None:
        self._first = tuple(first)  # tried before the usual tactics
        self._meter, self._screen, self._work_per_goal = meter, screen, work_per_goal
        self._nodes: dict[Open, _Node] = {}

    def prove_essential(self, outline: Outline) -> Proof | None:
        """Its open goals are all needed, so each has an allowance of its own."""
        return self._complete(outline, self._essential) if self._is_plausible(outline) else None

    def tried(self, wanted: Open) -> list[Outlined]:
        offers = self._nodes[wanted].offers.values() if wanted in self._nodes else ()
        screened = {each for each, node in self._nodes.items() if not node.hopeless}
        return [pair for known, _ in offers for pair in known if screened.issuperset(open_goals(pair[1]))]

    def closes(self, wanted: Open) -> bool:
        with suppress(*_FAILURES, _Exhausted, RecursionError), self._meter.at_most(_WORK_FOR_THE_REST):
            if not (node := self._node(wanted)).offers and not node.hopeless:
                self._essential(wanted)
        return wanted in self._nodes and self._nodes[wanted].proof is not None

    def _essential(self, wanted: Open) -> Proof | None:
        for _, outline in self._offers(wanted, connectives if wanted.goal.defined else _defined):
            self._node(wanted).proof = self.prove_essential(outline)
            return self._node(wanted).proof
        with self._meter.at_most(self._work_per_goal):
            return next(filter(None, (self._solve(wanted, cost, 0) for cost in range(_MAX_COST + 1))), None)

    def _complete(
        self, outline: Outline, solve: Callable[[Open], Proof | None], *, last_first: bool = False
    ) -> Proof | None:
        pending, proofs = list(open_goals(outline)), {}
        for wanted in [*pending[-1:], *pending[:-1]] if last_first else pending:
            if (proof := solve(wanted)) is None:
                return None
            proofs[wanted] = proof
        return completed(outline, proofs)

    def _node(self, wanted: Open) -> _Node:
        if wanted not in self._nodes:
            is_general = wanted.tactic is None  # a tactic that names its successor knows the goal to be true
            self._meter.charge(1500 + 60 * len(wanted.goal.parts) if is_general else 100)
            self._nodes[wanted] = _Node(is_general and self._screen and looks_false(wanted.goal, self._meter))
        return self._nodes[wanted]

    def _is_plausible(self, outline: Outline) -> bool:
        try:
            return not any(self._node(wanted).hopeless for wanted in open_goals(outline))
        except _FAILURES:
            self._require_allowance()
            return False

    def _solve(self, wanted: Open, cost: int, height: int) -> Proof | None:
        node = self._node(wanted)
        if node.proof or node.is_open or node.failed_at >= cost or height > _MAX_HEIGHT:
            return node.proof
        node.is_open = True
        node.proof = self._attempt(wanted, cost, height)
        node.is_open, node.failed_at = False, max(cost, node.failed_at)
        return node.proof

    def _attempt(self, wanted: Open, cost: int, height: int) -> Proof | None:
        for tactic in _tactics(wanted, cost, height, self._first):
            for offer, outline in self._offers(wanted, tactic):
                left = cost - offer.cost if any(open_goals(outline)) else 0
                if left < 0:
                    continue
                if self._is_plausible(outline):
                    solve = partial(self._solve, cost=left, height=height + 1)
                    if proof := self._complete(outline, solve, last_first=offer.last_first):
                        return proof
                elif offer.final:
                    self._nodes[wanted].failed_at = math.inf
                if offer.final:
                    return None
        return None

    def _offers(self, wanted: Open, tactic: Tactic) -> Iterator[Outlined]:
        """What a tactic offers for a goal, each computed once and only when it is reached."""
        offers = self._node(wanted).offers
        if tactic not in offers:
            offers[tactic] = [], self._generate(wanted.goal, tactic)
        known, rest = offers[tactic]
        yield from known[:]
        for offer in rest:
            known.append(offer)
            yield offer

    def _generate(self, goal: Goal, tactic: Tactic) -> Iterator[Outlined]:
        with self._giving_up():
            self._meter.charge(30)
            for offer in tactic(goal, self._meter):
                outline = None
                with self._giving_up():
                    outline = outlined(offer.plan, goal, self._meter)
                if outline is not None:
                    yield offer, outline

    @contextmanager
    def _giving_up(self) -> Iterator[None]:
        """A tactic or a rule may fail, and the search goes on while it has work to spend."""
        try:
            yield
        except _FAILURES:
            self._require_allowance()

    def _require_allowance(self) -> None:
        if self._meter.spent > self._meter.allowance:
            raise _Exhausted


def _tactics(wanted: Open, cost: int, height: int, first: tuple[Tactic, ...]) -> tuple[Tactic, ...]:
    if not wanted.goal.defined:
        return (_defined,)
    if wanted.tactic is not None:
        return (wanted.tactic,)
    if not cost:
        return *first, *DIRECT
    return (*first, *DIRECT, *GUESSES) if height else (*first, *DIRECT, *GUESSES, *LAST_RESORTS)


def _defined(goal: Goal, meter: Meter) -> Iterator[Offer]:
    yield Offer(definedness_of(goal), cost=0, final=True)
