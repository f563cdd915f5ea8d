"""`boundcheck import`."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boundcheck.support import options
from boundcheck.support.errors import one_line

if TYPE_CHECKING:
    from boundcheck.language.papers.importing import Imported

_MAX_LISTED = 5


def import_(
    paper: Annotated[Path, typer.Argument(metavar="PAPER.tex|.md", help="The paper's main file.")],
    *,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The claim file.", show_default="PAPER.claims.toml")
    ] = None,
    root: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The folder that \\input may not leave.", show_default="the paper's"
        ),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write a draft claim for each link of each chain in a paper. Importing again keeps your edits."""
    from boundcheck.language.papers.importing import import_paper

    imported = import_paper(paper, out or Path(f"{paper.stem}.claims.toml"), root=root, force=force)
    for notice in imported.notices:
        typer.echo(one_line(notice), err=True)
    if as_json:
        options.print_json({"schema": 1, **asdict(imported), "path": str(imported.path)})
    else:
        typer.echo("\n".join(map(one_line, _summary(imported))))


def _summary(imported: "Imported") -> Iterator[str]:
    unread = imported.links - imported.readable
    rows = {
        "displays": imported.displays,
        "links": imported.links,
        "  read as claims": imported.claims - unread,
        "    with an opaque term": imported.opaque,
        "  read as definitions": imported.definitions,
        "  read as hypotheses": imported.hypotheses,
        "  could not be read": unread,
    }
    rows |= {f"    need {concept}": count for concept, count in list(imported.needs.items())[:_MAX_LISTED]}
    yield f"Wrote {imported.path}"
    yield from (f"{count:>7,}  {label}" for label, count in rows.items())
    if imported.questions:
        yield "Which sort has each of these? Declare it in the context 'paper', and import again."
    for question in imported.questions[:_MAX_LISTED]:
        sorts = ", ".join(f"{sort} in {count}" for sort, count in question.links.items())
        yield f"  {question.symbol}: {sorts}"
    command = shlex.join(["boundcheck", "check", str(imported.path)])
    yield f"Each claim is a draft until you confirm it. Next: {command}"
