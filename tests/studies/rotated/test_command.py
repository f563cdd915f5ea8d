import json
import sys

import pytest

from boundcheck.cli.app import main
from boundcheck.rotated import estimate_drop


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    def run(arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("COLUMNS", "200")
        monkeypatch.setattr(sys, "argv", ["boundcheck", "orthogonal", *arguments.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_json_is_the_python_result(run):
    status, out, err = run("--d 2 --n 4 --p 1e12 --gamma 0.5 --theta2 3 --trials 500 --seed 7 --json")
    expected = estimate_drop(d=2, n=4, p=10**12, gamma=0.5, theta2=3, trials=500, seed=7)
    document = json.loads(out)
    assert (status, err) == (0, "")
    assert document["drop"] == {"mean": expected.drop.mean, "stderr": expected.drop.stderr}
    assert document["risk_a"] == {"mean": expected.risk_a.mean, "stderr": expected.risk_a.stderr}
    assert document["bound"] == pytest.approx(3 * (66 * 2e-6 + 24e-12), rel=1e-12, abs=0)
    assert (document["violations"], document["p"]) == (0, 10**12)


@pytest.mark.parametrize(
    ("arguments", "said", "unsaid"),
    [
        ("--p 100", "above the null risk", "withheld"),
        ("--p 1e6", "Trials above it", "above the null risk"),
        ("--p 67", "withheld: the theorem needs p ≥ 17n = 68", "Warning"),
        ("--p 100 --permutation", "not a permutation", "Trials above it"),
        ("--p 5", "the mean risk is infinite", "Trials above it"),
        ("--p 7", "cannot be trusted", "Trials above it"),
    ],
)
def test_the_summary_says_what_the_figures_are_worth(run, arguments, said, unsaid):
    status, out, _ = run(f"--d 2 --n 4 --trials 50 {arguments}")
    assert status == 0
    assert said in out
    assert unsaid not in out


@pytest.mark.parametrize(("arguments", "has_bound"), [("--p 1e15", True), ("--p 5 --permutation", False)])
def test_a_plot_has_the_bound_only_where_it_applies(run, tmp_path, arguments, has_bound):
    assert run(f"--d 2 --n 4 --trials 50 --jobs 1 --plot new/drop.svg {arguments}")[0] == 0
    picture = (tmp_path / "new" / "drop.svg").read_text(encoding="utf-8")
    assert "null risk" in picture
    assert ("hypotheses hold" in picture) == has_bound


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--p 4", "p must be larger than both n = 4 and d = 2"),
        ("--p 1e16", "p must be an integer from 1 to"),
        ("--p 10.5", "not a whole number"),
        ("--p nan", "not a whole number"),
        ("--p 1e999999999", "not a whole number"),
        ("--p 9 --gamma inf", "gamma must be"),
        ("--p 9 --theta2 -1", "theta2 must be"),
        ("--p 9 --trials 1", "trials must be"),
        ("--p 9 --trials 1e9", "trials must be"),
        ("--p 1e9 --permutation", "past the limit"),
        ("--p 9 --permutation --gamma 1e25", "loses its precision"),
        ("--p 9 --plot drop.gif", "must end in"),
    ],
)
def test_bad_input_is_refused(run, arguments, message):
    status, out, err = run(f"--d 2 --n 4 {arguments}")
    assert (status, out) == (2, "")
    assert message in err
