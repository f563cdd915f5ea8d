"""Terms that differ only in how they are written, and so have the same value and are defined together.

They may differ in the names of what they bind, in the order of summands and of factors that are numbers, in
which way round a comparison is written, and in how a polynomial of integers is arranged.
"""

import hashlib
from collections import Counter
from functools import cache, lru_cache

from boundcheck.terms.families import family_named
from boundcheck.terms.guards import is_total
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, Sort
from boundcheck.terms.term import SYMBOLS, Term

Labels = frozenset[tuple[Term, int]]  # a number for each symbol that is bound further out


def meaning(term: Term, labels: Labels = frozenset()) -> bytes:
    """A hash that only spellings of one term share."""
    return _meaning(term, frozenset(pair for pair in labels if pair[0] in term.free))


@lru_cache(maxsize=200_000)
def _meaning(term: Term, labels: Labels) -> bytes:
    if term.sort == INTEGER and is_total(term):
        term = tidy(term)
    content: object
    if term.op in SYMBOLS:
        content = dict(labels).get(term, term.digest)
    elif term.op == "member":
        content = _place(term), [meaning(part, labels) for part in term.args]
    elif term.op == "clause":
        content = [meaning(part, labels) for part in term.args]
    elif term.bound:
        content = term.data, _binding(term, labels)
    elif _commutes(term):
        content = sorted((meaning(part, labels), count) for part, count in _operands(term).items())
    else:
        data = None if term.op in ("le", "lt") else term.data
        content = data, [meaning(part, labels) for part in term.args]
    return hashlib.blake2b(repr((term.op, content)).encode(), digest_size=16).digest()


def _binding(term: Term, labels: Labels) -> object:
    body, bound = term.args[0], _in_order(term)
    first = 1 + max((label for _, label in labels), default=0)
    inside = frozenset((dict(labels) | {symbol: first + n for n, symbol in enumerate(bound)}).items())
    domains = [(symbol.op, [meaning(domain, labels) for domain in symbol.args]) for symbol in bound]
    # A clause names the family that it defines.
    names = [symbol.name for symbol in bound]
    defined = [names.index(_clause(each).name) for each in body.args] if term.op == "system" else None
    ends = [meaning(end, labels) for end in term.args[1 + len(bound) :]]
    return meaning(body, inside), first, domains, defined, ends


def _clause(term: Term) -> Term:
    return _clause(term.args[0]) if term.op == "each" else term


@lru_cache(maxsize=10_000)
def _in_order(binder: Term) -> tuple[Term, ...]:
    """What it binds, in an order that does not depend on the names."""
    if len(binder.bound) == 1 or binder.op == "define":
        return binder.bound
    used = [part for part in binder.args[0].walk() if part in binder.bound]
    return tuple(dict.fromkeys((*used, *binder.bound)))


def _place(member: Term) -> int:
    return _in_order(member.args[0]).index(family_named(member.args[0], member.name))


def _commutes(term: Term) -> bool:
    return term.op == "add" or (term.op == "mul" and all(map(is_scalar, term.args)))


@lru_cache(maxsize=50_000)
def _operands(term: Term) -> Counter[Term]:
    groups = (
        _operands(part) if part.op == term.op and _commutes(part) else Counter([part]) for part in term.args
    )
    return sum(groups, Counter())


@lru_cache(maxsize=50)
def _by_meaning(parts: tuple[Term, ...]) -> dict[tuple[bytes, Sort], Term]:
    nested = [inner for part in parts if part.op == "system" for inner in part.walk() if inner.op == "system"]
    return {(meaning(part), part.sort): part for part in reversed((*parts, *nested))}


def respelled(term: Term, like: tuple[Term, ...]) -> Term:
    """The term with each part written as it is among these others, if it is there."""
    known = _by_meaning(like)

    @cache
    def visit(part: Term) -> Term:
        if part.op in SYMBOLS:
            return part
        if (same := known.get((meaning(part), part.sort))) is not None and same.free <= part.free:
            return same
        if part.op != "member":
            return part.rebuilt(*map(visit, part.args))
        system, *keys = part.args
        system = known.get((meaning(system), system.sort), system)
        return Term("member", [system, *map(visit, keys)], _in_order(system)[_place(part)].name)

    return visit(term)
