"""Options that several commands share, and their JSON output."""

import json
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of every random draw.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=256, help="Processes to use.", show_default="one for each core")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]


def print_json(document: object) -> None:
    typer.echo(json.dumps(document, indent=1, allow_nan=False))
