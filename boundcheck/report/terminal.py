"""Results in a terminal: each claim with its evidence for `check`, and a summary for `audit`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Verdict
from boundcheck.claims.evidence import Coverage
from boundcheck.claims.graph import ProofGraph, Standing
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import Step
from boundcheck.claims.typesetting import as_text
from boundcheck.report import drafts, summary
from boundcheck.report.details import details
from boundcheck.report.facts import MARKS, readings_by_verdict
from boundcheck.report.grids import Values
from boundcheck.report.open_goals import advice, as_toml
from boundcheck.report.outline import justification, outline
from boundcheck.report.spans import Fact, Formula, Line, Ref, Value, counted, listed
from boundcheck.report.values import value_text
from boundcheck.support.errors import one_line
from boundcheck.terms.text import excerpt, shortened

Row = tuple[str, RenderableType]
_COLOURS = dict(zip(Verdict, ("green", "cyan", "yellow", "red", "magenta"), strict=True))
_ASCII = str.maketrans("✓○✗≈−…⎡⎢⎣⎤⎥⎦", "+ox~-.[[[]]]")
_UNNAMED = "statement"  # the id of a statement given on the command line
_MAX_STEPS = 14
_MAX_LISTED = 8


def show(audits: Sequence[Audit], console: Console, *, detailed: bool, proofs: bool = False) -> None:
    """Without `detailed`, a summary. A claim that holds gets one line, unless `proofs` asks for it all."""
    results = [result for audit in audits for result in audit.results]
    blocks: list[RenderableType] = []
    for audit in audits:
        graph = ProofGraph(audit.results)
        if len(audits) > 1 or not detailed:
            blocks.append(_title(audit, with_counts=not detailed))
        if detailed:
            blocks += [
                _claim(result, graph, with_proof=proofs)
                if proofs or len(results) == 1 or _needs_evidence(result)
                else _Brief(result, graph)
                for result in drafts.in_order(audit.results)
            ]
        theorems = [name for name in graph.theorems if not detailed or _breaks_earlier(graph, name)]
        blocks += _proofs(graph, theorems) if theorems else []
        if len(audit.results) > 1 and (inventory := drafts.inventory(audit.results)):
            rows = _rows(drafts.overview(audit.results, most=_MAX_LISTED))
            blocks.append(Group(_text(inventory, "bold"), _table(rows)))
    if detailed and len(results) > 1:
        has_more = not proofs and any(result.verdict.stands for result in results)
        blocks.append(_counts(results).append(". --proofs shows the evidence." if has_more else "", "dim"))
    for position, block in enumerate(blocks):
        continues_a_list = isinstance(block, _Brief) and isinstance(blocks[position - 1], _Brief)
        if position and not continues_a_list:
            console.line()
        _print(console, block)


def _needs_evidence(result: Result) -> bool:
    is_plain = result.verdict.stands and result.passed and not result.finding.evaluation
    return not is_plain or result.open_goal is not None or drafts.is_imported(result)


@dataclass(frozen=True)
class _Brief:
    """A claim that holds, on one line: all that qualifies its verdict, and its statement if that fits."""

    result: Result
    graph: ProofGraph

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        line = _heading(self.result, self.result.id)
        remarks = _text("; ".join(_qualifications(self.result, self.graph)), "dim")
        written = _text(_written(self.result))
        fits = line.cell_len + written.cell_len + remarks.cell_len + 4 <= options.max_width
        for part in (written, remarks) if fits else (remarks,):
            if part:
                line.append("  ").append(part)
        yield from line.render(console, end="\n")


def _qualifications(result: Result, graph: ProofGraph) -> Iterator[str]:
    finding = result.finding
    if result.claim.at:
        yield f"at {summary.fixed_values(result)}"
    if finding.rests_on:
        yield f"rests on {', '.join(finding.rests_on)}"
    if result.verdict == Verdict.TESTED and finding.coverage:
        yield from _searched(finding.coverage)
    if finding.proved_constants:
        yield f"with {summary.proved_constants(result)}"
    elif finding.constants:
        yield "best seen " + ", ".join(f"{name} ≈ {value:.6g}" for name, value in finding.constants.items())
    agreeing = len(readings_by_verdict(result)[result.verdict])
    if agreeing < len(result.findings):
        yield f"under {agreeing} of its {len(result.findings)} readings"
    if graph.standing.get(result.id) == Standing.UNSUPPORTED:
        yield "but its proof breaks"
    if finding.capped and result.verdict == Verdict.TESTED:
        yield "cut short by --timeout"
    if finding.reason:
        yield finding.reason


def _searched(coverage: Coverage) -> Iterator[str]:
    yield f"no counterexample among {counted(coverage.points, 'point')}"
    if coverage.undecided:
        yield f"{coverage.undecided:,} more could not be decided"
    if coverage.sampled and coverage.smallest_probability:
        yield f"sampled, down to a probability of {coverage.smallest_probability:.2g}"
    elif coverage.sampled:
        yield "sampled"


def _print(console: Console, block: RenderableType) -> None:
    """Without the padding that tables leave at the ends of lines, and in characters that can be written."""
    for line in Segment.split_lines(console.render(block)):
        while line and not line[-1].text.strip():
            line.pop()
        line[-1:] = [Segment(last.text.rstrip(), last.style) for last in line[-1:]]
        if console.options.ascii_only:
            texts = (
                part.text.translate(_ASCII).encode(console.encoding, "backslashreplace") for part in line
            )
            line = [
                Segment(text.decode(console.encoding), part.style)
                for text, part in zip(texts, line, strict=True)
            ]
        console.print(Segments([*line, Segment.line()]), crop=False)


def _text(words: str, style: str = "") -> Text:
    return Text(one_line(words), style=style, overflow="fold")


def _line(line: Line) -> RenderableType:
    if all(isinstance(span, Value) for span in line):
        return Values([span for span in line if isinstance(span, Value)])
    text = _text("")
    for before, span in zip(["", *line], line, strict=False):
        match span:
            case Value():
                if isinstance(before, Value):
                    text.append(", ")
                text.append(one_line(value_text(span)))
            case Ref(name):
                text.append(one_line(name), "bold")
            case Formula(words) | str(words):
                text.append(one_line(words))
    return text


def _rows(all_facts: Iterable[Fact]) -> Iterator[Row]:
    return ((fact.label, _line(fact.line)) for fact in all_facts)


def _table(rows: Iterable[Row]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for label, content in rows:
        table.add_row(_text(label), content)
    return Padding(table, (0, 0, 0, 2)) if table.row_count else Group()


def _verdict(verdict: Verdict, words: str = "") -> Text:
    return _text(words or f"{MARKS[verdict]} {verdict}", f"bold {_COLOURS[verdict]}")


def _heading(result: Result, title: str, remark: str = "") -> Text:
    remarks = [_text(f"  {words}", "dim") for words in (summary.origin(result.claim), remark) if words]
    return Text.assemble(_verdict(result.verdict), "  ", _text(title, "bold"), *remarks, overflow="fold")


def _title(audit: Audit, *, with_counts: bool) -> RenderableType:
    title = Text.assemble(_text(audit.paper, "bold underline"), _text(f"  {audit.title}"), overflow="fold")
    return Group(title, _counts(audit.results)) if with_counts else title


def _counts(results: Sequence[Result]) -> Text:
    each = [_verdict(verdict, f"{count} {verdict}") for verdict, count in summary.counts(results).items()]
    line = Text.assemble(summary.total(results), ": " if each else "", Text(", ").join(each))
    unmet = sum(result.claim.expect is not None and not result.passed for result in results)
    if unmet:
        line.append(f"; {unmet} not as expected", "bold red")
    return line


def _claim(result: Result, graph: ProofGraph, *, with_proof: bool) -> RenderableType:
    remark = "" if result.claim.role == "statement" and result.claim.may_fail else summary.outcome(result)
    if result.claim.at and not remark:
        remark = f"at {summary.fixed_values(result)}"
    written = _written(result)
    is_unnamed = result.id == _UNNAMED and not result.claim.source
    rows: list[Row] = [("claim", _text(written))] if written and not is_unnamed else []
    if result.claim.latex and not is_unnamed:
        rows = [("paper", _text(result.claim.latex)), *_reading(result)]
    rows += _rows(details(result))
    if with_proof and result.finding.proof:
        rows.append(("proof", _proof(result.finding.proof)))
    if with_proof and result.finding.conditional_proof:
        rows.append(("given that", _proof(result.finding.conditional_proof)))
    if len(result.findings) > 1:
        rows.append(("readings", Group(*_readings(result))))
    rows += _rows(summary.relations(graph, result.id))
    if result.claim.expect is not None:
        unmet = _text(f"{result.claim.expect}, but it is {result.verdict}", "bold red")
        rows.append(("expected", _text(f"{result.claim.expect}, so this passes") if result.passed else unmet))
    lemma = []
    if result.open_goal:
        rows.append(("open goal", _text(advice(result.id, result.open_goal))))
        # Not wrapped, so that it can be pasted.
        lemma = [Segment(f"    {one_line(line)}\n") for line in as_toml(result.id, result.open_goal)]
    return Group(
        _heading(result, written if is_unnamed else result.id, remark), _table(rows), Segments(lemma)
    )


def _reading(result: Result) -> Iterator[Row]:
    if written := _written(result):
        yield "read as", _text(written)
    if isinstance(result.statement, Statement):
        fields: dict[str, Any] = as_text(result.statement)
        yield from (
            ("let", _text(shortened(f"{key} = {value}", 400))) for key, value in fields.get("let", {}).items()
        )
        yield from (("assuming", _text(excerpt(part, 400))) for part in result.statement.assumptions)
    yield from _rows(drafts.conventions(result))


def _written(result: Result) -> str:
    statement = result.statement
    if isinstance(statement, Statement):
        return excerpt(statement.conclusion, 400)
    return " ".join(statement.show.split())


def _proof(top: Step) -> RenderableType:
    steps = list(outline(top))
    lines: list[RenderableType] = []
    for level, step in steps[:_MAX_STEPS]:
        goal = shortened(step.goal, 160)
        reason = _text(justification(step), "dim" if level else "")
        step_lines = Group(_text(goal), Padding(reason, (0, 0, 0, 2))) if level else reason
        lines.append(Padding(step_lines, (0, 0, 0, 2 * min(max(level - 1, 0), 6))))
    if len(steps) > _MAX_STEPS:
        lines.append(
            _text(f"and {counted(len(steps) - _MAX_STEPS, 'more step')}, which --json or --out gives", "dim")
        )
    return Group(*lines)


def _readings(result: Result) -> Iterator[Text]:
    for verdict, names in readings_by_verdict(result).items():
        marked = [f"{name} (shown above)" if name == result.reading else name for name in names]
        yield Text.assemble(
            _verdict(verdict), "  ", _text("".join(map(str, listed(marked, most=4, last=", "))))
        )


def _breaks_earlier(graph: ProofGraph, name: str) -> bool:
    """Whether a theorem's proof breaks somewhere that its own result does not show."""
    return bool(set(summary.breaks(graph, graph.diagnosis(graph.proof(name)).root_causes)) - {name})


def _proofs(graph: ProofGraph, theorems: Sequence[str]) -> Iterator[RenderableType]:
    """Some theorems, then the steps at which the paper's proofs first break."""
    for name in theorems:
        rows = _rows(summary.theorem_facts(graph, name, most=_MAX_LISTED))
        yield Group(
            _heading(graph.steps[name], name),
            Padding(_text(summary.headline(graph, name)), (0, 0, 0, 2)),
            _table(rows),
        )
    causes = graph.diagnosis(graph.steps).root_causes
    if set(causes) - set(graph.theorems):
        table = Table.grid(padding=(0, 2))
        table.add_column(overflow="fold")
        table.add_column(overflow="fold")
        for name in causes:
            repairs = [Ref(repair.id) for repair in graph.repairs(name) if repair.verdict.stands]
            mended = ["; repaired by ", *listed(repairs)] if repairs else []
            table.add_row(_text(name, "bold"), _line([summary.fault(graph, name), *mended]))
        yield Group(_text(f"{counted(len(causes), 'root cause')}", "bold"), Padding(table, (0, 0, 0, 2)))
