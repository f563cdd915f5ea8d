"""Comparing a term with what its text is read back as."""

from boundcheck.terms.rewriting import expand, rewrite
from boundcheck.terms.term import Term, number


def plain(term: Term) -> Term:
    """Without what only the spelling decides: names, 1/2 for 0.5, and b >= a for a <= b."""
    return rewrite(expand(term), _plain_part)


def _plain_part(term: Term) -> Term:
    match term:
        case Term("le" | "lt", sides):
            return Term(term.op, sides)
        case Term("neg", (operand,)) if operand.value is not None:
            return number(-operand.value)
        case Term("div", (top, bottom)) if top.value is not None and bottom.value:
            return number(top.value / bottom.value)
    return term
