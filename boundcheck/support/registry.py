"""Tables in which each name is entered once."""

from collections.abc import Iterable
from typing import TypeVar

Entry = TypeVar("Entry")


def enter(table: dict[str, Entry], names: Iterable[str], entry: Entry) -> None:
    """A second entry is refused, or else a name's meaning would depend on the order of imports."""
    for name in names:
        if name in table:
            raise ValueError(f"{name} is already registered")
        table[name] = entry
