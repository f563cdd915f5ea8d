import pytest

import boundcheck
from boundcheck.terms.definitions import named
from boundcheck.terms.latex import bracketed, declaration, ends_raised, latex
from boundcheck.terms.latex_names import latex_name

KNOWN = boundcheck.variables(n="int[1, inf)", x="real", y="real", w_star="real", v="vector(n)", A="psd(n)")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("x - (y - 1)", "x - (y - 1)"),
        ("y*(-x*y)", r"y \, (-x \, y)"),
        ("y - (-x)*y", r"y - (-x \, y)"),
        ("(-x)^2", "(-x)^{2}"),
        ("(x^2)^y", "(x^{2})^{y}"),
        ("w_star^2", "(w^{*})^{2}"),
        ("x*2", r"x \cdot 2"),
        ("2*(x/y)", r"2 \cdot \frac{x}{y}"),
        ("x^((n + 1)/2)", "x^{(n + 1)/2}"),
        ("x*(1 if x > 0 else 0)", r"x \, \mathbf{1}[x > 0]"),
        (
            "1 if x < 0 else 2 if x < 1 else 3",
            r"\begin{cases} 1 & \text{if } x < 0 \\ 2 & \text{else if } x < 1 \\ 3 & \text{otherwise} \end{cases}",  # noqa: E501
        ),
        ("n % 2 + 1", r"(n \bmod 2) + 1"),
        ("0.000000001*x", r"10^{-9} \, x"),
        ("norm(v)^2", r"\|\mathbf{v}\|^{2}"),
        ("A >= A.T", r"\mathbf{A} \succeq \mathbf{A}^{\top}"),
        ("sum(v[i] for i in range(n))*x", r"\left( \sum_{i = 0}^{n - 1} v_{i}\right) \, x"),
    ],
)
def test_a_formula_keeps_its_meaning(typed, expected):
    assert latex(boundcheck.expression(typed, *KNOWN)) == expected


@pytest.mark.parametrize(
    ("domain", "expected"),
    [
        ("int(0, inf)", r"a \in \{1, 2, \ldots\}"),
        ("int[0, 1]", r"a \in \{0, 1\}"),
        ("int[0, n)", r"a \in \{0, \ldots, n - 1\}"),
        ("real(0, 1]", r"a \in (0, 1]"),
        ("list(real, range(1, n + 1))", r"a_{1}, \ldots, a_{n} \in \mathbb{R}"),
    ],
)
def test_domains_read_as_in_a_paper(domain, expected):
    assert declaration(*boundcheck.variables(KNOWN[0], a=domain)) == expected


def test_names_become_symbols_and_never_markup():
    assert latex_name("beta_hat_A", bold=True) == r"\hat{\boldsymbol{\beta}}_{A}"
    assert latex_name("M_tilde", script=True) == r"\tilde{\mathcal{M}}"
    assert latex_name("η0") == r"\eta_{0}"
    assert latex_name(r"\input{x}$") == r"\mathrm{inputx}"


def test_a_template_keeps_its_brackets_only_where_they_are_needed():
    x = KNOWN[1]
    gap = named("gap", x, r"\left(f(a) - b\right)")
    assert latex(gap <= 2 * gap) == r"f(a) - b \le 2 \, (f(a) - b)"
    assert latex(named("product", x, "(a)(b)")) == "(a)(b)"


def test_long_brackets_let_a_line_break():
    assert bracketed(" + ".join([r"\frac{a}{b}"] * 30)).startswith(r"\Bigl(")


def test_only_a_final_superscript_needs_brackets():
    assert ends_raised(r"\|x\|^{2}_{H}")
    assert not ends_raised(r"\sqrt{x^{2}}")
