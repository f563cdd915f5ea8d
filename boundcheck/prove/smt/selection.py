"""Which hypotheses Z3 needs. This runs in the solver's process, so it imports nothing heavy.

A hypothesis is added only when a model breaks it, since nonlinear arithmetic suffers from every one that is
not needed.
"""

import z3

from boundcheck.numbers.constraints import Query, Session

_MAX_ROUNDS = 60
_LEAST_TRIMMING = 1000  # steps


def needed(query: Query, *, eager: int, cheap: int, trim: bool) -> tuple[list[int] | None, float]:
    """The positions of hypotheses that rule out the first formula, if some are found, and the work.

    The hypotheses are the other formulas, the most promising first. So many are there from the start as
    `eager`, so many are added as soon as they are broken as `cheap`, and the rest one at a time.
    """
    session, used = Session(query), list(range(eager))
    denial, *hypotheses = session.formulas
    while session.checks < _MAX_ROUNDS and session.steps < query.steps:
        before = session.steps
        given = [denial, *(hypotheses[position] for position in used)]
        verdict = session.check(given, [query.steps // 20, query.steps // 4])
        if verdict == z3.unsat:
            if trim:
                used = _trimmed(session, used, session.steps - before, query.steps // 4)
            return used, session.work
        if verdict == z3.unknown or not (broken := _broken(session, set(used), cheap)):
            break
        used = sorted(used + broken)
    return None, session.work


def _broken(session: Session, used: set[int], cheap: int) -> list[int]:
    model, broken = session.solver.model(), list[int]()
    for position, formula in enumerate(session.formulas[1:]):
        if broken and position >= cheap:
            break
        if position not in used and not z3.is_true(model.eval(formula, model_completion=True)):
            broken.append(position)
    return broken


def _trimmed(session: Session, used: list[int], cost: int, budget: int) -> list[int]:
    """Leave out each hypothesis without which the refutation costs little more, while the budget lasts."""
    denial, *hypotheses = session.formulas
    limit, allowed = session.steps + budget, _LEAST_TRIMMING + 2 * cost

    def core(positions: list[int]) -> list[int] | None:
        tracked = [hypotheses[position] for position in positions]
        if session.steps > limit or session.check([denial], [allowed], tracked) != z3.unsat:
            return None
        kept = {formula.get_id() for formula in session.solver.unsat_core()}
        return [position for position in positions if hypotheses[position].get_id() in kept]

    if used and (smaller := core(used)) is not None:
        used = smaller
    for position in reversed(used):
        if position in used and (smaller := core([other for other in used if other != position])) is not None:
            used = smaller
    return used
