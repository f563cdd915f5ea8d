"""Results as JSON. A stored result holds its whole statement, so it can be checked again on its own."""

import hashlib
import json
import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.evidence import Coverage, Drift, Mend, Sampling, Step, Violation
from boundcheck.claims.points import witness_from_json, witness_to_json
from boundcheck.claims.result import Evaluated, Finding, Result
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.support.errors import InputError
from boundcheck.support.files import read_text
from boundcheck.terms.storage import TermTable, read_terms
from boundcheck.terms.term import Term

SCHEMA = 1
MAX_BYTES = 200_000_000
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, StopIteration, RecursionError)
Json = dict[str, Any]
_CLAIM_FIELDS = ("source", "note", "theorem", "uses", "follows_from", "induction", "repairs", "expect")
_PAPER_FIELDS = ("title", "text", "notes", "command", "seed", "versions", "figures")
_CHECKSUMMED = (
    *("verdict", "statement", "tree", "terms", "at", "role", "search_only", "reading", "readings"),
    *("witness", "violation", "worst", "mend", "undefined_along", "proof", "evaluation", "reason", "remedy"),
    *("coverage", "constants", "proved_constants", "attained_at", "capped"),
)


def _present(fields: Mapping[str, Any]) -> Json:
    return {
        key: value
        for key, value in fields.items()
        if value is not None and value is not False and value not in ("", (), [], {})
    }


def audits_to_json(audits: Sequence[Audit]) -> Json:
    return {
        "schema": SCHEMA,
        "papers": [{"id": a.paper, **{key: getattr(a, key) for key in _PAPER_FIELDS}} for a in audits],
        "claims": [{"paper": a.paper, **result_to_json(result)} for a in audits for result in a.results],
    }


def result_to_json(result: Result) -> Json:
    """The deciding reading's fields stand at the top, and only there. Any others are under `readings`."""
    claim, table = result.claim, TermTable()
    findings = {name: _finding_to_json(claim.readings[name], f, table) for name, f in result.findings.items()}
    others = [
        {"name": name, **({"verdict": stored["verdict"]} if name == result.reading else stored)}
        for name, stored in findings.items()
    ]
    about = {key: getattr(claim, key) for key in _CLAIM_FIELDS}
    entry = {
        "id": claim.id,
        **findings[result.reading],
        **_present(
            about | {"role": claim.role != "statement" and claim.role, "search_only": not claim.provable}
        ),
        **({"at": witness_to_json(claim.at)} if claim.at else {}),
        "reading": result.reading,
        **({"readings": others} if len(others) > 1 else {}),
        "terms": table.rows,
    }
    return entry | {"checksum": checksum(entry)}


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


def _finding_to_json(statement: Statement | Malformed, finding: Finding, table: TermTable) -> Json:
    if isinstance(statement, Statement):
        groups = {
            "variables": statement.variables,
            "constants": statement.constants,
            "assumptions": statement.assumptions,
        }
        if statement.given:
            groups["given"] = statement.given
        tree = {key: list(map(table.add, terms)) for key, terms in groups.items()}
        described = {
            "statement": statement.as_text(),
            "tree": tree | {"conclusion": table.add(statement.conclusion)},
        }
    else:
        described = {"statement": {**statement.declarations, "show": statement.show}}
    violation = _violation_to_json(finding.violation, table) if finding.violation else {}
    point = violation.pop(
        "witness", None if finding.undefined_at is None else witness_to_json(finding.undefined_at)
    )
    evidence = {
        "reason": finding.reason,
        "remedy": finding.remedy,
        "violation": violation,
        "worst": finding.worst and _violation_to_json(finding.worst, table),
        "mend": finding.mend and _mend_to_json(finding.mend),
        "proof": finding.proof and _step_to_json(finding.proof),
        "coverage": finding.coverage and _present(asdict(finding.coverage)),
        "proved_constants": witness_to_json(finding.proved_constants),
        "constants": dict(finding.constants),
        "undefined_along": {name: asdict(drift) for name, drift in finding.undefined_along.items()},
        "attained_at": finding.attained_at and witness_to_json(finding.attained_at),
        "capped": finding.capped,
        "evaluation": [_evaluated_to_json(row, table) for row in finding.evaluation],
    }
    witness = {} if point is None else {"witness": point}
    return {"verdict": str(finding.verdict), **witness, **described, **_present(evidence)}


def _violation_to_json(violation: Violation, table: TermTable) -> Json:
    plain = {
        key: getattr(violation, key)
        for key in ("method", "precision", "indices", "left", "right", "gap", "relative")
    }
    plain["sampling"] = violation.sampling and asdict(violation.sampling)
    plain["family"] = {name: asdict(drift) for name, drift in violation.family.items()}
    link = {"fails": str(violation.link), "link": table.add(violation.link)}
    return {"witness": witness_to_json(violation.witness), **link, **_present(plain)}


def _mend_to_json(mend: Mend) -> Json:
    witness = {} if mend.witness is None else {"witness": witness_to_json(mend.witness)}
    return _present(asdict(mend)) | witness


def _evaluated_to_json(row: Evaluated, table: TermTable) -> Json:
    plain = {key: getattr(row, key) for key in ("indices", "left", "right", "obstacle")}
    link = {"part": str(row.link), "link": table.add(row.link)}
    return {"role": row.role, **link, "holds": row.holds, **_present(plain)}


def _step_to_json(step: Step) -> Json:
    fields = {key: getattr(step, key) for key in ("method", "goal", "latex", "note", "lemmas", "certificate")}
    return _present(fields | {"steps": list(map(_step_to_json, step.steps))})


