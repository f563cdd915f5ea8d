"""The names of symbols: an accent, a star or a prime comes first, and then the subscripts."""

import re
from functools import lru_cache
from itertools import pairwise

from boundcheck.language.latex.layout import PROSE
from boundcheck.language.latex.tree import (
    Choice,
    Fenced,
    Listed,
    Node,
    Number,
    Run,
    Scripted,
    Sum,
    Symbol,
)
from boundcheck.language.latex.vocabulary import ACCENTS, FONTS, RAISED_MARKS
from boundcheck.terms.latex_names import name_words

_SIGNS = {"+": "plus", "-": "minus", "*": "star", "/": "over", ":": "to", "<": "lt", ">": "gt", "=": "eq"}
_SIGNS |= {r"\infty": "inf", "'": "prime", ".": "point"}
_MARKS = {*ACCENTS.values(), *RAISED_MARKS.values()}


def name_of(*parts: Node | None) -> str:
    return "_".join(filter(None, (_spelled(part) for part in parts if part)))


def _spelled(node: Node) -> str:
    match node:
        case Symbol():
            return node.stem
        case Number(digits):
            return digits.replace(".", "_point_").replace("-", "_minus_").replace("+", "")
        case Scripted() | Fenced() | Listed() | Choice():
            return name_of(*node.children)
        case Sum(signs, terms):
            words = [
                word
                for sign, term in zip(signs, terms, strict=True)
                for word in (_SIGNS.get(sign), _spelled(term))
            ]
            return "_".join(filter(None, words))
        case Run(items) if items:
            spelled = [_spelled(item) for item in items]
            joints = [
                "" if _is_short(left) and _is_short(right) else "_" for left, right in pairwise(spelled)
            ]
            return "".join(word + joint for word, joint in zip(spelled, [*joints, ""], strict=True))
    texts = [
        _SIGNS.get(token.text, token.text.removeprefix(PROSE))
        for token in node.tokens
        if token.text not in FONTS
    ]
    return "_".join(re.findall("[A-Za-z0-9]+", " ".join(texts)))


def _is_short(word: str) -> bool:
    return len(word) == 1 or word.isdigit()


@lru_cache(maxsize=50_000)
def as_printed(name: str) -> tuple[str, ...]:
    """What is the same for names that are set alike, such as `eps_0`, `ε0` and `epsilon_0`."""
    head, *tail = (word.removeprefix("var") if word == "varepsilon" else word for word in name_words(name))
    return (
        head,
        *(word for word in tail if word in _MARKS),
        "".join(word for word in tail if word not in _MARKS),
    )
