"""Printing terms in a user's `let` names. The kernel and the evaluators know only what those stand for."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache

from boundcheck.claims.statement import Statement
from boundcheck.terms.rewriting import expand, substitute, unprovided
from boundcheck.terms.sorts import ShapeError
from boundcheck.terms.term import SYMBOLS, Term
from boundcheck.terms.text import printing_through

_SMALL_CONSTANT = 4  # parts: a 1/2 in a proof is seldom the user's own 1/2


def own_names(
    statement: Statement, choice: Mapping[Term, Term] | None = None, lemmas: Sequence[Statement] = ()
) -> AbstractContextManager[None]:
    """Meanwhile a part that a `let` stands for is printed as that name. `choice` gives the constants.

    The names in its lemmas serve too, unless one is in use for something else.
    """
    names = _names(statement, choice or {})
    taken = {part.name for part in statement.walk() if part.op in (*SYMBOLS, "call")}
    for lemma in lemmas:
        new = {meaning: call for meaning, call in _names(lemma, {}).items() if call.name not in taken}
        names = new | names
        taken.update(call.name for call in new.values())

    @cache
    def named(term: Term) -> Term:
        if term in names:
            return names[term]
        if term.op in (*SYMBOLS, "system", "call"):
            return term
        try:
            return term.rebuilt(*map(named, term.args))
        except ShapeError:  # a name's shape may be written in other names than its meaning's
            return term

    return printing_through(named if names else None)


def _names(statement: Statement, choice: Mapping[Term, Term]) -> dict[Term, Term]:
    """By meaning. Of two names for one thing, the one that is defined by the other is kept."""
    names = {}
    calls = [term for term in statement.walk() if term.op == "call"]
    for call in calls:
        meaning = substitute(expand(call), choice)
        if meaning.op not in SYMBOLS and (meaning.free or meaning.size > _SMALL_CONSTANT):
            names[meaning] = names[unprovided(meaning)] = call
    return names
