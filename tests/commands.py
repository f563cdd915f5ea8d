"""Running the command line as a user does."""

import subprocess
import sys

from typer.testing import CliRunner

from boundcheck.cli.app import app

QUICK = ("--effort", "0.05", "--timeout", "600", "--jobs", "1")
PAPER = """
[[claim]]
id = "square"
vars = { x = "real" }
show = "x^2 >= 2*x - 1"

[[claim]]
id = "monotone"
vars = { d = "int[1, inf)", A = "psd(d)", B = "psd(d)" }
assume = ["A <= B"]
show = "A^2 <= B^2"
uses = ["square"]

[[claim]]
id = "pole"
vars = { x = "real[0, 1]" }
show = "x/x <= 1"
"""


def command(*words):
    return [sys.executable, "-m", "boundcheck", *map(str, words)]


def run(*words, cwd=None):
    done = subprocess.run(command(*words), cwd=cwd, capture_output=True, text=True, encoding="utf-8")
    assert "Traceback" not in done.stderr
    return done


def run_here(*words):
    """The same in this process, which saves the imports. Bad input raises `InputError`."""
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
