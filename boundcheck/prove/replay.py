"""Checking a recorded proof: each step is derived again from its certificate, and must come out the same."""

import json
from dataclasses import fields

from boundcheck.claims.evidence import Step
from boundcheck.claims.statement import Statement
from boundcheck.kernel.definedness import Unprovable
from boundcheck.kernel.goal import Goal
from boundcheck.prove.catalogue import methods_for
from boundcheck.prove.method import Reduction
from boundcheck.prove.obligations import STATEMENT, opening, prepared
from boundcheck.prove.wording import worded
from boundcheck.support.meter import Meter
from boundcheck.terms.text import excerpt

_WORK_PER_STEP = 100_000_000
_DAMAGE = (Unprovable, ArithmeticError, ValueError, TypeError, LookupError, AttributeError, RecursionError)


class ProofError(Exception):
    """A recorded proof does not prove its statement."""


def replay(statement: Statement, step: Step) -> None:
    """Raise `ProofError` unless the step proves the statement."""
    statement = statement.expanded
    root = Goal((), statement.conclusion).assuming(*statement.assumptions)
    try:
        _check(step, root, root, STATEMENT, opening(statement, Meter()))
    except _DAMAGE as error:
        raise ProofError(f"the proof cannot be followed: {error}") from error


def _check(step: Step, goal: Goal, parent: Goal, name: str, reduction: Reduction) -> None:
    expected = worded(goal, parent, name, reduction, step.steps)
    for key in (field.name for field in fields(Step) if field.name != "steps"):
        if _stored(getattr(step, key)) != _stored(getattr(expected, key)):
            raise ProofError(
                f"the step for `{excerpt(goal.conclusion)}` does not have the {key} that it should"
            )
    if len(step.steps) != len(reduction.subgoals):
        counts = f"{len(reduction.subgoals)} step(s) under it, not {len(step.steps)}"
        raise ProofError(f"the step for `{excerpt(goal.conclusion)}` needs {counts}")
    for child, subgoal in zip(step.steps, map(prepared, reduction.subgoals), strict=True):
        _check(child, subgoal, goal, child.method, _rederived(child, subgoal))


def _rederived(step: Step, goal: Goal) -> Reduction:
    method = next((each for each in methods_for(goal) if each.name == step.method), None)
    meter = Meter(allowance=_WORK_PER_STEP)
    reduction = None if method is None else method.rederive(goal, step.certificate, meter)
    if reduction is None:
        raise ProofError(f"the method {step.method!r} does not establish `{excerpt(goal.conclusion)}`")
    return reduction


def _stored(value: object) -> str:
    """As JSON, where 1 and true differ, and a tuple and a list do not."""
    return json.dumps(value, sort_keys=True)
