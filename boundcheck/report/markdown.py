"""An audit as Markdown that reads well both as plain text and on a code host."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from boundcheck.claims.audit import Audit
from boundcheck.claims.graph import ProofGraph
from boundcheck.claims.points import show_witness
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.claims.typesetting import as_text
from boundcheck.report import drafts, summary
from boundcheck.report.details import details
from boundcheck.report.facts import MARKS, readings_by_verdict
from boundcheck.report.lemmas import cited_lemmas
from boundcheck.report.open_goals import advice, as_toml
from boundcheck.report.outline import idea, justification, outline
from boundcheck.report.probes import LEDE, ProbeView
from boundcheck.report.spans import Fact, Formula, LemmaRef, Line, Ref, Value, counted, listed
from boundcheck.report.values import value_text
from boundcheck.support.errors import printable
from boundcheck.terms.text import shortened

_MAX_STEPS = 12
_MAX_READINGS = 6
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$&#!]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|:(?=//)|(?<=www)\.|@")


def markdown(audit: Audit, probes: Sequence[ProbeView] = ()) -> str:
    graph = ProofGraph(audit.results)
    blocks = [f"# {escaped(audit.title or audit.paper)}", f"{summary.tally(audit.results)}."]
    blocks += [drafts.inventory(audit.results), _bullets(map(_fact, drafts.overview(audit.results)))]
    if summary.has_structure(graph):
        blocks += _findings(graph)
    if probes:
        blocks += _probes(probes)
    blocks += [
        "## How to read this",
        _bullets(map(escaped, (*summary.fairness(audit.results, audit.text), *audit.notes))),
    ]
    blocks += [
        _bullets(f"**{verdict}**: {summary.MEANINGS[verdict]}" for verdict in summary.counts(audit.results))
    ]
    results = drafts.in_order(audit.results)
    blocks += ["## Claims", *(block for result in results for block in _claim(result, graph, audit))]
    blocks += [*_definitions(audit), *_lemmas(audit)]
    blocks += ["## Reproducing this", escaped(summary.provenance(audit))]
    if audit.command:
        blocks.append(_fenced([summary.command(audit)]))
    return "\n\n".join(block for block in blocks if block) + "\n"


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(" ".join(text.split())))


def code(text: str) -> str:
    text = printable(" ".join(text.split()))
    ticks = "`" * (_longest_ticks(text) + 1)
    return f"{ticks} {text} {ticks}" if len(ticks) > 1 or not text else f"`{text}`"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _fenced(lines: Iterable[str]) -> str:
    body = printable("\n".join(lines))
    fence = "`" * max(3, _longest_ticks(body) + 1)
    return f"{fence}text\n{body}\n{fence}"


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _line(line: Line) -> str:
    written = ""
    for before, span in zip(["", *line], line, strict=False):
        match span:
            case Value():
                written += (", " if isinstance(before, Value) else "") + code(value_text(span))
            case Ref(text) | LemmaRef(text) | Formula(text):
                written += code(text)
            case str():
                opening, closing = (" " if end == " " else "" for end in (span[:1], span[-1:]))
                written += opening + escaped(span) + closing
    return written


def _fact(fact: Fact) -> str:
    return f"**{fact.label.capitalize()}:** {_line(fact.line)}" if fact.label else _line(fact.line)


def _title(result: Result) -> str:
    return f"### {MARKS[result.verdict]} {code(result.id)}: {result.verdict}"


def _findings(graph: ProofGraph) -> Iterator[str]:
    if graph.theorems:
        yield "## Main results"
    for name in graph.theorems:
        result = graph.steps[name]
        source = f"{escaped(result.claim.source)}. " if result.claim.source else ""
        yield from (_title(result), source + escaped(summary.headline(graph, name)))
        yield _bullets(map(_fact, summary.theorem_facts(graph, name)))
    if causes := graph.diagnosis(graph.steps).root_causes:
        yield from ("## Root causes", "The steps that fail of themselves, and not through an earlier one.")
        yield _bullets(_cause(graph, name) for name in causes)


def _cause(graph: ProofGraph, name: str) -> str:
    source = summary.origin(graph.steps[name].claim)
    repairs = [Ref(repair.id) for repair in graph.repairs(name) if repair.verdict.stands]
    mended = ["; repaired by ", *listed(repairs)] if repairs else []
    place = f" ({source})" if source else ""
    return _line([Ref(name), f"{place}: {summary.fault(graph, name)}", *mended, "."])


def _probes(probes: Sequence[ProbeView]) -> Iterator[str]:
    yield from ("## Probes", f"{LEDE} To run them again: {code(probes[0].command)}.")
    for probe in probes:
        yield f"### {code(probe.id)}: {probe.outcome}"
        if probe.held:
            yield escaped(probe.claim)
        else:
            yield from (escaped(f"{probe.claim} But {probe.finding}"), _fenced([probe.case]))


def _claim(result: Result, graph: ProofGraph, audit: Audit) -> Iterator[str]:
    claim = result.claim
    yield _title(result)
    source = f"{origin}. " if (origin := summary.origin(claim)) else ""
    yield escaped(f"{source}{summary.sentence(summary.outcome(result))} {claim.note}")
    quoted = [f"{'paper':<9}{claim.latex}"] if claim.latex else []
    yield _fenced([*quoted, *filter(None, _statement(result.statement))])
    items = [
        *map(_fact, (*drafts.conventions(result), *details(result))),
        *_proof(result),
        *_readings(result),
    ]
    if claim.premises:
        items.append(_fact(Fact("uses", listed(map(Ref, claim.premises)))))
    items += map(_fact, summary.relations(graph, result.id))
    if audit.command:
        items.append(f"**Reproduce:** {code(summary.command(audit, result.id))}")
    yield _bullets(items)
    if result.open_goal:
        yield f"**Open goal:** {escaped(advice(result.id, result.open_goal))}"
        yield _fenced(as_toml(result.id, result.open_goal))


def _lemmas(audit: Audit) -> Iterator[str]:
    if lemmas := cited_lemmas(result.finding for result in audit.results):
        yield from ("## Lemmas", "The elementary facts that the proofs cite.")
    for name, statement in lemmas.items():
        yield from (code(name), _fenced(_statement(statement)))


def _statement(statement: Statement | Malformed) -> Iterator[str]:
    if isinstance(statement, Malformed):
        yield statement.show
        return
    fields: dict[str, Any] = as_text(statement)
    for key, heading, sign in (
        ("exists", "for some", "in"),
        ("vars", "for all", "in"),
        ("random", "with", "~"),
    ):
        if key in fields:
            yield f"{heading:<9}" + ", ".join(
                f"{name} {sign} {domain}" for name, domain in fields[key].items()
            )
    if "let" in fields:
        yield f"{'using':<9}{', '.join(dict.fromkeys(map(_defined_name, fields['let'])))} (see Definitions)"
    yield from (f"{'if':<9}{assumption}" for assumption in fields.get("assume", ()))
    yield f"{'then':<9}{fields['show']}"


def _defined_name(key: str) -> str:
    return re.split(r"[(\[]", key)[0]


def _proof(result: Result) -> Iterator[str]:
    if (proof := result.finding.proof or result.finding.conditional_proof) is None:
        return
    steps = list(outline(proof))
    lines = [
        f"**{'Proof, given that' if result.rests_on else 'Proof'}:** {_line(idea(proof))}",
    ]
    lines += [
        f"{'  ' * (level + 1)}- {code(shortened(step.goal, 300))}: {escaped(justification(step))}"
        for level, step in steps[:_MAX_STEPS]
    ]
    if len(steps) > _MAX_STEPS:
        lines.append(f"  - and {counted(len(steps) - _MAX_STEPS, 'more step')}, in the JSON result")
    yield "\n".join(lines)


def _readings(result: Result) -> Iterator[str]:
    if len(result.findings) < 2:
        return
    lines = [f"**Readings:** the one shown is {code(result.reading)}"]
    for verdict, names in readings_by_verdict(result).items():
        for name in names[:_MAX_READINGS]:
            violation = result.findings[name].violation
            point = f" at {code(show_witness(violation.witness))}" if violation and violation.witness else ""
            lines.append(f"  - {code(name)}: {verdict}{point if len(point) < 300 else ''}")
        if len(names) > _MAX_READINGS:
            lines.append(f"  - {len(names) - _MAX_READINGS} more are {verdict}")
    yield "\n".join(lines)


def _definitions(audit: Audit) -> Iterator[str]:
    """Each definition once. Where a name has several, each says which claims use it."""
    users: dict[str, dict[str, list[str]]] = {}
    for result in audit.results:
        fields: dict[str, Any] = as_text(result.statement) if isinstance(result.statement, Statement) else {}
        for key, value in fields.get("let", {}).items():
            users.setdefault(_defined_name(key), {}).setdefault(f"{key} = {value}", []).append(result.id)
    if users:
        yield "## Definitions"
        yield _bullets(
            code(line)
            + (f" in {_line(listed(map(Ref, ids)))}" if len({*map(tuple, meanings.values())}) > 1 else "")
            for meanings in users.values()
            for line, ids in meanings.items()
        )
