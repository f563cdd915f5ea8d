"""Terms as text in the claim language.

Result files store this text beside the tree, so it must parse back to the same term.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from boundcheck.terms.domains import brackets, is_infinite
from boundcheck.terms.families import Clause
from boundcheck.terms.term import OPERATIONS, SYMBOLS, Term

IF, OR, AND, NOT, COMPARE, SUM, PRODUCT, SIGN, POWER, ATOM = range(10)
_INFIX = {
    "add": (" + ", SUM),
    "sub": (" - ", SUM),
    "mul": ("*", PRODUCT),
    "div": ("/", PRODUCT),
    "mod": (" % ", PRODUCT),
    "or": (" or ", OR),
    "and": (" and ", AND),
}
_SPELLING = {"minimum": "min", "maximum": "max"}
_MAX_NODES = 20_000
_RENAMING: ContextVar[Callable[[Term], Term] | None] = ContextVar("renaming", default=None)
_MARK: ContextVar[Callable[[Term, str], str]] = ContextVar("mark", default=lambda term, written: written)


def text(term: Term, level: int = IF) -> str:
    """The term as it would be typed, in brackets if it binds more loosely than `level`."""
    written, binding = _write(term)
    return f"({written})" if binding < level else written


@contextmanager
def printing_through(rename: Callable[[Term], Term] | None) -> Iterator[None]:
    """Meanwhile `str` and `excerpt` print what this makes of a term, such as the same in a user's names."""
    token = _RENAMING.set(rename)
    try:
        yield
    finally:
        _RENAMING.reset(token)


@contextmanager
def marking(mark: Callable[[Term, str], str]) -> Iterator[None]:
    """Meanwhile `str` and `excerpt` give what this makes of a term and its text."""
    token = _MARK.set(mark)
    try:
        yield
    finally:
        _MARK.reset(token)


def as_printed(term: Term) -> Term:
    if (rename := _RENAMING.get()) is None:
        return term
    with printing_through(None):
        return rename(term)


def printed(term: Term) -> str:
    return _MARK.get()(term, text(as_printed(term)))


def excerpt(term: Term, length: int = 200) -> str:
    """Text of a length fit for a message."""
    named = as_printed(term)
    written = text(named) if named.size < _MAX_NODES else f"{named.op}(...)"
    return _MARK.get()(term, shortened(written, length))


@dataclass(frozen=True)
class Place:
    """The `place` of a `NoValue`."""

    term: Term

    def __str__(self) -> str:
        # The condition of a `provided` is in the message already.
        return "" if self.term.op == "provided" else f" in {excerpt(self.term)}"


def shortened(written: str, length: int) -> str:
    return written if len(written) <= length else written[: length - 3] + "..."


def decimal(value: Fraction) -> str | None:
    """The value's finite decimal expansion, if it has one."""
    places = value.denominator.bit_length()
    scaled, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    if remainder:
        return None
    whole, part = divmod(scaled, 10**places)
    sign = "-" if value < 0 else ""
    return f"{sign}{whole}.{part:0{places}d}".rstrip("0").rstrip(".")


def chain(term: Term) -> list[tuple[str, Term]] | None:
    """A comparison or a chain of them as written: each operand with the sign before it."""
    parts: list[tuple[str, Term]] = []
    for link in term.args if term.op == "and" else (term,):
        if link.op not in ("le", "lt", "eq", "ne"):
            return None
        left, right = reversed(link.args) if link.data else link.args
        sign = {"le": ">=", "lt": ">"} if link.data else {"le": "<=", "lt": "<", "eq": "==", "ne": "!="}
        if parts and parts[-1][1] != left:
            return None
        parts = [*(parts or [("", left)]), (sign[link.op], right)]
    return parts


def clause_key(clause: Clause) -> str:
    """The left side of a recurrence's clause, as a key of `let`."""
    loops = "".join(" " + _loop(*index_range) for index_range in clause.ranges)
    return f"{clause.name}[{_listed(clause.target)}]{loops}"


def _listed(terms: tuple[Term, ...] | list[Term]) -> str:
    return ", ".join(map(text, terms))


def _range(start: Term, stop: Term) -> str:
    return f"range({_listed([stop] if start.value == 0 else [start, stop])})"


def _loop(index: Term, start: Term, stop: Term) -> str:
    return f"for {index.name} in {_range(start, stop)}"


@lru_cache(maxsize=50_000)
def _write(term: Term) -> tuple[str, int]:
    if term.value is not None:
        digits = decimal(term.value)
        return digits or str(term.value), PRODUCT if digits is None else SIGN if term.value < 0 else ATOM
    if links := chain(term):
        return " ".join(f"{sign} {text(side, SUM)}" for sign, side in links).strip(), COMPARE
    if term.op in _INFIX:
        sign, level = _INFIX[term.op]
        first, *rest = term.args
        return sign.join([text(first, level), *(text(arg, level + 1) for arg in rest)]), level
    match term:
        case Term("neg", (operand,)):
            return "-" + text(operand, SIGN), SIGN
        case Term("pow", (base, exponent)):
            return f"{text(base, ATOM)}^{text(exponent, SIGN)}", POWER
        case Term("not", (operand,)):
            return "not " + text(operand, NOT), NOT
        case Term("if", (condition, then, otherwise)):
            return f"{text(then, OR)} if {text(condition, OR)} else {text(otherwise)}", IF
        case Term("map", (body, matrix)):
            return f"{matrix.name} -> {text(body)}", IF
        case Term("stack", (entries,)):
            return _write(entries)
    return _atom(term), ATOM


def _atom(term: Term) -> str:
    if term.op in SYMBOLS:
        return term.name
    match term:
        case Term("pi" | "e" | "inf"):
            return term.op
        case Term("call", (definition, *arguments)):
            return f"{definition.name}({_listed(arguments)})" if arguments else definition.name
        case Term("transpose", (matrix,)):
            return text(matrix, ATOM) + ".T"
        case Term("apply", (operator, matrix)):
            return f"{text(operator, ATOM)}({text(matrix)})"
        case Term("item" | "entry" | "own", (owner, *keys)):
            return f"{text(owner, ATOM)}[{_listed(keys)}]"
        case Term("member", (_, *keys)):
            return f"{term.name}[{_listed(keys)}]"
        case Term("P" | "E", (body, *_)):
            given = term.parts[1:]
            return f"{term.op}({text(body)} | {_listed(given)})" if given else f"{term.op}({text(body)})"
        case Term("listed", entries):
            return f"[{_listed(entries)}]"
        case Term("tabulate", (body, index, start, stop)):
            return f"[{text(body)} {_loop(index, start, stop)}]"
        case Term("sum" | "prod" | "minimum" | "maximum" | "all" | "any", (body, index, start, stop)):
            return f"{_SPELLING.get(term.op, term.op)}({text(body)} {_loop(index, start, stop)})"
        case Term("forall", (body, variable, domain)):
            return f"all({text(body)} for {variable.name} in {text(domain)})"
        case Term("zeros", (rows, Term(value=1))):
            return f"zeros({text(rows)})"
        case Term("real" | "int", ends):
            opening, closing = brackets(term)
            return term.op if all(map(is_infinite, ends)) else f"{term.op}{opening}{_listed(ends)}{closing}"
        case Term("list", (each, start, stop)):
            return f"list({text(each)}, {text(stop) if start.value == 0 else _range(start, stop)})"
    return f"{OPERATIONS[term.op].spelling or term.op}({_listed(term.args)})"
