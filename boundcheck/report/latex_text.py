"""Any text as LaTeX that pdfLaTeX sets with no package but amsmath and amssymb."""

import re
import unicodedata

from pylatexenc.latexencode import UnicodeToLatexEncoder

from boundcheck.support.errors import printable
from boundcheck.terms.latex_names import greek_command

# pylatexenc is asked only for the characters listed here. For others it may give a command of another package
# (ℒ, ą), one of no package (↜, ⅓) or unbalanced braces (℉), and the user's document would not compile.
_encoded = UnicodeToLatexEncoder(replacement_latex_protection="braces-after-macro").unicode_to_latex
_TEXT: dict[str, str] = {sign: _encoded(sign) for sign in '#$%&_{}\\^~"“”‘’–—…§ßøØłŁæÆœŒΑΒΕΖΗΙΚΜΝΟΡΤΧο'}
_MATH: dict[str, str] = {
    sign: _encoded(sign).removeprefix(r"\ensuremath{").removesuffix("}")
    for sign in "≤≥≠≈≃≅≍≜⪯⪰≺≻≼≽≲≳≪≫−±∓⋅∘⊗⊕⊙⊤⊥∞∂∇∑∏∫∈∉⊂⊆⊃⊇∩∪∅∧∨∀∃↦⇒⇐⇔∼≡∝‖⟨⟩⌊⌋⌈⌉∗ℓℝℕℤℚℂ𝔼ℙ"
}
# It leaves some of these as they are, though TeX gives them a meaning, and sets the others as text.
_TEXT |= {"[": "{[}", "]": "{]}", "`": "{`}", "|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}"}
_MATH |= {"×": r"\times", "·": r"\cdot", "→": r"\to", "†": r"\dagger", "µ": r"\mu", "√": r"\surd"}
_MATH |= {"′": "{}'", "⁄": "/", "✓": r"\checkmark"}
# It does not put a combining accent on the letter before it, as β̂ needs.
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
        if base.isalpha():
            for accent in filter(None, map(_TEXT_ACCENTS.get, marks)):
                written = rf"\{accent}{{{written}}}"
        return written
    kind, plain = unicodedata.decomposition(base).partition(" ")[0], unicodedata.normalize("NFKC", base)
    if kind in ("<super>", "<sub>"):
        return rf"\text{kind[1:-1]}script{{{escaped(plain)}}}"
    return escaped(plain) if plain != base else f"{{[}}U+{ord(base):04X}{{]}}"


def _symbol(character: str) -> str | None:
    command = greek_command(character)
    return f"\\{command}" if command else _MATH.get(character)
