"""`boundcheck reproduce`: run the bundled papers' experiments again."""

import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from boundcheck.cli.text import paragraph
from boundcheck.studies.arguments import advice
from boundcheck.studies.study import Request
from boundcheck.studies.table import EXPERIMENTS
from boundcheck.support.errors import InputError, printable
from boundcheck.support.options import Force, Jobs, Json, Scheduler, Seed, print_json
from boundcheck.support.parallel import Workers
from boundcheck.support.writing import CHECKPOINTS, Outputs

_SECONDS_BETWEEN_REPORTS = 5.0


def reproduce(
    figures: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FIGURE]...", help="With none, list the figures.", show_default=False),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder to write to.")] = Path("reports/figures"),
    quick: Annotated[bool, typer.Option("--quick", help="Fewer runs and settings.")] = False,
    full: Annotated[bool, typer.Option("--full", help="More runs; for MNIST, the paper's protocol.")] = False,
    mnist: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Folder of MNIST's IDX files.", show_default="5,000 digits"),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore checkpoints.")] = False,
    force: Force = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Redraw a paper's experiment, and say which of its empirical claims are reproduced."""
    if not figures:
        _list_figures(as_json=as_json)
        return
    if quick and full:
        raise InputError("--quick and --full cannot be given together")
    request = Request(size="quick" if quick else "full" if full else "default", seed=seed, mnist=mnist)
    for name in figures:
        if name not in EXPERIMENTS:
            raise InputError(f"there is no figure '{name}'{advice(name, list(EXPERIMENTS), 'figures')}")
    experiments = [EXPERIMENTS[name] for name in dict.fromkeys(figures)]
    if mnist is not None and not any(experiment.reads_digits for experiment in experiments):
        raise InputError("--mnist applies only to goldfarb-mnist")
    for experiment in experiments:
        experiment.check(request)
    outputs = Outputs(force=force)
    outputs.folder(out, [name for experiment in experiments for name in experiment.files])
    outputs.subfolder(out / CHECKPOINTS)
    for experiment in experiments:
        outputs.subfolder(out / CHECKPOINTS / experiment.name)

    from boundcheck.studies.bench import Bench, Checkpoints

    documents = []
    with Workers(jobs, scheduler) as workers:
        for experiment in experiments:
            checkpoints = Checkpoints(out / CHECKPOINTS / experiment.name, fresh=fresh)
            bench = Bench(workers, checkpoints, _reporter(experiment.name))
            result = import_module(experiment.module).run(request, bench)
            documents.append(result.write(experiment, request, out, outputs))
            if not as_json:
                _show(documents[-1], out)
    if as_json:
        print_json({"schema": 1, "figures": documents})


def _list_figures(*, as_json: bool) -> None:
    if as_json:
        print_json({"schema": 1, "figures": [experiment.to_json() for experiment in EXPERIMENTS.values()]})
        return
    for experiment in EXPERIMENTS.values():
        extra = " (needs PyTorch)" if experiment.needs_torch else ""
        typer.echo(f"{experiment.name:17}{experiment.source:16}{experiment.title}{extra}")
    typer.echo("\nRun one with: boundcheck reproduce FIGURE")


def _reporter(name: str) -> Callable[[int, int], None]:
    """Progress as whole lines, which read as well in a log as on a terminal."""
    start, last = time.monotonic(), -_SECONDS_BETWEEN_REPORTS

    def report(done: int, total: int) -> None:
        nonlocal last
        elapsed = time.monotonic() - start
        if done == total or elapsed - last >= _SECONDS_BETWEEN_REPORTS:
            last = elapsed
            typer.echo(f"{name}: {done} of {total} parts done after {elapsed:.0f} s", err=True)

    return report


def _show(document: dict[str, Any], out: Path) -> None:
    typer.secho(f"{document['figure']}: {document['paper']}, {document['source']}", bold=True)
    typer.echo(paragraph(document["setup"]))
    for finding in document["findings"]:
        status = finding["status"] + ("" if finding["conclusive"] else " (inconclusive at this many runs)")
        typer.echo("\n" + paragraph(finding["claim"]))
        typer.secho(paragraph(status, indent="  "), bold=True)
        typer.echo(paragraph(finding["summary"], indent="  "))
    names = [*(image["png"] for image in document["images"]), document["data"], f"{document['figure']}.json"]
    typer.echo(f"\nWritten to {printable(str(out))}: {', '.join(names)}\n")
