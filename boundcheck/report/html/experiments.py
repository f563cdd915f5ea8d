"""The figures and findings that `boundcheck reproduce` has left in a folder."""

import base64
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from boundcheck.claims.storage import DAMAGE
from boundcheck.support.files import read_text

_MAX_BYTES = 1_000_000
_MAX_PIXELS = 10_000_000
_TEXTS = ("claim", "source", "status", "summary", "left_out")


@dataclass(frozen=True)
class Experiment:
    title: str
    source: str
    setup: str
    command: str
    images: list[tuple[str, str]]  # a data URL and its caption
    observations: list[dict[str, object]]  # the `_TEXTS` of each finding, and whether it is `conclusive`


def experiments(folder: Path, paper: str) -> Iterator[Experiment]:
    """A file that is damaged, or is something else, is passed over: it must not cost an audit its report."""
    for path in sorted(folder.glob("*.json")):
        with suppress(OSError, Image.DecompressionBombError, *DAMAGE):
            stored = json.loads(read_text(path, max_bytes=_MAX_BYTES))
            if stored["schema"] != 1 or stored["paper"] != paper:
                continue
            size = "" if stored["size"] == "default" else f" --{stored['size']}"
            command = f"boundcheck reproduce {stored['figure']}{size} --seed {stored['seed']}"
            images = [(_data_url(folder / Path(i["png"]).name), i["caption"]) for i in stored["images"]]
            observations: list[dict[str, object]] = [
                {"conclusive": bool(found["conclusive"]), **{key: str(found[key] or "") for key in _TEXTS}}
                for found in stored["findings"]
            ]
            title, source, setup = (str(stored[key]) for key in ("title", "source", "setup"))
            yield Experiment(title, source, setup, command, images, observations)


def _data_url(path: Path) -> str:
    """A plot loses nothing visible in a palette of colours, and takes a third of the room."""
    packed = io.BytesIO()
    with Image.open(path, formats=["PNG"]) as image:
        if image.width * image.height > _MAX_PIXELS:
            raise ValueError(f"{path} is too large")
        image.convert("RGB").quantize(192, dither=Image.Dither.NONE).save(packed, "PNG")
    return "data:image/png;base64," + base64.b64encode(packed.getvalue()).decode()
