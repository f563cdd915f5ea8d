import csv
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from boundcheck.cli.app import app
from boundcheck.studies.rotated.experiments import linear
from boundcheck.support.errors import InputError

FIGURES = ["ding-linear", "ding-network", "goldfarb-linear", "goldfarb-mnist"]


def reproduce(*arguments):
    return CliRunner().invoke(app, ["reproduce", *map(str, arguments)], catch_exceptions=False)


def test_with_no_argument_the_figures_are_listed():
    assert [line.split()[0] for line in reproduce().stdout.splitlines()[:4]] == FIGURES
    assert [figure["figure"] for figure in json.loads(reproduce("--json").stdout)["figures"]] == FIGURES


def test_a_run_writes_what_its_document_names_and_a_second_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(linear, "FEATURES", (110, 200))
    command = ("goldfarb-linear", "--quick", "--jobs", 1, "--out", tmp_path)
    first = reproduce(*command, "--json")
    (document,) = json.loads(first.stdout)["figures"]
    assert document == json.loads((tmp_path / "goldfarb-linear.json").read_text(encoding="utf-8"))
    assert first.stderr.startswith("goldfarb-linear: 0 of 4 parts done")
    (image,) = document["images"]
    assert (tmp_path / image["png"]).read_bytes().startswith(b"\x89PNG")
    assert b"<svg" in (tmp_path / image["svg"]).read_bytes()
    table = (tmp_path / document["data"]).read_text()
    assert [row["p"] for row in csv.DictReader(table.splitlines())] == ["110", "200"] * 2

    second = reproduce(*command)
    assert second.stderr.startswith("goldfarb-linear: 4 of 4 parts done")
    assert "depends on a setting that the paper leaves out" in second.stdout
    assert (tmp_path / document["data"]).read_text() == table


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ding-liner"], "did you mean 'ding-linear'"),
        (["3"], "the figures are ding-linear, "),
        (["ding-linear", "--quick", "--full"], "cannot be given together"),
        (["ding-linear", "--mnist", "."], "applies only to goldfarb-mnist"),
        (["goldfarb-mnist", "--full"], "needs all of MNIST"),
    ],
)
def test_bad_usage_is_refused_before_any_work(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        reproduce(*arguments, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("figure", ["ding-network", "goldfarb-mnist"])
def test_without_pytorch_a_network_says_what_to_install(tmp_path, figure):
    program = "import sys; sys.modules['torch'] = None; from boundcheck.cli.app import main; main()"
    command = [sys.executable, "-c", program, "reproduce", figure, "--out", str(tmp_path)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert ended.stderr == f"error: {figure} needs torch: pip install 'boundcheck[nn]'\n"


def test_the_linear_figures_do_not_load_pytorch():
    modules = "boundcheck.studies.sgd.experiments.linear, boundcheck.studies.rotated.experiments.linear"
    program = f"import sys, {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], timeout=120).returncode == 0
