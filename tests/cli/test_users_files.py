"""No command replaces or deletes a file of the user's."""

import shutil
from pathlib import Path

import pytest

from boundcheck.studies import table
from boundcheck.studies.rotated.experiments import linear
from boundcheck.studies.rotated.probes.catalogue import PROBES
from boundcheck.support.errors import InputError
from tests.commands import PAPER, QUICK, run_here

SCENARIO = Path(__file__).parents[2] / "examples" / "scenarios" / "printed-bound-fails.toml"
REPORT = ("paper.claims.toml", "--out", "out", "--format", "latex", *QUICK)
COMMANDS = {
    "check": REPORT,
    "audit": REPORT,
    "reproduce": ("goldfarb-linear", "--quick", "--out", "out", "--jobs", 1),
    "orthogonal": ("--d", 1, "--n", 1, "--p", 9, "--trials", 9, "--plot", "out/drop.pdf", "--jobs", 1),
    "forgetting": (SCENARIO, "--csv", "out/risks.csv", "--plot", "out/risks.png", "--jobs", 1),
    "probe": ("--examples", 2, "--out", "out"),
}


def files():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def fill(paths):
    shutil.rmtree("out")
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"The user's own {path.name}")
    return files()


@pytest.mark.usefixtures("no_processes")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_folder_full_of_the_users_files_is_unchanged(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(linear, "FEATURES", (110, 200))
    monkeypatch.setattr(table, "probes", lambda: PROBES[:1])
    Path("paper.claims.toml").write_text(PAPER.split("\n\n")[0])
    words = (command, *COMMANDS[command])
    run_here(*words)
    written = files()
    named = [path for path in written if ".checkpoints" not in path.parts]
    assert named

    for paths in (*([path] for path in named), written):
        before = fill(paths)
        with pytest.raises(InputError, match="--force") as refusal:
            run_here(*words)
        assert any(str(path) in str(refusal.value) for path in paths)
        assert files() == before

    kept = [Path("out/.checkpoints/epoch-3.pt"), Path(f"out/.checkpoints/{'0' * 32}.json")]
    before = fill([*written, *kept])
    run_here(*words, "--force")
    assert files() == before | {path: written[path] for path in named}
    run_here(*words)  # and now that they are ours, no force is needed
