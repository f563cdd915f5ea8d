import re

from boundcheck import variables
from boundcheck.report.proofs.formulas import Formulas
from boundcheck.terms.text import excerpt

x, eta = variables(x="real", eta="real")


def test_a_sentence_is_kept_as_text_and_with_whole_formulas():
    text, typeset = Formulas().sentence(lambda: f"Put {eta**2} for {excerpt(x + eta + x + eta, 8)}.")
    assert text == "Put eta^2 for x + e...."
    assert typeset == ("Put ", r"\eta^{2}", " for ", r"x + \eta + x + \eta", ".")


def test_a_formula_of_a_billion_parts_is_given_in_a_few_short_lines():
    term = x
    for _ in range(30):
        term = term * term + eta
    formulas = Formulas()
    lines = [formulas.latex(term >= 0), *formulas.definitions]
    assert len(lines) < 30
    assert max(map(len, lines)) < 1500
    used = set(re.findall(r"\\mathrm\{part\}_\{\d+\}", " ".join(lines)))
    assert used == {line.partition(" = ")[0] for line in formulas.definitions}
