"""LaTeX in claim files and on the command line."""

import json

import pytest

import boundcheck
from tests.commands import QUICK, run
from tests.language.helpers import checks_in, verdict_at

FILE = r"""
macros = '\newcommand{\sq}[1]{#1^2}'

[[context]]
id = "numbers"
vars = { a = "real", b = "real(0, inf)", c = "real(0, inf)" }

[[claim]]
id = "read"
given = "numbers"
assume = ['\sq{a} \le 1', "b > 1"]
latex = '\sq{a} \le b'

[[claim]]
id = "ambiguous"
given = "numbers"
latex = 'a/bc \le 1'

[[claim]]
id = "quoted"
given = "numbers"
latex = '\int f \le 1'
show = "a <= 1"
"""


def test_latex_stands_for_show_with_the_files_macros():
    claim = checks_in(FILE)["read"]
    domains = {"a": "real", "b": "real(0, inf)", "c": "real(0, inf)"}
    typed = boundcheck.claim("typed", "a^2 <= b", vars=domains, assume=["a^2 <= 1", "b > 1"])
    assert (claim.default, claim.latex) == (typed.default, r"\sq{a} \le b")


def test_a_question_becomes_readings():
    assert list(checks_in(FILE)["ambiguous"].readings) == ["a/(b*c) <= 1", "(a/b)*c <= 1"]


def test_beside_show_latex_is_only_quoted():
    claim = checks_in(FILE)["quoted"]
    assert (verdict_at(claim, a=2, b=1, c=1), claim.latex) == ("Violation", r"\int f \le 1")


def test_each_reading_of_the_declarations_reads_the_formula_anew():
    readings = {"vector": {"vars": {"x": "vector(2)"}}, "matrix": {"vars": {"x": "sym(2)"}}}
    claim = boundcheck.claim("c", latex=r"\|x\| \ge 0", readings=readings)
    assert [str(each.conclusion) for each in claim.readings.values()] == ["norm(x) >= 0", "opnorm(x) >= 0"]
    assert claim.conventions == (r"\|x\| is the operator norm",)


@pytest.mark.parametrize(
    ("entries", "message"),
    [({"latex": "a + 1"}, "is not a statement"), ({"latex": r"a \le \foo"}, "claim 'c': latex, column 7")],
)
def test_bad_latex_names_its_claim(entries, message):
    with pytest.raises(boundcheck.InputError, match=message):
        boundcheck.claim("c", vars={"a": "real"}, **entries)


def test_check_shows_the_reading_and_keeps_the_formula(tmp_path):
    (tmp_path / "macros.tex").write_text(r"\def\sq#1{#1^2}")
    words = ["check", r"\sq x \ge x", "--for", "x in real", "--macros", "macros.tex", *QUICK]
    done = run(*words, "--json", "--out", "report", cwd=tmp_path)
    (result,) = json.loads(done.stdout)["claims"]
    assert (done.returncode, result["latex"], result["statement"]["show"]) == (1, r"\sq x \ge x", "x^2 >= x")
    assert "Read as: x^2 >= x" in done.stderr
    assert run("verify", "report/statement.json", cwd=tmp_path).returncode == 0


def test_latex_can_be_forced():
    done = run("check", "2xy <= x^2 + y^2", "--latex", "--for", "x, y in real", *QUICK)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "Read as: 2*x*y <= x^2 + y^2")


def test_a_question_is_bad_input_with_each_reading():
    done = run("check", r"a/bc \le 1", "--for", "a, b, c in real")
    assert done.returncode == 2
    assert [line.strip() for line in done.stderr.splitlines()[-2:]] == ["a/(b*c) <= 1", "(a/b)*c <= 1"]
