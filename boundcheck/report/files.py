"""Reports as files. The same results always give the same bytes."""

import math
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from boundcheck.claims.audit import Audit
from boundcheck.claims.graph import ProofGraph
from boundcheck.claims.storage import audits_to_json
from boundcheck.errors import InputError, suggestion
from boundcheck.files import prepare_folder, write_atomically
from boundcheck.report.json_text import json_text
from boundcheck.report.latex import section
from boundcheck.report.markdown import markdown

FORMATS = ("html", "markdown", "json", "latex")


def require_formats(formats: Sequence[str]) -> None:
    """Call it before long work, to refuse a bad format early."""
    for name in (name for name in formats if name not in FORMATS):
        raise InputError(
            f"'{name}' is not a format{suggestion(name, FORMATS) or '; use ' + ', '.join(FORMATS)}"
        )


def write_reports(
    audits: Sequence[Audit], folder: Path, formats: Sequence[str] = ("html", "markdown", "json")
) -> list[Path]:
    """All is rendered before anything is written, so an interrupted run leaves the last report whole."""
    require_formats(formats)
    contents = {folder / name: text for name, text in _rendered(audits, folder, formats)}
    prepare_folder(folder)
    for path, text in contents.items():
        # A file name that is not UTF-8 reaches us with lone surrogates in it.
        write_atomically(path, text.encode(errors="backslashreplace"))
    return list(contents)


def document(audits: Sequence[Audit]) -> dict[str, Any]:
    """The results as JSON, with the diagnosis of each paper's proofs."""
    stored = audits_to_json(audits)
    for paper, audit in zip(stored["papers"], audits, strict=True):
        graph = ProofGraph(audit.results)
        paper["findings"] = asdict(graph.diagnosis(graph.steps))
        paper["theorems"] = [
            {
                "id": name,
                "verdict": str(graph.steps[name].verdict),
                **asdict(graph.diagnosis(graph.proof(name))),
            }
            for name in graph.theorems
        ]
    return {key: _strict(value) for key, value in stored.items()}


def _strict(value: Any) -> Any:
    """Only what JSON has: it knows no tuple, no infinity and no NaN."""
    if isinstance(value, dict):
        return {key: _strict(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(entry) for entry in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else math.copysign(sys.float_info.max, value)
    return value


def _rendered(audits: Sequence[Audit], folder: Path, formats: Sequence[str]) -> Iterator[tuple[str, str]]:
    for stem, audit in zip(file_stems(audits), audits, strict=True):
        if "json" in formats:
            yield f"{stem}.json", json_text(document([audit]))
        if "markdown" in formats:
            yield f"{stem}.md", markdown(audit)
        if "latex" in formats:
            yield f"{stem}.tex", section([audit])
    if "html" in formats:
        from boundcheck.report.html.page import page  # only this needs Jinja

        yield "index.html", page(audits, file_stems(audits), folder / "figures")


def file_stems(audits: Sequence[Audit]) -> list[str]:
    """For each paper a name that stays inside the folder, and differs from the others even without case."""
    stems: list[str] = []
    for audit in audits:
        stem = base = re.sub(r'[\x00-\x1f<>:"/\\|?*]|^\.', "_", audit.paper)[:60] or "results"
        while stem.lower() in map(str.lower, stems):
            stem = f"{base}-{len(stems) + 1}" if stem == base else f"{stem}_"
        stems.append(stem)
    return stems
