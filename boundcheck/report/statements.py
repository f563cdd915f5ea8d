"""Typeset statements, with the definitions that several of them share taken out and given once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from boundcheck.claims.statement import Malformed, Statement
from boundcheck.claims.typesetting import HEADINGS, statement_lines

_SHORT = 240  # characters of LaTeX: a statement's definitions that are no longer in all stay beside it


@dataclass(frozen=True)
class Rows:
    lines: Mapping[str, Sequence[str]]  # LaTeX, under the keys of a claim file
    shared: Sequence[str]  # the definitions that it leaves to the glossary


@lru_cache(maxsize=2000)
def _lines(statement: Statement) -> dict[str, list[str]]:
    return statement_lines(statement)


def _uses(statements: Iterable[Statement | Malformed]) -> Counter[str]:
    lets = (_lines(statement)["let"] for statement in statements if isinstance(statement, Statement))
    return Counter(line for lines in lets if sum(map(len, lines)) > _SHORT for line in lines)


class Glossary:
    """The definitions that more than one statement uses, numbered. `variants` are of other readings."""

    def __init__(
        self, statements: Iterable[Statement | Malformed], variants: Iterable[Statement | Malformed] = ()
    ) -> None:
        main, other = _uses(statements), _uses(variants)
        shared = [line for line, count in main.items() if count > 1]
        self.main_count = len(shared)
        shared += [line for line, count in other.items() if count > 1 and line not in main]
        self.entries = {line: number for number, line in enumerate(shared, 1)}

    def rows(self, statement: Statement, *, unlike: Statement | Malformed | None = None) -> Rows:
        """The statement's lines, or only those in which it differs from another."""
        lines = dict(_lines(statement))
        is_short = sum(map(len, lines["let"])) <= _SHORT
        if isinstance(unlike, Statement):
            other = _lines(unlike)
            own = [line for line in lines["let"] if line not in other["let"]]
            lines = {key: lines[key] for key in lines if lines[key] != other[key]} | {"let": own}
            if other["assume"] and lines.get("assume") == []:
                lines["assume"] = [r"\text{(nothing is assumed)}"]
        shared = [] if is_short else [line for line in lines["let"] if line in self.entries]
        lines["let"] = [line for line in lines["let"] if line not in shared]
        return Rows({key: lines[key] for key in HEADINGS if lines.get(key)}, shared)


def defined_symbol(definition: str) -> str:
    """What stands before the first `=` outside braces."""
    depth = 0
    for position, character in enumerate(definition):
        if definition[position - 1 : position] != "\\":
            depth += (character == "{") - (character == "}")
        if depth == 0 and definition.startswith(" = ", position):
            return definition[:position]
    return definition
