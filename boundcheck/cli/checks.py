"""What `check` and `audit` share: workers, progress, and writing the report."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from boundcheck.studies.table import FIGURES, OPERATIONS, register_operations
from boundcheck.support.errors import InputError, one_line
from boundcheck.support.parallel import CLAIM_MEMORY, Workers

if TYPE_CHECKING:
    from boundcheck.claims.audit import Audit
    from boundcheck.engine.batch import Settings
    from boundcheck.engine.selecting import Job


def start_workers(
    jobs: int | None, scheduler: str | None, module: str = "boundcheck.engine.audit"
) -> Workers:
    """Workers, of which one is already importing while this process does the same."""
    workers = Workers(jobs, scheduler, memory=CLAIM_MEMORY, imports=OPERATIONS)
    workers.warm(module)
    register_operations()
    return workers


def require_positive(**options: float) -> None:
    for name, value in options.items():
        if not 0 < value < math.inf:
            raise InputError(f"--{name} must be a positive number, not {value:g}")


def run_and_report(
    jobs: "Sequence[Job]",
    settings: "Settings",
    workers: Workers,
    *,
    out: Path | None,
    formats: Sequence[str],
    fresh: bool,
    force: bool,
) -> "list[Audit]":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    from boundcheck.engine.audit import Run
    from boundcheck.engine.batch import INTERNAL_ERROR

    run = Run(jobs, settings, out, FIGURES, formats=formats, force=force)
    total = sum(len(job.selected) for job in jobs)
    errors = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    latest = TextColumn("{task.description}", markup=False)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), latest
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress:
        task = progress.add_task("", total=total)
        for done, result in enumerate(run.results(workers, fresh=fresh), 1):
            line = one_line(f"{result.id}: {result.verdict}")
            progress.update(task, completed=done, description=line)
            if not errors.is_terminal and total > 1:
                errors.print(f"[{done}/{total}] {line}")
            if result.finding.reason.startswith(INTERNAL_ERROR):
                errors.print(one_line(f"{result.id}: {result.finding.reason}"), style="bold red")
        progress.update(task, description="verifying what is kept, and writing the report")
        written = run.write(workers)
    for notice in run.notices:
        errors.print(one_line(notice), style="yellow")
    if written:
        errors.print(one_line(f"Wrote {', '.join(map(str, written))}"))
    return run.audits()


def print_results(audits: "Sequence[Audit]", *, as_json: bool, detailed: bool, proofs: bool) -> None:
    from rich.console import Console

    from boundcheck.report.files import document
    from boundcheck.report.json_text import json_text
    from boundcheck.report.terminal import show

    if as_json:
        print(json_text(document(audits), ascii_only=True).rstrip())
    else:
        show(audits, Console(), detailed=detailed, proofs=proofs)
