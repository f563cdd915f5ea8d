"""Claim files: TOML with `[[claim]]` tables, the `[[context]]`s that they share, and perhaps a `[paper]`."""

from collections.abc import Mapping
from functools import reduce
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from boundcheck.claims.paper import Paper, require_acyclic
from boundcheck.language.claims import KEYS, claim_from, ids, located, typed
from boundcheck.language.drafts import TABLES, Draft, require_known_keys
from boundcheck.support.errors import InputError, suggestion
from boundcheck.support.files import read_toml

_CONTEXT_KEYS = ("id", "given", *TABLES, "assume")


def read_claim_file(path: Path) -> Paper:
    document = read_toml(path)
    with located(str(path)):
        return paper_from(document, path.name.removesuffix(".toml").removesuffix(".claims"))


def paper_from(document: Mapping[str, Any], name: str) -> Paper:
    require_known_keys(document, ("claim", "context", "paper"))
    contexts = _contexts(_tables(document, "context"))
    claims = []
    for place, entries in _tables(document, "claim"):
        with located(place):
            require_known_keys(entries, (*KEYS, "given"))
            own = {key: value for key, value in entries.items() if key != "given"}
            claims.append(claim_from(own, _given(entries, contexts)))
    if not claims:
        raise InputError("it holds no claim; begin each with [[claim]]")
    about = typed(document, "paper", Mapping, {})
    with located("[paper]"):
        require_known_keys(about, ("title", "text", "notes"))
        title, text = typed(about, "title", str, ""), typed(about, "text", str, "")
        notes = ids(about, "notes")
    return Paper(name, claims, title=title, text=text, notes=notes)


def _tables(document: Mapping[str, Any], key: str) -> list[tuple[str, Mapping[str, Any]]]:
    """The `[[key]]` tables, each with the words that name it in a message."""
    tables = document.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"begin each {key} with [[{key}]], in double brackets")
    return [
        (f"{key} '{table['id']}'" if isinstance(table.get("id"), str) else f"{key} number {position}", table)
        for position, table in enumerate(tables, 1)
    ]


def _contexts(tables: list[tuple[str, Mapping[str, Any]]]) -> dict[str, Draft]:
    by_id: dict[str, tuple[str, Mapping[str, Any]]] = {}
    parents: dict[str, tuple[str, ...]] = {}
    for place, entries in tables:
        with located(place):
            require_known_keys(entries, _CONTEXT_KEYS)
            if not (name := typed(entries, "id", str)) or name in by_id:
                raise InputError("id: an earlier context has the same id" if name else "it has no id")
            by_id[name], parents[name] = (place, entries), ids(entries, "given")
    require_acyclic(parents, "contexts are given each other")
    contexts: dict[str, Draft] = {}
    for name in TopologicalSorter(parents).static_order():
        if name not in by_id:  # the context that is given it will say so
            continue
        place, entries = by_id[name]
        with located(place):
            contexts[name] = _given(entries, contexts).then(Draft.of(entries))
            contexts[name].scope()  # so that a slip of syntax is reported here, and not in a claim
    return contexts


def _given(entries: Mapping[str, Any], contexts: Mapping[str, Draft]) -> Draft:
    for name in ids(entries, "given"):
        if name not in contexts:
            raise InputError(f"given: no context has the id '{name}'{suggestion(name, contexts)}")
    return reduce(Draft.then, (contexts[name] for name in ids(entries, "given")), Draft())
