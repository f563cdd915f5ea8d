"""What a paper says of its symbols and its readings, for the places where a reader meets them."""

import re
from collections.abc import Iterable, Iterator, Mapping

from boundcheck.claims.statement import Malformed, Statement
from boundcheck.report.facts import formula
from boundcheck.report.spans import Formula, Line
from boundcheck.terms.latex_names import unicode_name
from boundcheck.terms.term import Term

_ACCENTS = {"": "", "hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"}


class Meanings:
    """Each method gives lines of a key: a symbol, and then its meaning."""

    def __init__(self, meanings: Mapping[str, str], statements: Iterable[Statement | Malformed]) -> None:
        self._words = meanings
        self._by_signature = {_signature(key): words for key, words in meanings.items()}
        parts = (
            part for each in statements if meanings and isinstance(each, Statement) for part in each.walk()
        )
        self._by_latex = {symbol.latex: words for symbol, words in self._explained(parts).items()}

    def of_statement(self, statement: Statement | Malformed) -> list[Line]:
        """Its variables, and the names that its conclusion and its assumptions print."""
        if isinstance(statement, Malformed):
            return []
        return self.of_terms(statement.conclusion, *statement.assumptions, *statement.variables)

    def of_terms(self, *terms: Term) -> list[Line]:
        printed = (part for term in terms for part in _printed_parts(term))
        return [[symbol, f" {words}"] for symbol, words in self._explained(printed).items()]

    def of_symbol(self, latex: str) -> str:
        return self._by_latex.get(latex, "")

    def of_readings(self, names: Iterable[str]) -> list[Line]:
        """A name may be explained whole, or by the parts between its commas."""
        parts = dict.fromkeys(part for name in names for part in (name, *name.split(", ")))
        return [[f"“{part}”: {self._words[part]}"] for part in parts if part in self._words]

    def in_words(self, text: str) -> list[Line]:
        """The Greek letters of a note. A Latin one could not be told from a word or an index."""
        met = re.findall("[Α-ω][\u0302-\u0304]?", text)
        letters = {_letter(name): words for (name, _), words in reversed(self._by_signature.items())}
        return [[f"{letter} is {letters[letter]}"] for letter in dict.fromkeys(met) if letter in letters]

    def _explained(self, parts: Iterable[Term]) -> dict[Formula, str]:
        explained = {}
        for part in dict.fromkeys(parts):
            if part.op in ("variable", "random", "define") and (
                words := self._by_signature.get((part.name, len(part.bound)))
            ):
                explained[formula(as_called(part))] = words
        return explained


def as_called(symbol: Term) -> Term:
    """A definition at its own parameters, which is how it is printed. Any other symbol is left as it is."""
    return Term("call", [symbol, *symbol.bound]) if symbol.op == "define" else symbol


def _signature(key: str) -> tuple[str, int]:
    """A name, and how many arguments it takes."""
    name, _, arguments = key.partition("(")
    return name, len(arguments.split(",")) if arguments else 0


def _letter(name: str) -> str:
    head, _, accent = name.partition("_")
    return unicode_name(head) + _ACCENTS[accent] if accent in _ACCENTS else name


def _printed_parts(term: Term) -> Iterator[Term]:
    yield term
    if term.op not in ("variable", "random", "define", "system"):
        for part in term.parts:
            yield from _printed_parts(part)
