import json

from boundcheck.support import plotting
from tests.report.samples import paper, write_reports

FINDING = {"claim": "a < b", "source": "§5", "status": "reproduced", "summary": "", "left_out": None}
STORED = {
    "schema": 1,
    "figure": "curve",
    "paper": "squares",
    "source": "Figure 1",
    "title": "A curve",
    "size": "quick",
    "seed": 0,
    "setup": "",
    "findings": [FINDING | {"conclusive": False}],
    "images": [{"png": "curve.png", "caption": "It rises."}],
}


def test_a_paper_gets_its_own_sound_experiments_and_no_others(tmp_path):
    folder = tmp_path / "figures"
    folder.mkdir()
    with plotting.new_figure(width=1, height=1) as figure:
        (folder / "curve.png").write_bytes(plotting.image(figure, folder / "curve.png"))
    not_an_image = {"images": [{"png": "curve.json", "caption": ""}]}
    for name, changes in {"curve": {}, "other": {"paper": "cubes"}, "bad": not_an_image}.items():
        (folder / f"{name}.json").write_text(json.dumps(STORED | changes))
    (folder / "cut.json").write_text("{")
    page = write_reports([paper()], tmp_path)[-1].read_text(encoding="utf-8")
    assert page.count("data:image/png;base64,") == 1
    assert all(words in page for words in ("a &lt; b", "inconclusive", "reproduce curve --quick"))
