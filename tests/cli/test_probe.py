import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from boundcheck import InputError
from boundcheck.cli.app import app
from boundcheck.studies import table

BOUND = next(probe for probe in table.probes() if probe.id == "rotated-bound")


def fail_past_d_20(setting, seed):
    assert setting.d <= 20, f"d is large, in this setting:\n\n{setting!r}"


def probe(monkeypatch, probes, *words):
    monkeypatch.setattr(table, "probes", lambda: probes)
    return CliRunner().invoke(app, ["probe", "--examples", "5", *map(str, words)], catch_exceptions=False)


def test_the_json_is_printed_and_written(monkeypatch, tmp_path):
    probes = [BOUND, replace(BOUND, id="false", test=fail_past_d_20, expected="failed")]
    for _ in range(2):
        done = probe(monkeypatch, probes, "--json", "--out", tmp_path)
        assert done.exit_code == 0
    document = json.loads(done.stdout)
    assert document == json.loads((tmp_path / "probes.json").read_text())
    held, failed = document["probes"]
    assert (held["outcome"], held["examples"], held["counterexample"]) == ("held", 5, None)
    assert (failed["outcome"], failed["counterexample"]["d"]) == ("failed", 21)


def test_an_outcome_that_is_not_expected_exits_with_1(monkeypatch):
    done = probe(monkeypatch, [replace(BOUND, test=fail_past_d_20)], "--examples", 50)
    assert done.exit_code == 1
    assert "    Setting(d=21, n=21, p=357," in done.stdout
    assert done.stdout.endswith("Not as expected: rotated-bound.\n")


def test_a_file_of_the_user_is_kept_unless_forced(monkeypatch, tmp_path):
    (tmp_path / "probes.json").write_text("mine")
    with pytest.raises(InputError, match="--force"):
        probe(monkeypatch, [BOUND], "--out", tmp_path)
    assert (tmp_path / "probes.json").read_text() == "mine"
    assert probe(monkeypatch, [BOUND], "--out", tmp_path, "--force").exit_code == 0
