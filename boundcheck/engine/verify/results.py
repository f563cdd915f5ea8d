"""One stored result: that its verdict is the one that its evidence supports, and that this holds."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.drafts import under_the_guesses
from boundcheck.claims.points import Witness
from boundcheck.claims.records import Json
from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.claims.storage import checksum, result_from_json, stored_readings
from boundcheck.engine.narrowing import fixed_entries
from boundcheck.engine.verify.lemmas import verify_lemmas
from boundcheck.engine.verify.outcomes import EvidenceError, Remark, Verification, attempt, require
from boundcheck.engine.verify.points import Rechecker
from boundcheck.engine.verify.proofs import verify_proof
from boundcheck.engine.verify.text import verify_malformed, verify_text


def verify_stored(stored: Json) -> Verification:
    """One entry of a result file's `claims`."""
    return attempt(stored, lambda: evidence(stored))


def evidence(stored: Json) -> Iterator[Remark]:
    result = result_from_json(stored)
    verdicts = [entry["verdict"] for entry in stored.get("readings", [stored])]
    require(
        result.reading == stored["reading"] and verdicts == [f.verdict for f in result.findings.values()],
        "its verdict is not that of its most favourable reading",
    )
    for name, entry in stored_readings(stored).items():
        statement, finding = result.claim.readings[name], result.findings[name]
        if not result.claim.may_fail:
            require(
                not finding.verdict.fails,
                f"it is called {finding.verdict}, but it rests on a guess or an opaque term",
            )
            finding = under_the_guesses(finding)
        try:
            if isinstance(statement, Statement):
                yield from verify_text(statement, finding, entry)
            yield from verify_finding(statement, finding, result.claim.at)
        except EvidenceError as error:
            place = f"reading '{name}': " if len(result.findings) > 1 else ""
            raise EvidenceError(f"{place}{error}") from None
    has_tree = any(isinstance(statement, Statement) for statement in result.claim.readings.values())
    require(has_tree or not stored["terms"], "it holds the terms of a statement that it says cannot be built")
    require(result.claim.provable or result.verdict != Verdict.PROVED, "a special case is called a proof")
    _verify_fixed_values(result.claim)
    require("checksum" in stored, "it has been edited since it was written: its checksum is gone")
    is_unchanged = stored["checksum"] == checksum(stored)
    require(is_unchanged, "it has been edited since it was written: its checksum does not match")


def _verify_fixed_values(narrowed: Claim) -> None:
    """A variable that no reading uses leaves no trace, so any value will do for it."""
    statements = [each for each in narrowed.readings.values() if isinstance(each, Statement)]
    for name, value in narrowed.at.items():
        meanings = [entries for each in statements for entries in fixed_entries(each, name)]
        given = np.array(value, dtype=object).ravel().tolist()
        require(not meanings or not given or given in meanings, f"{name} was not fixed at the value shown")


def verify_finding(
    statement: Statement | Malformed, finding: Finding, fixed: Witness | None = None
) -> Iterator[Remark]:
    """Yields a word on each piece of evidence that passes, and raises `EvidenceError` at one that fails."""
    _require_fitting_evidence(finding, is_malformed=isinstance(statement, Malformed))
    if isinstance(statement, Malformed):
        yield from verify_malformed(statement)
        return
    rechecker = Rechecker(statement, fixed or {})
    if finding.violation is not None:
        yield rechecker.violation(finding.violation, "witness")
        if finding.worst is not None and finding.worst != finding.violation:
            rechecker.violation(finding.worst, "worst violation")
            require(finding.worst.relative >= finding.violation.relative, "the worst violation is the milder")
        if finding.mend is not None:
            rechecker.mend(finding.mend, [finding.violation, finding.worst or finding.violation])
    if finding.undefined_at is not None:
        yield rechecker.undefined(finding, finding.undefined_at)
    if finding.proof is not None:
        yield verify_proof(statement, finding.proof, finding.proved_constants, finding.lemmas)
    yield from verify_lemmas(statement, finding)
    if finding.coverage is not None:
        rechecker.coverage(finding.coverage)
    if finding.constants or finding.attained_at is not None:
        rechecker.best_constants(finding)
    if finding.evaluation:
        rechecker.evaluation(finding)
        yield "values"


def _require_fitting_evidence(finding: Finding, *, is_malformed: bool) -> None:
    main = {
        Verdict.PROVED: finding.proof,
        Verdict.REFUTED: finding.violation,
        Verdict.ILL_POSED: finding.undefined_at,
    }
    for verdict, piece in main.items():
        if piece is not None and (finding.verdict != verdict or is_malformed):
            raise EvidenceError(f"it is called {finding.verdict}, but its evidence is for {verdict}")
        if (
            piece is None
            and finding.verdict == verdict
            and not (is_malformed and verdict == Verdict.ILL_POSED)
        ):
            raise EvidenceError(f"it is called {verdict} without the evidence for that")
    if finding.proof is None and finding.proved_constants:
        raise EvidenceError("it has proved constants, but no proof")
    if finding.violation is None and (finding.worst or finding.mend):
        raise EvidenceError(f"it is called {finding.verdict}, but its evidence is for {Verdict.REFUTED}")
    if finding.verdict == Verdict.TESTED and (is_malformed or finding.coverage is None):
        raise EvidenceError("it is called tested without an account of what was tried")
