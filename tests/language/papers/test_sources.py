"""A source is only read, within its folder and within limits."""

import os

import pytest

from boundcheck import InputError
from boundcheck.language.papers import importing, sources
from boundcheck.language.papers.importing import import_paper
from tests.language.papers.helpers import formulas, imported

ONE = r"\[ a \le 1 \]"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "secret.tex").write_text(r"\[ s \le 7 \]")
    (tmp_path / "secret.sty").write_text(r"\def\le{\ge}")
    return tmp_path / "paper"


def test_files_and_packages_are_followed(folder):
    (folder / "parts").mkdir()
    (folder / "own.sty").write_text(r"\def\half{\frac12} \def\left{\mathopen{}\oldleft} $ unclosed")
    (folder / "parts/one.tex").write_text("\\input parts/two\n\\[ b \\le \\half \\] \\endinput \\[ z = 0 \\]")
    (folder / "parts/two.tex").write_text(r"\[ \left(c\right) = 2 \]")
    body = r"\documentclass{article}\usepackage{amsmath,own}\begin{document}\include{parts/one}\end{document}"
    summary, document = imported(folder, body + ONE)
    found = [(claim["place"], claim["latex"]) for claim in document["claim"]]
    assert found == [("parts/two.tex:1", r"\left(c\right) = 2"), ("parts/one.tex:2", r"b \le \frac12")]
    assert summary.notices == []


@pytest.mark.parametrize(
    "command",
    [
        r"\input{../secret}",
        r"\input{@/secret.tex}",
        r"\input{link}",
        r"\input{above/secret}",
        r"\def\up{..}\include{\up/secret}",
        r"\import{../}{secret}",
        r"\usepackage{../secret}",
    ],
)
def test_nothing_outside_the_folder_is_read(command, folder):
    (folder / "link.tex").symlink_to(folder.parent / "secret.tex")
    (folder / "above").symlink_to(folder.parent)
    summary, document = imported(folder, command.replace("@", str(folder.parent)) + ONE)
    assert [claim["latex"] for claim in document["claim"]] == [r"a \le 1"]
    assert "outside the paper's folder" in summary.notices[0]


def test_the_user_may_widen_the_folder(folder):
    assert formulas(folder, r"\input{../secret}", root=folder.parent) == [r"s \le 7"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("paper", "includes itself"),
        ("absent", "no such file"),
        ("pipe", "no such file"),
        ("loop", "no such file"),
    ],
)
def test_a_file_that_cannot_be_included_costs_only_itself(name, cause, folder):
    os.mkfifo(folder / "pipe.tex")
    (folder / "loop.tex").symlink_to(folder / "loop.tex")
    summary, _ = imported(folder, rf"\input{{{name}}}" + ONE)
    assert summary.links == 1
    assert cause in summary.notices[0]


@pytest.mark.parametrize(
    "hidden",
    [
        "% @\n",
        r"\iffalse \ifx\a\b \fi @ \fi",
        r"\newif\iflong \longfalse \iflong @ \fi",
        r"\newif\iflong \longtrue \iflong \else @ \fi",
        r"\begin{comment} @ \end{comment}",
        r"\begin{verbatim} @ \end{verbatim}",
        r"\verb|@|",
        r"\newcommand{\ignore}[1]{} \ignore{@}",
        r"\newcommand{\unused}{@}",
        r"\immediate\write18{touch ran} \directlua{os.execute('touch ran')}",
    ],
)
def test_what_is_not_printed_is_not_imported(hidden, folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert formulas(folder, hidden.replace("@", r"\[ z = 0 \]") + ONE) == [r"a \le 1"]
    assert sorted(path.name for path in folder.iterdir()) == ["out.toml", "paper.tex"]


@pytest.mark.parametrize(
    "display",
    [
        r"$$ @ $$",
        r"\begin{alignat*}{2} @ \end{alignat*}",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be @ \ee",
        r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{@}",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} @ \end{eq}",
    ],
)
def test_displays_in_every_spelling(display, folder):
    assert formulas(folder, display.replace("@", r"a \le 1")) == [r"a \le 1"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (r"\def\x{\x\x} \x \[ \x \le 1 \]", "expands past the limit"),
        (r"\def\x#1{\x{#1#1}} \x{a} \[ \x{a} \le 1 \]", "expands past the limit"),
        (r"\[ " + "{" * 5000 + "x" + "}" * 5000 + r" \le 1 \]", "limit"),
        (r"\[ " + "x+" * 20_000 + r"x \le 1 \]", "longer than the limit"),
        (r"\begin{equation} x \le 1 ", "never closed"),
    ],
    ids=["endless", "doubling", "deep", "long", "unclosed"],
)
def test_a_bad_formula_costs_only_itself(bad, cause, folder):
    first, second = imported(folder, bad + ONE)[1]["claim"]
    assert cause in first["needs"]
    assert second["show"] == "a <= 1"


def test_an_endless_macro_costs_only_its_own_links(folder):
    summary, _ = imported(folder, r"\def\x{\x\x}" + r"\[ a \le b \le \x \]" * 100)
    assert (summary.links, summary.readable) == (200, 100)


def test_a_paper_past_a_limit_is_refused(folder, monkeypatch):
    for level in range(12):
        (folder / f"f{level}.tex").write_text(rf"\input{{f{level + 1}}}" * 2)
    with pytest.raises(InputError, match="limit of 2,000 files"):
        imported(folder, r"\input{f0}")
    with pytest.raises(InputError, match="past the limit of 4,000; import it in parts"):
        imported(folder, r"\[ a < b < c < d < a \]" * (importing.MAX_LINKS // 4 + 1))
    monkeypatch.setattr(sources, "MAX_WORK", 1000)
    with pytest.raises(InputError, match=r"paper\.tex:1: .* more than the limit of 1,000 steps"):
        imported(folder, r"\def\x{a + b + c}" + r"\[ \x \le 1 \]" * 200)
    assert not (folder / "out.toml").exists()


@pytest.mark.parametrize("suffix", [".tex", ".md"])
def test_a_source_gives_the_same_however_it_was_saved(suffix, tmp_path):
    title = "\\title{Hölder}\n% é\n" if suffix == ".tex" else "# Hölder\n\n"
    text = title + "Let $x > 0$.\n\n$$ x\n \\le 2 × x $$\n"
    saved = [text.encode(), text.replace("\n", "\r\n").encode(), text.replace("\n", "\r").encode()]
    saved += [text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "latin-1")]
    written = set()
    for position, content in enumerate(saved):
        (tmp_path / f"paper{suffix}").write_bytes(content)
        import_paper(tmp_path / f"paper{suffix}", tmp_path / f"{position}.toml")
        written.add((tmp_path / f"{position}.toml").read_text(encoding="utf-8"))
    (only,) = written
    assert 'title = "Hölder"' in only
    assert 'show = "x <= 2*x"' in only


@pytest.mark.parametrize("group", ["{@}", r"\begin{proof}@\end{proof}"])
def test_a_macro_redefined_in_a_group_is_not_read_so_after_it(folder, group):
    body = r"\newcommand{\rate}{1}" + group.replace("@", r"\renewcommand{\rate}{2}") + r"\[ a \le \rate \]"
    _, document = imported(folder, body)
    (link,) = document["claim"]
    assert "show" not in link
    assert "redefined in a group" in str(link)
