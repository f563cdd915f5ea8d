"""Replay. To make a `Theorem` is to check its proof, so there is no other way to `proved`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from boundcheck.claims.statement import Statement
from boundcheck.kernel.definedness import Unprovable
from boundcheck.kernel.goal import Goal, is_reserved
from boundcheck.kernel.rule import Proof, Rejected, Rule, require
from boundcheck.kernel.rules.choice import ChooseConstants
from boundcheck.kernel.rules.claims import UseClaim, claims_used
from boundcheck.kernel.rules.definedness import Defined, Opening, prepared
from boundcheck.support.meter import Meter
from boundcheck.terms.term import SYMBOLS, Term
from boundcheck.terms.text import excerpt

Need = TypeVar("Need", Goal, Statement)
_WORK_PER_STEP = 100_000_000
# What a certificate that was not made for its goal can raise. `ShapeError` is a `ValueError`.
FAILURES = (Rejected, Unprovable, ArithmeticError, ValueError, TypeError, LookupError, RecursionError)


class ProofError(Exception):
    """A proof does not prove its statement."""


@dataclass(frozen=True)
class Inference:
    """A step that has been checked, with the goal that it established."""

    goal: Goal
    rule: Rule
    steps: tuple[Inference, ...]


@dataclass(frozen=True)
class Derivation:
    """Raises `ProofError` unless the proof proves the statement, given the claims that it uses."""

    statement: Statement
    proof: Proof
    inference: Inference = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "inference", _of_statement(self.statement.expanded, self.proof))

    @property
    def uses(self) -> tuple[UseClaim, ...]:
        return tuple(claims_used(self.proof))


@dataclass(frozen=True)
class Theorem(Derivation):
    """A derivation with a theorem for each claim that it uses. Those come first, so there is no cycle."""

    lemmas: tuple[Theorem, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        known = {lemma.established for lemma in self.lemmas if isinstance(lemma, Theorem)}
        if unproved := [use.claim for use in self.uses if use.statement not in known]:
            raise ProofError(f"it uses {unproved[0]}, which is not proved")

    @cached_property
    def established(self) -> Statement:
        """The statement as other proofs may use it: expanded, with this proof's values for any constants."""
        rule, statement = self.proof.rule, self.statement.expanded
        return rule.statements(statement)[-1] if isinstance(rule, ChooseConstants) else statement


def apply(rule: Rule, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
    """The subgoals of a prepared goal, themselves prepared. Raises one of `FAILURES`."""
    require(goal.defined or isinstance(rule, Defined), "the goal is not known to be defined")
    _require_known_symbols(rule, goal)
    return tuple(map(prepared, rule.subgoals(goal, meter)))


def _require_known_symbols(rule: Rule, goal: Goal) -> None:
    """A new variable might have an empty domain, and then every subgoal would hold. A new recurrence might
    have no value."""
    new = rule.new_indices()
    require(all(symbol.op == "index" and symbol not in goal.symbols for symbol in new), "an index is not new")
    known = {*goal.symbols, *new}
    for term in rule.terms():
        require(term.free <= known, "the certificate names a variable that is not in its goal")
        for part in term.walk():
            require(part.op not in SYMBOLS or not is_reserved(part), "the certificate uses a reserved name")
            _require_no_capture(part)
            require(part.op != "system" or goal.mentions(part), "the certificate brings a new recurrence")


def _require_no_capture(binder: Term) -> None:
    """If a variable's domain held the bound symbol, each instance would speak of a new variable."""
    if binder.bound:
        others = (symbol for symbol in binder.free.difference(binder.bound) if symbol.op == "variable")
        require(all(symbol.free.isdisjoint(binder.bound) for symbol in others), "a binder enters a domain")


def _of_statement(statement: Statement, proof: Proof) -> Inference:
    goal = Goal((), statement.conclusion).assuming(*statement.assumptions)
    try:
        for part in statement.walk():
            _require_no_capture(part)
        if isinstance(proof.rule, ChooseConstants):
            return _with_steps(goal, proof, proof.rule.statements(statement), _of_statement)
        if isinstance(proof.rule, Opening):
            return _with_steps(goal, proof, proof.rule.goals(statement), _of_goal)
    except FAILURES as error:
        raise _refusal(proof.rule, goal, error) from error
    raise ProofError("the first step does not open the statement")


def _of_goal(goal: Goal, proof: Proof) -> Inference:
    try:
        subgoals = apply(proof.rule, goal, Meter(allowance=_WORK_PER_STEP))
    except FAILURES as error:
        raise _refusal(proof.rule, goal, error) from error
    return _with_steps(goal, proof, subgoals, _of_goal)


def _with_steps(
    goal: Goal, proof: Proof, needs: tuple[Need, ...], check: Callable[[Need, Proof], Inference]
) -> Inference:
    if len(proof.steps) != len(needs):
        raise _refusal(proof.rule, goal, f"it needs {len(needs)} step(s) under it, not {len(proof.steps)}")
    return Inference(goal, proof.rule, tuple(map(check, needs, proof.steps)))


def _refusal(rule: Rule, goal: Goal, cause: Exception | str) -> ProofError:
    return ProofError(f"the rule {rule.name!r} does not establish `{excerpt(goal.conclusion)}`: {cause}")
