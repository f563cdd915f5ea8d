"""JSON laid out to be committed: a line for each field, and short or unreadable parts on one line."""

import json
import re
from typing import Any

_WIDTH = 110
_FOR_MACHINES = ("terms", "tree", "certificate")


def json_text(document: Any, *, ascii_only: bool = False) -> str:
    def character(found: re.Match[str]) -> str:
        return found[0] if found[0].isprintable() and not ascii_only else json.dumps(found[0])[1:-1]

    return re.sub(r"[^\n -~]", character, _written(document, 0)) + "\n"


def _written(value: Any, level: int, key: str = "") -> str:
    is_nested = isinstance(value, dict | list | tuple)
    line = json.dumps(value, ensure_ascii=False, separators=(",", ":") if key in _FOR_MACHINES else None)
    if not is_nested or key in _FOR_MACHINES or len(line) + len(key) + level <= _WIDTH or _is_array(value):
        return line
    indent = "\n" + " " * (level + 1)
    if isinstance(value, dict):
        fields = (
            f"{_written(str(name), 0)}: {_written(entry, level + 1, str(name))}"
            for name, entry in value.items()
        )
        return "{" + indent + f",{indent}".join(fields) + indent[:-1] + "}"
    return "[" + indent + f",{indent}".join(_written(entry, level + 1) for entry in value) + indent[:-1] + "]"


def _is_array(value: Any) -> bool:
    """Whether a value is a list of numbers or of short words, nested or not."""
    if isinstance(value, list | tuple):
        return all(map(_is_array, value))
    return not isinstance(value, dict) and " " not in str(value)
