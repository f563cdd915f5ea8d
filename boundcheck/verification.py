"""Re-checking the evidence in a stored result, without searching and without the files that it came from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath

import boundcheck.vocabulary  # noqa: F401
from boundcheck.certify.constants import defeat_every_value
from boundcheck.certify.examination import MAX_ERROR, examine
from boundcheck.certify.outcomes import Holds, NotDefined
from boundcheck.certify.second_opinion import second_opinion
from boundcheck.claims.claim import Verdict
from boundcheck.claims.evidence import Shown, Step, Violation
from boundcheck.claims.points import Witness, as_point
from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.claims.storage import DAMAGE, result_from_json, stored_readings
from boundcheck.existence import chosen, with_values
from boundcheck.lowering.signals import Meter

_SHOWN_ERROR = 1e-5  # relative; values are shown to seven digits or more


class EvidenceError(ValueError):
    pass


@dataclass(frozen=True)
class Verification:
    id: str
    verdict: str
    ok: bool
    checked: tuple[str, ...] = ()  # the kinds of evidence that passed
    problem: str = ""


def verify_stored(stored: dict[str, Any]) -> Verification:
    """One entry of a result file's `claims`."""
    name, verdict = str(stored["id"]), str(stored.get("verdict"))
    try:
        return Verification(name, verdict, True, tuple(dict.fromkeys(_evidence(stored))))
    except EvidenceError as error:
        return Verification(name, verdict, False, problem=str(error))
    except DAMAGE as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        return Verification(name, verdict, False, problem=f"the result is damaged: {cause}")


def _evidence(stored: dict[str, Any]) -> Iterator[str]:
    result = result_from_json(stored)
    if result.verdict != stored["verdict"]:
        raise EvidenceError("its verdict is not that of its most favourable reading")
    for name, entry in stored_readings(stored).items():
        statement = result.claim.readings[name]
        try:
            if isinstance(statement, Statement) and statement.as_text() != entry["statement"]:
                raise EvidenceError("the statement shown is not the one that was checked")
            yield from verify_finding(statement, result.findings[name])
        except EvidenceError as error:
            raise EvidenceError(
                f"reading '{name}': {error}" if len(result.findings) > 1 else str(error)
            ) from None


def verify_finding(statement: Statement | Malformed, finding: Finding) -> Iterator[str]:
    """Yields a word on each piece of evidence that passes, and raises `EvidenceError` at one that fails."""
    evidence = {
        Verdict.PROVED: finding.proof,
        Verdict.REFUTED: finding.violation,
        Verdict.ILL_POSED: finding.undefined_at,
    }
    is_malformed = isinstance(statement, Malformed)
    for verdict, piece in evidence.items():
        if piece is not None and (finding.verdict != verdict or is_malformed):
            raise EvidenceError(f"it is called {finding.verdict}, but its evidence is for {verdict}")
        if (
            piece is None
            and finding.verdict == verdict
            and not (is_malformed and verdict == Verdict.ILL_POSED)
        ):
            raise EvidenceError(f"it is called {verdict} without the evidence for that")
    if isinstance(statement, Malformed):
        return
    if finding.violation is not None:
        yield _verify_violation(statement, finding.violation, "witness")
    if finding.worst is not None and finding.worst != finding.violation:
        _verify_violation(statement, finding.worst, "worst violation")
    if finding.undefined_at is not None:
        yield _verify_undefined(statement, finding.undefined_at)
    if finding.proof is not None:
        yield _verify_proof(statement, finding.proof)


def _verify_violation(statement: Statement, stored: Violation, role: str) -> str:
    point = as_point(stored.witness, statement.expanded.variables)
    if statement.constants:
        if defeat_every_value(statement, point, stored.family, Meter()) is None:
            raise EvidenceError(f"the {role} does not defeat every value of the constants")
        return "witness, for every constant"
    if stored.sampling is not None and not 0 < stored.sampling.error <= MAX_ERROR:
        raise EvidenceError(f"the sample's chance of error is not within {MAX_ERROR}")
    outcome = examine(statement, point, Meter(), sampling=stored.sampling)
    if not isinstance(outcome, Violation):
        cause = "the statement holds there" if isinstance(outcome, Holds) else outcome.reason
        raise EvidenceError(f"the {role} is no counterexample: {cause}")
    if (stored.link, stored.indices) != (outcome.link, outcome.indices):
        raise EvidenceError(f"the {role} breaks another part of the statement than the one named")
    if not (_reads_as(stored.left, outcome.left) and _reads_as(stored.right, outcome.right)):
        raise EvidenceError(f"the two sides do not have the values given for them at the {role}")
    opinion = second_opinion(outcome, point)
    if opinion == "disagrees":
        raise EvidenceError(f"mpmath finds other values for the two sides at the {role}")
    return f"witness ({outcome.method}{', mpmath agrees' * (opinion == 'agrees')})"


def _reads_as(stored: Shown | None, found: Shown | None) -> bool:
    """By value, since another precision may show other digits. An interval gives no value to hold it to."""
    if isinstance(stored, list) and isinstance(found, list):
        return len(stored) == len(found) and all(map(_reads_as, stored, found))
    if not isinstance(stored, str) or not isinstance(found, str):
        return stored == found
    if "±" in stored + found:
        return True
    values = (mpmath.mpf(text.removeprefix("≈")) for text in (stored, found))
    return bool(mpmath.almosteq(*values, rel_eps=_SHOWN_ERROR, abs_eps=0))


def _verify_undefined(statement: Statement, witness: Witness) -> str:
    symbols = (*statement.expanded.constants, *statement.expanded.variables)
    if not isinstance(examine(statement, as_point(witness, symbols), Meter()), NotDefined):
        raise EvidenceError("the statement is not undefined at its point")
    return "undefined point"


def _verify_proof(statement: Statement, proof: Step) -> str:
    from boundcheck.prove.replay import ProofError, replay

    if statement.constants:
        values = {
            constant: Fraction(proof.certificate[constant.name]) for constant in statement.expanded.constants
        }
        if proof != chosen(proof.steps[0], values):
            raise EvidenceError("the proof's first step does not name the constants")
        statement, proof = with_values(statement, values), proof.steps[0]
    try:
        replay(statement.expanded, proof)
    except ProofError as error:
        raise EvidenceError(f"the proof does not replay: {error}") from None
    return "proof"
