import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from boundcheck.cli.app import main

EXAMPLES = Path(__file__).parents[3] / "examples" / "scenarios"
REFERENCE = """
eta = 0.05
N = 3
sigma = 0.5
w_star = [1, -2]
[[task]]
covariance = [[2, 1], [1, 1]]
[[task]]
name = "[red]$x^\\u001b[2J"
eigenvalues = [1, 3]
"""
FORMULAS = 'eta = 0.25\nN = 10\nd = 1\nw_star = "1/i"\n[[task]]\neigenvalues = "1/i"\n'
TOO_LONG = FORMULAS.replace("d = 1", "d = 1000\nl2 = 1").replace("N = 10", "N = 1e9")


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    def run(scenario, arguments=""):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("COLUMNS", "200")
        if isinstance(scenario, str):
            Path("s.toml").write_text(scenario)
            scenario = "s.toml"
        monkeypatch.setattr(
            sys, "argv", ["boundcheck", "forgetting", str(scenario), "--jobs=1", *arguments.split()]
        )
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_json(run):
    status, out, err = run(REFERENCE, "--json --simulate 4000 --orders --best-eta")
    result = json.loads(out)
    excess, repaired, simulated = result["excess"], result["bounds"]["repaired"], result["simulated"]
    assert (status, err) == (0, "")
    assert excess == pytest.approx(27907313341567091 / 16384000000000000, rel=1e-12)
    assert excess == pytest.approx(result["bias"] + result["variance"])
    assert excess == pytest.approx(sum(task["excess"] for task in result["tasks"]) / 2)
    assert result["after"][0] == {"excess": pytest.approx(3.75), "tasks": pytest.approx([1, 6.5])}
    assert repaired["lower"] < excess < repaired["upper"]
    assert result["bounds"]["printed"] is None
    assert "eigenbasis" in result["bounds"]["printed_reason"]
    assert simulated["trusted"]
    assert abs(simulated["mean"] - excess) < 4 * simulated["stderr"]
    assert {"order": [1, 2], "excess": pytest.approx(excess)} in result["orders"]["ranked"]
    assert result["best_eta"]["excess"] < excess


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_the_examples_run(run, path):
    status, out, _ = run(path, "--simulate 20")
    assert status == 0
    assert "Do not trust this standard error: fewer than 30 runs" in out
    assert ("the upper bound fails here" in out) == (path.stem == "printed-bound-fails")


def test_names_stay_text_in_the_terminal_and_the_plot(run):
    status, out, _ = run(REFERENCE, "--orders --plot out/risks.svg --csv out/risks.csv")
    assert status == 0
    assert "[red]$x^\\x1b[2J" in out
    assert "\x1b" not in out
    assert "Every order" in Path("out/risks.svg").read_text()
    rows = list(csv.DictReader(Path("out/risks.csv").read_text().splitlines()))
    assert [(row["after"], row["task"]) for row in rows] == [(m, k) for m in "012" for k in "12"]
    assert float(rows[1]["excess"]) == pytest.approx(6.5)


def test_a_name_cannot_pose_as_a_line_of_output(run):
    status, out, _ = run(REFERENCE.replace("[red]", "a\\nForgetting 0\\r\\u202e"), "--orders")
    assert status == 0
    assert "a\\nForgetting 0\\r\\u202e" in out


def test_only_our_own_files_are_replaced_without_force(run, tmp_path):
    arguments = "--csv risks.csv --plot risks.svg"
    (tmp_path / "risks.csv").write_text("mine")
    assert run(REFERENCE, arguments)[0] == 2
    assert (Path("risks.csv").read_text(), Path("risks.svg").exists()) == ("mine", False)
    assert [run(REFERENCE, f"{arguments} {more}")[0] for more in ("--force", "--sweep N=1,2")] == [0, 0]


@pytest.mark.parametrize("unit", ["e-90", "e70"])
def test_the_best_step_follows_the_unit_of_the_data(run, unit):
    scenario = (
        "eta = 1e-145\nN = 5\nw_star = [1, 2]\n[[task]]\ndata = [[1{0}, 2{0}], [3{0}, -1{0}], [0, 1{0}]]"
    )
    plain, scaled = (json.loads(run(scenario.format(end), "--best-eta --json")[1]) for end in ("", unit))
    assert scaled["best_eta"]["eta"] * float(f"1{unit}") ** 2 == pytest.approx(plain["best_eta"]["eta"], 1e-4)


