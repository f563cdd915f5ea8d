import json
import signal
import subprocess

import pytest

from boundcheck.claims.storage import checksum
from tests.commands import PAPER, QUICK, command, run

REPORT = {"index.html", "mine.json", "mine.md"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.claims.toml").write_text(PAPER)
    return tmp_path


def audit(folder, *words):
    return run("audit", "mine.claims.toml", *QUICK, *words, cwd=folder)


def report(folder):
    return {path.name: path.read_bytes() for path in (folder / "reports").iterdir() if path.is_file()}


def verdicts(folder):
    return {claim["id"]: claim["verdict"] for claim in json.loads(report(folder)["mine.json"])["claims"]}


def test_a_report_is_the_same_however_it_is_run(folder):
    assert audit(folder).returncode == 0
    first = report(folder)
    assert {path.name for path in (folder / "reports").iterdir()} == REPORT
    assert verdicts(folder) == {"square": "proved", "monotone": "refuted", "pole": "ill-posed"}
    audit(folder)
    assert report(folder) == first
    audit(folder, "--fresh", "--jobs", "2")
    assert report(folder) == first
    done = audit(folder, "--only", "mine:square", "--json")
    assert [claim["id"] for claim in json.loads(done.stdout)["claims"]] == ["square"]
    assert report(folder) == first


def test_stored_evidence_is_never_taken_on_trust(folder):
    audit(folder)
    stored = json.loads(report(folder)["mine.json"])
    stored["claims"][1]["witness"]["A"] = [[0, 0], [0, 0]]
    (folder / "reports/mine.json").write_text(json.dumps(stored))
    (folder / "mine.claims.toml").write_text(PAPER.replace("2*x - 1", "3*x - 1"))
    audit(folder)
    assert verdicts(folder)["square"] == "refuted"
    assert run("verify", folder / "reports/mine.json").returncode == 0


def test_an_interrupted_run_keeps_the_old_report_and_resumes(folder):
    audit(folder)
    before = report(folder)
    slow = [
        f'[[claim]]\nid = "s{k}"\nvars = {{ x = "real" }}\nshow = "sin(x)*cos({k}*x^3) + sin(7*x) <= 2.5"'
        for k in range(12)
    ]
    (folder / "mine.claims.toml").write_text("\n".join(slow))
    words = command("audit", "mine.claims.toml", *QUICK)
    with subprocess.Popen(words, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("[1/12]")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert report(folder) == before
    # A mark that only a reused checkpoint can carry into the report.
    checkpoint = next((folder / "reports/.checkpoints").iterdir())
    marked = json.loads(checkpoint.read_text()) | {"reason": "from the checkpoint"}
    checkpoint.write_text(json.dumps(marked | {"checksum": checksum(marked)}))
    audit(folder)
    assert b"from the checkpoint" in report(folder)["mine.json"]
    assert {path.name for path in (folder / "reports").iterdir()} == REPORT


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["ding2025"], "unknown paper 'ding2025'; did you mean 'ding2024'?"),
        (["mine.claims.toml", "--only", "sqare"], "no claim has the id 'sqare'; did you mean 'square'?"),
        (["mine.claims.toml", "--out", "mine.claims.toml/x"], "cannot be used as the output folder"),
        (["broken.py"], "broken.py, line 2: NameError"),
    ],
)
def test_bad_usage_gets_one_line_before_any_work(folder, words, message):
    (folder / "broken.py").write_text("import boundcheck\npaper = undefined")
    done = run("audit", *words, cwd=folder)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert not (folder / "reports").exists()
