"""One result as JSON. It holds its whole statement, so it can be checked again on its own."""

import hashlib
import json
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.points import witness_to_json
from boundcheck.claims.records import Json, from_json, present, to_json
from boundcheck.claims.result import Finding, Result
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.claims.typesetting import as_text
from boundcheck.terms.storage import TermTable, read_terms
from boundcheck.terms.term import Term

DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, StopIteration, RecursionError)
_CLAIM_FIELDS = (
    *("source", "place", "note", "latex", "conventions", "theorem"),
    *("uses", "follows_from", "by", "induction", "repairs", "expect"),
)
_DRAFT_FIELDS = ("draft", "guessed", "guesses", "opaque")
_CHECKSUMMED = (
    *("verdict", "statement", "tree", "terms", "at", "role", "search_only", "reading", "readings"),
    *("witness", "violation", "worst", "mend", "undefined_along", "proof", "evaluation", "reason", "remedy"),
    *("coverage", "constants", "proved_constants", "attained_at", "capped"),
    *("lemmas", "rests_on", "conditional_proof", "holds_if", "open_goal", *_DRAFT_FIELDS),
)


def result_to_json(result: Result) -> Json:
    """The deciding reading's fields stand at the top, and only there. Any others are under `readings`."""
    claim, table = result.claim, TermTable()
    findings = {name: _finding_to_json(claim.readings[name], f, table) for name, f in result.findings.items()}
    others = [
        {"name": name, **({"verdict": stored["verdict"]} if name == result.reading else stored)}
        for name, stored in findings.items()
    ]
    about = {key: getattr(claim, key) for key in (*_CLAIM_FIELDS, *_DRAFT_FIELDS)} | {
        "role": None if claim.role == "statement" else claim.role,
        "search_only": not claim.provable,
        "at": witness_to_json(claim.at),
        "reading": result.reading,
        "readings": others if len(others) > 1 else None,
    }
    entry = {"id": claim.id, **findings[result.reading], **present(about), "terms": table.rows}
    return entry | {"checksum": checksum(entry)}


def _finding_to_json(statement: Statement | Malformed, finding: Finding, table: TermTable) -> Json:
    if isinstance(statement, Statement):
        described = {"statement": as_text(statement), "tree": _tree(statement, table)}
    else:
        described = {"statement": {**statement.declarations, "show": statement.show}}
    evidence = to_json(finding, table)
    # The point that a reader looks for stands at the top.
    point = evidence["violation"].pop("witness") if finding.violation else evidence.pop("undefined_at", None)
    return present({"verdict": str(evidence.pop("verdict")), "witness": point}) | described | evidence


def _tree(statement: Statement, table: TermTable) -> Json:
    groups = ("variables", "constants", "assumptions")
    rows: Json = {key: list(map(table.add, getattr(statement, key))) for key in groups}
    return rows | to_json(statement, table)


def result_from_json(stored: Json) -> Result:
    """Raises one of `DAMAGE` if the result is damaged."""
    terms, readings = read_terms(stored["terms"]), stored_readings(stored)
    statements = {name: _statement_from_json(entry, terms) for name, entry in readings.items()}
    findings = {name: _finding_from_json(entry, terms) for name, entry in readings.items()}
    about = {
        key: stored[key] for key in (*_CLAIM_FIELDS, *_DRAFT_FIELDS, "id", "role", "at") if key in stored
    }
    claim = from_json(about | {"readings": {}}, Claim, terms)
    return Result(replace(claim, readings=statements, provable=not stored.get("search_only")), findings)


def stored_readings(stored: Json) -> dict[str, Json]:
    entries = stored.get("readings", [{"name": stored["reading"]}])
    return {entry["name"]: stored if entry["name"] == stored["reading"] else entry for entry in entries}


def _statement_from_json(stored: Json, terms: list[Term]) -> Statement | Malformed:
    if "tree" in stored:
        return from_json(stored["tree"], Statement, terms)
    declarations = dict(stored["statement"])
    show = declarations.pop("show")
    return Malformed(stored["reason"], show, stored["verdict"] == Verdict.ILL_POSED, declarations)


def _finding_from_json(stored: Json, terms: list[Term]) -> Finding:
    point = {"undefined_at": stored.get("witness")}
    if "violation" in stored:
        point = {"undefined_at": None, "violation": stored["violation"] | {"witness": stored["witness"]}}
    return from_json(stored | point, Finding, terms)


def checksum(stored: Json) -> str:
    """Shows an edit to what only a new search could confirm, like a count of points. It is no signature."""
    covered = {key: stored[key] for key in _CHECKSUMMED if key in stored}
    return hashlib.sha256(json.dumps(_canonical(covered), sort_keys=True).encode()).hexdigest()[:32]


def _canonical(value: Any) -> Any:
    """The same before and after a trip through any program's JSON, which may write 1.0 as 1."""
    if isinstance(value, Mapping):
        return {key: _canonical(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_canonical(entry) for entry in value]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return None if value != value else float(min(max(value, -sys.float_info.max), sys.float_info.max))
    return value
