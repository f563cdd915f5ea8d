"""Brackets of the size that a typesetter would choose, around formulas that can still break across lines."""

import re
from itertools import accumulate

_TALL = re.compile(r"\\(frac|sum|prod|binom|begin|left|Bigl)")
_LONG = 45  # symbols, which is about the width of a phone


def bracketed(inside: str, opening: str = "(", closing: str = ")") -> str:
    """A line cannot break between `\\left` and `\\right`, so they are kept for what is tall and short."""
    if not _TALL.search(inside):
        space = " " if opening[-1].isalpha() else ""
        return f"{opening}{space}{inside}{closing}"
    if _symbols(inside) <= _LONG:
        return rf"\left{opening} {inside}\right{closing}"
    return rf"\Bigl{opening} {inside}\Bigr{closing}"


def unbracketed(written: str) -> str | None:
    """What is inside, if the whole of a formula is in one pair of round brackets."""
    whole = re.fullmatch(r"(?:\\left)?\((.*?)(?:\\right)?\)", written)
    depths = accumulate((sign in "([") - (sign in ")]") for sign in written[:-1].removeprefix(r"\left"))
    return whole[1].strip() if whole and "," not in _outline(whole[1]) and all(depths) else None


def ends_raised(written: str) -> bool:
    """Whether a formula ends in a superscript, so that it needs brackets to take another."""
    script = r"(\\[A-Za-z]+|.)"
    return re.search(rf"(\^{script}|')(_{script})?$", _outline(written.rstrip())) is not None


def _outline(written: str) -> str:
    """The formula with each outermost group in braces cut down to one character."""
    depth, kept = 0, []
    for token in re.findall(r"\\.|.", written):
        depth -= token == "}"
        if depth == 0 and token != "}":
            kept.append("#" if token == "{" else token)
        depth += token == "{"
    return "".join(kept)


def _symbols(written: str) -> int:
    bare = re.sub(r"\\(math[a-z]+|boldsymbol|operatorname|left|right|frac|,)|[{}^_ ]", "", written)
    return len(re.sub(r"\\[A-Za-z]+", "x", bare))
