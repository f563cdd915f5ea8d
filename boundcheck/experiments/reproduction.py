"""What a run gives, and the files that hold it."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from boundcheck import plotting
from boundcheck.experiments.catalogue import Experiment, Request
from boundcheck.experiments.findings import Finding
from boundcheck.files import write_atomically

SCHEMA = 1


@dataclass(frozen=True)
class Picture:
    figure: Figure
    caption: str
    suffix: str = ""  # added to the experiment's name, where it has several pictures


@dataclass(frozen=True)
class Reproduction:
    setup: str  # what was run, with every choice that the paper does not make
    pictures: list[Picture]
    rows: list[dict[str, object]]
    findings: list[Finding]

    def write(self, experiment: Experiment, request: Request, folder: Path) -> dict[str, Any]:
        """Write the pictures and data, then the JSON document that names them, and return that document."""
        images = []
        for picture in self.pictures:
            files = {kind: f"{experiment.name}{picture.suffix}.{kind}" for kind in ("png", "svg")}
            for name in files.values():
                plotting.save(picture.figure, folder / name)
            images.append({**files, "caption": picture.caption})
        data = f"{experiment.name}.csv"
        write_atomically(folder / data, _table(self.rows))
        document = {
            "schema": SCHEMA,
            **experiment.to_json(),
            "size": request.size,
            "seed": request.seed,
            "setup": self.setup,
            "images": images,
            "data": data,
            "findings": [finding.to_json() for finding in self.findings],
        }
        text = json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False)
        write_atomically(folder / f"{experiment.name}.json", text + "\n")
        return document


def _table(rows: list[dict[str, object]]) -> str:
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, fieldnames=list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue()
