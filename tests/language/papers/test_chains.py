"""A display is cut where its author meant it to be."""

import pytest

from tests.language.papers.helpers import by_id, formulas, imported

CUTS = {
    r"a \le b = c < d.": [r"a \le b", "b = c", "c < d"],
    r"a &\le b \\[2pt] &= c \nonumber \\": [r"a \le b", "b = c"],
    r"a &\le b \\ &\quad + c \\ &= d": [r"a \le b+ c", "b+ c = d"],
    r"a &\le b \\ &\quad - c": [r"a \le b- c"],
    r"a &= b \\ -c &\le d": ["a = b", r"-c \le d"],
    r"&a + b \\ &\le c": [r"a + b \le c"],
    r"a &=& b \\ c &<& d": ["a = b", "c < d"],
    r"a &= b & c &= d": ["a = b", "c = d"],
    r"a = b, \quad c = d \implies e < f": ["a = b", "c = d", "e < f"],
    r"a = b \text{ and } c = d": ["a = b", "c = d"],
    r"\sum_{i=1}^n a_i \le \max\{x : x < 1\}": [r"\sum_{i=1}^n a_i \le \max\{x : x < 1\}"],
    r"P(x > 1) \le 0.5": [r"P(x > 1) \le 0.5"],
    r"\left< x, y \right> \le 1": [r"\left< x, y \right> \le 1"],
    r"a \overset{(i)}{\le} b \stackrel{\text{easy}}{=} c": [r"a \le b", "b = c"],
    r"a {}={} b \not= c": ["a = b", r"b \ne c"],
    r"\text{err} \le b \qquad (\text{by convexity})": [r"\text{err} \le b"],
    r"a &\le (b \\ &\le c": [r"a \le (b", r"(b \le c"],
    r"\begin{aligned} a &\le b \\ &\le c \end{aligned}": [r"a \le b", r"b \le c"],
    r"a &\le b \intertext{So that $u = v$, and} &\le c": [r"a \le b", r"b \le c"],
    r"a = \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}": [
        r"a = \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}"
    ],
}


@pytest.mark.parametrize("display", CUTS)
def test_links(display, tmp_path):
    assert formulas(tmp_path, rf"\begin{{align}}{display}\end{{align}}") == CUTS[display]


@pytest.mark.parametrize(
    "display",
    [r"x^2 \le x, \quad \forall x < 1", r"x^2 \le x \text{ if } x < 1", r"\forall x < 1: x^2 \le x"],
)
def test_a_side_condition_is_a_hypothesis_and_no_claim(display, tmp_path):
    (claim,) = imported(tmp_path, rf"\[ {display} \]")[1]["claim"]
    assert (claim["show"], claim["assume"]) == ("x^2 <= x", ["x < 1"])


def test_links_are_cut_after_macros_are_expanded(tmp_path):
    body = r"\renewcommand{\ll}{v}\newcommand{\atmost}{\le} \[ \ll \atmost 2\ll \]"
    assert formulas(tmp_path, body) == [r"v \le 2v"]


def test_each_link_has_its_own_line_label_and_remark(tmp_path):
    body = r"""\begin{align}
    a &\le b \label{one} \\
    &\le c && \text{by \eqref{one}, twice} \label{two}
    \end{align}"""
    claims = by_id(imported(tmp_path, body)[1])
    assert [claim["place"] for claim in claims.values()] == ["paper.tex:2", "paper.tex:3"]
    assert claims["two"]["uses"] == ["one"]
    assert "twice" in claims["two"]["note"]


def test_markdown(tmp_path):
    body = """# On sums

It costs $5, or 10% more than $4.

```
$$ a = 0 $$
```

**Lemma 2.1** (Means). Suppose that $x \\ge 1$. Then

$$x \\le x^2 \\quad (12)$$

*Proof.* By (12) and `$$`,

$$0 \\le x(x - 1)$$

$$= x^2 - x$$ (13)
"""
    _, document = imported(tmp_path, body, "paper.md")
    lemma, first, second = document["claim"]
    assert document["paper"]["title"] == "On sums"
    assert (lemma["id"], lemma["source"], lemma["place"]) == ("eq-12", "Lemma 2.1 (Means)", "paper.md:11")
    assert (second["id"], second["latex"]) == ("eq-13", "x(x - 1) = x^2 - x")
    assert lemma["uses"] == [first["id"], "eq-13"]
    assert by_id(document, "context")["Lemma-2.1"]["assume"] == ["x >= 1"]
