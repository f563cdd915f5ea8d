"""Every format shows a paper's own formula beside its reading, and keeps it text."""

import io
import re
import tomllib

import pytest
from rich.console import Console

from boundcheck.claims.audit import Audit
from boundcheck.language.claim_files import paper_from
from boundcheck.report.html.page import page
from boundcheck.report.html.quoting import quoted
from boundcheck.report.latex import section
from boundcheck.report.markdown import markdown
from boundcheck.report.terminal import show
from tests.known import search

HOSTILE = r"\input{secret} <img src=x onerror=y> ``` [red]"
CLAIMS = f"""
[[claim]]
id = "holds"
place = "one.tex:7"
latex = 'Q^2 >= 0'
vars.q = {{ guess = "real", why = "by its letter" }}
show = "q^2 >= 0"

[[claim]]
id = "fails"
place = '{HOSTILE}'
latex = '{HOSTILE}'
guesses = ['{HOSTILE}']
vars.q = {{ guess = "real", why = '{HOSTILE}' }}
vars.r = {{ opaque = '{HOSTILE}' }}
show = "q <= r"

[[claim]]
id = "unread"
place = "two.tex:9"
latex = 'a ~ b'
draft = true
needs = '{HOSTILE}'
"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    audit = Audit(
        "p", [search(claim, effort=0.02) for claim in paper_from(tomllib.loads(CLAIMS), "p").claims]
    )
    console = Console(file=io.StringIO(), width=200)
    show([audit], console, detailed=True)
    html = page([audit], ["p"], tmp_path_factory.mktemp("report"), {})
    return {
        "terminal": console.file.getvalue(),
        "markdown": markdown(audit),
        "latex": section([audit]),
        "html": html,
    }


@pytest.mark.parametrize("name", ["terminal", "markdown", "latex", "html"])
def test_each_format_gives_places_guesses_and_counts(name, reports):
    counts = "1 checked (1 under guesses), 1 needs context, 1 could not be read"
    for words in ("one.tex:7", "two.tex:9", "under these guesses", "by its letter", counts):
        assert words in reports[name]
    formula = {"html": "<mi>Q</mi>", "latex": r"Q\textasciicircum"}.get(name, "Q^2 >= 0")
    assert formula in reports[name]


def test_a_users_text_stays_text(reports):
    assert HOSTILE in reports["terminal"]
    assert r"\input" not in reports["latex"]
    assert "<img" not in reports["html"]
    outside_code = re.sub(r"(`{4,})[\s\S]*?\1", "", reports["markdown"])
    assert not re.search(r"(?<!\\)<img", outside_code)


@pytest.mark.parametrize("latex", [r"\href{javascript:x}{y}", r"\unknown x", r"x % y", r"\def\a{\a}\a"])
def test_a_formula_that_could_be_set_wrongly_is_quoted_as_it_is(latex):
    assert quoted(latex).startswith("<code>")
