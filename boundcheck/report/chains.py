"""A refuted conclusion of several links, one to a line, so that the one which fails can be marked."""

from dataclasses import dataclass

from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Statement
from boundcheck.terms.latex import latex
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term
from boundcheck.terms.text import AND, SUM, chain


@dataclass(frozen=True)
class Link:
    latex: str
    fails: bool = False


def links(statement: Statement, finding: Finding) -> list[Link]:
    """None unless the conclusion has several, and the counterexample breaks one of them."""
    body = statement.conclusion
    while body.op == "all":
        body, *_ = body.args
    parts = list(conjuncts(body))
    broken = [part for part in parts if finding.violation and finding.violation.link in part.walk()]
    if len(parts) < 2 or not broken:
        return []
    lines = [
        Link(_after(before, part), part == broken[0])
        for before, part in zip([None, *parts], parts, strict=False)
    ]
    ranges = latex(statement.conclusion).removeprefix(latex(body, AND))
    return [*lines, Link(ranges)] if body != statement.conclusion else lines


def _after(before: Term | None, link: Term) -> str:
    """Without its left side, if the link before it ends in that."""
    if before is None:
        return latex(link)
    match chain(before), chain(link):
        case [*_, (_, end)], [(_, start), *_] if end == start:
            return latex(link).removeprefix(latex(start, SUM))
    return rf"\text{{and}} \quad {latex(link)}"
