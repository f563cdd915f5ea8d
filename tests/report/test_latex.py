import shutil
import subprocess
from dataclasses import replace

import pytest

from boundcheck.report.latex import section
from boundcheck.report.latex_text import escaped
from tests.report.samples import every_construct, hostile, paper


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"50% & \x_1 #", r"50\% \& \textbackslash{}x\_1 \#"),
        ("η ≤ 1/R²", r"\(\eta\) \(\leq\) 1/R\textsuperscript{2}"),
        ("β̂ Poincaré", r"\(\hat{\beta}\) Poincar\'{e}"),
        ("ℒ ↜ ą [a|b]", r"L {[}U+219C{]} a {[}a\textbar{}b{]}"),
        ("a ≠ 中", r"a \(\neq\) {[}U+4E2D{]}"),
    ],
)
def test_text_is_escaped(text, expected):
    assert escaped(text) == expected


def test_the_section_gives_causes_witnesses_and_repairs():
    text = section([paper()])
    assert r"\mathbf{A} = \begin{pmatrix} 1 & 0 \\ 0 & 0 \end{pmatrix}" in text
    assert r"\emph{First breaks at:} \texttt{slip}" in text
    assert "Does not follow from its premises" in text
    assert r"\input" not in section([hostile()])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH")
def test_it_compiles(tmp_path):
    awkward = replace(paper(), title="Γ̃, Φ̂ and w₀ − w* ⪯ ‖θ‖² “é” Я \u0301 🙂 µ ½ ς")
    codes = [*range(0x20, 0x400), *range(0x2000, 0x2C00), *range(0x1D400, 0x1D800)]
    characters = "\n\n".join(escaped(chr(code)) for code in codes)
    body = section([awkward, hostile(), every_construct()]) + characters
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "review.tex").write_text(f"{preamble}\n{body}\\end{{document}}\n", encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "review.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)
    assert run.returncode == 0, run.stdout[-1500:]