@pytest.mark.acceptance
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_too_little_memory_is_one_line():
    program = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)\n"
    program += "from boundcheck.cli.app import main; main()"
    scenario = Path(__file__).parents[2] / "data" / "scenarios" / "largest-d.toml"
    done = subprocess.run(
        [sys.executable, "-c", program, "forgetting", scenario], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert re.fullmatch(r"error: .*largest-d.toml: needs more memory.*\n", done.stderr)


def test_divergence_is_reported(run):
    scenario = FORMULAS.replace("0.25", "2").replace("N = 10", "N = 1e6")
    status, out, _ = run(scenario, "--plot p.png")
    assert status == 0
    assert "SGD diverges on task 1: it needs eta ≤ 0.666666" in out
    result = json.loads(run(scenario.replace("1e6", "2000"), "--json --simulate 5")[1])
    assert (result["diverges"], result["excess"], result["bounds"]["repaired"]) == (True, None, None)
    assert "1/R²" in result["bounds"]["repaired_reason"]
    assert not result["simulated"]["trusted"]


def test_a_largest_step_size_can_be_used_as_printed(run):
    scenario = "eta = {}\nN = 5\nw_star = [1, 2]\n[[task]]\neigenvalues = [30, 1]"
    stable, bounded = re.search(r"(?s)eta ≤ (\S+).*?1/R² = (\S+),", run(scenario.format(1))[1]).groups()
    assert "Diverges" not in run(scenario.format(stable))[1]
    assert "withheld" not in run(scenario.format(bounded))[1]


def test_a_lower_bound_that_fails_only_by_the_half_is_told_apart(run):
    scenario = "eta = 0.25\nN = {}\nw_star = [1, 0]\n[[task]]\neigenvalues = [1, 1e-8]\n"
    scenario += "[[task]]\neigenvalues = [0.0625, 0.03125]"
    assert "the lower bound fails here" in run(scenario.format(64))[1]
    assert "holds only for twice the forgetting" in run(scenario.format(1))[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named pipes in folders")
def test_links_and_pipes_are_not_replaced(run, tmp_path):
    (tmp_path / "link.csv").symlink_to("real.csv")
    os.mkfifo(tmp_path / "pipe.csv")
    assert [run(REFERENCE, f"--csv {name}.csv")[0] for name in ("link", "pipe")] == [0, 2]
    assert Path("real.csv").read_text().startswith("after,task")
    assert Path("pipe.csv").is_fifo()


def test_runs_that_miss_a_rare_event_are_not_trusted(run):
    scenario = 'eta = 0.5\nN = 1\nw_star = [0, 1]\n[[task]]\neigenvalues = [1, 1e-6]\nlaw = "one-hot"'
    assert "missed rare events" in run(scenario, "--simulate 100")[1]


def test_sweeps(run):
    status, out, _ = run(
        FORMULAS, "--sweep N=1:100:3 --sweep d=3,1 --sweep eta=1/4,1 --csv s.csv --plot s.png"
    )
    rows = {(r["N"], r["d"], r["eta"]): r for r in csv.DictReader(Path("s.csv").read_text().splitlines())}
    assert (status, len(rows)) == (0, 12)
    for N in (1, 10, 100):
        assert float(rows[str(N), "1", "0.25"]["excess"]) == pytest.approx(
            (11 / 16) ** N / 2, rel=1e-9, abs=0
        )
    assert (rows["10", "3", "1.0"]["diverges"], rows["10", "3", "1.0"]["repaired_upper"]) == ("True", "")
    assert "1/R²" in rows["10", "3", "1.0"]["repaired_reason"]
    assert out.count("diverges") == 6
    assert Path("s.png").read_bytes().startswith(b"\x89PNG")


def test_results_do_not_depend_on_the_number_of_workers(run):
    arguments = "--json --simulate 12000 --seed 5 --sweep N=1,50"
    assert run(REFERENCE, f"{arguments} --jobs 2") == run(REFERENCE, arguments)


@pytest.mark.acceptance
def test_a_cluster_gives_the_local_result(run, tmp_path):
    arguments = "--json --simulate 12000 --sweep N=1,50 --orders --best-eta"
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with pytest.importorskip("distributed").LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        dashboard_address=None,
        scheduler_kwargs=no_dashboard,
        local_directory=str(tmp_path),
    ) as cluster:
        remote = run(REFERENCE, f"{arguments} --scheduler {cluster.scheduler_address}")
    assert remote[:2] == run(REFERENCE, arguments)[:2]


@pytest.mark.parametrize(
    ("scenario", "arguments", "message"),
    [
        ("eta = ", "", "s.toml: is not valid TOML"),
        (REFERENCE, "--learner normalised", "add --simulate"),
        (REFERENCE, "--simulate 1", "number of runs"),
        (REFERENCE, "--sweep n=1,2", "did you mean 'N'"),
        (REFERENCE, "--sweep N=1.5", "whole number"),
        (REFERENCE, "--sweep eta=0:1:5", "positive numbers"),
        (REFERENCE, "--sweep N=1 --sweep N=2", "already swept"),
        (REFERENCE, "--sweep eta=1e-9:1:200 --sweep N=1:1e9:200", "past the limit"),
        (REFERENCE, "--sweep d=2,3", "give every vector as a formula"),
        (REFERENCE, "--plot p.bmp", "must end in"),
        (REFERENCE, "--csv p.png --plot p.png", "given to both"),
        (REFERENCE, "--csv .", "is a folder"),
        (REFERENCE, f"--csv {'x' * 300}", "cannot be written"),
        (REFERENCE, "--csv s.toml", "would be overwritten"),
        ('order = "random"' + REFERENCE, "--orders", "s.toml: --orders: with order"),
        (REFERENCE.replace("0.05", '"0.1/t"'), "--best-eta", "s.toml: eta is a schedule"),
        (REFERENCE.replace("0.05", '"0.1/t"'), "--sweep eta=1,2", "s.toml: --sweep: eta is a schedule"),
        (REFERENCE + "average_last = 3", "--sweep N=2,3", "--sweep: task 2: average_last = 3"),
        (FORMULAS + "N = 3", "--sweep N=2,3", "every task has its own N"),
        (TOO_LONG, "", "times the limit on work"),
        (TOO_LONG, "--simulate 2 --csv a.csv", "times the limit on work"),
        ('order = "random"\nvisits = 9999\nreplay = 0.5' + REFERENCE, "", "times the limit on work"),
    ],
)
def test_bad_input_exits_with_2(run, scenario, arguments, message):
    status, out, err = run(scenario, arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_a_variant_has_a_value_and_no_bounds(run):
    status, out, _ = run(REFERENCE + "replay = 0.25")
    assert status == 0
    assert "1.960763145" in out
    assert ": replay = 0.25" in out
    assert "withheld: the paper's setting does not cover replay" in out


def test_every_question_about_a_variant(run):
    def answer(scenario, arguments=""):
        return json.loads(run(scenario, f"--json {arguments}")[1])

    scenario = "visits = 3\nbatch = 2" + REFERENCE + "l2 = 1\nN = 2\nw_star = [1, -1]"
    found = answer(scenario, "--orders --best-eta --sweep N=3,5 --csv a.csv --plot a.svg --simulate 2000")
    assert (found["N"], found["visits"], len(found["after"])) == (None, 3, 4)
    assert [task["N"] for task in found["tasks"]] == [3, 2]
    assert (found["bounds"]["printed"], found["bounds"]["repaired"]) == (None, None)
    assert found["simulated"]["trusted"]
    longer = answer(scenario.replace("N = 3", "N = 5"))["excess"]
    assert [float(row["excess"]) for row in csv.DictReader(Path("a.csv").read_text().splitlines())] == [
        found["excess"],
        longer,
    ]
    top, first, second = (part + "\n" for part in scenario.split("[[task]]"))
    swapped = answer("[[task]]".join([top, second, first]))["excess"]
    ranked = {tuple(row["order"]): row["excess"] for row in found["orders"]["ranked"]}
    assert ranked == {(1, 2): found["excess"], (2, 1): swapped}
    best = found["best_eta"]
    for ratio in (0.98, 1.02):
        assert answer(scenario.replace("0.05", str(ratio * best["eta"])))["excess"] > best["excess"]


def test_a_task_that_is_moved_first_has_nothing_to_replay(run):
    ranked = json.loads(run(REFERENCE + "replay = 0.25", "--json --orders")[1])["orders"]["ranked"]
    plain = json.loads(run(REFERENCE, "--json --orders")[1])["orders"]["ranked"]
    (moved,), (expected,) = (
        [row["excess"] for row in rows if row["order"] == [2, 1]] for rows in (ranked, plain)
    )
    assert moved == pytest.approx(expected)


def test_a_variant_past_the_limit_can_still_be_simulated(run, monkeypatch):
    monkeypatch.setattr("boundcheck.studies.sgd.numerics.variants.cost.MAX_SECONDS", 1e-9)
    found = json.loads(run(REFERENCE + "l2 = 2", "--json --simulate 50")[1])
    assert found["excess"] is None
    assert "limit on work" in found["reason"]
    assert found["simulated"]["mean"] > 0
