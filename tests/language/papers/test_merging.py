"""Importing again keeps the user's edits, and never replaces a file of theirs."""

import pytest

from boundcheck import InputError, load
from tests.language.papers.helpers import by_id, imported

FIRST, SECOND, THIRD = r"\[ 2 a b \le a^2 + b^2 \]", r"\[ c + 1 \le (c + 1)^2 \]", r"\[ f(c) \ge 0 \]"
PAPER = f"{FIRST}\n{SECOND}\n{THIRD}\n"


@pytest.fixture
def out(tmp_path):
    imported(tmp_path, PAPER)
    return tmp_path / "out.toml"


def edit(out, old, new, after=""):
    before, mark, rest = out.read_text().partition(after) if after else ("", "", out.read_text())
    assert old in rest
    out.write_text(before + mark + rest.replace(old, new, 1))


def confirm_second(out):
    edit(out, '{ guess = "real", why = "by its letter" }', '"real[0, inf)"  # see page 3', after="vars.c")
    edit(out, "draft = true", '# I checked this.\nassume = [\n  "c <= 9",\n]', after='id = "paper-2"')


def test_with_the_same_paper_nothing_changes(out):
    confirm_second(out)
    out.write_text(
        out.read_text().replace("[imported]", '[[claim]]\nid = "own"\nshow = "1 <= 2"\n\n[imported]')
    )
    before = out.read_text()
    imported(out.parent, PAPER)
    assert out.read_text().partition("[imported]")[0] == before.partition("[imported]")[0]


def test_edits_follow_a_formula_that_moves(out):
    confirm_second(out)
    summary, document = imported(out.parent, "\\[ z \\le z + 1 \\]\n\n" + PAPER)
    claim = by_id(document)["paper-2"]
    assert (claim["show"], claim["assume"], claim["place"]) == (
        "c + 1 <= (c + 1)^2",
        ["c <= 9"],
        "paper.tex:4",
    )
    assert [each.draft for each in load(out).claims] == [True, True, False, True]
    assert "# I checked this." in out.read_text()
    assert "# see page 3" in out.read_text()
    assert summary.notices == []


def test_a_confirmed_claim_whose_formula_changes_is_a_draft_again(out):
    confirm_second(out)
    summary, document = imported(
        out.parent, "\\[ z \\le 1 \\]" + PAPER.replace("^2 \\]\n\\[ f", "^3 \\]\n\\[ f")
    )
    claim = by_id(document)["paper-2"]
    assert (claim["show"], claim["assume"]) == ("c + 1 <= (c + 1)^3", ["c <= 9"])
    assert load(out).claims[2].draft
    assert "paper-2: has changed" in summary.notices[0]


def test_so_is_one_whose_hypothesis_changes(tmp_path):
    paper = r"\begin{lemma} If $c \ge 1$, then \[ c \le c^2 \] \end{lemma}"
    imported(tmp_path, paper)
    edit(tmp_path / "out.toml", '{ guess = "real", why = "by its letter" }', '"real"')
    edit(tmp_path / "out.toml", "draft = true\n", "")
    for hypothesis, is_draft in (("c \\ge 1", False), ("c \\ge -1", True)):
        imported(tmp_path, paper.replace("c \\ge 1", hypothesis))
        assert load(tmp_path / "out.toml").claims[0].draft == is_draft


def test_the_users_reading_is_kept_beside_the_papers_new_one(out):
    edit(out, "2*a*b <=", "2*abs(a*b) <=")
    claim = by_id(imported(out.parent, PAPER.replace("2 a b", "3 a b"))[1])["paper-1"]
    assert claim["show"].startswith("2*abs(a*b)")
    assert "3*a*b" in claim["guesses"][0]


def test_a_formula_that_leaves_the_paper_stays_only_if_it_was_edited(out):
    confirm_second(out)
    summary, document = imported(out.parent, THIRD)
    assert sorted(by_id(document)) == ["paper-2", "paper-3"]
    assert "no longer in the paper" in summary.notices[0]
    assert all(claim.draft for claim in load(out).claims)
    assert imported(out.parent, THIRD)[1] == document


def test_a_claim_that_the_user_removed_stays_away(out):
    parts = out.read_text().split("[[claim]]")
    out.write_text("[[claim]]".join(parts[:1] + parts[2:]))
    for _ in range(2):
        assert list(by_id(imported(out.parent, "\n" + PAPER)[1])) == ["paper-2", "paper-3"]


def test_the_users_declarations_are_used_to_read_again(out):
    edit(out, "as_needed = true", 'as_needed = true\nlet."f(u)" = "u^2"')
    claim = by_id(imported(out.parent, PAPER)[1])["paper-3"]
    assert (claim["show"], claim.get("vars")) == ("f(c) >= 0", None)


@pytest.mark.parametrize(
    "layout", ['vars = { a = "int" }\nshow = "a <= a^2"\n', 'show = "a <= a^2"\n[claim.vars]\na = "int"\n']
)
def test_a_claim_in_another_layout_gains_a_variable(layout, out):
    edit(out, 'show = "2*a*b <= a^2 + b^2"\n', layout)
    claim = by_id(imported(out.parent, PAPER.replace("2 a b", "2 a b f(a)"))[1])["paper-1"]
    assert claim["vars"]["a"] == "int"
    assert len(claim["vars"]) == 2
    assert load(out).claims[0].guesses


def test_a_header_inside_a_string_is_text(out):
    edit(out, "draft = true", 'note = """\n[[claim]]\n"""')
    assert imported(out.parent, "\n" + PAPER)[1]["claim"][0]["note"] == "[[claim]]\n"


@pytest.mark.parametrize("content", ['[[claim]]\nid = "mine"\nshow = "1 <= 2"\n', "notes", ""])
def test_a_file_of_the_users_is_replaced_only_by_force(content, tmp_path):
    (tmp_path / "out.toml").write_text(content)
    with pytest.raises(InputError, match="is not from boundcheck"):
        imported(tmp_path, PAPER)
    assert (tmp_path / "out.toml").read_text() == content
    assert imported(tmp_path, PAPER, force=True)[0].links == 3


def test_an_import_with_a_slip_or_of_another_paper_is_left_alone(out):
    with pytest.raises(InputError, match=r"was imported from paper\.tex"):
        imported(out.parent, r"\[ q \le 1 \]", "other.tex")
    edit(out, "draft = true", "draft = yes")
    before = out.read_text()
    with pytest.raises(InputError, match="is not valid TOML"):
        imported(out.parent, PAPER, force=True)
    assert out.read_text() == before
