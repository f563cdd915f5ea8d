"""What an output folder keeps from one run to the next."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

import boundcheck
from boundcheck.auditing import audit
from boundcheck.engine import batch
from boundcheck.engine.audit import Run
from boundcheck.engine.selecting import Source, select
from boundcheck.engine.verify.files import verify
from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Workers
from tests.commands import PAPER, QUICK, run_here

RELEASED = Path(__file__).parents[1] / "data" / "released" / "folder"
CLAIMS = """
[[claim]]
id = "true"
vars = { x = "real" }
show = "x^2 >= 0"

[[claim]]
id = "false"
vars = { n = "int[2, 9]" }
show = "1/n <= 0"
"""
BOTH = {"true": "proved", "false": "refuted"}
pytestmark = pytest.mark.usefixtures("no_processes")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("boundcheck.report.html.page._font", str)


def check(name, *words, claims=CLAIMS):
    Path(f"{name}.toml").write_text(claims)
    return run_here("check", f"{name}.toml", "--out", "out", *QUICK, *words)


def files():
    return {path.name: path.read_text(errors="replace") for path in Path("out").iterdir() if path.is_file()}


def verdicts(stem):
    return {claim["id"]: claim["verdict"] for claim in json.loads(files()[f"{stem}.json"])["claims"]}


def on_the_page(stem):
    found = re.findall(rf'id="{stem}:([\w-]+)" data-verdict="([\w-]+)"', files()["index.html"])
    return dict(found)


def falsify(stem):
    stored = json.loads(files()[f"{stem}.json"])
    stored["claims"][1]["witness"]["n"] = 1
    Path(f"out/{stem}.json").write_text(json.dumps(stored))


@pytest.mark.parametrize(
    ("names", "stems"),
    [
        (["index", "other"], ["index", "other"]),
        (["paper", "Paper"], ["paper", "Paper-2"]),
        (["a" * 60 + "x", "a" * 60 + "y"], ["a" * 60, "a" * 60 + "-2"]),
    ],
)
def test_a_second_paper_and_a_partial_run_keep_the_rest(names, stems):
    for name in names:
        check(name)
    assert [verdicts(stem) for stem in stems] == [on_the_page(stem) for stem in stems] == [BOTH, BOTH]
    before = files()
    check(names[1], "--only", "true")
    assert files() == before


def test_another_paper_of_the_same_name_does_not_replace_a_report(tmp_path):
    for folder in "ab":
        Path(folder).mkdir()
    other = tmp_path / "b" / "paper.toml"
    other.write_text('[[claim]]\nid = "third"\nshow = "1 < 2"')
    os.utime(other, (0, 0))
    check(tmp_path / "a" / "paper")
    before = files()
    with pytest.raises(InputError, match=r"paper\.json: is the report of another paper.*--force"):
        run_here("check", other, "--out", "out", *QUICK)
    assert files() == before
    run_here("check", other, "--out", "out", *QUICK, "--force")
    assert verdicts("paper") == {"third": "proved"}


def test_a_paper_may_be_edited_and_moved_but_an_edited_copy_is_another():
    for folder in "ab":
        Path(folder).mkdir()
    check("a/paper")
    edited = CLAIMS.replace("<= 0", ">= 0")
    with pytest.raises(InputError, match=r"it was made from a/paper\.toml"):
        check("b/paper", claims=edited)
    Path("a/paper.toml").unlink()
    check("b/paper", claims=edited)
    done = check("./b/paper", claims='[[claim]]\nid = "third"\nshow = "1 < 2"')
    assert "no longer in the paper: false, true" in done.stderr
    assert verdicts("paper") == {"third": "proved"}


def test_a_partial_run_keeps_what_another_finished_in_the_meantime():
    Path("first.toml").write_text(CLAIMS)
    slow = Run(
        select([Source.audited("first.toml")], ["true"]), batch.Settings(0, 600, 0.05), Path("out"), {}
    )
    list(slow.results(Workers(1), fresh=False))
    check("first", "--only", "false")
    slow.write(Workers(1))
    assert verdicts("first") == BOTH


def test_another_papers_checkpoints_and_the_users_folder_stay():
    Path("out/.checkpoints").mkdir(parents=True)
    check("first")
    assert list(Path("out/.checkpoints").iterdir()) == []
    jobs = select([Source.audited("first.toml")], [])
    next(Run(jobs, batch.Settings(0, 600, 0.05), Path("out"), {}).results(Workers(1), fresh=True))
    (checkpoint,) = Path("out/.checkpoints").iterdir()
    check("second")
    assert checkpoint.exists()
    check("first")
    assert not checkpoint.exists()


@pytest.mark.parametrize("damage", [lambda text: text[:-40], lambda text: text.replace('"terms"', '"t"')])
def test_a_report_that_cannot_be_read_is_not_discarded(damage):
    check("first")
    Path("out/first.json").write_text(damage(files()["first.json"]))
    before = files()
    for words in (("first", "--only", "true"), ("second",)):
        with pytest.raises(InputError, match=r"first\.json.*would drop out"):
            check(*words)
    assert files() == before
    check("first")
    assert verdicts("first") == BOTH


def test_a_copy_of_the_results_is_not_taken_for_a_report():
    check("first")
    shutil.copy("out/first.json", "out/first-2.json")
    copy = files()["first-2.json"]
    check("first", "--fresh", "--seed", 1)
    assert (files()["first-2.json"], on_the_page("first-2")) == (copy, {})


def test_what_is_carried_over_is_verified():
    check("first")
    before = files()
    falsify("first")
    assert "false: was checked again" in check("first", "--only", "true").stderr
    assert files() == before
    falsify("first")
    assert "'false' is now undecided" in check("second").stderr
    assert verdicts("first") == on_the_page("first") == {"true": "proved", "false": "undecided"}
    assert "1 proved, 1 undecided" in files()["first.md"]


def test_an_old_latex_section_follows_the_report_unless_it_was_edited():
    check("first", "--format", "latex")
    check("first", claims=CLAIMS.replace("<= 0", ">= 0"))
    assert "2 claims: 2 proved" in files()["first.tex"]
    Path("out/first.tex").write_text(edited := files()["first.tex"].replace("We checked", "I checked"))
    assert "first.tex: was edited" in check("first").stderr
    assert files()["first.tex"] == edited


def test_each_result_shows_a_command_that_gives_it_again():
    check("first", "--seed", 4, "--no-prove")
    check("first", "--only", "true", "--seed", 5)
    commands = re.findall(r"Reproduce:\*\* `boundcheck (.*)`", files()["first.md"])
    assert commands == [
        "check first.toml --seed 5 --effort 0.05 --timeout 600 --only true",
        "check first.toml --seed 4 --effort 0.05 --timeout 600 --no-prove --only false",
    ]
    (again,) = json.loads(run_here(*shlex.split(commands[1]), "--json").stdout)["claims"]
    assert again == json.loads(files()["first.json"])["claims"][1]


def test_no_folder_of_the_users_is_named(tmp_path, monkeypatch):
    (tmp_path / "someone").mkdir()

    def fail(*_, **__):
        Path(tmp_path / "someone" / "missing file").read_text()

    monkeypatch.setattr(batch, "perform", fail)
    done = check(tmp_path / "someone" / "first", "--format", "latex", "--json")
    assert "No such file or directory: 'missing file'" in files()["first.json"]
    assert not any("someone" in text or tmp_path.name in text for text in (done.stdout, *files().values()))


def test_a_report_of_the_first_release_is_kept_without_its_path():
    shutil.copytree(RELEASED, "out")
    check("second")
    assert on_the_page("mine") == {"square": "proved", "monotone": "refuted", "pole": "ill-posed"}
    assert "someone" not in files()["index.html"]
    assert "again" not in check("mine", "--only", "square", claims=PAPER).stderr
    assert (
        verdicts("mine")
        == on_the_page("mine")
        == {"square": "proved", "monotone": "refuted", "pole": "ill-posed"}
    )
    assert not any("someone" in text for text in files().values())
    assert verify("out/mine.json").ok


def test_old_steps_are_kept_until_their_claim_is_checked_again():
    shutil.copytree(RELEASED, "out")
    old = json.loads(files()["mine.json"])["claims"][0]
    check("mine", "--only", "pole", claims=PAPER)
    kept = json.loads(files()["mine.json"])["claims"][0]
    assert (kept["proof"]["unchecked"], kept["proof"]["note"]) == (True, old["proof"]["note"])
    assert (kept["verdict"], kept["coverage"]) == ("proved", old["coverage"])
    assert all("text from an earlier release" in files()[name] for name in ("mine.md", "index.html"))
    check("mine", claims=PAPER)
    assert {check.outcome for check in verify("out/mine.json")} == {"replayed"}


def test_fixed_values_never_replace_the_report_on_the_whole_claims():
    check("first")
    before = files()["first.json"]
    done = check("first", "--at", "n = 3")
    assert "refuted  false  at n = 3" in done.stdout
    assert "fails: 1/n <= 0, with left = 1/3, right = 0" in done.stdout
    assert files()["first.json"] == before
    assert "--at 'n = 3' --only false" in files()["first-at.md"]
    with pytest.raises(InputError, match="--at: no claim has a variable 'm'"):
        check("first", "--at", "m = 3")


def test_lets_have_their_values_at_a_fixed_point_where_the_claim_holds():
    done = run_here("check", "m < m + 1", "--for", "x in real", "--let", "m = x^2", "--at", "x = 3", *QUICK)
    assert re.search(r"where +m = 9", done.stdout)


def test_an_audit_from_python():
    paper = boundcheck.Paper("made", [boundcheck.claim("false", "1/n <= 0", vars={"n": "int[2, 9]"})])
    for _ in range(2):
        (result,) = audit(paper, out="out", formats="latex", effort=0.05, timeout=600).results
    assert (result.verdict, result.witness) == ("refuted", {"n": 2})
    assert files().keys() == {"index.html", "made.json", "made.md", "made.tex"}


def test_an_audit_from_python_names_a_bad_argument():
    claim = boundcheck.claim("true", "1 < 2")
    with pytest.raises(InputError, match="not a list; write Paper"):
        audit([claim])
    with pytest.raises(InputError, match="seed=-1"):
        audit(boundcheck.Paper("made", [claim]), seed=-1)


def test_a_summary_gives_the_constant_for_which_a_claim_is_true():
    check("first", claims='[[claim]]\nid = "c"\nexists = { C = "int[2, 2]" }\nshow = "C > 1"')
    assert "true for every admissible value, with C = 2" in files()["index.html"]


def test_a_paper_stays_on_the_page_when_its_markdown_is_edited():
    check("paper")
    check("Paper")
    Path("out/Paper-2.md").write_text(files()["Paper-2.md"] + "My notes.")
    check("paper")
    assert on_the_page("Paper-2") == BOTH


@pytest.mark.acceptance
def test_wrong_verdicts_of_the_first_release_are_withdrawn_from_a_folder():
    Path("out").mkdir()
    shutil.copy(RELEASED.parents[1] / "wrong-results.json", "out/faults.json")
    wrong = {each.id for each in verify("out/faults.json") if not each.ok}
    assert "inference-empty/inference" in wrong
    check("second")
    assert {name for name, verdict in verdicts("faults").items() if verdict == "undecided"} == wrong
    assert verify("out/faults.json").ok


@pytest.mark.parametrize("only", [(), "lemma"])
def test_an_inference_is_checked_again_when_only_its_lemma_has_changed(only):
    def inference(lemma, only=()):
        claims = [
            boundcheck.claim("lemma", lemma, vars={"y": "real"}),
            boundcheck.claim("step", "a^2 >= a", vars={"a": "real[0, 2]"}, follows_from=["lemma"]),
        ]
        audit(boundcheck.Paper("paper", claims), out="out", only=only, effort=0.05)
        return json.loads(Path("out/paper.json").read_text())["claims"][-1]["verdict"]

    assert inference("y^2 >= 0") == "refuted"
    assert inference("y^2 >= y", only) == "undecided"
