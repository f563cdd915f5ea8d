"""`boundcheck verify`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boundcheck.cli.checks import require_positive, start_workers
from boundcheck.support import options
from boundcheck.support.errors import one_line
from boundcheck.support.parallel import Lost, Workers, spread

if TYPE_CHECKING:
    from boundcheck.claims.records import Json
    from boundcheck.engine.verify.files import Verified
    from boundcheck.engine.verify.outcomes import Verification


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
    """Re-check every witness and proof in a result file.

    Nothing is searched for, unless a proof is from schema 1: then its statement is proved again.

    Exit status: 2 if a result is damaged, else 1 if any evidence fails, else 0, even with NOT VERIFIED.
    """
    require_positive(timeout=timeout)
    with start_workers(jobs, scheduler, "boundcheck.engine.verify.files") as workers:
        from boundcheck.claims.documents import read_document
        from boundcheck.engine.verify.files import require_whole

        documents = [read_document(path) for path in files]
        verified = [_verified(document, workers, timeout) for document in documents]
    claims = [check for each in verified for check in each.claims]
    papers = [check for each in verified for check in each.papers]
    unverified = [check for each in verified for check in each.unverified]
    if as_json:
        listed = {"claims": list(map(asdict, claims)), "papers": list(map(asdict, papers))}
        ids = [check.id for check in unverified]
        options.print_json({"schema": 1, "ok": all(verified), "unverified": ids, **listed})
    else:
        _show(claims, papers)
        for check in unverified:
            warning = (
                f"NOT VERIFIED: the file calls {check.id} {check.verdict}, and nothing here confirms it."
            )
            typer.secho(one_line(warning), fg="yellow", bold=True)
    for path, each in zip(files, verified, strict=True):
        require_whole(path, each)
    raise typer.Exit(0 if all(verified) else 1)


def _verified(document: "Json", workers: Workers, timeout: float) -> "Verified":
    from boundcheck.engine.verify.files import Verified, entries, verify_entry, verify_summaries
    from boundcheck.engine.verify.outcomes import Outcome, Verification

    outcomes, claims = dict(spread(verify_entry, entries(document), workers, limit=timeout)), []
    for position, stored in enumerate(document["claims"]):
        outcome = outcomes[position]
        if isinstance(outcome, Lost):
            name, verdict = str(stored["id"]), str(stored.get("verdict"))
            outcome = Verification(
                name, verdict, False, Outcome.OPENED, problem=f"not checked: {outcome.reason}"
            )
        claims.append(outcome)
    return Verified(tuple(claims), tuple(verify_summaries(document)))


def _show(claims: "list[Verification]", papers: "list[Verification]") -> None:
    failure, success = typer.style("FAIL", fg="red", bold=True), typer.style("ok  ", fg="green")
    for check in claims:
        mark = success if check.checked and not check.unchecked else "    "
        detail = check.problem or "; ".join((*check.checked, *check.unchecked)) or "it has no evidence"
        line = one_line(f"{check.id} ({check.verdict}): {check.outcome}: {detail}")
        typer.echo(f"{mark if check.ok else failure} {line}")
    wrong = [check for check in papers if not check.ok]
    for check in wrong:
        typer.echo(f"{failure} {one_line(f'the summary of {check.id}: {check.problem}')}")
    counts = Counter(check.outcome for check in (*claims, *wrong))
    typer.echo(
        f"\nIn all: {'; '.join(f'{n} {outcome}' for outcome, n in counts.most_common()) or 'no results'}."
    )
