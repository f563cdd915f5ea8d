"""Any text as LaTeX that pdfLaTeX sets with no package but amsmath and amssymb."""

import re
import unicodedata

from boundcheck.support.errors import printable
from boundcheck.terms.latex_names import greek_command

_TEXT = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]`"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    **dict(zip('"“”‘’–—', ("''", "``", "''", "`", "'", "--", "---"), strict=True)),
    **{
        letter: f"\\{name}{{}}"
        for letter, name in zip("…§ßøØłŁæ", ["ldots", "S", "ss", "o", "O", "l", "L", "ae"], strict=True)
    },
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
}
_SIGNS = r"""
    ≤\le ≥\ge ≠\ne ≈\approx ⪯\preceq ⪰\succeq ≺\prec ≻\succ ≼\preceq ≽\succeq ≲\lesssim ≳\gtrsim ≪\ll ≫\gg
    −- ±\pm ×\times ·\cdot ⋅\cdot ∘\circ ⊗\otimes ⊤\top ⊥\perp √\surd ∞\infty ∂\partial ∇\nabla ∑\sum ∏\prod
    ∫\int ∈\in ∉\notin ⊂\subset ⊆\subseteq ∩\cap ∪\cup ∀\forall ∃\exists →\to ↦\mapsto ⇒\Rightarrow ∼\sim
    ≡\equiv ∝\propto ‖\| ⟨\langle ⟩\rangle ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ′{}' ∗* †\dagger ℓ\ell ⁄/ µ\mu
    ℝ\mathbb{R} ℕ\mathbb{N} ℤ\mathbb{Z} 𝔼\mathbb{E} ℙ\mathbb{P} ✓\checkmark
"""
_MATH = {entry[0]: entry[1:] for entry in _SIGNS.split()}
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot"}
_TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escaped(text: str) -> str:
    """A character that these fonts lack is given by its code point, as in [U+4E2D]."""
    spelled = unicodedata.normalize("NFD", printable(re.sub(r"\s+", " ", text)))
    clusters = re.findall(r"[^\u0300-\u036f][\u0300-\u036f]*|.", spelled)
    written = "".join(_cluster(unicodedata.normalize("NFC", cluster)) for cluster in clusters)
    return written.replace(r"\)\(", " ")


def formula(latex: str) -> str:
    """A formula with any letter of a name that is not ASCII made fit to compile."""
    return re.sub(r"[^\x00-\x7f]", lambda letter: rf"\text{{{escaped(letter[0])}}}", latex)


def _cluster(cluster: str) -> str:
    """A character with its accents."""
    base, *marks = list(cluster if cluster in _MATH else unicodedata.normalize("NFD", cluster))
    if symbol := _symbol(base):
        for accent in filter(None, map(_MATH_ACCENTS.get, marks)):
            symbol = rf"\{accent}{{{symbol}}}"
        return rf"\({symbol}\)"
    if base.isascii() or base in _TEXT:
        written = _TEXT.get(base, base)
        for accent in filter(None, map(_TEXT_ACCENTS.get, marks if base.isalpha() else ())):
            written = rf"\{accent}{{{written}}}"
        return written
    kind, plain = unicodedata.decomposition(base).partition(" ")[0], unicodedata.normalize("NFKC", base)
    if kind in ("<super>", "<sub>"):
        return rf"\text{kind[1:-1]}script{{{escaped(plain)}}}"
    return escaped(plain) if plain != base else f"{{[}}U+{ord(base):04X}{{]}}"


def _symbol(character: str) -> str | None:
    command = greek_command(character)
    return f"\\{command}" if command else _MATH.get(character)
