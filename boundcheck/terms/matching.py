"""Guessing the values of an index at which a sum or a quantifier says something of use."""

from collections.abc import Iterable

from boundcheck.terms.parts import subscripted
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term


def matching_keys(binder: Term, entries: Iterable[Term]) -> list[Term]:
    """The values of a binder's index at which its body mentions one of these entries."""
    body, index, *_ = binder.args
    patterns = [part for part in subscripted(body) if index in part.args[1].free]
    keys = (
        tidy(entry.args[1] - pattern.args[1] + index)
        for entry in entries
        for pattern in patterns
        if (entry.args[0], entry.data, entry.args[1].sort) == (pattern.args[0], pattern.data, INTEGER)
        and tidy(pattern.args[1] - index).free <= binder.free
    )
    return list(dict.fromkeys(key for key in keys if key.sort == INTEGER))
