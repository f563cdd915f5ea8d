"""The formats of a report, and its JSON. The same results always give the same bytes."""

import math
import sys
from collections.abc import Sequence
from typing import Any

from boundcheck.claims.audit import Audit
from boundcheck.claims.documents import audits_to_json
from boundcheck.claims.graph import ProofGraph
from boundcheck.support.errors import InputError, suggestion

FORMATS = ("html", "markdown", "json", "latex")


def require_formats(formats: Sequence[str]) -> None:
    """Call it before long work, to refuse a bad format early."""
    for name in formats:
        if name not in FORMATS:
            advice = suggestion(name, FORMATS) or f"; use {', '.join(FORMATS)}"
            raise InputError(f"'{name}' is not a format{advice}")


def document(audits: Sequence[Audit]) -> dict[str, Any]:
    """The results as JSON, with the diagnosis of each paper's proofs."""
    stored = audits_to_json(audits)
    for paper, audit in zip(stored["papers"], audits, strict=True):
        if audit.earlier:
            paper["earlier"] = dict(audit.earlier)
        paper |= ProofGraph(audit.results).summary()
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
