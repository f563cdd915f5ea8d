"""One question to Z3. It imports nothing else of the package, so that the solver's process starts at once.

Hypotheses are added only when a model breaks them, since nonlinear arithmetic suffers from every one
that is not needed.
"""

from dataclasses import dataclass
from typing import Any

import z3

WORK_PER_STEP = 0.7  # Z3 counts its own steps, the same on every machine
_ROUND_WORK = 700
_MAX_ROUNDS = 60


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


def answer_to(query: Query) -> Answer:
    session = _Session(query)
    used = session.refutation()
    return Answer(
        used and session.trimmed(used), session.steps * WORK_PER_STEP + session.rounds * _ROUND_WORK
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
