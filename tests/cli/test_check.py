import json
import subprocess
import sys

import pytest

from tests.commands import PAPER, QUICK, run


@pytest.mark.parametrize(
    ("words", "verdict", "status"),
    [
        (["-x <= x^2 + 1", "--for", "x in real"], "proved", 0),
        (["C <= x*y", "--for", "x, y in real[0, 1]", "--let", "C = x^2"], "refuted", 1),
        (["x <= 0", "--for", "x in real", "--assume", "x^2 < 0"], "undecided", 3),
        (["P(z > 1) <= 1/10", "--for", "z ~ normal()"], "refuted", 1),
        (["A + x <= A", "--for", "A in sym(2)", "--for", "x in vector(2)"], "ill-posed", 1),
    ],
)
def test_one_statement_gives_its_verdict_and_status(words, verdict, status, tmp_path):
    done = run("check", *words, *QUICK, "--json", cwd=tmp_path)
    assert (json.loads(done.stdout)["claims"][0]["verdict"], done.returncode) == (verdict, status)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.toml"], "missing.toml: cannot be read"),
        (["x <= eta", "--for", "x in real", "--for", "etta in real"], "did you mean 'etta'"),
        (["x <= 1", "--for", "x real"], 'write it as "x in real[0, 1]"'),
        (["1 <= 2", "--timeout", "0"], "--timeout must be a positive number"),
        (["1 <= 2", "--sede", "3"], "no such option: --sede"),
    ],
)
def test_bad_input_gives_a_message_and_status_2(words, message, tmp_path):
    done = run("check", *words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_claim_that_is_too_large_costs_only_its_own_verdict(tmp_path):
    huge = '[[claim]]\nid = "huge"\nvars = { d = "int[10^5, inf)", A = "psd(d)" }\nshow = "A^3 <= A"\n'
    tower = '[[claim]]\nid = "tower"\nvars = { n = "int[9, 9]" }\nshow = "sin(n^n^n^n) <= 1/2"\n'
    (tmp_path / "mixed.toml").write_text(huge + tower + PAPER)
    done = run("check", tmp_path / "mixed.toml", *QUICK, "--json")
    verdicts = [claim["verdict"] for claim in json.loads(done.stdout)["claims"]]
    assert verdicts == ["undecided", "undecided", "proved", "refuted", "ill-posed"]


def test_help_imports_no_heavy_library():
    probe = "import sys, boundcheck.cli.app; print(*{'sympy', 'matplotlib', 'numpy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True).stdout.strip() == ""
