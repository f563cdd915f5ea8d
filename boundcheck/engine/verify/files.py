"""Re-checking whole result files: each claim's evidence, and what the file says of its claims together."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.graph import ProofGraph, subject
from boundcheck.claims.reasoning import reasoning_claims
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.storage import DAMAGE, Json, read_document, result_from_json
from boundcheck.engine.inquiry import Inquiry
from boundcheck.engine.verify.results import Verification, attempt, require, verify_stored
from boundcheck.support.errors import InputError

Entry = tuple[Json, Mapping[str, Json]]  # a stored claim and, by id, those that its reasoning is about
_EFFORT = 0.3  # for reasoning that is now stated otherwise


@dataclass(frozen=True)
class Verified:
    """What `verify` found. It is true if all is sound, and iterates over the claims."""

    claims: tuple[Verification, ...]
    papers: tuple[Verification, ...] = ()  # the summaries of root causes and theorems

    @property
    def ok(self) -> bool:
        return all(check.ok for check in (*self.claims, *self.papers))

    @property
    def damaged(self) -> list[Verification]:
        return [check for check in (*self.claims, *self.papers) if check.damaged]

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Verification]:
        return iter(self.claims)


def verify(path: str | PathLike[str]) -> Verified:
    """Re-check every witness and proof in a result file. Raises `InputError` if the file is damaged."""
    document = read_document(Path(path))
    verified = Verified(tuple(map(verify_entry, entries(document))), tuple(verify_summaries(document)))
    require_whole(Path(path), verified)
    return verified


def require_whole(path: Path, verified: Verified) -> None:
    if damaged := verified.damaged:
        others = f" (and {len(damaged) - 1} more)" if damaged[1:] else ""
        raise InputError(f"{path}, '{damaged[0].id}'{others}: {damaged[0].problem}")


def entries(document: Json) -> list[Entry]:
    """Each claim with all that checking it needs, so that it can be sent to a worker."""
    by_id = {(str(stored.get("paper")), str(stored["id"])): stored for stored in document["claims"]}
    found: list[Entry] = []
    for stored in document["claims"]:
        names = []
        if "role" in stored:
            about, premises = str(stored["id"]).rpartition("/")[0], stored.get("uses")
            names = [about, f"{about}/base", *map(str, premises if isinstance(premises, list) else ())]
        keys = [(str(stored.get("paper")), name) for name in names]
        found.append((stored, {key[1]: by_id[key] for key in keys if key in by_id}))
    return found


def verify_entry(entry: Entry) -> Verification:
    stored, related = entry
    own = verify_stored(stored)
    if not own.ok or not related:
        return own
    return attempt(stored, lambda: (*own.checked, *_reasoning(result_from_json(stored), related)))


def _reasoning(result: Result, related: Mapping[str, Json]) -> Iterator[str]:
    """That an inference or an induction is the one that its claim and premises give, if they are all here."""
    try:
        others = {name: result_from_json(stored) for name, stored in related.items()}
    except DAMAGE:
        return  # it is reported as that result's own fault
    about = others.get(subject(result))
    if about is None or any(each.claim.at for each in (result, *others.values())):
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


def _as_now_stated(result: Result, expected: Claim, readings: Sequence[str]) -> Iterator[str]:
    """Evidence for another statement is worth nothing, but the verdict may be right all the same."""
    for name in readings:
        statement = expected.readings.get(name)
        if statement == result.claim.readings.get(name):
            continue
        verdict = Verdict.UNDECIDED
        if isinstance(statement, Statement):
            verdict = Inquiry(statement, math.inf, 0, _EFFORT, expected.provable).finding().verdict
        require(
            verdict == result.verdict,
            f"it is not the {expected.role} that its claim and premises give, which is {verdict}",
        )
        yield f"{verdict} again, as it is now stated"


def verify_summaries(document: Json) -> Iterator[Verification]:
    """That each paper's root causes and theorems are those that its claims give."""
    papers = document.get("papers", [])
    if not isinstance(papers, list) or not all(isinstance(paper, dict) and "id" in paper for paper in papers):
        yield Verification("papers", "", False, problem="it must be a list, each with an id", damaged=True)
        return
    for paper in papers:
        claims = [stored for stored in document["claims"] if stored.get("paper") == paper["id"]]
        yield replace(attempt(paper, partial(_summary, paper, claims)), verdict="")


def _summary(paper: Json, claims: Sequence[Json]) -> Iterator[str]:
    try:
        results = list(map(result_from_json, claims))
    except DAMAGE:
        return  # it is reported as that result's own fault
    require(len({result.id for result in results}) == len(results), "two of its claims have one id")
    for key, expected in json.loads(json.dumps(ProofGraph(results).summary())).items():
        if key in paper:
            require(paper[key] == expected, f"its '{key}' are not those that its claims give")
            yield key
