"""The trees of generated claims. Nothing here comes from boundcheck, which sees only their text.

A name carries its declaration with it, so a claim's tables are read off its trees.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple


class Sort(NamedTuple):
    """What a tree stands for. Its sizes are letters in a form, and trees in a claim."""

    kind: str
    sizes: tuple = ()
    role: str = "value"  # or the "domain" or the "law" of such a value, or one "drawn" at random


NUMBER, INTEGER, TRUTH = Sort("number"), Sort("integer"), Sort("truth")
SEQUENCE = Sort("sequence")  # numbers in a row, of any length and from any first index
FACT = Sort("fact")  # a statement that is true, or looks it
QUANTITY = Sort("quantity")  # a number that a whole claim is about
COUNT = Sort("count")  # a small integer that is never negative
VECTOR, SQUARE, MATRIX = Sort("vector", ("n",)), Sort("matrix", ("n", "n")), Sort("matrix", ("n", "m"))
SIZE = Sort("size", ("n",))


@dataclass(frozen=True, eq=False)
class Form:
    """One construct of the language."""

    name: str
    text: str  # a template for the parts
    meaning: Callable[..., Any]  # of a place and the parts
    declares: Callable[..., list[tuple[str, str, str]]] | None = None  # of the parts: table, key and value

    def __call__(self, *parts: Any) -> Node:
        return Node(self, parts)


@dataclass(frozen=True)
class Node:
    form: Form
    parts: tuple  # nodes, names and numbers

    def __str__(self) -> str:
        return self.form.text.format(*self.parts)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.form.name, self.parts))

    @cached_property
    def children(self) -> tuple[Node, ...]:
        return tuple(part for part in self.parts if isinstance(part, Node))

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Each one after those that it holds."""
        return tuple(dict.fromkeys([*(node for child in self.children for node in child.nodes), self]))

    def replaced(self, old: Node, new: Node) -> Node:
        if self == old:
            return new
        return self.form(
            *(part.replaced(old, new) if isinstance(part, Node) else part for part in self.parts)
        )


@dataclass(frozen=True)
class Case:
    """A claim."""

    id: str
    show: Node
    assume: tuple[Node, ...] = ()
    unused: tuple[Node, ...] = ()  # variables that are declared though nothing mentions them
    other_reading: Node | None = None
    premise: Case | None = None
    induction: str = ""

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        roots = (*self.assume, self.show, *self.unused, *filter(None, [self.other_reading]))
        return tuple(dict.fromkeys(node for root in roots for node in root.nodes))

    def having(self, form: str) -> list[Node]:
        return [node for node in self.nodes if node.form.name == form]

    def readings(self) -> list[Case]:
        if self.other_reading in (None, self.show):
            return [self]
        unused = (*self.having("variable"), *self.having("constant"))
        return [
            replace(self, show=show, other_reading=None, unused=unused)
            for show in (self.show, self.other_reading)
        ]

    def replaced(self, old: Node, new: Node) -> Case:
        return replace(
            self,
            show=self.show.replaced(old, new),
            assume=tuple(part.replaced(old, new) for part in self.assume),
            unused=tuple(part.replaced(old, new) for part in self.unused if part != old),
            other_reading=self.other_reading and self.other_reading.replaced(old, new),
            premise=self.premise and self.premise.replaced(old, new),
        )

    def __str__(self) -> str:
        """The text of a claim file."""
        lines = [f"{key} = {_toml(value)}" for key, value in self._entries() if value]
        own = "\n".join(["[[claim]]", *lines, ""])
        return f"{self.premise}\n{own}" if self.premise else own

    def _entries(self) -> Iterator[tuple[str, Any]]:
        tables: dict[str, dict[str, str]] = {"vars": {}, "random": {}, "exists": {}, "let": {}}
        for node in self.nodes:
            if node.form.declares:
                for table, key, value in node.form.declares(*node.parts):
                    tables[table][key] = value
        yield "id", self.id
        yield from tables.items()
        yield "assume", [str(part) for part in self.assume]
        yield "show", str(self.show)
        yield "readings", self.other_reading and {"other": {"show": str(self.other_reading)}}
        yield "follows_from", self.premise and [self.premise.id]
        yield "induction", self.induction


def _toml(value: Any) -> str:
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    pairs = (f"{key if key.isidentifier() else _toml(key)} = {_toml(entry)}" for key, entry in value.items())
    return f"{{ {', '.join(pairs)} }}"
