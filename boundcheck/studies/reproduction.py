"""What a run gives, and the files that hold it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from boundcheck.studies.findings import Finding
from boundcheck.studies.formats import csv_text
from boundcheck.studies.study import IMAGE_FORMATS, Experiment, Request
from boundcheck.support import plotting
from boundcheck.support.writing import Outputs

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

    def write(
        self, experiment: Experiment, request: Request, folder: Path, outputs: Outputs
    ) -> dict[str, Any]:
        """Write the pictures, the data and the JSON document that names them, and return that document."""
        data = f"{experiment.name}.csv"
        contents: dict[Path, str | bytes] = {folder / data: csv_text(self.rows)}
        images = []
        for picture in self.pictures:
            files = {kind: f"{experiment.name}{picture.suffix}.{kind}" for kind in IMAGE_FORMATS}
            for name in files.values():
                contents[folder / name] = plotting.image(picture.figure, folder / name)
            images.append({**files, "caption": picture.caption})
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
        contents[folder / f"{experiment.name}.json"] = text + "\n"
        outputs.write(contents, outdated=[folder / name for name in experiment.files])
        return document
