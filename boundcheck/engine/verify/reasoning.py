"""That a stored inference or induction is the one that its claim and premises give."""

from collections.abc import Iterator, Mapping, Sequence

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.graph import subject
from boundcheck.claims.reasoning import reasoning_claims
from boundcheck.claims.records import Json
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.storage import DAMAGE, result_from_json
from boundcheck.engine.narrowing import is_narrowed
from boundcheck.engine.verify.outcomes import EvidenceError, ProvedAgain, Remark, Unchecked, require
from boundcheck.engine.verify.proofs import checked_anew, is_installed


def verify_reasoning(result: Result, related: Mapping[str, Json]) -> Iterator[Remark]:
    """There is nothing to check unless they are all in the file."""
    try:
        others = {name: result_from_json(stored) for name, stored in related.items()}
    except DAMAGE:
        return  # it is reported as that result's own fault
    about = others.get(subject(result))
    if about is None or any(is_narrowed(each.claim) for each in others.values()):
        return
    require(about.claim.follows_from == result.claim.uses, "its premises are not those of its claim")
    if not others.keys() >= set(about.claim.follows_from):
        return
    derived = reasoning_claims(about.claim, [others[name].claim for name in about.claim.follows_from])
    expected = {claim.role: claim for claim in derived}
    require(result.claim.role in expected, f"its claim has no {result.claim.role} to check")
    claim = expected[result.claim.role]
    readings = list(claim.readings)
    if result.verdict.stands:
        standing = [name for name, finding in result.findings.items() if finding.verdict == result.verdict]
        readings = [name for name in standing if not _mixing(claim, name, others)][:1]
        require(readings, _mixing(claim, result.reading, others))
    if result.verdict in (Verdict.PROVED, Verdict.REFUTED):
        yield from _as_now_stated(result, claim, readings)


def _mixing(expected: Claim, reading: str, others: Mapping[str, Result]) -> str:
    """Why a reading does not count, if it rests on one that fails where another stands."""
    for claim, name in expected.relies_on.get(reading, ()):
        other = others.get(claim.id)
        if other is None or not other.verdict.stands or name not in other.findings:
            continue
        if (verdict := other.findings[name].verdict).fails:
            return f"it rests on the reading '{name}' of {claim.id}, which is {verdict}"
    return ""


def _as_now_stated(result: Result, expected: Claim, readings: Sequence[str]) -> Iterator[Remark]:
    """Evidence for another statement is worth nothing, but the verdict may be right all the same."""
    for name in readings:
        statement = expected.readings.get(name)
        if statement == result.claim.readings.get(name):
            continue
        problem = f"it is not the {expected.role} that its claim and premises give"
        if not isinstance(statement, Statement):
            raise EvidenceError(problem)
        finding = checked_anew(statement, may_prove=expected.provable)
        if finding is None or (finding.verdict.stands and not is_installed("prove")):
            yield Unchecked(f"{problem} now, and that one cannot be checked here")
            continue
        require(finding.verdict == result.verdict, f"{problem}, which is {finding.verdict}")
        words = f"{finding.verdict} again, as it is now stated"
        yield ProvedAgain(words) if finding.verdict == Verdict.PROVED else words