def read_document(path: Path) -> Json:
    """A result file's JSON, with its outline checked."""
    try:
        document = json.loads(read_text(path, max_bytes=MAX_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: is not JSON: {error.msg}"
        ) from None
    except (RecursionError, ValueError) as error:
        raise InputError(
            str(error) if isinstance(error, InputError) else f"{path}: is nested or numbered past the limits"
        ) from None
    claims = document.get("claims") if isinstance(document, dict) else None
    if not isinstance(claims, list) or not all(isinstance(claim, dict) and "id" in claim for claim in claims):
        raise InputError(f"{path}: is not a result file: it needs a list 'claims', each with an id")
    if document.get("schema") != SCHEMA:
        raise InputError(
            f"{path}: has schema {document.get('schema')!r}, and this version reads schema {SCHEMA}"
        )
    return dict(document)


def audits_from_json(document: Json) -> list[Audit]:
    """Raises one of `DAMAGE` if the document is damaged."""
    return [
        Audit(
            paper["id"],
            [result_from_json(claim) for claim in document["claims"] if claim["paper"] == paper["id"]],
            **{key: paper[key] for key in _PAPER_FIELDS},
        )
        for paper in document["papers"]
    ]


def stored_readings(stored: Json) -> dict[str, Json]:
    entries = stored.get("readings", [{"name": stored["reading"]}])
    return {entry["name"]: stored if entry["name"] == stored["reading"] else entry for entry in entries}


def result_from_json(stored: Json) -> Result:
    """Raises one of `DAMAGE` if the result is damaged."""
    terms, readings = read_terms(stored["terms"]), stored_readings(stored)
    about = {key: stored[key] for key in (*_CLAIM_FIELDS, "role") if key in stored}
    about |= {key: tuple(stored.get(key, ())) for key in ("uses", "follows_from")}
    about["expect"] = Verdict(stored["expect"]) if "expect" in stored else None
    about["at"] = witness_from_json(stored.get("at", {}))
    statements = {name: _statement_from_json(entry, terms) for name, entry in readings.items()}
    claim = Claim(stored["id"], statements, provable=not stored.get("search_only"), **about)
    return Result(claim, {name: _finding_from_json(entry, terms) for name, entry in readings.items()})


def _statement_from_json(stored: Json, terms: list[Term]) -> Statement | Malformed:
    if "tree" not in stored:
        declarations = dict(stored["statement"])
        show = declarations.pop("show")
        return Malformed(stored["reason"], show, stored["verdict"] == Verdict.ILL_POSED, declarations)
    tree = stored["tree"]
    variables, assumptions, constants = (
        tuple(terms[row] for row in tree[key]) for key in ("variables", "assumptions", "constants")
    )
    given = tuple(terms[row] for row in tree.get("given", ()))
    return Statement(variables, assumptions, terms[tree["conclusion"]], constants, given)


def _finding_from_json(stored: Json, terms: list[Term]) -> Finding:
    has_violation = "violation" in stored
    return Finding(
        Verdict(stored["verdict"]),
        reason=stored.get("reason", ""),
        remedy=stored.get("remedy", ""),
        violation=_violation_from_json(stored["violation"] | {"witness": stored["witness"]}, terms)
        if has_violation
        else None,
        worst=_violation_from_json(stored["worst"], terms) if "worst" in stored else None,
        mend=_mend_from_json(stored["mend"]) if "mend" in stored else None,
        undefined_at=witness_from_json(stored["witness"])
        if "witness" in stored and not has_violation
        else None,
        proof=_step_from_json(stored["proof"]) if "proof" in stored else None,
        coverage=_coverage_from_json(stored["coverage"]) if "coverage" in stored else None,
        constants=stored.get("constants", {}),
        attained_at=witness_from_json(stored["attained_at"]) if "attained_at" in stored else None,
        undefined_along={name: Drift(**drift) for name, drift in stored.get("undefined_along", {}).items()},
        capped=stored.get("capped", False),
        evaluation=tuple(_evaluated_from_json(row, terms) for row in stored.get("evaluation", ())),
    )


def _mend_from_json(stored: Json) -> Mend:
    # JSON has no infinity, so the largest float stands for it.
    factor = math.inf if stored["factor"] >= sys.float_info.max else stored["factor"]
    witness = witness_from_json(stored["witness"]) if "witness" in stored else None
    read: Json = {"factor": factor, "growing": tuple(stored.get("growing", ())), "witness": witness}
    return Mend(**stored | read)


def _coverage_from_json(stored: Json) -> Coverage:
    spans: Json = {
        key: {name: (low, high) for name, (low, high) in stored.get(key, {}).items()}
        for key in ("sizes", "ranges")
    }
    return Coverage(**stored | spans)


def _evaluated_from_json(stored: Json, terms: list[Term]) -> Evaluated:
    plain = {key: stored[key] for key in ("indices", "holds", "left", "right", "obstacle") if key in stored}
    return Evaluated(stored["role"], terms[stored["link"]], **plain)


def _violation_from_json(stored: Json, terms: list[Term]) -> Violation:
    optional = ("indices", "left", "right", "gap", "relative")
    plain: Json = {key: stored[key] for key in optional if key in stored}
    plain["sampling"] = Sampling(**stored["sampling"]) if "sampling" in stored else None
    plain["family"] = {name: Drift(**drift) for name, drift in stored.get("family", {}).items()}
    witness, link = witness_from_json(stored["witness"]), terms[stored["link"]]
    return Violation(witness, link, stored["method"], stored["precision"], **plain)


def _step_from_json(stored: Json) -> Step:
    steps = tuple(map(_step_from_json, stored.get("steps", ())))
    fields: Json = stored | {"lemmas": tuple(stored.get("lemmas", ())), "steps": steps}
    return Step(**fields)
