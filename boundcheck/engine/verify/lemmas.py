"""That a result rests on what it says, and that its lemmas are the claims of those names in its file."""

from collections.abc import Iterator, Mapping

from boundcheck.claims.graph import subject
from boundcheck.claims.records import Json
from boundcheck.claims.result import Finding, Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import Step
from boundcheck.claims.storage import DAMAGE, result_from_json
from boundcheck.engine.narrowing import is_narrowed
from boundcheck.engine.replaying import established, replayed
from boundcheck.engine.verify.outcomes import EvidenceError, require
from boundcheck.kernel.certificates import proof_of
from boundcheck.kernel.rules.claims import UseClaim, claims_used
from boundcheck.kernel.theorem import Derivation, ProofError


def verify_lemmas(statement: Statement, finding: Finding) -> Iterator[str]:
    """Each claim that its proof uses has a proof of its own here, or else is one on which it rests."""
    require(not (finding.proof and finding.rests_on), "it is called proved, but rests on unproved claims")
    try:
        uses = uses_in(finding.proof or finding.conditional_proof)
        known = established(finding.lemmas)
        if finding.conditional_proof is not None:
            require(finding.rests_on, "it has a conditional proof, but no condition")
            Derivation(statement, proof_of(finding.conditional_proof))
            yield "conditional proof"
    except ProofError as error:
        raise EvidenceError(f"the proof does not replay: {error}") from None
    unproved = {use.claim for use in uses if (use.claim, use.statement) not in known}
    if unproved != set(finding.rests_on):
        raise EvidenceError(
            f"its proof rests on {', '.join(sorted(unproved)) or 'nothing'}, which is not what it says"
        )


def names_used(step: object) -> Iterator[str]:
    """The ids in a stored proof, which may be damaged."""
    if isinstance(step, dict):
        certificate, steps = step.get("certificate"), step.get("steps")
        if step.get("rule") == UseClaim.name and isinstance(certificate, dict):
            yield str(certificate.get("claim"))
        if isinstance(steps, list):
            yield from (name for each in steps for name in names_used(each))


def verify_against_file(result: Result, related: Mapping[str, Json]) -> None:
    """A lemma that was narrowed to some values is another claim, and one that is damaged fails by itself."""
    for finding in result.findings.values():
        for use in uses_in(finding.proof or finding.conditional_proof):
            require(_may_use(result, use.claim), f"its proof uses {use.claim}, which it does not cite")
            try:
                other = result_from_json(related[use.claim])
            except DAMAGE:
                continue
            if is_narrowed(other.claim):
                continue
            proofs = zip(finding.lemmas, replayed(finding.lemmas), strict=True)
            used = {use.statement}  # and the same before its constants had values
            used |= {lemma.statement for lemma, theorem in proofs if theorem.established == use.statement}
            verdicts = [
                other.findings[name].verdict
                for name, each in other.claim.readings.items()
                if isinstance(each, Statement) and each.expanded in used
            ]
            require(verdicts, f"its proof uses {use.claim}, which now says something else")
            is_sound = use.claim in finding.rests_on or not all(verdict.fails for verdict in verdicts)
            require(is_sound, f"its proof uses {use.claim}, which is {verdicts[0]}")


def _may_use(result: Result, name: str) -> bool:
    is_reasoning = name.rpartition("/")[0] == subject(result)
    return name != result.id and (is_reasoning or name in result.claim.premises)


def uses_in(step: Step | None) -> list[UseClaim]:
    return list(claims_used(proof_of(step))) if step and not step.unchecked else []
