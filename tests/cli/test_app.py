import sys
import tomllib
from pathlib import Path

import pytest

from boundcheck.cli.app import main
from boundcheck.models.rotated import estimate
from boundcheck.parallel import WorkLost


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
