"""What a paper says of a symbol's domain, as in `x \\in \\R^d` or `\\eta > 0`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from boundcheck.language.latex.parser import parse
from boundcheck.language.latex.symbols import is_label
from boundcheck.language.latex.tokens import Tokens, Unreadable, spelled
from boundcheck.language.latex.tree import Listed, Node, Scripted, Symbol
from boundcheck.language.latex.uses import Use, uses
from boundcheck.language.papers.links import Link

_MAX_TOKENS = 60
_DRESS = re.compile(r"\\(math[a-z]+|bm|boldsymbol|Bbb|left|right|[bB]igg?[lr]?)(?![A-Za-z])|\\[,;! ]|[{}\s]")
_SIZE, _END = r"([A-Za-z]|[1-9]\d?)", r"(-?\d{1,6}(?:[./]\d{1,6})?|-?inf)"
_SETS = {
    r"R": "real",
    r"R[_^]\+\+|R_>0": "real(0, inf)",
    r"R[_^]\+|R_\\geq?0": "real[0, inf)",
    r"N(?:[_^]\+)?|Z[_^]\+|Z_>0": "int[1, inf)",
    r"N_0|Z_\\geq?0": "int[0, inf)",
    r"Z": "int",
    rf"R\^{_SIZE}": r"vector(\1)",
    rf"R\^{_SIZE}\\times{_SIZE}": r"matrix(\1, \2)",
    rf"S\^{_SIZE}-1": r"unit(\1)",
    rf"S\^{_SIZE}": r"sym(\1)",
    rf"S(?:_\+\^{_SIZE}|\^{_SIZE}_\+)": r"psd(\1\2)",
    rf"S(?:_\+\+\^{_SIZE}|\^{_SIZE}_\+\+)": r"pd(\1\2)",
    rf"\\Delta[_^]{_SIZE}": r"simplex(\1)",
    rf"\[{_SIZE}\]|\\1,(?:2,)?\\[lc]?dots,{_SIZE}\\": r"int[1, \1\2]",
    r"\\0,1\\": "int[0, 1]",
    rf"([(\[]){_END},\+?{_END}([)\]])": r"real\1\2, \3\4",
}
_SIGNS = {">": "real(0, inf)", r"\ge": "real[0, inf)", r"\geq": "real[0, inf)", r"\geqslant": "real[0, inf)"}
_SIGNS |= {r"\succ": "pd(d)", r"\succeq": "psd(d)"}
_FLIPPED = {"<": ">", r"\le": r"\ge", r"\leq": r"\ge", r"\prec": r"\succ", r"\preceq": r"\succeq"}


@dataclass(frozen=True)
class Declaration:
    symbol: Use
    domain: str
    link: Link


def declarations(links: Sequence[Link]) -> Iterator[Declaration]:
    """A sign is no declaration where it is claimed, or where it may be one case of a proof."""
    for link in links:
        sign, symbols, domain = link.sign.token.text, link.left, None
        if max(len(link.left), len(link.right)) > _MAX_TOKENS:
            continue
        if sign in (r"\in", "∈"):
            domain = named_set(link.right)
        elif link.role == "claim" or link.math.proof:
            continue
        elif spelled(link.right) == "0":
            domain = _SIGNS.get(sign)
        elif spelled(link.left) == "0":
            symbols, domain = link.right, _SIGNS.get(_FLIPPED.get(sign, ""))
        if domain:
            yield from (Declaration(symbol, domain, link) for symbol in _symbols(symbols))


def named_set(tokens: Tokens) -> str | None:
    written = _DRESS.sub("", spelled(tokens)).replace(r"\infty", "inf")
    matches = ((re.fullmatch(pattern, written), domain) for pattern, domain in _SETS.items())
    return next((match.expand(domain) for match, domain in matches if match), None)


def _symbols(tokens: Tokens) -> list[Use]:
    """Those of a list such as `x_1, \\dots, x_n`, without any expression in it."""
    try:
        tree = parse(tokens)
        items = tree.items if isinstance(tree, Listed) else (tree,)
        return list(filter(None, map(symbol_of, items)))
    except Unreadable:
        return []


def symbol_of(node: Node) -> Use | None:
    """If the node is one symbol, with its accents and subscripts, and is not a power or a transpose."""
    if isinstance(node, Scripted) and node.above and not is_label(node.above):
        return None
    found = uses(node) if isinstance(node, Symbol | Scripted) else []
    return next((use for use in found if use.node == node), None)
