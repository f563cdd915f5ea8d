"""Vectors and matrices that were made from a list which does not start at 0.

They are indexed from 0 like any other, so a subscript on one would not mean what it does on the list.
"""

from functools import lru_cache

from boundcheck.support.errors import InputError
from boundcheck.terms.rewriting import unfold
from boundcheck.terms.sorts import List, Scalar, Truth
from boundcheck.terms.term import SYMBOLS, Term

RENUMBERED = (
    "arithmetic on a whole list loses its numbering; "
    "subscript the list itself, or define a family such as b[t] for t in range(...)"
)


class Renumbered(InputError):
    """A subscript that has two meanings. Its claim is left undecided, and the others in its file go on."""


@lru_cache(maxsize=10_000)
def is_renumbered(term: Term) -> bool:
    """Whether this is a value such as `2*a` or `diag(a)`, indexed from 0 though the list `a` is not."""
    if term.op in SYMBOLS or isinstance(term.sort, Scalar | Truth):
        return False
    match term:
        case Term("call"):
            return is_renumbered(unfold(term))
        case Term("stack", (Term(sort=List(start=start)),)) if start.value != 0:
            return True
        case Term("tabulate", (body, index, *_)) if isinstance(body.sort, Scalar):
            # This is how an operation on each entry is written.
            entries = (part for part in body.walk() if part.op == "item" and part.args[1] == index)
            return any(is_renumbered(entry.args[0]) for entry in entries)
    return any(map(is_renumbered, term.args))
