"""Statements about probabilities near 1, turned into statements about small ones."""

from boundcheck.moments.events import opposite
from boundcheck.terms.parts import ONE
from boundcheck.terms.rewriting import rewrite
from boundcheck.terms.term import Term


def complemented(term: Term) -> Term:
    """The same term with `1 - P(e)` as `P(not e)`, and `P(e) >= 1 - x` as `P(not e) <= x`."""
    return rewrite(term, _complemented)


def _of_the_opposite(chance: Term) -> Term:
    return chance.rebuilt(opposite(chance.args[0]), *chance.bound)


def _complemented(term: Term) -> Term:
    match term:
        case Term("sub", (one, Term("P") as chance)) if one == ONE:
            return _of_the_opposite(chance)
        case Term("le" | "lt" | "eq", (left, right)) if "P" in (left.op, right.op):
            rest, other_rest = _short_of_one(left), _short_of_one(right)
            if rest is not None and other_rest is not None and left.op != right.op:
                return Term(term.op, [other_rest, rest])
    return term


def _short_of_one(term: Term) -> Term | None:
    match term:
        case Term("P"):
            return _of_the_opposite(term)
        case Term("sub", (one, rest)) if one == ONE:
            return rest
        case Term("sub", (first, rest)) if (before := _short_of_one(first)) is not None:
            return before + rest
    return None
