"""The page: templates, style, script and a maths font, in one file."""

import base64
import io
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fontTools.ttLib import TTFont
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from boundcheck.claims.audit import Audit
from boundcheck.report import (
    chains,
    details,
    drafts,
    facts,
    open_goals,
    outline,
    probes,
    spans,
    statements,
    summary,
)
from boundcheck.report.coverage import tightness
from boundcheck.report.html import layout
from boundcheck.report.html.mathml import mathml
from boundcheck.report.html.quoting import quoted
from boundcheck.report.html.views import PaperView, first_sentence
from boundcheck.report.lemmas import cited_lemmas
from boundcheck.report.plots import chart
from boundcheck.report.plots.figures import Figures
from boundcheck.support.errors import printable

_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"  # without a maths font, Chromium does not stretch brackets


def page(audits: Sequence[Audit], stems: Sequence[str], folder: Path, figures: Figures) -> str:
    """`stems` name the papers in links, and `folder` may hold experiments and probes to include."""
    results = [result for audit in audits for result in audit.results]
    return _template().render(
        papers=[PaperView(audit, stem, folder, figures) for audit, stem in zip(audits, stems, strict=True)],
        results=results,
        lemmas=cited_lemmas(finding for result in results for finding in result.findings.values()),
        probes_lede=probes.LEDE,
        font=_font(),
    )


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    environment.filters.update(mathml=mathml, quoted=quoted, first_sentence=first_sentence)
    environment.globals.update(
        chains=chains,
        details=details,
        drafts=drafts,
        facts=facts,
        open_goals=open_goals,
        outline=outline,
        tightness=tightness,
        spans=spans,
        statements=statements,
        summary=summary,
        layout=layout,
        box=chart,
    )
    return environment.get_template("page.html")


@cache
def _font() -> Markup:
    """As WOFF, which is half the size."""
    path, packed = distribution("ziamath").locate_file(_FONT), io.BytesIO()
    with TTFont(str(path), recalcTimestamp=False, recalcBBoxes=False) as font:
        font.flavor = "woff"
        font.save(packed)
    return Markup(base64.b64encode(packed.getvalue()).decode())


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
