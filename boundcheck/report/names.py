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
_SMALL_BODY = 8  # parts: nor is every square a use of the user's f(x) = x^2


def own_names(
    statement: Statement, choice: Mapping[Term, Term] | None = None, lemmas: Sequence[Statement] = ()
) -> AbstractContextManager[None]:
    """Meanwhile a part that a `let` stands for is printed as that name. `choice` gives the constants.

    The names in its lemmas serve too, unless one is in use for something else.
    """
    names, functions = _names(statement, choice or {}), _functions(statement)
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
            for definition, body in functions.get(term.op, ()):
                if arguments := _arguments(definition, body, term):
                    return Term("call", [definition, *map(named, arguments)])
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


def _functions(statement: Statement) -> dict[str, list[tuple[Term, Term]]]:
    """The definitions that take arguments, each with its meaning, by the operation at the top of that."""
    functions: dict[str, list[tuple[Term, Term]]] = {}
    for definition in reversed([term for term in statement.walk() if term.op == "define" and term.bound]):
        body = unprovided(expand(Term("call", [definition, *definition.bound])))
        if body.size > _SMALL_BODY and body.op not in SYMBOLS:
            functions.setdefault(body.op, []).append((definition, body))
    return functions


def _arguments(definition: Term, body: Term, term: Term) -> list[Term]:
    """Those at which a definition means just this term, as when an induction has put m + 1 for m."""
    parameters, values = definition.bound, dict[Term, Term]()
    waiting, seen = [(body, term)], set[Term]()
    while waiting:
        pattern, part = waiting.pop()
        if pattern in parameters:
            values.setdefault(pattern, part)
        elif (pattern.op, len(pattern.args)) != (part.op, len(part.args)):
            return []
        elif pattern not in seen and not pattern.free.isdisjoint(parameters):
            seen.add(pattern)
            waiting += zip(pattern.args, part.args, strict=True)
    arguments = [values[parameter] for parameter in parameters if parameter in values]
    if [each.sort for each in arguments] != [parameter.sort for parameter in parameters]:
        return []
    return arguments if unprovided(expand(Term("call", [definition, *arguments]))) == term else []
