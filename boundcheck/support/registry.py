"""Tables in which each name is entered once."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

Entry = TypeVar("Entry")


def enter(table: dict[str, Entry], names: Iterable[str], entry: Entry) -> None:
    """A second entry is refused, or else a name's meaning would depend on the order of imports."""
    for name in names:
        if name in table:
            raise ValueError(f"{name} is already registered")
        table[name] = entry


class Registry(dict[str, Entry]):
    """A table that starts as the union of some others, and is filled by decorating functions."""

    def __init__(self, *tables: Mapping[str, Entry]) -> None:
        for table in tables:
            for name, entry in table.items():
                enter(self, [name], entry)

    def of(self, *names: str) -> Callable[[Entry], Entry]:
        def register(entry: Entry) -> Entry:
            enter(self, names, entry)
            return entry

        return register
