"""A proved claim stays proved when its terms are moved across the inequality, reordered or renamed."""

import random

import pytest

from boundcheck.kernel.theorem import Theorem
from tests.kernel.points import extended, outcome
from tests.prove.corpus import attempt, blind_proof, claims_in, known, statement
from tests.prove.rearrangements import missed, rearrangements

SHARE = 0.95
SAMPLE = ["c007", "c018", "c058", "c064", "c071", "c089", "c118"]  # some of each kind


def assert_stay_proved(claims, count):
    misses = [str(each.conclusion) for claim in claims for each in missed(claim, count)]
    assert len(misses) <= (1 - SHARE) * count * len(claims), misses


def test_a_sample_of_the_exam_stays_proved():
    assert_stay_proved([claims_in("exam")[name] for name in SAMPLE], count=3)


@pytest.mark.acceptance
def test_the_exam_stays_proved():
    proved = [claim for claim in known("exam", true=True) if attempt(claim)[0]]
    assert len(proved) >= 21
    assert_stay_proved(proved, count=12)


@pytest.mark.acceptance
@pytest.mark.parametrize("name", ["descent-rate", "hoeffding-lemma", "bias-filter", "gronwall-sum"])
def test_a_lemma_whose_tactic_looks_for_two_sides_stays_proved(name):
    assert_stay_proved([claims_in("provable/prove")[name]], count=4)


def test_a_weighted_mean_is_found_across_the_inequality():
    positive = "real(0, inf)"
    claimed = statement("a^t*b^(1 - t) - t*a <= (1 - t)*b", a=positive, b=positive, t="real[0, 1]")
    Theorem(claimed, blind_proof(claimed))


@pytest.mark.parametrize(
    "show",
    [
        "x - 2*y*x < y^2 - 1 <= -x + 3",
        "all(k*x - y <= 1 - x*y for k in range(2)) or x + y == 1",
        "A*B + B*A - x*A <= 2*A*y*A - B",
    ],
)
def test_a_rearrangement_is_another_statement_with_the_same_truth(show):
    original, rng = statement(show, x="real", y="real", A="sym(2)", B="sym(2)"), random.Random(0)
    others = list(rearrangements(original, 12, show))
    assert len({original, *others}) == 13
    verdicts = set()
    for _ in range(20):
        point = extended({}, original.variables, rng)
        verdict = type(outcome(original.variables, (), original.conclusion, point))
        verdicts.add(verdict)
        for other in others:
            renamed = dict(zip(other.variables, point.values(), strict=True))
            assert isinstance(outcome(other.variables, (), other.conclusion, renamed), verdict)
    assert len(verdicts) == 2
