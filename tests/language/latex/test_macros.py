import pytest

from boundcheck import InputError
from boundcheck.language.latex.macros import Macros
from boundcheck.language.latex.tokens import Unreadable, spelled, tokenise
from tests.language.latex.helpers import read


@pytest.mark.parametrize(
    ("macros", "formula", "expected"),
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{a + b} \sq c", "(a + b)^2*c^2"),
        (r"\newcommand*\nm[2][2]{\|#2\|_{#1}}", r"\nm{x} + \nm[1]{y}", "norm(x) + norm(y, 1)"),
        (r"\def\ip<#1,#2>{\langle #1, #2 \rangle}", r"\ip<x,Ay>", "inner(x, A*y)"),
        (r"\DeclareMathOperator*{\Trace}{tr}", r"\Trace A", "tr(A)"),
        (r"\DeclarePairedDelimiter\pn()", r"\pn*{a + b} \pn[\big]{c - s}", "(a + b)*(c - s)"),
        (r"\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1, #2}", r"\ip{x}{y}", "inner(x, y)"),
        (r"\renewcommand{\ll}{\mathbf{x}}", r"\ll^\top \ll", "x.T*x"),
        (r"\def\k{a} \let\old=\k \def\k{b}", r"\old \k", "a*b"),
        (r"\let\oldlog\log \def\log{2\oldlog}", r"\log a", "2*log(a)"),
        (r"\def\k{a} \providecommand{\k}{b}", r"\k", "a"),
        (r"\def\k{ab}", r"\frac\k c", "a*b/c"),
        (r"\def\k{a + b}", r"2\k", "2*a + b"),
        (r"\newcommand\nm[1][]{\ifthenelse{\equal{#1}{}}{a}{a^#1}}", r"\nm + \nm[2]", "a + a^2"),
        (r"\def\abs{\@ifstar\one\other}", r"\abs{a}", "abs(a)"),
        (r"\usepackage{x} \newcommand{\bad}[x]{ \def\k{a} % \def\k{b}", r"\k", "a"),
        (r"\providecommand{\le}{\ge}", r"a \le b", "a <= b"),
        (r"\def\k{ab}", r"\sqrt[3]\k", "(a*b)^(1/3)"),
        (r"\def\k#1 {(#1)^2}", r"\k ab c", "(a*b)^2*c"),
        (r"\def\k{\bgroup a + b\egroup}", r"c^\k", "c^(a + b)"),
        (r"\NewDocumentCommand{\norm}{m}{\|#1\|^2}", r"\norm{x}", "norm(x)^2"),
        (r"\def\k{a} \expandafter\def\csname k\endcsname{b}", r"\k", "b"),
        (r"\newif\iflong \ifx\k\undefined \def\k{a} \fi \def\k{b}", r"\k", "b"),
        (r"\def\k#1{|#1|} \let\old\k \def\k{\@ifstar{\old}{\old*}}", r"\k{a}", "abs(a)"),
        ("", r"\def\k#1{#1^2} \k a", "a^2"),
    ],
)
def test_a_macro_means_what_it_does_in_tex(macros, formula, expected):
    assert read(formula, macros) == expected


@pytest.mark.parametrize(
    "macros",
    [
        r"\def\k{\k}",
        r"\def\k{a\k}",
        r"\def\k{\k\k}",
        r"\def\k#1{\k{#1#1}}",
        r"\def\k{\def\j{\k}\j}",
        "".join(
            rf"\def\{a}{{\{b}\{b}\{b}\{b}}}" for a, b in zip("klmnopqrstuvw", "lmnopqrstuvwx", strict=True)
        ),
    ],
)
def test_a_macro_that_expands_for_ever_is_refused(macros):
    defined = Macros(macros)
    with pytest.raises(Unreadable, match="expands past the limit"):
        defined.expand(tokenise(r"\k a"))
    assert defined.steps < 300_000
    assert spelled(defined.expand(tokenise("a + b"))) == "a + b"


@pytest.mark.parametrize(
    "later",
    [
        r"\iffalse \def\k{b} \fi",
        r"{\def\k{b}}",
        r"\begin{comment} \def\k{b} \end{comment}",
        r"\def\j{b} \edef\k{\j} \def\j{c}",
        r"\renewcommand{\k}{\@ifstar{b}{c}}",
        r"\RenewDocumentCommand{\k}{s o}{b}",
    ],
)
def test_a_macro_whose_meaning_is_in_doubt_is_refused(later):
    with pytest.raises(InputError, match=r"column 1: \\k: "):
        read(r"\k", r"\def\k{a}" + later)


def test_many_definitions_that_never_end_cost_only_themselves():
    assert read(r"\k", r"\def\k{a}" + r"\def\j{" * 5000) == "a"


def test_tokens_keep_their_place_through_a_macro():
    text = "a % one\n+ \\sq{b}\n"
    tokens = Macros(r"\def\sq#1{#1^2}").expand(tokenise(text, "main.tex"))
    power = next(token for token in tokens if token.text == "^")
    assert (power.file, power.line, text[power.start : power.end]) == ("main.tex", 2, r"\sq{b}")
