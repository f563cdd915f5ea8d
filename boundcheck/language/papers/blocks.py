"""A claim file as text, table by table, so that one can be changed and the others stay as they were typed."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import tomlkit

from boundcheck.support.errors import InputError

Key = tuple[str, ...]  # a key of a table, or an entry of one of its `vars`, `let` and the like
Fields = dict[Key, Any]
_HEADER = re.compile(
    r"""
      (?:^[ \t]*\#[^\n]*\n)*+ ^[ \t]*\[\[?[ \t]*(?P<kind>claim|context|paper|imported)[ \t]*\]
    | (?:^[ \t]*\#[^\n]*\n)+  # comments above no header, so that they are passed only once
    """,
    re.MULTILINE | re.VERBOSE,
)
_MAX_FALSE_HEADERS = 20  # lines inside one string that look like the start of a table


@dataclass(frozen=True)
class Block:
    kind: str  # claim, context, paper or imported; empty for what comes before them all
    text: str  # with the comments just above it
    table: Mapping[str, Any]

    @property
    def id(self) -> str:
        return str(self.table.get("id", ""))

    @classmethod
    def of(cls, kind: str, table: Mapping[str, Any]) -> "Block":
        header = f"[[{kind}]]" if kind in ("claim", "context") else f"[{kind}]"
        lines = (f"{'.'.join(map(_key, key))} = {_value(value)}" for key, value in fields(table).items())
        return cls(kind, "\n".join((header, *lines)), table)

    def with_fields(self, wanted: Fields) -> "Block":
        """Comments and the layout of the other fields are kept."""
        present = fields(self.table)
        if wanted == present:
            return self
        text = self.text.rstrip() + "\n"
        changed = [key for key in wanted | present if wanted.get(key) != present.get(key)]
        document: Any = tomlkit.parse(text)
        table = document[self.kind] if self.kind == "paper" else document[self.kind][0]
        for *outer, name in changed:
            if (*outer, name) not in wanted:
                del (table[outer[0]] if outer else table)[name]
                continue
            value = tomlkit.value(_value(wanted[*outer, name]))
            if not outer or (*outer, name) in present or _is_written_whole(outer[0], text):
                (table[outer[0]] if outer else table)[name] = value
            else:
                table.append(tomlkit.key([*outer, name]), value)
        return _parsed(self.kind, document.as_string())


def _is_written_whole(name: str, text: str) -> bool:
    """As `vars = {...}` or under `[claim.vars]`, and not entry by entry."""
    return bool(re.search(rf"^\s*({name}\s*=|\[\s*\w+\.{name}\s*\])", text, re.MULTILINE))


def fields(table: Mapping[str, Any]) -> Fields:
    flat: Fields = {}
    for key, value in table.items():
        flat |= (
            {(key, name): entry for name, entry in value.items()}
            if isinstance(value, Mapping)
            else {(key,): value}
        )
    return flat


def blocks(text: str) -> list[Block]:
    """The text must be valid TOML."""
    found, kind, start, misses = list[Block](), "", 0, 0
    headers = [(match["kind"], match.start()) for match in _HEADER.finditer(text) if match["kind"]]
    for following, end in (*headers, ("", len(text))):
        try:
            found.append(_parsed(kind, text[start:end]))
            kind, start, misses = following, end, 0
        except tomllib.TOMLDecodeError:
            misses += 1
            if misses > _MAX_FALSE_HEADERS or not following:
                raise InputError("its tables cannot be told apart; put each under its own header") from None
    return found


def _parsed(kind: str, text: str) -> Block:
    document = tomllib.loads(text)
    if (kind and document.keys() != {kind}) or (not kind and document.keys() & {"claim", "context", "paper"}):
        raise InputError("its tables cannot be told apart; keep the parts of each together, under its header")
    table = document.get(kind, document)
    return Block(kind, text, table[0] if isinstance(table, list) else table)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    """LaTeX goes between single quotes, where a backslash is only itself."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{_key(key)} = {_value(entry)}' for key, entry in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str) and "\\" in value and value.isprintable() and "'''" not in value:
        return f"'''{value}'''" if "'" in value else f"'{value}'"
    return str(tomlkit.item(value).as_string())
