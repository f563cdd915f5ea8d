"""Z3, in a process that can be killed: its own limits do not bound its running time.

Hypotheses are added only when a model breaks them, since nonlinear arithmetic suffers from every one
that is not needed.
"""

import time
from dataclasses import dataclass
from functools import cache
from typing import Any

import z3

from boundcheck.lowering.signals import Meter
from boundcheck.parallel import Lost, Workers, spread

_CALL_WORK = 6000
_ROUND_WORK = 700
_WORK_PER_STEP = 0.7  # Z3 counts its own steps, the same on every machine
_MAX_ROUNDS = 60
_STEPS_PER_SECOND = 40_000  # far below its usual pace: a solver this slow has stopped counting
_LEAST_SECONDS = 3
_MEMORY = 2 * 10**9


@dataclass(frozen=True)
class Query:
    """Do the hypotheses rule out `denial`? All are in SMT-LIB, and the most promising come first."""

    unknowns: tuple[tuple[str, str], ...]  # names and sorts
    denial: str
    hypotheses: tuple[str, ...]
    steps: int
    eager: int  # this many hypotheses are there from the start
    cheap: int  # and this many are added as soon as they are broken; the others one at a time
    integers: bool = False  # whether to tell Z3 of integers, which costs it its complete procedure


@dataclass(frozen=True)
class Answer:
    used: tuple[int, ...] | None  # the hypotheses of a refutation of the denial, if one was found
    work: float


@cache
def _workers() -> Workers:
    return Workers(1, memory=_MEMORY)


def ask(query: Query, meter: Meter) -> tuple[int, ...] | None:
    meter.charge(_CALL_WORK)
    limit = min(_LEAST_SECONDS + query.steps / _STEPS_PER_SECOND, meter.deadline - time.monotonic())
    ((_, answer),) = spread(_answer, [query], _workers(), limit=max(limit, 0.001))
    # A solver that had to be killed has used up its share, whatever it had counted.
    meter.charge(3 * query.steps * _WORK_PER_STEP if isinstance(answer, Lost) else answer.work)
    return None if isinstance(answer, Lost) else answer.used


def _answer(query: Query) -> Answer:
    session = _Session(query)
    used = session.refutation()
    return Answer(
        used and session.trimmed(used), session.steps * _WORK_PER_STEP + session.rounds * _ROUND_WORK
    )


class _Session:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.context = z3.Context()  # a new one, so that the answer does not depend on earlier queries
        self.steps = self.rounds = 0
        script = [_declaration(name, sort, query.integers) for name, sort in query.unknowns]
        script += [f"(assert {formula})" for formula in (query.denial, *query.hypotheses)]
        self.denial, *self.hypotheses = z3.parse_smt2_string("".join(script), ctx=self.context)
        complete = z3.Then("simplify", "propagate-values", "solve-eqs", "qfnra-nlsat", ctx=self.context)
        self.tactics = [z3.Tactic("smt", self.context)]
        self.tactics[:0] = [] if query.integers else [complete]

    def refutation(self) -> tuple[int, ...] | None:
        used = list(range(self.query.eager))
        while self.rounds < _MAX_ROUNDS and self.steps < self.query.steps:
            verdict, solver = self._check(used, self.query.steps // 2)
            if verdict != z3.sat:
                return tuple(sorted(used)) if verdict == z3.unsat else None
            if not (broken := self._broken(solver.model(), set(used))):
                return None
            used += broken
        return None

    def trimmed(self, used: tuple[int, ...]) -> tuple[int, ...]:
        """Leave out the lemmas that the refutation can do without, as far as that is quickly seen."""
        for position in [position for position in reversed(used) if position >= self.query.cheap]:
            rest = tuple(other for other in used if other != position)
            if self._check(rest, self.query.steps // 50)[0] == z3.unsat:
                used = rest
        return used

    def _check(self, used: list[int] | tuple[int, ...], steps: int) -> tuple[Any, Any]:
        self.rounds += 1
        formulas = z3.AstVector(ctx=self.context)
        for formula in (self.denial, *(self.hypotheses[position] for position in sorted(used))):
            formulas.push(formula)
        # Each procedure is quick on some problems that defeat the other, so both get a short try first.
        for allowed in (steps // 10, steps // 2):
            for tactic in self.tactics:
                solver = tactic.solver()
                solver.set("rlimit", allowed)
                solver.add(formulas)
                verdict = solver.check()
                statistics = solver.statistics()
                if "rlimit count" in statistics.keys():  # noqa: SIM118
                    self.steps = statistics.get_key_value("rlimit count")
                if verdict != z3.unknown:
                    return verdict, solver
        return verdict, solver

    def _broken(self, model: Any, used: set[int]) -> list[int]:
        broken: list[int] = []
        for position, formula in enumerate(self.hypotheses):
            if broken and position >= self.query.cheap:
                break
            if position not in used and not z3.is_true(model.eval(formula, model_completion=True)):
                broken.append(position)
        return broken


def _declaration(name: str, sort: str, integers: bool) -> str:
    if sort == "Int" and integers:
        return f"(declare-const {name}i Int)(define-fun {name} () Real (to_real {name}i))"
    return f"(declare-const {name} {'Real' if sort == 'Int' else sort})"
