import json
import math
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import boundcheck
from boundcheck.claims.documents import audits_from_json
from boundcheck.claims.evidence import Mend
from boundcheck.report.files import document, require_formats
from boundcheck.report.json_text import json_text
from boundcheck.report.markdown import markdown
from boundcheck.support.errors import InputError
from tests.report.samples import CONTROLS, MARKUP, SPELLED, hostile, paper, square, write_reports


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


def test_stored_results_give_the_same_reports_again(tmp_path):
    first = contents(write_reports([paper()], tmp_path / "a"))
    assert set(first) == {"index.html", "squares.json", "squares.md", "squares.tex"}
    stored = audits_from_json(json.loads(first["squares.json"]))
    assert contents(write_reports(stored, tmp_path / "b")) == first


def test_a_failure_while_rendering_leaves_the_last_report_whole(tmp_path):
    before = contents(write_reports([paper()], tmp_path))
    with pytest.raises(InputError, match="did you mean 'drop-against-p'"):
        write_reports([replace(paper(), seed=4, figures=["drop-against"])], tmp_path)
    assert contents(tmp_path.iterdir()) == before


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="did you mean 'latex'"):
        require_formats(["latx"])


def test_papers_keep_apart_and_inside_the_folder(tmp_path):
    audits = [replace(paper(), paper=name) for name in ("a", "A", "../a")]
    paths = [path for path in write_reports(audits, tmp_path) if path.suffix == ".md"]
    assert {path.parent for path in paths} == {tmp_path}
    assert len({path.name.lower() for path in paths}) == 3


def test_the_json_is_compact_and_holds_the_diagnosis():
    stored = document([paper()])
    text = json_text(stored)
    assert json.loads(text) == stored
    assert '"witness": {"d": 2, "A": [[1, 0], [0, 0]], "B": [[2, 1], [1, 1]]},' in text
    theorem = stored["papers"][0]["theorems"][0]
    assert (theorem["id"], theorem["root_causes"]) == ("false-theorem", ["slip"])


def test_an_infinite_factor_is_still_json():
    result = square()
    result = replace(result, findings={"as written": replace(result.finding, mend=Mend(math.inf))})
    stored = json.loads(json_text(document([replace(paper(), results=[result])])), parse_constant=pytest.fail)
    assert stored["claims"][0]["mend"]["factor"] > 1e300


def test_markdown_gives_the_evidence_and_the_command():
    text = markdown(paper())
    assert "`A = [[1, 0], [0, 0]]`" in text
    assert "`boundcheck check 'my claims.toml' --seed 3 --only square`" in text
    assert all(words in text for words in ("arXiv v1", "model-labelled", "conversion", "Seed 3"))


def test_markup_stays_text_in_markdown():
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown(hostile()))
    inline = [child for token in tokens for child in token.children or ()]
    kinds = {token.type for token in (*tokens, *inline)}
    assert kinds.isdisjoint({"html_inline", "html_block", "em_open", "link_open", "s_open", "image"})
    assert inline[0].content == SPELLED


def test_no_control_character_reaches_a_file(tmp_path):
    audit = replace(hostile(), paper="hostile")
    for path in write_reports([audit], tmp_path):
        assert set(path.read_text(encoding="utf-8")).isdisjoint(set(CONTROLS) - set("[31m")), path.name
    assert json.loads((tmp_path / "hostile.json").read_text(encoding="utf-8"))["papers"][0]["title"] == MARKUP


def test_a_papers_meanings_reach_its_page_and_survive_storage(tmp_path):
    file = tmp_path / "paper.toml"
    file.write_text(
        '[paper.meanings]\neta = "the step size"\n'
        '[[claim]]\nid = "c"\nvars = { eta = "real" }\nshow = "eta^2 >= 0"\n'
    )
    (audit,) = audits_from_json(document([boundcheck.audit(file, jobs=1)]))
    assert "the step size" in write_reports([audit], tmp_path / "out")[-1].read_text()
