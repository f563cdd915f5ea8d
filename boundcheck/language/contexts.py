"""What a claim takes from the contexts that it is given, and which of its declarations are only guesses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

from boundcheck.language.claims import ids, located, typed
from boundcheck.language.mentions import mentioned
from boundcheck.language.transcripts import TABLES, Transcript, require_known_keys
from boundcheck.support.errors import InputError


@dataclass(frozen=True)
class Context:
    """The parts that a `[[context]]` or a `[[claim]]` holds, with their marks."""

    parts: Transcript = field(default_factory=Transcript)
    guessed: Mapping[str, str] = field(default_factory=dict)  # for a variable, why it was given its domain
    opaque: Mapping[str, str] = field(default_factory=dict)  # for a variable, the LaTeX that it stands for
    guesses: tuple[str, ...] = ()
    as_needed: bool = False

    @classmethod
    def of(cls, entries: Mapping[str, Any]) -> Context:
        variables, guessed, opaque = entries.get("vars"), dict[str, str](), dict[str, str]()
        if isinstance(variables, Mapping):
            variables = dict(variables)
            for name, entry in variables.items():
                if not isinstance(entry, Mapping):
                    continue
                with located(f"vars.{name}"):
                    if "opaque" in entry:
                        require_known_keys(entry, ("opaque", "domain"))
                        variables[name], opaque[name] = (
                            typed(entry, "domain", str, "real"),
                            typed(entry, "opaque", str),
                        )
                    elif "guess" in entry:
                        require_known_keys(entry, ("guess", "why"))
                        variables[name], guessed[name] = (
                            typed(entry, "guess", str),
                            typed(entry, "why", str, ""),
                        )
                    else:
                        raise InputError('must be a domain in quotes, or { guess = "..." }')
        parts = Transcript.of({**entries, "vars": variables})
        return cls(parts, guessed, opaque, ids(entries, "guesses"), typed(entries, "as_needed", bool, False))

    def then(self, later: Context) -> Context:
        """With a later one's entries added. Those win where both have a name."""
        as_needed = self.as_needed or later.as_needed
        earlier = self._only(self._keys.keys() - later._replaced(self)) if as_needed else self
        guessed, opaque = (
            {name: mark for name, mark in marks.items() if name not in later._keys}
            for marks in (self.guessed, self.opaque)
        )
        return Context(
            earlier.parts.then(later.parts),
            guessed | dict(later.guessed),
            opaque | dict(later.opaque),
            tuple(dict.fromkeys((*self.guesses, *later.guesses))),
            as_needed,
        )

    @cached_property
    def _keys(self) -> dict[str, list[tuple[str, str]]]:
        """For each name, the tables and keys that declare it."""
        keys = defaultdict(list)
        for table in TABLES:
            for key in self.parts.tables.get(table, {}):
                keys[declared_name(key)].append((table, key))
        return dict(keys)

    def _replaced(self, earlier: Context) -> set[str]:
        """Further clauses of a family add to it."""
        both = self._keys.keys() & earlier._keys.keys()
        return {
            name for name in both if not all("[" in key for _, key in self._keys[name] + earlier._keys[name])
        }

    def _only(self, names: Iterable[str]) -> Context:
        tables: dict[str, dict[str, Any]] = {table: {} for table in TABLES}
        kept = sorted(name for name in names if name in self._keys)
        for table, key in (entry for name in kept for entry in self._keys[name]):
            tables[table][key] = self.parts.tables[table][key]
        guessed, opaque = (
            {name: marks[name] for name in kept if name in marks} for marks in (self.guessed, self.opaque)
        )
        return replace(self, parts=replace(self.parts, tables=tables), guessed=guessed, opaque=opaque)

    def _mentions(self, name: str) -> Iterator[str]:
        for table, key in self._keys.get(name, ()):
            names = _names(self.parts.tables[table][key], is_domain=table != "let")
            if "[" in key:
                yield from (names | mentioned(key, "key")).difference(re.findall(r"\bfor\s+(\w+)", key))
            else:
                yield from names.difference(re.findall(r"\w+", key)[1:])  # a function's parameters


def declared_name(key: str) -> str:
    """The name in a key such as `f(x)` or `x[t + 1] for t in range(T)`."""
    return re.split(r"[(\[]", key)[0].strip()


def lent(
    given: Sequence[Context], own: Context, readings: Sequence[Transcript] = (), also: Iterable[str] = ()
) -> Context:
    """What the contexts give a claim. Its `readings` may mention names too, and it needs those in `also`."""
    if not any(context.as_needed for context in given):
        return reduce(Context.then, given, Context())
    assumptions = {
        part: _names(part) for context in given for part in context.parts.assume if isinstance(part, str)
    }
    layers, needed = [*given, own, *map(Context, readings)], set[str]()

    def add(names: Iterable[str]) -> None:
        waiting = list(names)
        while waiting:
            if (name := waiting.pop()) not in needed:
                needed.add(name)
                waiting += (
                    other
                    for layer in _declaring(layers, name)
                    for other in layer._mentions(name.removesuffix("()"))
                )

    add(also)
    for layer in layers[len(given) :]:
        add(name for part in (*layer.parts.assume, layer.parts.show) for name in _names(part))
        add(layer._keys)
    # An assumption is left out only if it has nothing to do with the claim, even by way of another.
    while related := [part for part, names in assumptions.items() if _concerns(names, needed, layers)]:
        for part in related:
            add(assumptions.pop(part))
    names = {name.removesuffix("()") for name in needed if _declaring(layers, name)}
    whole = reduce(Context.then, (context._only(names) for context in given), Context())
    whole = whole._only(whole._keys.keys() - own._replaced(whole))
    kept = tuple(part for part in whole.parts.assume if not isinstance(part, str) or part not in assumptions)
    return replace(whole, parts=replace(whole.parts, assume=kept))


def _declaring(layers: Sequence[Context], name: str) -> list[Context]:
    """The last to declare a name, or all that have clauses of it. A call reaches no variable."""
    bare = name.removesuffix("()")
    found = [layer for layer in layers if bare in layer._keys]
    key = found[-1]._keys[bare][0][1] if found else ""
    if name != bare and not re.match(r"[^\[]*\(", key):
        return []
    return found if "[" in key else found[-1:]


def _concerns(names: frozenset[str], needed: set[str], layers: Sequence[Context]) -> bool:
    """Whether an assumption reaches a needed name, through definitions and domains too."""
    waiting, seen = list(names), set(names)
    while waiting:
        name = waiting.pop()
        declaring = _declaring(layers, name)
        if declaring and name in needed:
            return True
        # A bound on a vector says nothing of its size.
        telling = [
            layer for layer in declaring if not _is_array(layer.parts.tables.get("vars", {}).get(name))
        ]
        new = {other for layer in telling for other in layer._mentions(name.removesuffix("()"))} - seen
        seen |= new
        waiting += new
    return not any(_declaring(layers, name) for name in names)  # its fault, if it has one, should be told


def _is_array(domain: object) -> bool:
    return isinstance(domain, str) and not domain.lstrip().startswith(("real", "int"))


def _names(text: object, *, is_domain: bool = False) -> frozenset[str]:
    return mentioned(text, "domain" if is_domain else "expression") if isinstance(text, str) else frozenset()
