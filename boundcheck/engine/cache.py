"""What an output folder remembers: the last report's evidence, and the checkpoints of an interrupted run.

Nothing is taken on trust. Stored evidence is used only for an unchanged statement, and is checked again.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.privacy import without_paths
from boundcheck.claims.reasoning import establishing
from boundcheck.claims.result import NEEDS_CONTEXT, Finding, Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.storage import DAMAGE, result_from_json, result_to_json
from boundcheck.engine.verify.lemmas import uses_in
from boundcheck.kernel.theorem import ProofError
from boundcheck.support.authorship import head
from boundcheck.support.writing import replace_together

Stored = dict[str, Any]


def fingerprint(claim: Claim) -> str:
    """A hash of all that a claim's verdict depends on."""
    readings = [
        (name, s.digest if isinstance(s, Statement) else s.reason.removeprefix(f"{NEEDS_CONTEXT}: "))
        for name, s in claim.readings.items()
    ]
    return hashlib.sha256(
        repr((readings, claim.provable, claim.draft, sorted(claim.opaque))).encode()
    ).hexdigest()[:32]


def recalled(claim: Claim, stored: Stored | None) -> Result | None:
    """A stored result as this claim's, if it is for the same statement."""
    with suppress(*DAMAGE):
        earlier = result_from_json(stored or {})
        if fingerprint(earlier.claim) == fingerprint(claim):
            return without_paths(Result(claim, earlier.findings))
    return None


def is_current(result: Result) -> bool:
    """Whether a recalled result owes nothing to another claim that may have changed since."""
    claim, findings = result.claim, result.findings.values()
    if claim.hangs_on_others or any(finding.rests_on for finding in findings):
        return False
    if claim.by and any(finding.verdict in (Verdict.TESTED, Verdict.UNDECIDED) for finding in findings):
        return False  # a lemma may now give a proof
    try:
        return all(_has_current_lemmas(claim, finding) for finding in findings)
    except ProofError:
        return False


def _has_current_lemmas(claim: Claim, finding: Finding) -> bool:
    """Each id is looked up from the claim whose proof uses it, since two files may have the same one."""
    waiting, seen = [(claim, finding.proof)], set[tuple[Claim, int]]()
    while waiting:
        user, proof = waiting.pop()
        usable = {**user.linked, **{each.id: each for each in establishing(user)}}
        for use in uses_in(proof):
            if (other := usable.get(use.claim)) is None:
                return False
            now = {each.expanded for each in other.readings.values() if isinstance(each, Statement)}
            # A lemma with constants is used with values in their place.
            found = {
                (other, position)
                for position, lemma in enumerate(finding.lemmas)
                if lemma.id == use.claim
                and lemma.statement in now
                and (lemma.statement.constants or lemma.statement == use.statement)
            }
            if not found:
                return False
            waiting += [(other, finding.lemmas[position].proof) for _, position in found - seen]
            seen |= found
    return True


class Checkpoints:
    """Results saved as they come. Their folder may hold other papers' too, and files of the user's."""

    def __init__(self, folder: Path, conditions: str) -> None:
        self._folder, self._conditions = folder, conditions
        self._is_the_users = folder.is_dir() and not self._stored()

    def _stored(self) -> dict[Path, Stored]:
        named = self._folder.glob(f"{'[0-9a-f]' * 32}.json")
        return {path: stored for path in named if (stored := _read(path))}

    def _path(self, paper: str, claim: Claim) -> Path:
        key = hashlib.sha256(ascii((paper, fingerprint(claim), self._conditions)).encode()).hexdigest()
        return self._folder / f"{key[:32]}.json"

    def load(self, paper: str, claim: Claim) -> Stored | None:
        return _read(self._path(paper, claim))

    def save(self, paper: str, result: Result) -> None:
        path = self._path(paper, result.claim)
        if not os.path.lexists(path) or _read(path):
            replace_together({path: json.dumps({"paper": paper, **result_to_json(result)})})

    def forget(self, paper: str, claims: Iterable[Claim] | None) -> None:
        """Those of some claims, or all of a paper's. One that names no paper can serve no run."""
        paths = None if claims is None else {self._path(paper, claim) for claim in claims}
        with suppress(OSError):
            for path, stored in self._stored().items():
                if stored.get("paper", paper) == paper and (paths is None or path in paths):
                    path.unlink()
            if not self._is_the_users:
                self._folder.rmdir()  # if it is empty


def _read(path: Path) -> Stored | None:
    """A checkpoint, or None for any other file."""
    with suppress(OSError, *DAMAGE):
        if head(path).startswith(b"{"):
            stored = dict(json.loads(path.read_bytes()))
            if stored.keys() >= {"id", "verdict", "statement", "reading", "terms"}:
                return stored
    return None
