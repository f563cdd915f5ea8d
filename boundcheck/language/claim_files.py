"""Claim files: TOML with `[[claim]]` tables, the `[[context]]`s that they share, and perhaps a `[paper]`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from graphlib import TopologicalSorter
from pathlib import Path, PureWindowsPath
from typing import Any

from boundcheck.claims.claim import Claim
from boundcheck.claims.paper import Paper, require_acyclic
from boundcheck.language import guesses
from boundcheck.language.claims import KEYS, ids, located, typed
from boundcheck.language.contexts import Context
from boundcheck.language.latex.formulas import macros_from
from boundcheck.language.transcripts import TABLES, require_known_keys
from boundcheck.support.errors import InputError, suggestion
from boundcheck.support.files import read_toml

_CONTEXT_KEYS = ("id", "given", *TABLES, "assume", "as_needed", "guesses", "place", "latex")


def read_claim_file(path: Path) -> Paper:
    return _Files().paper(path)


class _Files:
    """A claim file and those whose claims it cites, as "lemmas.toml:id". Each is read once."""

    def __init__(self) -> None:
        self._papers: dict[Path, Paper] = {}
        self._reading: list[Path] = []

    def paper(self, path: Path) -> Paper:
        document, place = read_toml(path), path.resolve()
        if place in self._reading:
            cycle = " -> ".join(each.name for each in (*self._reading[self._reading.index(place) :], place))
            raise InputError(f"these files cite each other in a cycle: {cycle}")
        if place not in self._papers:
            self._reading.append(place)
            with located(str(path)):
                name = path.name.removesuffix(".toml").removesuffix(".claims")
                self._papers[place] = paper_from(
                    document, name, lambda other: self.paper(path.parent / other)
                )
            self._reading.pop()
        return self._papers[place]


def _with_foreign_lemmas(claim: Claim, read: Callable[[str], Paper]) -> Claim:
    linked = {}
    for cited in claim.cited:
        stem, is_foreign, name = cited.partition(".toml:")
        if is_foreign:
            with located(f"by '{cited}'"):
                if PureWindowsPath(stem).anchor:  # which would go into reports, with the user's folders
                    raise InputError("name the file by its path from this one")
                claims = {each.id: each for each in read(f"{stem}.toml").claims}
                if name not in claims:
                    raise InputError(f"no claim there has the id '{name}'{suggestion(name, claims)}")
            linked[cited] = claims[name]
    return replace(claim, linked=linked) if linked else claim


def paper_from(document: Mapping[str, Any], name: str, read: Callable[[str], Paper] | None = None) -> Paper:
    """`read` gives the paper in another file, by its path from this one."""
    require_known_keys(document, ("claim", "context", "paper", "macros", "imported"))
    macros = macros_from(document.get("macros", ""))
    contexts = _contexts(_tables(document, "context"))
    claims = []
    for place, entries in _tables(document, "claim"):
        with located(place):
            require_known_keys(entries, (*KEYS, "given", *guesses.KEYS))
            own = {key: value for key, value in entries.items() if key != "given"}
            claim = guesses.claim_given(own, _given(entries, contexts), macros)
            claims.append(_with_foreign_lemmas(claim, read) if read else claim)
    if not claims:
        raise InputError("it holds no claim; begin each with [[claim]]")
    about = typed(document, "paper", Mapping, {})
    with located("[paper]"):
        require_known_keys(about, ("title", "text", "notes", "meanings"))
        title, text = typed(about, "title", str, ""), typed(about, "text", str, "")
        notes, table = ids(about, "notes"), typed(about, "meanings", Mapping, {})
        meanings = {symbol: typed(table, symbol, str, "") for symbol in table}
    return Paper(name, guesses.with_used(claims), title=title, text=text, notes=notes, meanings=meanings)


def _tables(document: Mapping[str, Any], key: str) -> list[tuple[str, Mapping[str, Any]]]:
    """The `[[key]]` tables, each with the words that name it in a message."""
    tables = document.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"begin each {key} with [[{key}]], in double brackets")
    return [
        (f"{key} '{table['id']}'" if isinstance(table.get("id"), str) else f"{key} number {position}", table)
        for position, table in enumerate(tables, 1)
    ]


def _contexts(tables: list[tuple[str, Mapping[str, Any]]]) -> dict[str, Context]:
    by_id: dict[str, tuple[str, Mapping[str, Any]]] = {}
    parents: dict[str, tuple[str, ...]] = {}
    for place, entries in tables:
        with located(place):
            require_known_keys(entries, _CONTEXT_KEYS)
            if not (name := typed(entries, "id", str)) or name in by_id:
                raise InputError("id: an earlier context has the same id" if name else "it has no id")
            by_id[name], parents[name] = (place, entries), ids(entries, "given")
    require_acyclic(parents, "contexts are given each other")
    contexts: dict[str, Context] = {}
    for name in TopologicalSorter(parents).static_order():
        if name not in by_id:  # the context that is given it will say so
            continue
        place, entries = by_id[name]
        with located(place):
            contexts[name] = reduce(Context.then, (*_given(entries, contexts), Context.of(entries)))
            contexts[name].parts.scope()  # so that a slip of syntax is reported here, and not in a claim
    return contexts


def _given(entries: Mapping[str, Any], contexts: Mapping[str, Context]) -> list[Context]:
    for name in ids(entries, "given"):
        if name not in contexts:
            raise InputError(f"given: no context has the id '{name}'{suggestion(name, contexts)}")
    return [contexts[name] for name in ids(entries, "given")]
