import subprocess
import sys

import pytest

import boundcheck

CLAIMS = """
[[claim]]
id = "true"
vars = { x = "real" }
show = "x^2 >= 0"

[[claim]]
id = "false"
vars = { n = "int[2, inf)" }
show = "1/n <= 0"

[[claim]]
id = "known-to-be-false"
vars = { n = "int[2, inf)" }
show = "1/n <= 0"
expect = "refuted"
"""


def test_claim_files_are_collected_and_failures_show_the_witness(tmp_path):
    (tmp_path / "mine.claims.toml").write_text(CLAIMS)
    (tmp_path / "broken.claims.toml").write_text('[[claim]]\nid = "b"\nshow = "x <="')
    (tmp_path / "other.toml").write_text("not a claim file")
    options = ["--boundcheck-effort=0.05", "--boundcheck-timeout=600", "--continue-on-collection-errors"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert "1 failed, 2 passed, 1 error" in run.stdout
    assert "n = 2" in run.stdout
    assert "claim 'b': show, column 5" in run.stdout


def test_the_assertion_fails_with_the_witness():
    with pytest.raises(AssertionError, match="n = 2"):
        boundcheck.assert_holds(boundcheck.claim("false", "1/n <= 0", vars={"n": "int[2, inf)"}), timeout=600)


def test_claims_and_results_typeset_themselves():
    claim = boundcheck.claim("false", "1/n <= 0", vars={"n": "int[2, inf)"})
    assert r"\frac{1}{n} \le 0" in claim._repr_latex_()
    assert "n = 2" in boundcheck.check(claim, timeout=600)._repr_latex_()


def test_a_draft_that_needs_context_is_skipped_with_its_guesses(tmp_path):
    guessed = CLAIMS.replace('"int[2, inf)"', '{ guess = "int[2, inf)", why = "by its letter" }')
    (tmp_path / "mine.claims.toml").write_text(guessed)
    words = ["-p", "no:cacheprovider", "-rs", "--boundcheck-effort", "0.05", "--boundcheck-timeout", "600"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *words], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "1 passed, 2 skipped" in done.stdout
    assert "needs context: it fails under its guesses; n in int[2, inf): by its letter" in done.stdout
