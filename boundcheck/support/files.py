"""Reading files, with errors that name the file."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

import webencodings

from boundcheck.support.errors import InputError

MAX_TOML_BYTES = 4_000_000


def read_text(path: Path, *, max_bytes: int, errors: str = "strict", fallback: str = "") -> str:
    """A text file in UTF-8 or, as Windows saves "Unicode", UTF-16, with its line ends made `\\n`.

    A file in neither is read in the encoding `fallback`, if one is given.
    """
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError as error:  # a name that no file can have
        raise InputError(f"{str(path)!r}: cannot be read: {error}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path}: is larger than the limit of {max_bytes:,} bytes")
    try:
        text: str = webencodings.decode(data, "utf-8", errors)[0]
    except UnicodeDecodeError as error:
        if not fallback:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}, line {line}: is not UTF-8 text; save the file as UTF-8") from None
        text = webencodings.decode(data, fallback)[0]
    del data  # a large table should not be held three times
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, max_bytes=MAX_TOML_BYTES)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{path}: its tables or lists are nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: is not valid TOML: {error}{_toml_hint(text, str(error))}") from None


def _toml_hint(text: str, message: str) -> str:
    """The cause of a syntax error, where it is a character that pasting brought along."""
    place = re.search(r"line (\d+), column (\d+)", message)
    rest = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :] if place else ""
    if rest.startswith("```"):
        return "; remove the Markdown fence"
    if rest[:1].isascii():
        return ""
    remedy = 'put the name in "quotes"' if rest[0].isalnum() else "retype it as a plain character"
    return f"; there is a {unicodedata.name(rest[0], 'special character').lower()} there: {remedy}"
