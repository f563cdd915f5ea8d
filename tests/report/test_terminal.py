import io
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

from rich.console import Console

from boundcheck.claims.audit import Audit
from boundcheck.claims.evidence import Mend
from boundcheck.report.terminal import show
from tests.report.samples import SPELLED, hostile, paper, reasoning, square, statistical, step


def shown(*results, audit=None, detailed=True, width=100, encoding="utf-8", proofs=False):
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    show(
        [audit or Audit("claims", results)], Console(file=file, width=width), detailed=detailed, proofs=proofs
    )
    file.seek(0)
    return file.read()


def test_a_counterexample_has_its_matrices_laid_out():
    lines = shown(square()).splitlines()
    assert lines[0] == "✗ refuted  square"
    assert lines[2].endswith("d = 2   A = ⎡ 1  0 ⎤   B = ⎡ 2  1 ⎤")
    assert lines[3].endswith("            ⎣ 0  0 ⎦       ⎣ 1  1 ⎦")
    assert lines[4].split() == ["where", "C", "=", "⎡", "1", "1", "⎤"]
    assert "least eigenvalue of right − left ≈ -0.16227766" in lines[8]
    assert lines[9].endswith("in exact arithmetic")


def test_a_narrow_terminal_loses_no_value():
    output = shown(square(), width=30)
    assert max(map(len, output.splitlines())) <= 30
    assert "B = ⎡ 2  1 ⎤" in output


def test_a_terminal_without_unicode_gets_plain_characters():
    assert "A = [ 1  0 ]" in shown(square(), encoding="ascii")


def test_tested_says_what_was_tried_and_claims_no_more():
    output = shown(step("a", "tested"))
    assert "no counterexample among 12,345 admissible points, with d from 1 to 8" in output
    assert not any(word in output for word in ("verified", "proved", "true"))


def test_a_statistical_refutation_says_so_with_its_error():
    assert "statistically" in shown(statistical())
    assert "5e-10" in shown(statistical())


def test_reasoning_that_fails_is_not_called_false():
    output = shown(reasoning("a", "inference", "refuted"), reasoning("b", "step", "refuted"))
    assert "does not follow" in output
    assert "the induction step fails" in output
    assert "false" not in output


def test_an_unmet_expectation_is_pointed_out():
    assert "refuted, but it is tested" in shown(step("a", "tested", expect="refuted"))
    assert "but it is" not in shown(step("a", "proved", expect="tested"))


def test_the_summary_gives_counts_theorems_and_root_causes():
    output = " ".join(shown(audit=paper(), detailed=False).split())
    assert "13 claims (including 2 repairs): 2 proved, 4 tested, 1 undecided, 6 refuted" in output
    assert "first breaks at slip holds instead mended-theorem" in output
    assert "reached 0.96 times the larger" in output
    assert "witness" not in output


def test_markup_and_control_codes_stay_text():
    for detailed in (True, False):
        output = shown(audit=hostile(), detailed=detailed, width=400)
        assert SPELLED in output
        assert "\x1b" not in output


def test_it_imports_no_plotting_or_templates():
    code = "import sys, boundcheck.report.terminal; sys.exit(bool({'matplotlib', 'jinja2'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_mending_factor_is_rounded_up_so_that_it_mends():
    result = square()
    result = replace(result, findings={"as written": replace(result.finding, mend=Mend(1.14211))})
    assert "a factor of 1.143 " in shown(result)


def test_long_fractions_are_also_given_as_decimals_that_differ():
    def with_sides(left, right):
        result = square()
        violation = replace(result.finding.violation, left=left, right=right)
        return shown(replace(result, findings={"as written": replace(result.finding, violation=violation)}))

    assert "in decimals, 0.33334 and 0.33333" in with_sides("16667/50000", "1/3")
    assert "in decimals" not in with_sides("1/2", "1/3")


def test_a_claim_that_holds_takes_one_line_and_its_proof_comes_on_request():
    results = step("a", "proved"), step("b" * 50, "tested"), step("c", "refuted")
    lines = shown(*results, width=40).splitlines()
    assert lines[:4] == [
        "✓ proved  a  x^2 <= x",
        f"○ tested  {'b' * 50}  no counterexample among 12,345 points",
        "",
        "✗ refuted  c",
    ]
    assert "x = 2" in lines[5]
    assert "link by link" not in shown(*results) + shown(results[0])
    assert "link by link" in shown(*results, proofs=True)


def test_an_id_cannot_pose_as_a_line_of_output():
    assert shown(step("a\n✓ proved  b", "refuted")).splitlines()[0] == r"✗ refuted  a\n✓ proved  b"


def test_a_proved_line_gives_the_proofs_constants_and_not_the_best_seen():
    result = step("a", "proved")
    result = replace(
        result,
        findings={
            "as written": replace(
                result.finding, proved_constants={"c": Fraction(3, 100)}, constants={"c": 0.15}
            )
        },
    )
    assert shown(result, step("b", "proved")).splitlines()[0] == "✓ proved  a  x^2 <= x  with c = 3/100"


def test_a_tested_line_says_what_the_search_could_not_see():
    result = step("a", "tested")
    coverage = replace(result.finding.coverage, undecided=7, sampled=True, smallest_probability=1e-4)
    result = replace(result, findings={"as written": replace(result.finding, coverage=coverage)})
    line = shown(result, step("b", "proved")).splitlines()[0]
    assert line.endswith("7 more could not be decided; sampled, down to a probability of 0.0001")
