"""Which way a part of an inequality pulls. It is only a guide to what is worth trying."""

from collections.abc import Iterator

from boundcheck.prove.matrices.kinds import has_matrices
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.term import Term

_LEAST = ("eigmin", "min")


def obstacles(order: Term, *ops: str) -> list[Term]:
    """The maxima that an inequality bounds from above, and the minima that it bounds from below."""
    found = (*_signed(order.args[0], 1), *_signed(order.args[1], -1))
    return list(dict.fromkeys(p for p, sign in found if p.op in ops and (sign < 0) == (p.op in _LEAST)))


def _signed(term: Term, sign: int) -> Iterator[tuple[Term, int]]:
    if not is_scalar(term) or not has_matrices(term) or term.bound or term.op in ("E", "P", "if"):
        return
    yield term, sign
    for position, part in enumerate(term.args):
        is_reciprocal = term.op == "pow" and term.args[1].op == "neg"
        reverses = term.op == "neg" or is_reciprocal or (position == 1 and term.op in ("sub", "div"))
        yield from _signed(part, -sign if reverses else sign)
