import io
import os
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from PIL import Image

from boundcheck.support import plotting
from boundcheck.support.authorship import is_ours, sealed
from boundcheck.support.errors import InputError
from boundcheck.support.writing import Outputs

RELEASED = Path(__file__).parents[1] / "data" / "released" / "folder"
OURS = sealed(b"# A report\n", "md")


def saved(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("file", sorted(RELEASED.iterdir()), ids=lambda file: file.name)
def test_what_the_first_release_wrote_is_ours(file):
    assert is_ours(file)


@pytest.mark.parametrize("name", ["mine.md", "mine.tex", "index.html", "risks.pdf", "risks.png", "sweep.svg"])
def test_a_sealed_file_is_ours_until_it_is_edited(tmp_path, name):
    content = sealed((RELEASED / name).read_bytes(), name.rpartition(".")[2])
    assert is_ours(saved(tmp_path / name, content))
    with pytest.raises(InputError, match=f"{name}: was edited"):
        Outputs().file(saved(tmp_path / name, content[:100] + b"x" + content[100:]))


@pytest.mark.parametrize("row", [b"2,1,0.5,0.5,0.0,too high", b"total,,=SUM(C2:C3),,", b"# second run"])
def test_a_table_with_a_users_additions_is_theirs(tmp_path, row):
    with pytest.raises(InputError, match=r"risks\.csv: was edited"):
        Outputs().file(saved(tmp_path / "risks.csv", (RELEASED / "risks.csv").read_bytes() + row))


def test_other_line_ends_are_no_edit(tmp_path):
    assert is_ours(saved(tmp_path / "a.md", OURS.replace(b"\n", b"\r\n")))


def test_a_sealed_picture_is_still_sound():
    with plotting.new_figure(width=1, height=1) as figure:
        Image.open(io.BytesIO(plotting.image(figure, Path("a.png")))).verify()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\\documentclass{article}\n" + (RELEASED / "mine.tex").read_bytes(),
        (RELEASED / "mine.tex").read_bytes() + b"The authors should fix this.\n",
        (RELEASED / "mine.md").read_bytes() + b"\nMy notes.\n",
        b"Quoting a report:\n" + OURS,
        b'{"schema": 1, "papers": [{"id": "my reading list"}], "claims": []}',
        b"after,task,excess,bias,variance,my remarks\n",
    ],
    ids=range(7),
)
def test_what_only_resembles_ours_is_the_users(tmp_path, content):
    assert not is_ours(saved(tmp_path / "file", content))


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_a_users_own_plot_is_theirs(tmp_path, name):
    Figure(figsize=(6.4, 4)).savefig(tmp_path / name, dpi=130)
    assert not is_ours(tmp_path / name)


@pytest.mark.parametrize("target", [b"mine", OURS, None], ids=["the user's", "ours", "dangling"])
def test_nothing_is_written_through_a_link_in_a_folder(tmp_path, target):
    link, elsewhere = tmp_path / "a.md", tmp_path / "elsewhere"
    link.symlink_to(saved(elsewhere, target) if target else elsewhere)
    with pytest.raises(InputError, match=r"a\.md: .*--force"):
        Outputs().folder(tmp_path, ["a.md"])
    Outputs(force=True).write({link: "new"})
    assert (link.read_text(), elsewhere.read_bytes() if elsewhere.exists() else None) == ("new", target)


def test_force_replaces_neither_an_input_nor_a_folder(tmp_path):
    outputs = Outputs(force=True, inputs=[saved(tmp_path / "input", b"data")])
    os.link(tmp_path / "input", tmp_path / "a.csv")
    (tmp_path / "a.md").mkdir()
    with pytest.raises(InputError, match="is an input"):
        outputs.file(tmp_path / "a.csv")
    with pytest.raises(InputError, match="is a folder"):
        outputs.folder(tmp_path, ["a.md"])


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    outputs = Outputs()
    path = saved(outputs.file(tmp_path / "a.md"), b"mine")
    with pytest.raises(InputError, match="--force"):
        outputs.write({path: OURS})
    assert path.read_bytes() == b"mine"


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("method", ["write_bytes", "replace"])
def test_a_failure_at_the_last_file_leaves_all_as_they_were(tmp_path, monkeypatch, method, failure):
    for name in ("first", "last"):
        saved(tmp_path / name, OURS)
    original, calls = getattr(Path, method), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise failure
        return original(*arguments)

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises((InputError, KeyboardInterrupt)):
        Outputs().write({tmp_path / name: "new" for name in ("first", "added", "last")})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"first": OURS, "last": OURS}


def test_only_our_own_outdated_files_go_and_a_private_file_stays_private(tmp_path):
    outdated = [saved(tmp_path / "ours", OURS), saved(tmp_path / "theirs", b"mine")]
    saved(tmp_path / "private", OURS).chmod(0o600)
    Outputs(force=True).write({tmp_path / "private": "new"}, outdated=outdated)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["private", "theirs"]
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600
