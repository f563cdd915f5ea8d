"""The names in a statement's text. If one has two meanings, a true statement may print as a false one."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

from boundcheck.claims.statement import Statement
from boundcheck.terms.term import SYMBOLS, Term
from boundcheck.terms.text import text

Meaning = tuple[str, Hashable]  # a name, and what it stands for
_NAME = re.compile(r"[^\s()]+")  # anything else could spell a part of the statement


def misleading_names(statement: Statement) -> Iterator[str]:
    parts = list(statement.walk())
    declared = (*statement.constants, *statement.variables, *statement.randoms)
    functions = {part.name for part in parts if part.op == "define" and part.bound}
    built_in = {part.op for part in parts if part.op in functions and text(part).startswith(f"{part.op}(")}
    defined = {meaning for part in parts for meaning in _defined(part)}
    yield from _repeated([*_of_symbols(declared), *defined, *((op, op) for op in built_in)])
    for binder in parts:
        if names := [symbol.name for symbol in binder.bound]:
            yield from (name for name in names if not _NAME.fullmatch(name))
            inside = _in_text(binder.args[0]).union(_of_symbols(binder.bound))
            yield from (name for name in _repeated(inside) if name in names)


def _repeated(meanings: Iterable[Meaning]) -> list[str]:
    return sorted(name for name, times in Counter(name for name, _ in meanings).items() if times > 1)


def _of_symbols(symbols: Iterable[Term]) -> list[Meaning]:
    return [(symbol.name, symbol) for symbol in symbols]


def _defined(term: Term) -> list[Meaning]:
    match term:
        case Term("define", (body, *parameters)):  # a function is built once for each shape of its arguments
            return [(term.name, (text(body), *map(text, parameters)))]
        case Term("member", (system, *_)):
            return [(term.name, system)]
    return [(term.op, term)] if term.op in ("pi", "e") else []


@lru_cache(maxsize=20_000)
def _in_text(term: Term) -> frozenset[Meaning]:
    """The names that are free in a term's own text, which shows no domain and no definition."""
    if term.op in SYMBOLS:
        return frozenset(_of_symbols([term]))
    shown = () if term.op in ("define", "system") else term.args
    return frozenset(_defined(term)).union(*map(_in_text, shown)).difference(_of_symbols(term.bound))
