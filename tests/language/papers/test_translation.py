"""What each link becomes, and what is guessed about its symbols."""

import pytest

from boundcheck import load
from boundcheck.claims.typesetting import as_text
from tests.language.papers.helpers import by_id, imported


def statements(folder, body):
    imported(folder, body)
    return [as_text(claim.default) for claim in load(folder / "out.toml").claims]


@pytest.mark.parametrize(
    ("body", "name", "domain"),
    [
        (r"Take $a, b \in \mathbb{R}^n$. \[ a = b \]", "b", "vector(n)"),
        (r"Take $A \in \R^{n \times p}$. \[ A A^\top \succeq 0 \]", "A", "matrix(n, p)"),
        (r"Take $Y = (a, b) \in \R^n$. \[ Y = Y \]", "Y", "vector(n)"),
        (r"Take $q \in (0, 1]$. \[ q^2 \le q \]", "q", "real(0, 1]"),
        (r"Take $0 < c$. \[ c \le 2c \]", "c", "real(0, inf)"),
        (r"Take $B \succeq 0$. \[ B \preceq 2B \]", "B", "psd(d)"),
        (r"\[ \|s\| \le 1 \]", "s", "vector(d)"),
        (r"\[ \sqrt{s} \le 1 \]", "s", "real(0, inf)"),
        (r"\[ \sum_{i=1}^q a_i \le 1 \]", "q", "int[1, inf)"),
        (r"\[ \sum_{i=1}^q a_i \le 1 \]", "a", "list(real, range(1, q + 1))"),
        (r"\[ \sum_{t=1}^T \|x_{t+1} - x_t\| \le 1 \]", "x", "list(vector(d), range(1, T + 2))"),
        (r"\[ \delta^2 \le \delta \]", "delta", "real(0, 1)"),
    ],
)
def test_guessed_domains(body, name, domain, tmp_path):
    (statement,) = statements(tmp_path, body)
    assert statement["vars"][name] == domain
    assert load(tmp_path / "out.toml").claims[0].guessed[name]


def test_a_theorems_definitions_and_hypotheses_reach_its_proof_and_nothing_else(tmp_path):
    body = r"""
    \newtheorem{lm}{Lemma}
    \begin{lm}\label{l} Let $r = a/b$, and suppose that $a \le b$. Then \[ r \le 1 . \] \end{lm}
    \[ a \le r \]
    \begin{proof}[Proof of Lemma \ref{l}] \[ 1 - r \ge s, \] where $s = r - r$. \end{proof}
    """
    lemma, between, proof = statements(tmp_path, body)
    assert (lemma["let"], lemma["assume"]) == ({"r": "a/b"}, ["a <= b"])
    assert (proof["let"], proof["assume"]) == ({"r": "a/b", "s": "r - r"}, ["a <= b"])
    assert between.keys() == {"vars", "show"}


def test_each_part_of_a_theorem_has_its_own_hypothesis(tmp_path):
    body = r"""\begin{theorem} Then \[ x \le x^2 + 1 . \]
    If $x < 0$, then \[ x \le 0 . \] If $x > 1$, then $x \ge 1$. \end{theorem}"""
    assert [each.get("assume") for each in statements(tmp_path, body)] == [None, ["x < 0"], ["x > 1"]]


def test_a_displayed_definition_or_hypothesis_is_counted_and_is_no_claim(tmp_path):
    body = r"""\[ h(u) := u^2 + 1 \]
    \begin{lemma} Suppose that \[ y \ge 2 . \] Then \[ h(y) \ge 5 \] \end{lemma}"""
    summary, _ = imported(tmp_path, body)
    assert (summary.links, summary.definitions, summary.hypotheses, summary.claims) == (3, 1, 1, 1)
    (statement,) = statements(tmp_path, body)
    assert (statement["let"], statement["assume"]) == ({"h(u)": "u^2 + 1"}, ["y >= 2"])


def test_a_power_is_not_taken_for_the_symbol_that_is_defined(tmp_path):
    (statement,) = statements(tmp_path, r"Let $s^2 = a + 1$. \[ s \le a \]")
    assert "let" not in statement


def test_what_cannot_be_read_stays_with_what_it_needs(tmp_path):
    summary, document = imported(tmp_path, r"\[ a \le b \lesssim c \]")
    assert (summary.links, summary.readable, summary.needs) == (2, 1, {"asymptotic notation": 1})
    assert "show" not in document["claim"][1]
    assert "needs asymptotic notation" in load(tmp_path / "out.toml").claims[1].default.reason


def test_a_hypothesis_that_cannot_be_read_is_a_guess_of_each_claim(tmp_path):
    imported(tmp_path, r"\begin{lemma} If $a \ll b$, then \[ a \le b \] \end{lemma}")
    (guess,) = load(tmp_path / "out.toml").claims[0].guesses
    assert guess.endswith(r"a \ll b")


def test_an_unknown_function_is_opaque_and_an_ambiguous_link_has_readings(tmp_path):
    imported(tmp_path, r"\[ f(x) \le 1 \] \[ a/bc \le 1 \]")
    opaque, ambiguous = load(tmp_path / "out.toml").claims
    assert list(opaque.opaque.values()) == ["f(x)"]
    assert len(ambiguous.readings) == 2


def test_a_variable_named_e_does_not_capture_the_constant_elsewhere(tmp_path):
    body = r"\chapter{A} For $e \in (0, 1)$: \[ e \le 1 \] \chapter{B} \[ e \ge 2 \]"
    assert ["vars" in each for each in statements(tmp_path, body)] == [True, False]


def test_a_symbol_with_two_sorts_is_asked_about_once(tmp_path):
    summary, _ = imported(tmp_path, r"\[ \|x\| \le 1 \] \[ \|x\| \le 2 \] \[ \sqrt{x} \le 1 \]")
    assert [(each.symbol, each.links) for each in summary.questions] == [
        ("x", {"a vector": 2, "a number": 1})
    ]


def test_citations_never_form_a_circle(tmp_path):
    body = r"By \eqref{b} and \ref{fig}, \[ x \le 1 . \label{a} \] By \eqref{a}, \[ x \le 2 . \label{b} \]"
    claims = by_id(imported(tmp_path, body)[1])
    assert (claims["a"].get("uses"), claims["b"]["uses"]) == (None, ["a"])
    assert "fig" in claims["a"]["note"]
