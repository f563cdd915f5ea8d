"""LaTeX as MathML that browsers set well and can break across lines.

latex2mathml escapes nothing and writes for full MathML, of which browsers know only the core. So its tree
is written out again here, with only known elements and attributes.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

_TOKENS = ("mi", "mn", "mo", "mtext")
_SCRIPTS = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_TAGS = (*_TOKENS, *_SCRIPTS, "mrow", "mfrac", "msqrt", "mroot", "mspace", "mtable", "mtr", "mtd")
_KEPT = {"stretchy", "minsize", "maxsize", "linethickness", "width", "columnalign", "lspace", "rspace"}
_KEPT |= {"accent"}
_SPELLED = {r"\|": "‖", r"\{": "{", r"\}": "}", r"\langle": "⟨", r"\rangle": "⟩", r"\lfloor": "⌊"}
_SPELLED |= {r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉", "*": "∗", "·": "⋅"}
_ACCENTS = {"^": "ˆ", "~": "˜", "¯": "¯"}
_OPENING, _CLOSING, _BARS = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉"), set("|‖")
_RELATIONS, _SIGNS = set("=≠<>≤≥⪯⪰≺≻≈∈∼↦⟹⇒"), set("+−")
_LIMITED = ("∑", "∏", "min", "max")  # their limits go above and below
_STYLES = {"bold": "BOLD", "bold-italic": "BOLD ITALIC"}


@lru_cache(maxsize=20_000)
def mathml(latex: str) -> Markup:
    """A formula as a row of `<math>` pieces. A line breaks between clauses if it can, else between pieces."""
    # Otherwise a lone letter is set in italics.
    upright = re.sub(r"\\mathrm(?=\{[A-Za-z]\})", r"\\operatorname", latex)
    try:
        parts = _tidied(list(convert_to_element(upright, display="block")[0]), in_script=False)
        clauses = ["".join(map(_math, _pieces(clause))) for clause in _clauses(parts)]
    except Exception:  # the converter has no common base for its errors, and a template may be anything
        return Markup("<code>{}</code>").format(latex)
    return Markup(f"<span class=formula>{''.join(f'<span>{clause}</span>' for clause in clauses)}</span>")


def _tidied(elements: list[Element], *, in_script: bool) -> list[Element]:
    before = None
    for element in elements:
        if element.tag in _TOKENS:
            _tidy_token(element, before, in_script)
        elif element.tag == "mover" and (accent := _ACCENTS.get(html.unescape(element[1].text or ""))):
            _tidied([element[0]], in_script=in_script)
            element.set("accent", "true")
            element[1].text, element[1].attrib = accent, {"stretchy": "false"}
        elif element.tag in _SCRIPTS:
            if element[0].text and html.unescape(element[0].text) in _LIMITED:
                element.tag = {"msub": "munder", "msubsup": "munderover"}.get(element.tag, element.tag)
            _tidied(element[:1], in_script=in_script)
            _tidied(element[1:], in_script=True)
        else:
            _tidied(list(element), in_script=in_script)
        before = element
    for element, following in pairwise(elements):
        if _is_thin(element) and not _head(following).isalpha():
            element.set("width", "0.08em")
    return elements


def _tidy_token(token: Element, before: Element | None, in_script: bool) -> None:
    text = html.unescape(token.text or "")
    text = _SPELLED.get(text, text.lstrip("\\") if token.tag != "mtext" else text)
    variant = token.get("mathvariant", "")
    token.text = text = "∼" if text == "~" else "".join(_styled(letter, variant) for letter in text)
    if text in _OPENING | _CLOSING | _BARS:
        # A bracket that does not stretch needs no attributes as an identifier, which keeps the page small.
        if token.tag == "mi" or token.attrib.pop("stretchy", "true") == "false":
            token.tag, token.attrib = "mi", {}
        else:
            token.attrib |= {"lspace": "0", "rspace": "0"} | ({"stretchy": "true"} if text in _BARS else {})
    elif text in ("min", "max", "mod"):
        token.attrib |= {"lspace": "0.25em" if text == "mod" else "0", "rspace": "0.2em"}
    elif text.isalpha() or text in ("⊤", "/", "∗", "!", "∞"):
        is_upright = token.tag == "mo" or unicodedata.name(text[0], "").startswith("GREEK CAPITAL")
        token.tag = "mi" if token.tag == "mo" else token.tag
        token.attrib |= {"mathvariant": "normal"} if is_upright else {}
    elif text in _RELATIONS | _SIGNS and token.tag != "mtext":
        is_unary = text in _SIGNS and (before is None or _opens(before))
        room = "0" if is_unary or in_script else "0.28em" if text in _RELATIONS else "0.22em"
        token.tag = "mo"
        token.attrib |= {"lspace": room, "rspace": room}


def _styled(letter: str, variant: str) -> str:
    """Browsers take bold only from Unicode's mathematical letters."""
    name = unicodedata.name(letter, "")
    style = "BOLD" if variant in _STYLES and "GREEK CAPITAL" in name else _STYLES.get(variant)
    try:
        return unicodedata.lookup(f"MATHEMATICAL {style} {name.partition(' ')[2].replace('LETTER ', '')}")
    except KeyError:
        return letter


def _opens(element: Element) -> bool:
    return element.text in _OPENING | _RELATIONS | {","}


def _head(element: Element) -> str:
    """The symbol that an element is, or that carries its scripts."""
    return _head(element[0]) if element.tag in _SCRIPTS else element.text or ""


def _is_thin(element: Element) -> bool:
    return element.tag == "mspace" and element.get("width") != "1em"


def _clauses(parts: Sequence[Element]) -> Iterator[list[Element]]:
    """Cut before each relation or term, and after each wide space, that is outside all brackets."""
    clause: list[Element] = []
    depth = 0
    for part in parts:
        follows_space = bool(clause) and clause[-1].tag == "mspace" and not _is_thin(clause[-1])
        is_joint = part.text in _RELATIONS | _SIGNS and part.get("lspace") != "0"
        if clause and depth == 0 and (is_joint or follows_space):
            yield clause
            clause = []
        depth += (_head(part) in _OPENING) - (_head(part) in _CLOSING)
        clause.append(part)
    yield clause


def _pieces(clause: Sequence[Element]) -> Iterator[list[Element]]:
    """Cut a clause between factors, terms and the entries of a list."""
    piece: list[Element] = []
    for part in clause:
        follows_break = piece and (piece[-1].tag == "mspace" or piece[-1].text == ",")
        is_joint = part.text in _RELATIONS | _SIGNS or follows_break
        if is_joint and sum(1 for each in piece for _ in each.iter()) > 12:
            yield piece
            piece = []
        piece.append(part)
    yield piece


def _math(piece: Sequence[Element]) -> str:
    content = "".join(map(_written, piece))
    has_table = any(part.tag == "mtable" for part in piece)  # Firefox stretches its brackets only in a row
    return f"<math><mrow>{content}</mrow></math>" if has_table else f"<math>{content}</math>"


def _written(element: Element) -> str:
    tag = element.tag if element.tag in _TAGS else "mrow"
    if tag == "mrow" and len(element) == 1:
        return _written(element[0])
    kept = {key: value for key, value in element.attrib.items() if key in _KEPT or value == "normal"}
    attributes = "".join(f' {key}="{html.escape(value)}"' for key, value in kept.items())
    content = html.escape(element.text or "") if tag in _TOKENS else "".join(map(_written, element))
    return f"<{tag}{attributes}>{content}</{tag}>"
