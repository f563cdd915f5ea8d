"""Whether two texts, under the keys of a claim file, are spellings of one statement."""

import re
from contextlib import suppress
from typing import Literal

from lark import Token

from boundcheck.claims.records import Json
from boundcheck.claims.statement import Statement
from boundcheck.language.claims import claim
from boundcheck.language.syntax import Node, Source, parse
from boundcheck.support.errors import InputError
from boundcheck.terms.plain import plain

Start = Literal["expression", "domain", "key"]
_TABLES: dict[str, Start] = {"vars": "domain", "random": "domain", "exists": "domain", "let": "expression"}
_OPERATOR = re.compile(r"\s*(\w+)\s*->(.*)", re.DOTALL)  # as in A -> H*A, which only Python can state
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "⪯": "<=", "⪰": ">=", "≺": "<", "≻": ">"}
_ONE_MEANING = ("MINUS", "POWER")  # kinds of token, however they are spelled


def say_the_same(first: Json, second: Json) -> bool:
    """A statement from Python may use what no claim file can. Then its lines must have the same syntax."""
    if first == second:
        return True
    meaning = _meaning(first)
    return (meaning is not None and meaning == _meaning(second)) or _lines(first) == _lines(second)


def _meaning(written: Json) -> object:
    """None if the text is no statement of the claim language."""
    with suppress(InputError):
        if isinstance(statement := claim("stored", **written).default, Statement):
            symbols = [set(map(plain, group)) for group in (statement.variables, statement.constants)]
            return symbols, list(map(plain, statement.assumptions)), plain(statement.conclusion)
    return None


def _lines(written: Json) -> object:
    tables = {
        table: {_syntax(key, "key"): _syntax(line, start) for key, line in written.get(table, {}).items()}
        for table, start in _TABLES.items()
    }
    return tables, [_syntax(line, "expression") for line in (*written.get("assume", ()), written["show"])]


def _syntax(line: str, start: Start) -> object:
    """Its tree, without spaces and needless brackets. A line beyond the grammar loses only its spaces."""
    if operator := _OPERATOR.fullmatch(line):
        return operator[1], _syntax(operator[2], start)
    try:
        return _shape(parse(Source(line, "stored"), start))
    except InputError:
        return "".join(line.split())


def _shape(node: Node | Token | None) -> object:
    if not isinstance(node, Token):
        return node and (str(node.data), *map(_shape, node.children))
    return node.type if node.type in _ONE_MEANING else _SIGNS.get(node, str(node))
