"""An installed copy carries its papers, grammar and templates, and leaves nothing behind but its report."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def call(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True, **options).stdout


def wheel(tmp_path):
    call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path / "dist", ROOT)
    return next((tmp_path / "dist").iterdir())


@pytest.mark.parametrize(
    "source", [wheel, pytest.param(lambda _: f"git+{ROOT.as_uri()}", marks=pytest.mark.acceptance, id="git")]
)
def test_an_installed_copy_audits_in_an_empty_folder(source, tmp_path):
    site, folder = tmp_path / "site", tmp_path / "empty"
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source(tmp_path))
    folder.mkdir()
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    papers = "from boundcheck.language.loading import bundled_papers; print(*bundled_papers().values())"
    assert call(sys.executable, "-c", papers, cwd=folder, env=environment).startswith(str(site))
    words = ["audit", "goldfarb2023", "--only", "lem-F.12", "--timeout", "600", "--json"]
    document = json.loads(call(sys.executable, "-m", "boundcheck", *words, cwd=folder, env=environment))
    assert [claim["verdict"] for claim in document["claims"]] == ["proved"]
    left = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
    assert left == {"reports/index.html", "reports/goldfarb2023.json", "reports/goldfarb2023.md"}
