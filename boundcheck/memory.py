"""What an output folder remembers: the last report's evidence, and the checkpoints of an interrupted run.

Nothing is taken on trust. Stored evidence is used only for an unchanged statement, and is checked again.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from boundcheck.claims.claim import Claim
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.storage import DAMAGE, read_document, result_from_json, result_to_json
from boundcheck.files import prepare_folder, write_atomically
from boundcheck.running import Settings

Stored = dict[str, Any]


def fingerprint(claim: Claim) -> str:
    """A hash of all that a claim's verdict depends on."""
    readings = [
        (name, s.digest if isinstance(s, Statement) else s.reason) for name, s in claim.readings.items()
    ]
    return hashlib.sha256(repr((readings, claim.provable)).encode()).hexdigest()[:32]


def recalled(claim: Claim, stored: Stored | None) -> Result | None:
    """A stored result as this claim's, if it is for the same statement."""
    with suppress(*DAMAGE):
        earlier = result_from_json(stored or {})
        if fingerprint(earlier.claim) == fingerprint(claim):
            return Result(claim, earlier.findings)
    return None


class Memory:
    def __init__(self, folder: Path, settings: Settings, version: str) -> None:
        self._folder, self._checkpoints = folder, folder / ".checkpoints"
        self._conditions = repr((settings, version))

    def reported(self, paper: str) -> dict[str, Stored]:
        """The last report's results, by id."""
        with suppress(*DAMAGE):
            return {
                stored["id"]: stored for stored in read_document(self._folder / f"{paper}.json")["claims"]
            }
        return {}

    def _path(self, claim: Claim) -> Path:
        key = hashlib.sha256(f"{fingerprint(claim)} {self._conditions}".encode()).hexdigest()[:32]
        return self._checkpoints / f"{key}.json"

    def checkpoint(self, claim: Claim) -> Stored | None:
        with suppress(OSError, *DAMAGE):
            return dict(json.loads(self._path(claim).read_bytes()))
        return None

    def save(self, result: Result) -> None:
        prepare_folder(self._checkpoints)
        write_atomically(self._path(result.claim), json.dumps(result_to_json(result)))

    def forget(self, claims: Iterable[Claim], *, everything: bool) -> None:
        for claim in claims:
            self._path(claim).unlink(missing_ok=True)
        if everything or (self._checkpoints.is_dir() and not any(self._checkpoints.iterdir())):
            shutil.rmtree(self._checkpoints, ignore_errors=True)
