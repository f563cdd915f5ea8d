"""A result file: its schema, its papers and their results."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mode

from boundcheck.claims.audit import Audit
from boundcheck.claims.migration import migrated
from boundcheck.claims.records import Json, present
from boundcheck.claims.storage import result_from_json, result_to_json
from boundcheck.support.errors import InputError
from boundcheck.support.files import read_text

SCHEMA = 2
MAX_BYTES = 200_000_000
_PAPER_FIELDS = ("title", "text", "notes", "command", "seed", "versions", "figures")


def audits_to_json(audits: Sequence[Audit]) -> Json:
    return {
        "schema": SCHEMA,
        "papers": list(map(_paper_to_json, audits)),
        "claims": [{"paper": a.paper, **result_to_json(result)} for a in audits for result in a.results],
    }


def _paper_to_json(audit: Audit) -> Json:
    fields = {key: getattr(audit, key) for key in _PAPER_FIELDS}
    return {"id": audit.paper, **fields, **present({"meanings": dict(audit.meanings)})}


def audits_from_json(document: Json) -> list[Audit]:
    """Raises one of `DAMAGE` if the document is damaged."""
    return [
        Audit(
            paper["id"],
            [result_from_json(claim) for claim in document["claims"] if claim["paper"] == paper["id"]],
            **{key: paper[key] for key in _PAPER_FIELDS},
            meanings={name: str(words) for name, words in paper.get("meanings", {}).items()},
        )
        for paper in document["papers"]
    ]


def read_document(path: Path) -> Json:
    """A result file's JSON in the present schema, with its outline checked."""
    text = read_text(path, max_bytes=MAX_BYTES)
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"{path}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: is not JSON: {error.msg}") from None
    except KeyError as error:
        raise InputError(f"{path}: has the key {error} twice in one object") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: is nested or numbered past the limits") from None
    claims = document.get("claims") if isinstance(document, dict) else None
    if not isinstance(claims, list) or not all(isinstance(claim, dict) and "id" in claim for claim in claims):
        raise InputError(f"{path}: is not a result file: it needs a list 'claims', each with an id")
    schema = document.get("schema")
    if schema not in (1, SCHEMA):
        raise InputError(f"{path}: has schema {schema!r}, and this version reads schemas 1 and {SCHEMA}")
    if schema == 1:
        claims = list(map(migrated, claims))
    return {**document, "schema": SCHEMA, "claims": claims}


def _without_repeats(pairs: list[tuple[str, object]]) -> Json:
    """A reader would see the first value of a repeated key, and a program the last."""
    if len(found := dict(pairs)) < len(pairs):
        raise KeyError(mode(key for key, _ in pairs))
    return found
