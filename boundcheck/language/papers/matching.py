"""Which table of an earlier import each new one is. One keeps its id if it moves or changes a little."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from boundcheck.language.papers.citations import Ids
from boundcheck.language.papers.earlier import Earlier, checksum
from boundcheck.language.papers.tables import Table

_NEAR = 5  # unmatched formulas, among which a changed one is looked for
_ALIKE = 0.6
_SAME_ID = 0.2  # what it adds to the likeness
_COMPARED = 500  # characters


def matched(earlier: Earlier, kind: str, tables: Sequence[Table]) -> dict[str, str]:
    """For each new id, the one to use."""
    old = {name: written.formula for (its_kind, name), written in earlier.written.items() if its_kind == kind}
    new = {table.get("id", ""): table.get("latex") for table in tables}
    ids = _unchanged(old, {name: formula and checksum(formula) for name, formula in new.items()})
    present = {name: block for (its_kind, name), block in earlier.tables.items() if its_kind == kind}
    formulas = {name: str(present[name].table.get("latex", "")) if name in present else "" for name in old}
    ids |= _changed(formulas, new, ids)
    fresh = Ids([*ids.values(), *present])
    return {name: ids[name] if name in ids else name and fresh.new(name) for name in new}


def _unchanged(old: Mapping[str, str | None], new: Mapping[str, str | None]) -> dict[str, str]:
    """By the checksums of the formulas. One that occurs twice goes by its id, and then by its order."""
    ids = {name: name for name in new if name in old and old[name] == new[name]}
    free: defaultdict[str | None, deque[str]] = defaultdict(deque)
    for name, formula in old.items():
        if name not in ids:
            free[formula].append(name)
    for name, formula in new.items():
        if name not in ids and free[formula]:
            ids[name] = free[formula].popleft()
    return ids


def _changed(
    old: Mapping[str, str], new: Mapping[str, str | None], unchanged: Mapping[str, str]
) -> dict[str, str]:
    """By likeness, among those that have the same id or follow the same unchanged formula."""
    taken, ids = set(unchanged.values()), dict[str, str]()
    after, anchor = defaultdict[str | None, list[str]](list), None
    for name in old:
        if name in taken:
            anchor = name
        else:
            after[anchor].append(name)
    anchor = None
    for name, formula in new.items():
        if name in unchanged:
            anchor = unchanged[name]
            continue
        likeness = {
            other: _likeness(old[other], formula or "") + (_SAME_ID if other == name else 0)
            for other in (name, *after[anchor][:_NEAR])
            if other in old and other not in taken
        }
        if likeness and max(likeness.values()) > _ALIKE:
            ids[name] = max(likeness, key=likeness.__getitem__)
            taken.add(ids[name])
            after[anchor] = [other for other in after[anchor] if other not in taken]
    return ids


def _likeness(before: str, now: str) -> float:
    return SequenceMatcher(None, before[:_COMPARED], now[:_COMPARED], autojunk=False).ratio()
