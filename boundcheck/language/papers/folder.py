"""The files of a paper. None is read outside its folder, or past the limits."""

import os
from pathlib import Path

from boundcheck.support.errors import InputError
from boundcheck.support.files import read_text

MAX_BYTES = 5_000_000  # of all the files, each counted as often as it is included
MAX_FILES = 2000


class Outside(Exception):
    """A name leads out of the folder."""


class Folder:
    def __init__(self, paper: Path, root: Path | None = None) -> None:
        self._home = _real(paper.parent)
        self._root = _real(root) if root else self._home
        if not self._home.is_relative_to(self._root):
            raise InputError(f"--root: {paper} is not inside {root}")
        self.paper = self._home / paper.name
        self.files: list[Path] = []
        self._size = 0

    def name(self, path: Path) -> str:
        """As a report gives it, without the folders above the paper's."""
        return Path(os.path.relpath(path, self._home)).as_posix()

    def find(self, name: str, suffix: str, beside: Path) -> Path | None:
        """TeX looks beside the paper, and some packages beside the file that asks. Raises `Outside`."""
        if "\0" in name:
            return None
        paths = [
            _real(folder / (name + end)) for folder in (self._home, beside.parent) for end in (suffix, "")
        ]
        inside = [path for path in paths if path.is_relative_to(self._root)]
        found = next(filter(os.path.isfile, inside), None)
        if found is None and paths[0] not in inside:
            raise Outside
        return found

    def read(self, path: Path) -> str:
        text = read_text(path, max_bytes=MAX_BYTES, fallback="windows-1252")
        self.files.append(path)
        self._size += len(text)
        if self._size > MAX_BYTES:
            raise InputError(f"{self.name(path)}: takes the paper past the limit of {MAX_BYTES:,} characters")
        if len(self.files) > MAX_FILES:
            raise InputError(f"{self.name(path)}: takes the paper past the limit of {MAX_FILES:,} files")
        return text


def _real(path: Path) -> Path:
    """With links and `..` followed. Unlike `Path.resolve`, it does not raise on a loop of links."""
    return Path(os.path.realpath(path))
