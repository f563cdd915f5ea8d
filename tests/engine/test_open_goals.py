"""The subgoal that a tested claim shows can be pasted, and is then all that its proof rests on."""

import io
import tomllib
from functools import cache

import pytest
from rich.console import Console

from boundcheck import check
from boundcheck.claims.audit import Audit
from boundcheck.claims.storage import result_from_json, result_to_json
from boundcheck.claims.typesetting import as_text
from boundcheck.engine.verify.results import verify_stored
from boundcheck.language.claim_files import paper_from
from boundcheck.report.terminal import show

# Each rests on a fact about the matrix exponential that the prover lacks.
CLAIMS = {
    "link": """
        vars = { x = "real", A = "sym(2)", B = "sym(2)" }
        let = { G = "tr(expm(A)*expm(B))" }
        show = "0 <= x^2 and tr(expm(A + B)) <= G"
    """,
    "term": """
        vars = { n = "int[1, inf)", A = "list(sym(2), n)", B = "sym(2)" }
        show = "sum(tr(expm(A[k] + B)) for k in range(n)) <= sum(tr(expm(A[k])*expm(B)) for k in range(n))"
    """,
    "step": """
        vars = { K = "int[1, inf)", A = "list(sym(2), K)", B = "sym(2)" }
        let."gap(X)" = "2*tr(expm(X)*expm(B)) - tr(expm(X + B))"
        let."x[0]" = "0"
        let."x[k + 1] for k in range(K)" = "x[k] + gap(A[k])"
        show = "all(x[k] >= 0 for k in range(K + 1))"
    """,
    "whole": """
        vars = { A = "sym(2)", B = "sym(2)" }
        show = "tr(expm(A + B)) <= tr(expm(A)*expm(B))"
    """,
}


def claims_in(text):
    return paper_from(tomllib.loads(text), "paper").claims


def written(name):
    return f'[[claim]]\nid = "{name}"\n{CLAIMS[name]}\n'


@cache
def result_of(name):
    return check(claims_in(written(name))[0], effort=0.02, timeout=300)


@pytest.mark.parametrize(
    "name", ["link", *(pytest.param(name, marks=pytest.mark.acceptance) for name in ("term", "step"))]
)
def test_the_pasted_goal_completes_the_proof(name):
    result, screen = result_of(name), io.StringIO()
    assert (result.verdict, result.open_goal.suffices, result.rests_on) == ("tested", True, ())
    show([Audit("paper", [result])], Console(file=screen, width=40), detailed=True)
    pasted = "[[claim]]" + screen.getvalue().partition("[[claim]]")[2]
    user, lemma = claims_in(f'{written(name)}by = ["{name}-lemma"]\n{pasted}')
    stored = result_to_json(result)["open_goal"]
    assert as_text(lemma.default) | {"suffices": True} == stored
    assert check(user, effort=0.02, timeout=300).rests_on == (lemma.id,)


def test_it_is_in_the_names_of_the_claim_and_without_what_is_unrelated():
    goal = result_of("link").open_goal
    assert (goal.show, goal.assume, set(goal.vars)) == ("tr(expm(A + B)) <= G", (), {"A", "B"})


@pytest.mark.acceptance
def test_the_claim_itself_is_not_offered():
    assert (result_of("whole").verdict, result_of("whole").open_goal) == ("tested", None)


def test_it_is_stored():
    stored = result_to_json(result_of("link"))
    assert verify_stored(stored).ok
    assert result_from_json(stored).open_goal == result_of("link").open_goal
