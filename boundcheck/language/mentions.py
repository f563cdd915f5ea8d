"""The names that a piece of claim text needs from its declarations."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from boundcheck.language.syntax import Node, Source, parse, subtrees, tokens
from boundcheck.support.errors import InputError


@lru_cache(maxsize=20_000)
def mentioned(
    text: str, start: Literal["expression", "domain", "key", "values"] = "expression"
) -> frozenset[str]:
    """A function that is called is given as `f()`. Text that cannot be parsed mentions nothing."""
    try:
        return frozenset(_free(parse(Source(text, ""), start)))
    except InputError:  # whoever builds the text will say where it is
        return frozenset()


def _free(top: Node) -> Iterator[str]:
    waiting = [(top, frozenset[str]())]
    while waiting:
        node, bound = waiting.pop()
        if node.data == "call":
            yield f"{tokens(node)[0]}()"
        elif node.data == "name" and tokens(node)[0] not in bound:
            yield str(tokens(node)[0])
        parts = subtrees(node)
        for loop in [part for part in parts if part.data == "loop"]:
            waiting.append((loop, bound))
            bound |= {str(tokens(loop)[0])}
        waiting += [(part, bound) for part in parts if part.data != "loop"]
