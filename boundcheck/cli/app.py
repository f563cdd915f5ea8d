"""The `boundcheck` program: its commands, and how an error ends it."""

import io
import sys
from typing import Annotated, NoReturn

import typer

from boundcheck.cli.audit import audit
from boundcheck.cli.check import check
from boundcheck.cli.importing import import_
from boundcheck.cli.probe import probe
from boundcheck.cli.reproduce import reproduce
from boundcheck.cli.verify import verify
from boundcheck.studies.rotated.command import orthogonal
from boundcheck.studies.sgd.command import forgetting
from boundcheck.support.errors import InputError, printable
from boundcheck.support.parallel import WorkLost

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"boundcheck {version('boundcheck')}")
        raise typer.Exit


@app.callback()
def _describe(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Is this inequality true? A proof, a small exact counterexample, or an account of what was tried."""


# A statement may begin with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(check)
app.command()(audit)
app.command("import")(import_)
app.command()(verify)
app.command()(forgetting)
app.command()(orthogonal)
app.command()(probe)
app.command()(reproduce)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # its encoding may lack a character
    try:
        app(prog_name="boundcheck")
    except InputError as error:
        _stop(str(error), 2)
    except MemoryError:
        _stop("there is not enough memory for this; use smaller sizes, or fewer --jobs", 2)
    except (WorkLost, OSError) as error:
        # Lost work decides nothing, so it must not share the status of a refutation.
        _stop(str(error), 3)
    except SystemExit as ending:
        if isinstance(ending.__context__, BrokenPipeError):
            sys.exit(3)  # Typer and Rich answer a closed pipe with 1, which here means refuted
        raise


def _stop(message: str, status: int) -> NoReturn:
    typer.echo(f"error: {printable(message)}", err=True)
    sys.exit(status)
