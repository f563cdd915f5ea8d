"""boundcheck against the interpreter. `python -m tests.generated SEED 1` shrinks a claim that fails."""

from dataclasses import replace

import pytest

from boundcheck import Verdict, check, claim
from tests.generated.claims import generate
from tests.generated.declarations import VARIABLE, integers
from tests.generated.forms import AT_MOST, OVER, number
from tests.generated.growing import FORMS
from tests.generated.judging import faults_in, judge
from tests.generated.trees import Case

N = VARIABLE("n", integers(0, 3))
TRUE, FALSE = AT_MOST(N, number(3)), AT_MOST(N, number(2))
UNDEFINED = AT_MOST(OVER(number(1), N), number(1))


def assert_agreement(seeds: range) -> None:
    verdicts = []
    for case in map(generate, seeds):
        judgement = judge(case)
        assert not judgement.faults, case
        verdicts += judgement.verdicts
    # Nothing can be held against `undecided`, so agreement alone would be easy.
    assert verdicts.count("proved") > len(verdicts) / 4
    assert verdicts.count("refuted") > len(verdicts) / 10


def test_a_sample_of_claims():
    assert_agreement(range(80))


@pytest.mark.acceptance
@pytest.mark.parametrize("first", range(0, 20_000, 500))
def test_twenty_thousand_claims(first):
    assert_agreement(range(first, first + 500))


@pytest.mark.acceptance
def test_every_form_is_generated():
    unseen = set(FORMS)
    for case in map(generate, range(20_000)):
        unseen -= {node.form.name for node in case.nodes}
        if not unseen:
            break
    assert not unseen


def test_a_seed_gives_one_claim():
    assert str(generate(7)) == str(generate(7)) != str(generate(8))


@pytest.mark.parametrize(
    ("checked", "judged", "kind"),
    [
        (TRUE, FALSE, "wrongly proved"),
        (TRUE, UNDEFINED, "wrongly proved"),
        (FALSE, TRUE, "wrongly refuted"),
        (UNDEFINED, TRUE, "wrongly ill-posed"),
        (TRUE, FALSE, "wrongly tested"),
    ],
    ids=str,
)
def test_the_verdict_of_another_claim_is_caught(checked, judged, kind):
    result = check(claim("c", str(checked), vars={"n": "int[0, 3]"}), effort=0.05, timeout=60)
    if kind == "wrongly tested":
        result = replace(result, findings={result.reading: replace(result.finding, verdict=Verdict.TESTED)})
    assert not list(faults_in(Case("c", checked), result))
    assert [fault.kind for fault in faults_in(Case("c", judged), result)] == [kind]
