"""`boundcheck verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from boundcheck.cli import options
from boundcheck.cli.checks import require_positive, start_workers
from boundcheck.errors import printable
from boundcheck.parallel import Lost, spread


def verify(
    files: Annotated[
        list[Path], typer.Argument(metavar="RESULTS.json...", help="Written by check or audit.")
    ],
    *,
    timeout: options.Timeout = 120,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Re-check every witness and proof in a result file, without searching.

    Exit status: 1 if any evidence fails.
    """
    require_positive(timeout=timeout)
    with start_workers(jobs, scheduler, "boundcheck.verification") as workers:
        from boundcheck.claims.storage import read_document
        from boundcheck.verification import Verification, verify_stored

        claims = [claim for path in files for claim in read_document(path)["claims"]]
        outcomes = dict(spread(verify_stored, claims, workers, limit=timeout))
    checks = [
        Verification(
            str(claim["id"]), str(claim.get("verdict")), False, problem=f"not checked: {outcome.reason}"
        )
        if isinstance(outcome := outcomes[position], Lost)
        else outcome
        for position, claim in enumerate(claims)
    ]
    failed = sum(not check.ok for check in checks)
    if as_json:
        options.print_json({"schema": 1, "ok": not failed, "claims": list(map(asdict, checks))})
    else:
        for check in checks:
            mark = (
                typer.style("ok  ", fg="green")
                if check.checked
                else "    "
                if check.ok
                else typer.style("FAIL", fg="red", bold=True)
            )
            detail = check.problem or "; ".join(check.checked) or "no evidence to re-check"
            typer.echo(f"{mark} {printable(f'{check.id} ({check.verdict}): {detail}')}")
        passed = sum(bool(check.checked) for check in checks)
        rest = len(checks) - passed - failed
        typer.echo(f"\nEvidence re-checked: {passed} sound, {failed} failing, {rest} with none.")
    raise typer.Exit(1 if failed else 0)
