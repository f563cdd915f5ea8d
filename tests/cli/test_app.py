import io
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from boundcheck.cli.app import main
from boundcheck.studies.rotated import estimate
from boundcheck.support.parallel import WorkLost
from tests.commands import command


def status(monkeypatch, arguments):
    monkeypatch.setattr(sys, "argv", ["boundcheck", *arguments.split()])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


def test_the_version(monkeypatch, capsys):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert status(monkeypatch, "--version") == 0
    assert capsys.readouterr().out == f"boundcheck {project['version']}\n"


def test_lost_work_does_not_exit_like_a_refutation(monkeypatch, capsys):
    def lose(*_, **__):
        raise WorkLost("the cluster dropped the work")

    monkeypatch.setattr(estimate, "gather", lose)
    assert status(monkeypatch, "orthogonal --d 1 --n 1 --p 9") == 3
    assert "dropped the work" in capsys.readouterr().err


def test_too_little_memory_ends_in_one_line(monkeypatch, capsys):
    monkeypatch.setattr(estimate, "gather", lambda *_, **__: bytes(2**60))
    assert status(monkeypatch, "orthogonal --d 1 --n 1 --p 9") == 2
    assert capsys.readouterr().err.splitlines() == [
        "error: there is not enough memory for this; use smaller sizes, or fewer --jobs"
    ]


@pytest.mark.usefixtures("no_processes")
@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_pipe_that_is_not_utf8(monkeypatch, encoding):
    def printed(arguments):
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding=encoding))
        assert status(monkeypatch, arguments) == 0
        sys.stdout.flush()
        return sys.stdout.buffer.getvalue().decode(encoding)

    assert r"p \u2265 17n" in printed("orthogonal --d 1 --n 1 --p 9 --trials 9")
    check = "check é*η^2>=0 --for é∈real[0,1] --for η∈real --no-search --timeout 600"
    assert "+ proved" in printed(check)
    assert json.loads(printed(f"{check} --json"))["claims"][0]["statement"]["show"] == "é*η^2 >= 0"


def test_a_closed_pipe_is_not_taken_for_a_refutation():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command("--version"), stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (3, b"")
