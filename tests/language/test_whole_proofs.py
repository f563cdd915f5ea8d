"""Contexts, readings, and the claims made about an inference or an induction."""

from fractions import Fraction as F

import pytest

from boundcheck.claims.statement import Malformed
from boundcheck.claims.typesetting import as_text
from boundcheck.language.claim_files import read_claim_file
from tests.language.helpers import checks_in, verdict_at

CONTEXT = """
[[context]]
id = "halving"
vars = { T = "int[1, inf)", start = "real[0, inf)" }
[context.let]
"x[0]" = "start"
"x[t + 1] for t in range(T)" = "x[t]/2"
"""


def proof(premise, conclusion, *, on_premise="", on_conclusion="", on_both=""):
    return checks_in(f"""{CONTEXT}
[[claim]]
id = "premise"
given = "halving"
show = "{premise}"
{on_premise}{on_both}
[[claim]]
id = "result"
given = "halving"
show = "{conclusion}"
follows_from = ["premise"]
{on_conclusion}{on_both}
""")


DESCENT = "all(x[t + 1] <= x[t] for t in range(T))"


def test_a_true_line_that_does_not_follow():
    checks = proof(DESCENT, "x[T] <= x[0]/2")
    assert list(checks) == ["premise", "result", "result/inference"]
    assert verdict_at(checks["result"], T=2, start=1) == "Holds"
    assert verdict_at(checks["result/inference"], T=2, start=1, x=[1, 1, 1]) == "Violation"
    assert verdict_at(checks["result/inference"], T=2, start=1, x=[1, 2, 1]) == "Outside"


def test_a_premise_about_one_step_holds_for_every_step():
    check = proof("x[t + 1] <= x[t]", "x[T] <= x[0]", on_premise='vars = { t = "int[0, T)" }')
    assert verdict_at(check["result/inference"], T=2, start=0, x=[1, 0, 2]) == "Outside"


def test_a_premise_counts_only_under_its_own_assumptions():
    check = proof(DESCENT, "x[T] <= x[0]", on_premise='assume = ["T > 1"]')["result/inference"]
    assert verdict_at(check, T=1, start=0, x=[0, 1]) == "Violation"
    assert verdict_at(check, T=2, start=0, x=[0, 1, 1]) == "Outside"


@pytest.mark.parametrize(
    ("step", "values"),
    [
        ("sqrt(x[t + 1]) <= sqrt(x[t])", [-1, 1]),
        ("x[t + 1]/x[t] <= 1", [0, 1]),
        ("log(x[t + 1]) <= log(x[t])", [1, 0]),
        ("x[t + 1]^(1/3) <= x[t]^-2", [0, 1]),
    ],
)
def test_a_premise_that_is_undefined_at_free_values_is_not_met(step, values):
    check = proof(f"all({step} for t in range(T))", "x[T] <= x[0]")["result/inference"]
    assert verdict_at(check, T=1, start=1, x=values) == "Outside"
    assert verdict_at(check, T=1, start=1, x=[1, F(1, 4)]) == "Holds"


def test_a_family_given_by_formulas_is_not_left_free():
    let = 'let = { "w[t + 1] for t in range(T)" = "1/(t + 1)" }'
    check = proof(DESCENT, "w[T]*x[T] <= w[T]*x[0]", on_conclusion=let)["result/inference"]
    assert [symbol.name for symbol in check.default.variables] == ["T", "start", "x"]


@pytest.mark.parametrize(
    ("premise", "keys"),
    [
        ("x[T] <= x[0] + u^2", {"on_premise": 'vars = { u = "real" }'}),
        ("x[T] <= x[0] + u^2", {"on_both": 'vars = { u = "real" }'}),
        (DESCENT, {"on_premise": 'let = { "x[0]" = "2*start" }'}),
    ],
)
def test_an_inference_that_one_point_cannot_test_is_left_undecided(premise, keys):
    statement = proof(premise, "x[T] <= x[0]", **keys)["result/inference"].default
    assert isinstance(statement, Malformed)
    assert not statement.ill_posed


def test_the_base_and_the_step_of_an_induction():
    checks = checks_in("""
[[claim]]
id = "rate"
vars = { T = "int[1, inf)", k = "real(1, inf)", B = "real(0, inf)", a = "list(real[0, inf), T + 1)" }
assume = ["all(a[t] <= (1 - k/t)*a[t - 1] + B/t^2 for t in range(1, T + 1))"]
show = "all(a[t] <= max(B/(k - 1), a[0])/(t + 1) for t in range(T + 1))"
induction = "t"
""")
    point = {"T": 1, "k": 2, "B": 1, "a": [0, 1]}
    assert verdict_at(checks["rate"], **point) == "Violation"
    assert verdict_at(checks["rate/base"], **point) == "Holds"
    assert verdict_at(checks["rate/step"], **point, t=1) == "Violation"
    assert {verdict_at(checks["rate/step"], **point, t=t) for t in (0, 2)} == {"Outside"}


def test_an_induction_step_must_do_with_a_constant_that_suits_the_base():
    checks = checks_in("""
[[claim]]
id = "bounded"
vars = { T = "int[1, inf)" }
exists = { c = "real(0, inf)" }
let = { "x[0]" = "2", "x[t + 1] for t in range(T)" = "x[t]^2" }
show = "all(x[t] <= c for t in range(T + 1))"
induction = "t"
""")
    # The step alone holds at c = 1, and the base alone at c = 2.
    assert verdict_at(checks["bounded/base"], T=1, c=2) == "Holds"
    assert {verdict_at(checks["bounded/step"], T=1, c=c) for c in (1, 2)} == {"Violation"}
    assert verdict_at(checks["bounded/step"], T=1, c=4) == "Holds"


def test_subscripts_in_an_induction_are_tidy():
    checks = proof("x[0] >= 0", DESCENT, on_conclusion='induction = "t"')
    assert str(checks["result/base"].default.conclusion) == "x[1] <= x[0]"
    assert str(checks["result/step"].default.assumptions[-1]) == "x[t] <= x[t - 1]"


def test_readings_keep_the_assumptions_of_their_context():
    (claim,) = checks_in("""
[[context]]
id = "setting"
vars = { x = "real" }
assume = ["x > 0"]
[[claim]]
id = "c"
given = "setting"
assume = ["x < 1"]
show = "x^2 < x"
readings = { cube = { show = "x^3 < x" }, large = { assume = ["x > 1"] } }
""").values()
    assert {name: as_text(s)["assume"] for name, s in claim.readings.items()} == {
        "as written": ["x > 0", "x < 1"],
        "cube": ["x > 0", "x < 1"],
        "large": ["x > 0", "x > 1"],
    }


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n")]
)
def test_files_as_other_programs_save_them(tmp_path, encoding, line_end):
    text = '[[claim]]\nid = "c"\nvars = { "η" = "real[0,\u00a01]" }\nshow = """η·(1 − η)\n  ≤\u20091/4"""\n'
    path = tmp_path / "paper.toml"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    (claim,) = read_claim_file(path).claims
    assert as_text(claim.default) == {"vars": {"η": "real[0, 1]"}, "show": "η*(1 - η) <= 1/4"}
