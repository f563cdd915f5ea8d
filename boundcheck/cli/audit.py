"""`boundcheck audit`."""

from pathlib import Path
from typing import Annotated

import typer

from boundcheck.cli.checks import print_results, require_positive, run_and_report, start_workers
from boundcheck.support import options


def audit(
    papers: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PAPER]...", help="ding2024, goldfarb2023, or a path.", show_default="both"),
    ] = None,
    *,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the report.")] = Path("reports"),
    only: options.Only = None,
    fresh: options.Fresh = False,
    force: options.Force = False,
    formats: options.Formats = None,
    proofs: options.Proofs = False,
    timeout: options.Timeout = 60,
    effort: options.Effort = 1,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Audit every step of a paper, and write a report."""
    require_positive(timeout=timeout, effort=effort)
    with start_workers(jobs, scheduler) as workers:
        from boundcheck.engine.batch import Settings
        from boundcheck.engine.selecting import Source, select
        from boundcheck.language.loading import bundled_papers

        names = dict.fromkeys(papers or bundled_papers())
        selected = select([Source.audited(name) for name in names], only or [])
        settings = Settings(seed, timeout, effort)
        audits = run_and_report(
            selected, settings, workers, out=out, formats=formats or [], fresh=fresh, force=force
        )
    print_results(audits, as_json=as_json, detailed=bool(only) or proofs, proofs=proofs)
