"""The outcomes that `boundcheck probe --out` has left in a report's folder, or in its subfolder `probes`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boundcheck.claims.storage import DAMAGE
from boundcheck.report.spans import counted
from boundcheck.support.files import read_text

LEDE = (
    "Hypothesis draws cases at random and each is simulated. A probe that held is evidence, and not a proof; "
    "one that failed shows the simplest failing case that was found."
)
_MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class ProbeView:
    id: str
    claim: str
    held: bool
    outcome: str  # in words, with the number of examples
    finding: str
    case: str  # to be pasted
    command: str


def probes(folder: Path, paper: str) -> list[ProbeView]:
    """A file that is missing or damaged is passed over: it must not cost an audit its report."""
    path = folder / "probes" / "probes.json"
    try:
        stored = json.loads(read_text(path if path.exists() else folder / path.name, max_bytes=_MAX_BYTES))
        if stored["schema"] != 1:
            return []
        command = f"boundcheck probe --examples {int(stored['examples'])} --seed {int(stored['seed'])}"
        return [_view(probe, command) for probe in stored["probes"] if probe["paper"] == paper]
    except (OSError, *DAMAGE):
        return []


def _view(probe: dict[str, Any], command: str) -> ProbeView:
    held = {"held": True, "failed": False}[probe["outcome"]]
    outcome = f"{'held at' if held else 'failed after'} {counted(int(probe['examples']), 'example')}"
    if probe["outcome"] != probe["expected"]:
        outcome += ", which is not expected"
    elif not held:
        outcome += ", as expected"
    finding, _, case = str(probe["message"] or "").partition("\n\n")
    return ProbeView(str(probe["id"]), str(probe["claim"]), held, outcome, finding, case, command)
