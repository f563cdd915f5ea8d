"""The findings as a LaTeX section, to paste into a review or an erratum."""

from collections.abc import Iterable, Iterator, Sequence

from boundcheck.claims.audit import Audit
from boundcheck.claims.graph import ProofGraph
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.typesetting import HEADINGS
from boundcheck.report import drafts, summary
from boundcheck.report.details import details
from boundcheck.report.latex_text import escaped, formula
from boundcheck.report.spans import Fact, Formula, Line, Ref, Value, listed
from boundcheck.report.statements import Glossary
from boundcheck.report.values import value_latex

_PREAMBLE = "% Findings of boundcheck. The document needs \\usepackage{amsmath,amssymb}.\n"
_MAX_LISTED = 20


def section(audits: Sequence[Audit]) -> str:
    return _PREAMBLE + "\n\n".join(block for audit in audits for block in _audit(audit) if block) + "\n"


def _audit(audit: Audit) -> Iterator[str]:
    graph = ProofGraph(audit.results)
    diagnosis = graph.diagnosis(graph.steps)
    yield rf"\section*{{Findings on {escaped(audit.title or audit.paper)}}}"
    yield r"\begingroup\raggedright\setlength{\parskip}{0.4em}\setlength{\lineskip}{0.3em}"
    yield escaped(f"We checked {summary.tally(audit.results)}.")
    yield escaped(
        " ".join(
            f"{verdict.capitalize()}: {summary.MEANINGS[verdict]}"
            for verdict in summary.counts(audit.results)
        )
    )
    yield escaped(drafts.inventory(audit.results))
    yield _list(map(_fact, drafts.overview(audit.results, most=_MAX_LISTED)))
    if summary.has_structure(graph) and graph.theorems:
        yield r"\subsection*{Main results}"
        for name in graph.theorems:
            yield f"{_title(graph.steps[name])} {escaped(summary.headline(graph, name))}"
            yield _list(map(_fact, summary.theorem_facts(graph, name)))
    causes = [*diagnosis.root_causes, *diagnosis.unplaced]
    fallen = [name for name in graph.theorems if name in diagnosis.inherited]
    repairs = [
        repair for name in (*fallen, *causes) for repair in graph.repairs(name) if repair.verdict.stands
    ]
    groups = {
        "Counterexamples to the main results": [graph.steps[name] for name in fallen],
        "Where it first breaks": [result for name in causes for result in graph.faults(name)],
        "Repairs": repairs,
        "Drafts that need context": [r for r in drafts.in_order(audit.results) if r.finding.needs_context],
        "Drafts that hold under their guesses": [
            r for r in audit.results if r.claim.draft and r.verdict.stands
        ],
        "Links that could not be read": [r for r in audit.results if r.finding.is_unread],
    }
    glossary = Glossary(result.statement for results in groups.values() for result in results)
    for heading, results in groups.items():
        if results:
            yield rf"\subsection*{{{heading}}}"
        for result in results:
            yield from _claim(result, graph, glossary, audit)
    yield from _rest(graph, {result.id for results in groups.values() for result in results})
    if glossary.entries:
        yield r"\subsection*{Definitions}"
        yield _list(rf"(D{number}) {_math(line)}" for line, number in glossary.entries.items())
    yield r"\subsection*{How to read these findings}"
    yield _list(map(escaped, (*summary.fairness(audit.results, audit.text), *audit.notes)))
    rerun = rf" To repeat the check, run {_code(summary.command(audit))}." if audit.command else ""
    yield _with_dashes(summary.provenance(audit)) + rerun
    yield r"\endgroup"


def _rest(graph: ProofGraph, described: set[str]) -> Iterator[str]:
    others = [result for name, result in graph.steps.items() if name not in described]
    if others:
        yield rf"\subsection*{{{'The other statements' if described else 'Statements'}}}"
        groups = {
            verdict: [Ref(r.id) for r in others if r.verdict == verdict] for verdict in summary.counts(others)
        }
        yield _list(
            _fact(Fact(f"{verdict}, inheriting a failure" if verdict.fails else verdict, listed(names)))
            for verdict, names in groups.items()
        )


def _title(result: Result) -> str:
    source = f"{escaped(origin)} " if (origin := summary.origin(result.claim)) else ""
    return rf"\par\medskip\noindent\textbf{{{source}}}[{_code(result.id)}]."


def _claim(result: Result, graph: ProofGraph, glossary: Glossary, audit: Audit) -> Iterator[str]:
    yield f"{_title(result)} {escaped(f'{summary.sentence(summary.outcome(result))} {result.claim.note}')}"
    shown = [*drafts.conventions(result), *details(result), *summary.relations(graph, result.id)]
    if audit.command and result.id in audit.earlier:
        shown.append(Fact("reproduce", [Formula(summary.command(audit, result.id))]))
    yield _list([*_statement(result, glossary), *map(_fact, shown)])


def _statement(result: Result, glossary: Glossary) -> Iterator[str]:
    if result.claim.latex:  # as text, since typesetting it would run it in the reader's document
        yield rf"\emph{{In the paper:}} {_code(result.claim.latex)}"
    if not isinstance(result.statement, Statement):
        yield from map(_code, filter(None, [result.statement.show]))
        return
    rows = glossary.rows(result.statement)
    clauses = [
        f"{HEADINGS[key]} {', '.join(map(_math, lines))}"
        for key, lines in rows.lines.items()
        if key != "show"
    ]
    if rows.shared:
        clauses.append(f"using {', '.join(f'(D{glossary.entries[line]})' for line in rows.shared)}")
    setting = f"{'; '.join(clauses)}:\\\\[0.3em]\n" if clauses else ""
    yield rf"\emph{{Statement:}} {setting}{_math(rows.lines['show'][0])}"


def _list(items: Iterable[str]) -> str:
    body = "".join(f"\\item{{}} {item}\n" for item in items)
    return f"\\begin{{itemize}}\\setlength{{\\itemsep}}{{0pt}}\n{body}\\end{{itemize}}" if body else ""


def _math(latex: str) -> str:
    """Inline, where TeX breaks a long formula by itself, and may now do so between factors."""
    return rf"$\displaystyle {formula(latex)}$".replace(r" \, ", r" \,\allowbreak ")


def _code(text: str) -> str:
    return rf"\texttt{{{_with_dashes(text)}}}"


def _with_dashes(text: str) -> str:
    """TeX would join the two that begin an option."""
    return escaped(text).replace("--", "-{}-")


def _fact(fact: Fact) -> str:
    return (
        rf"\emph{{{fact.label.capitalize()}:}} {_line(fact.line)}." if fact.label else f"({_line(fact.line)})"
    )


def _line(line: Line) -> str:
    written = ""
    for before, span in zip(["", *line], line, strict=False):
        match span:
            case Value():
                if isinstance(before, Value):
                    written += ", "
                written += _math(value_latex(span))
            case Ref(text) | Formula(text, ""):
                written += _code(text)
            case Formula(_, latex):
                written += _math(latex)
            case str():
                written += escaped(span)
    return written.removesuffix(".")
