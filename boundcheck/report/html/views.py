"""A paper as the templates see it."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup, escape

from boundcheck.claims.audit import Audit
from boundcheck.claims.graph import ProofGraph, subject
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import ProvedLemma
from boundcheck.kernel.lemma import LEMMAS
from boundcheck.report import summary
from boundcheck.report.causes import Causes
from boundcheck.report.html.experiments import experiments
from boundcheck.report.html.layout import panels
from boundcheck.report.html.mathml import mathml
from boundcheck.report.meanings import Meanings
from boundcheck.report.plots.chart import Chart
from boundcheck.report.plots.figures import Figures, charts
from boundcheck.report.plots.slices import crossing
from boundcheck.report.probes import probes
from boundcheck.report.spans import Formula, LemmaRef, Line, Ref, Value
from boundcheck.report.statements import Glossary
from boundcheck.report.values import value_latex
from boundcheck.support.errors import printable

_MAX_SLICES = 150


class PaperView:
    def __init__(self, audit: Audit, stem: str, folder: Path, figures: Figures) -> None:
        self.audit = audit
        self.key = quote(stem, safe="", errors="backslashreplace")
        self.name = audit.title or audit.paper
        self.graph = ProofGraph(audit.results)
        self.is_proof = summary.has_structure(self.graph)
        self.diagnosis = self.graph.diagnosis(self.graph.steps)
        self.panels = list(panels(self.graph))
        self.charts = charts(audit.figures, figures, audit.seed)
        self.experiments = list(experiments(folder / "figures", audit.paper))
        self.probes = probes(folder, audit.paper)
        deciding = [result.statement for result in audit.results]
        others = (s for r in audit.results for name, s in r.claim.readings.items() if name != r.reading)
        self.glossary = Glossary(deciding, others)
        self.meanings = Meanings(audit.meanings, deciding)
        self.causes = Causes(self.graph)

    @cached_property
    def slices(self) -> dict[str, Chart | None]:
        refuted = [
            (result.id, result.statement, result.finding.violation)
            for result in self.audit.results
            if result.verdict.fails and result.finding.violation and isinstance(result.statement, Statement)
        ]
        return {name: crossing(statement, violation) for name, statement, violation in refuted[:_MAX_SLICES]}

    @property
    def loose_steps(self) -> list[str]:
        """The steps that no drawing holds."""
        drawn = {box.id for _, drawing in self.panels for box in drawing.boxes}
        return [name for name in self.graph.steps if name not in drawn]

    def anchor(self, name: str) -> str:
        return f"{self.key}:{quote(name, errors='backslashreplace')}"

    def names(self, result: Result) -> str:
        """What a reader may call it, one to a line. A repair answers to the names of what it repairs too."""
        claims = (
            self.graph.results.get(name or "") for name in (result.id, subject(result), result.claim.repairs)
        )
        return "\n".join(
            dict.fromkeys(name for each in claims if each for name in (each.id, each.claim.source))
        )

    def theorems_through(self, name: str) -> list[str]:
        return [each for each in self.graph.theorems if each != name and name in self.graph.proof(each)]

    def foreign_lemmas(self, result: Result) -> list[ProvedLemma]:
        """The claims that its proof cites, and that the page would not otherwise state."""
        cited = result.claim.cited
        return [
            each for each in result.finding.lemmas if each.id in cited and each.id not in self.graph.results
        ]

    def search_text(self, result: Result) -> str:
        """What a search matches besides the heading: the note, and the statement as it would be typed."""
        statement = result.statement
        typed = str(statement.conclusion)[:400] if isinstance(statement, Statement) else statement.show
        return " ".join([self.audit.paper, result.claim.note, result.claim.latex, typed])

    def repairs(self, name: str) -> Iterator[tuple[Result, str]]:
        """The repairs of a step that stand, each with the first sentence of its note."""
        standing = (repair for repair in self.graph.repairs(name) if repair.verdict.stands)
        return ((repair, first_sentence(repair.claim.note)) for repair in standing)

    def link(self, name: str) -> Markup:
        if name not in self.graph.results:
            return Markup("<code>{}</code>").format(printable(name))
        result = self.graph.results[name]
        return Markup('<a class="ref {0}" href="#{1}" title="{2}">{3}</a>').format(
            result.verdict,
            self.anchor(name),
            printable(": ".join(filter(None, [result.claim.source, result.verdict]))),
            printable(name),
        )

    def line(self, line: Line) -> Markup:
        written = []
        for span in line:
            match span:
                case Value():
                    written.append(Markup("<span class=value>{}</span> ").format(mathml(value_latex(span))))
                case Ref(name):
                    written.append(self.link(name))
                case LemmaRef(name) if name in LEMMAS:
                    written.append(Markup('<a href="#lemma/{0}">{0}</a>').format(name))
                case LemmaRef(text) | Formula(text, ""):
                    written.append(Markup("<code>{}</code>").format(printable(text)))
                case Formula(_, latex):
                    written.append(mathml(latex))
                case str():
                    written.append(escape(printable(span)))
        return Markup().join(written)


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?])\s+(?=[A-Z])", text, maxsplit=1)[0]
