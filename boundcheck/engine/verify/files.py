"""Re-checking whole result files: each claim's evidence, and what the file says of its claims together."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

from boundcheck.claims.claim import Verdict
from boundcheck.claims.documents import read_document
from boundcheck.claims.graph import ProofGraph
from boundcheck.claims.records import Json
from boundcheck.claims.storage import DAMAGE, result_from_json
from boundcheck.engine.verify.lemmas import names_used, verify_against_file
from boundcheck.engine.verify.outcomes import Outcome, Remark, Verification, attempt, damaged, require
from boundcheck.engine.verify.reasoning import verify_reasoning
from boundcheck.engine.verify.results import evidence
from boundcheck.support.errors import InputError

Entry = tuple[Json, Mapping[str, Json]]  # a stored claim and, by id, those that it uses or reasons about


@dataclass(frozen=True)
class Verified:
    """What `verify` found. It is true if nothing is wrong, and iterates over the claims."""

    claims: tuple[Verification, ...]
    papers: tuple[Verification, ...] = ()  # the summaries of root causes and theorems

    @property
    def ok(self) -> bool:
        return all(check.ok for check in (*self.claims, *self.papers))

    @property
    def damaged(self) -> list[Verification]:
        return [check for check in (*self.claims, *self.papers) if check.damaged]

    @property
    def unverified(self) -> list[Verification]:
        """The results that are called proved, refuted or ill-posed on evidence that was not confirmed."""
        opened = (check for check in self.claims if check.outcome == Outcome.OPENED)
        return [check for check in opened if check.verdict not in (Verdict.TESTED, Verdict.UNDECIDED)]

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
    if verified.damaged:
        first, *rest = verified.damaged
        others = f" (and {len(rest)} more)" if rest else ""
        raise InputError(f"{path}, '{first.id}'{others}: {first.problem}")


def entries(document: Json) -> list[Entry]:
    """Each claim with all that checking it needs, so that it can be sent to a worker."""
    by_id = {(str(stored.get("paper")), str(stored["id"])): stored for stored in document["claims"]}
    found: list[Entry] = []
    for stored in document["claims"]:
        names = []
        if "role" in stored:
            about, premises = str(stored["id"]).rpartition("/")[0], stored.get("uses")
            names = [
                about,
                f"{about}/base",
            ]
            if isinstance(premises, list):
                names += map(str, premises)
        for reading in (stored, *(stored["readings"] if isinstance(stored.get("readings"), list) else ())):
            if isinstance(reading, dict):
                names += names_used(reading.get("proof") or reading.get("conditional_proof"))
        keys = [(str(stored.get("paper")), name) for name in names]
        found.append((stored, {key[1]: by_id[key] for key in keys if key in by_id}))
    return found


def verify_entry(entry: Entry) -> Verification:
    stored, related = entry

    def remarks() -> Iterator[Remark]:
        yield from evidence(stored)
        if related:
            result = result_from_json(stored)
            verify_against_file(result, related)
            if "role" in stored:
                yield from verify_reasoning(result, related)

    return attempt(stored, remarks)


def verify_summaries(document: Json) -> Iterator[Verification]:
    """That each paper's root causes and theorems are those that its claims give."""
    papers = document.get("papers", [])
    if not isinstance(papers, list) or not all(isinstance(paper, dict) and "id" in paper for paper in papers):
        yield damaged("papers", "", "it must be a list, each with an id")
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
