"""The kernel replays a stored proof. One from schema 1 is only text, so its statement is checked anew."""

import math
from collections.abc import Mapping, Sequence
from importlib.util import find_spec

from boundcheck.claims.points import show_witness
from boundcheck.claims.result import Constant, Finding
from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import ProvedLemma, Step
from boundcheck.engine.replaying import replayed
from boundcheck.engine.verify.outcomes import EvidenceError, ProvedAgain, Remark, Unchecked, require
from boundcheck.kernel.certificates import proof_of
from boundcheck.kernel.rules.choice import ChooseConstants
from boundcheck.kernel.theorem import FAILURES, ProofError, Theorem
from boundcheck.language.claims import expression
from boundcheck.support.meter import Meter
from boundcheck.terms.plain import plain
from boundcheck.terms.term import Term, number

_EFFORT = 0.3
_OTHER_CONSTANTS = "the constants called proved are not the proof's"


def verify_proof(
    statement: Statement, proof: Step, constants: Mapping[str, Constant], lemmas: Sequence[ProvedLemma] = ()
) -> Remark:
    expanded = statement.expanded
    require(constants.keys() == {constant.name for constant in expanded.constants}, _OTHER_CONSTANTS)
    if proof.unchecked:
        require(not proof.rule, "its proof names a rule, so it is not the old text that it is marked as")
        return _prove_again(expanded, _values(expanded, constants))
    try:
        first = Theorem(statement, proof_of(proof), tuple(replayed(lemmas))).proof.rule
    except ProofError as error:
        raise EvidenceError(f"the proof does not replay: {error}") from None
    if isinstance(first, ChooseConstants):
        shown = _values(expanded, constants)
        require(list(map(plain, shown)) == list(map(plain, first.values)), _OTHER_CONSTANTS)
    return "proof"


def is_installed(package: str) -> bool:
    """Someone who trusts only the checker may have deleted `prove` and `search`."""
    return find_spec(f"boundcheck.{package}") is not None


def checked_anew(statement: Statement, *, may_prove: bool) -> Finding | None:
    """By a short search, if there is one to run."""
    if not is_installed("search"):
        return None
    from boundcheck.engine.inquiry import Inquiry

    return Inquiry(statement, math.inf, 0, _EFFORT, may_prove and is_installed("prove")).finding()


def _values(statement: Statement, constants: Mapping[str, Constant]) -> tuple[Term, ...]:
    shown = (constants[constant.name] for constant in statement.constants)
    return tuple(expression(at, *statement.given) if isinstance(at, str) else number(at) for at in shown)


def _prove_again(statement: Statement, values: tuple[Term, ...]) -> Remark:
    try:
        needed = ChooseConstants(values).statements(statement) if values else (statement,)
    except FAILURES as error:
        raise EvidenceError(f"the proof's constants will not do: {error}") from None
    if is_installed("prove") and _is_provable(statement, values):
        return ProvedAgain("new proof")
    for each in needed:
        finding = checked_anew(each, may_prove=False)
        if finding is not None and finding.verdict.fails:
            point = finding.violation.witness if finding.violation else finding.undefined_at
            place = f" at {show_witness(point)}" if point else ""
            raise EvidenceError(f"it is called proved, but `{each.conclusion}` is {finding.verdict}{place}")
    return Unchecked("its proof is from schema 1, and neither a new one nor a counterexample was found")


def _is_provable(statement: Statement, values: tuple[Term, ...]) -> bool:
    from boundcheck.engine.proving import find_theorem

    try:
        return (
            find_theorem(statement, dict(zip(statement.constants, values, strict=True)), Meter()) is not None
        )
    except Exception:  # a fault in a tactic says nothing against the result
        return False
