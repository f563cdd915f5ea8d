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
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="A cap on the time for each claim.")]
Effort = Annotated[float, typer.Option(help="Multiplies the work of the search. Raise --timeout with it.")]
Only = Annotated[list[str] | None, typer.Option(metavar="ID", help="Check only this claim, or paper:claim.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Ignore stored witnesses and checkpoints.")]
Proofs = Annotated[bool, typer.Option("--proofs", help="Show each proof, and what each search tried.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that boundcheck did not write.")]
Formats = Annotated[
    list[str] | None, typer.Option("--format", metavar="latex", help="Also give the findings in this format.")
]


def print_json(document: object) -> None:
    typer.echo(json.dumps(document, indent=1, allow_nan=False))
