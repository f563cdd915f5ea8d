"""The figures and findings that `boundcheck reproduce` has left in a folder."""

import base64
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from boundcheck.claims.storage import DAMAGE
from boundcheck.files import read_text

_MAX_BYTES = 1_000_000  # of one file, so that the page stays small
_PNG = b"\x89PNG\r\n\x1a\n"


@dataclass(frozen=True)
class Observation:
    claim: str
    source: str
    status: str
    summary: str
    left_out: str
    conclusive: bool


@dataclass(frozen=True)
class Experiment:
    title: str
    source: str
    setup: str
    command: str
    images: list[tuple[str, str]]  # a data URL and its caption
    observations: list[Observation]


def experiments(folder: Path, paper: str) -> Iterator[Experiment]:
    """A file that is damaged, or is something else, is passed over: it must not cost an audit its report."""
    for path in sorted(folder.glob("*.json")):
        with suppress(OSError, *DAMAGE):
            stored = json.loads(read_text(path, max_bytes=_MAX_BYTES))
            if stored["schema"] != 1 or stored["paper"] != paper:
                continue
            size = "" if stored["size"] == "default" else f" --{stored['size']}"
            yield Experiment(
                **{key: str(stored[key]) for key in ("title", "source", "setup")},
                command=f"boundcheck reproduce {stored['figure']}{size} --seed {stored['seed']}",
                images=[
                    (_data_url(folder / Path(image["png"]).name), image["caption"])
                    for image in stored["images"]
                ],
                observations=[
                    Observation(
                        **{
                            key: str(finding[key] or "")
                            for key in ("claim", "source", "status", "summary", "left_out")
                        },
                        conclusive=bool(finding["conclusive"]),
                    )
                    for finding in stored["findings"]
                ],
            )


def _data_url(path: Path) -> str:
    if path.stat().st_size > _MAX_BYTES or not (image := path.read_bytes()).startswith(_PNG):
        raise ValueError(f"{path} is not a small PNG image")
    return "data:image/png;base64," + base64.b64encode(image).decode()
