"""`boundcheck probe`: the bundled papers' bounds against simulation, under Hypothesis."""

import json
import tempfile
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boundcheck.cli.text import paragraph
from boundcheck.studies import table
from boundcheck.support.options import Force, Json, Seed, print_json
from boundcheck.support.writing import Outputs

if TYPE_CHECKING:
    from boundcheck.studies.probe import Outcome

_FILE = "probes.json"


def probe(
    *,
    examples: Annotated[int, typer.Option(min=1, max=10**6, help="Cases to draw for each probe.")] = 100,
    seed: Seed = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help=f"Also write DIR/{_FILE}.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Hold the bundled papers' bounds against simulations of random cases."""
    outputs = Outputs(force=force)
    if out is not None:
        outputs.folder(out, [_FILE])

    from hypothesis.configuration import set_hypothesis_home_dir

    from boundcheck.studies.probe import run

    outcomes = []
    # Hypothesis would otherwise leave its caches in the user's folder.
    with tempfile.TemporaryDirectory() as caches:
        set_hypothesis_home_dir(caches)
        try:
            for each in table.probes():
                outcomes.append(run(each, examples=examples, seed=seed))
                if not as_json:
                    _show(outcomes[-1])
        finally:
            set_hypothesis_home_dir(None)
    document = {"schema": 1, "probes": list(map(asdict, outcomes)), "seed": seed, "examples": examples}
    if out is not None:
        outputs.write({out / _FILE: json.dumps(document, indent=1, ensure_ascii=False) + "\n"})
    surprises = [each.id for each in outcomes if each.outcome != each.expected]
    if as_json:
        print_json(document)
    else:
        typer.echo(f"Not as expected: {', '.join(surprises)}." if surprises else "All are as expected.")
    if surprises:
        raise typer.Exit(1)


def _show(probe: "Outcome") -> None:
    count = f"{probe.examples:,} example{'' if probe.examples == 1 else 's'}"
    if probe.outcome == "held":
        heading = f"✓ held    {probe.id}, at {count}"
    else:
        heading = f"✗ failed  {probe.id}, after {count}"
    if probe.outcome != probe.expected:
        typer.secho(f"{heading}, which is not expected", bold=True, fg="red")
    else:
        typer.secho(heading + (", as expected" if probe.outcome == "failed" else ""), bold=True)
    typer.echo(paragraph(probe.claim, indent="  "))
    if probe.message:
        finding, _, case = probe.message.partition("\n\n")
        typer.echo(paragraph(f"But {finding}", indent="  "))
        typer.echo("\n" + textwrap.indent(case, "    "))
    typer.echo()
