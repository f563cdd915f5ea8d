"""The `boundcheck` program: its commands, and how an error ends it."""

import sys

import typer

from boundcheck.cli.forgetting import forgetting
from boundcheck.cli.orthogonal import orthogonal
from boundcheck.cli.reproduce import reproduce
from boundcheck.errors import InputError, printable

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _describe() -> None:
    """Is this inequality true? A proof, a small exact counterexample, or an account of what was tried."""


app.command()(forgetting)
app.command()(orthogonal)
app.command()(reproduce)


def main() -> None:
    try:
        app(prog_name="boundcheck")
    except InputError as error:
        typer.echo(f"error: {printable(str(error))}", err=True)
        sys.exit(2)
