"""Keeping the names of a user's folders, and with them the user's own, out of reports."""

import os
import re
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from boundcheck.claims.result import Result

_ERROR = re.compile(r"(?:Error|ERROR|Exception)\b.*", re.DOTALL)
_ROOT = r"(?:~?/|~\\|[A-Za-z]:[\\/]|\\\\)[\\/]*"
# A folder's name may have spaces inside it, but a slash between spaces is a division.
_FOLDER = r"""[^\s'"\\/](?:[^\n'"\\/:,]*[^\s'"\\/])?[\\/]+"""
_FOLDERS = re.compile(rf"""(?<![^\s'"(\[=,]){_ROOT}(?:{_FOLDER})+""")


def shown_path(typed: str) -> str:
    """A path as it was typed if it leads down from the working folder, and otherwise its last part."""
    path = PureWindowsPath(typed)  # which knows both kinds of slash, since reports travel
    folders = set(path.parent.parts)
    climbs_over = ".." in folders and len(folders) > 1
    if path.anchor or climbs_over or _home().name in folders:
        return path.name
    return typed


def without_paths(result: Result) -> Result:
    """A finding's reason may quote an error, and an error may name a file."""
    findings = {
        name: replace(finding, reason=_ERROR.sub(_without_folders, finding.reason))
        for name, finding in result.findings.items()
    }
    return replace(result, findings=findings)


def _without_folders(error: re.Match[str]) -> str:
    home = _home()
    return _FOLDERS.sub("", error[0].replace(str(home), "~") if home.name else error[0])


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 (pathlib raises for a user who has none)
