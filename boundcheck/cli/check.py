"""`boundcheck check`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boundcheck.cli.checks import print_results, require_positive, run_and_report, start_workers
from boundcheck.support import options
from boundcheck.support.errors import InputError, one_line

if TYPE_CHECKING:
    from boundcheck.claims.result import Result
    from boundcheck.engine.selecting import Source

Texts = list[str] | None


def check(
    targets: Annotated[
        list[str], typer.Argument(metavar='FILE... | "STATEMENT"', help="Claim files, or one statement.")
    ],
    *,
    declarations: Annotated[
        Texts,
        typer.Option("--for", metavar='"x in DOMAIN"', help='A variable, or a random one: "z ~ normal(d)".'),
    ] = None,
    assume: Annotated[Texts, typer.Option(metavar='"..."', help="A hypothesis.")] = None,
    let: Annotated[Texts, typer.Option(metavar='"NAME = ..."', help="A definition.")] = None,
    exists: Annotated[Texts, typer.Option(metavar='"c in DOMAIN"', help="An unnamed constant.")] = None,
    at: Annotated[
        Texts, typer.Option(metavar='"x = 1, v = [1, 2]"', help="Fix these variables, and search the rest.")
    ] = None,
    latex: Annotated[
        bool, typer.Option("--latex", help="The statement is LaTeX, even with no backslash.")
    ] = False,
    macros: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A LaTeX file that defines the statement's macros.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write a report here.")] = None,
    only: options.Only = None,
    fresh: options.Fresh = False,
    force: options.Force = False,
    formats: options.Formats = None,
    proofs: options.Proofs = False,
    search: Annotated[bool, typer.Option(help="Look for counterexamples.")] = True,
    prove: Annotated[bool, typer.Option(help="Look for proofs.")] = True,
    timeout: options.Timeout = 10,
    effort: options.Effort = 1,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Prove or refute the claims in some files, or one statement.

    Exit status: 1 if a claim is refuted or ill-posed, else 3 if one is undecided, else 0.
    """
    require_positive(timeout=timeout, effort=effort)
    for target in targets:
        if re.fullmatch(r"--?[a-z][\w-]*(=[^=].*)?", target):
            raise InputError(f"no such option: {target}")
    prints_latex = out is None and bool(formats)
    if prints_latex and (formats != ["latex"] or as_json):
        raise InputError("without --out, --format can only be latex, and then not with --json")
    parts = {"for": declarations or [], "exists": exists or [], "let": let or [], "assume": assume or []}
    with start_workers(jobs, scheduler) as workers:
        from boundcheck.engine.batch import Settings
        from boundcheck.engine.selecting import narrow, select

        papers, reading = _papers(targets, parts, latex=latex, macros=macros)
        for line in reading:
            typer.echo(one_line(line), err=as_json or prints_latex)
        selected = select(papers, only or [])
        if at:
            selected = narrow(selected, ", ".join(at))
        settings = Settings(seed, timeout, effort, search, prove)
        audits = run_and_report(
            selected, settings, workers, out=out, formats=formats or [], fresh=fresh, force=force
        )
    if prints_latex:
        from boundcheck.report.latex import section

        typer.echo(section(audits))
    else:
        print_results(audits, as_json=as_json, detailed=True, proofs=proofs)
    raise typer.Exit(_status([result for audit in audits for result in audit.results]))


def _papers(
    targets: Sequence[str], parts: dict[str, list[str]], *, latex: bool, macros: Path | None
) -> "tuple[list[Source], list[str]]":
    """What to check, and the lines that say how any LaTeX on the command line was read."""
    from boundcheck.claims.paper import Paper
    from boundcheck.claims.privacy import shown_path
    from boundcheck.engine.selecting import Source
    from boundcheck.language.claim_files import read_claim_file
    from boundcheck.language.latex.formulas import MAX_MACROS, is_latex
    from boundcheck.language.one_line import is_statement, one_line_claim, pasted_claim
    from boundcheck.support.files import read_text

    options = ["--macros", shown_path(str(macros))] if macros else []
    options += ["--latex"] if latex else []
    if not any(parts.values()) and not options and not any(map(is_statement, targets)):
        return [
            Source(read_claim_file(Path(name)), ["boundcheck", "check", shown_path(name)], Path(name))
            for name in dict.fromkeys(targets)
        ], []
    if len(targets) > 1 or targets[0].endswith(".toml"):
        raise InputError(
            "give claim files, or one statement in quotes; --for and --assume go with a statement"
            + (", as do --latex and --macros" if options else "")
        )
    words = [word for key, values in parts.items() for value in values for word in (f"--{key}", value)]
    if options or is_latex(targets[0]):
        definitions = read_text(macros, max_bytes=MAX_MACROS, errors="replace") if macros else ""
        claim, reading = pasted_claim(targets[0], parts, definitions)
    else:
        claim, reading = one_line_claim(targets[0], parts), []
    return [
        Source(Paper("statement", [claim]), ["boundcheck", "check", targets[0], *words, *options])
    ], reading


def _status(results: "list[Result]") -> int:
    missed = {result.verdict for result in results if not result.passed}
    return 0 if not missed else 3 if missed == {"undecided"} else 1
