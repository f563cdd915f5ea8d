"""Whether polynomial constraints can all hold, by Z3.

This runs in the solver's process, which starts at once only because nothing else is imported.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import z3

WORK_PER_STEP = 0.7  # Z3 counts its own steps, the same on every machine
_CHECK_WORK = 700
# The same whatever the budget, so that what a small one shows, a larger one shows too.
_ALLOWANCES = (5_000, 25_000, 200_000, 4_000_000)


@dataclass(frozen=True)
class Query:
    unknowns: tuple[tuple[str, str], ...]  # names and sorts
    formulas: tuple[str, ...]  # in SMT-LIB
    steps: int


class Session:
    def __init__(self, query: Query) -> None:
        self._context = z3.Context()  # a new one, so that the answer does not depend on earlier queries
        self.steps = self.checks = 0
        script = [_declaration(name, sort) for name, sort in query.unknowns]
        script += [f"(assert {formula})" for formula in query.formulas]
        self.formulas = list(z3.parse_smt2_string("".join(script), ctx=self._context))
        self._tactics = [z3.Tactic("smt", self._context)]
        if all(sort != "Int" for _, sort in query.unknowns):  # integers cost Z3 its complete procedure
            complete = z3.Then("simplify", "propagate-values", "solve-eqs", "qfnra-nlsat", ctx=self._context)
            self._tactics.insert(0, complete)

    @property
    def work(self) -> float:
        return self.steps * WORK_PER_STEP + self.checks * _CHECK_WORK

    def check(
        self, formulas: Iterable[z3.BoolRef], allowances: Sequence[int], tracked: Sequence[z3.BoolRef] = ()
    ) -> z3.CheckSatResult:
        """Each procedure is quick on some problems that defeat the other, so they take turns.

        Afterwards `solver` has a model, or a core of those further formulas that are tracked.
        """
        self.checks += 1
        asserted = z3.AstVector(ctx=self._context)
        for formula in formulas:
            asserted.push(formula)
        for allowed in allowances:
            for tactic in self._tactics:
                self.solver = tactic.solver()
                self.solver.set(rlimit=allowed, unsat_core=bool(tracked))
                self.solver.add(asserted)
                verdict = self.solver.check(*tracked)
                statistics = self.solver.statistics()
                if "rlimit count" in statistics.keys():  # noqa: SIM118
                    self.steps = statistics.get_key_value("rlimit count")
                if verdict != z3.unknown:
                    return verdict
        return z3.unknown


def is_unsatisfiable(query: Query) -> tuple[bool, float]:
    """With the work that it took."""
    session = Session(query)
    verdict = session.check(session.formulas, [allowed for allowed in _ALLOWANCES if allowed <= query.steps])
    return verdict == z3.unsat, session.work


def _declaration(name: str, sort: str) -> str:
    if sort == "Int":
        return f"(declare-const {name}i Int)(define-fun {name} () Real (to_real {name}i))"
    return f"(declare-const {name} {sort})"
