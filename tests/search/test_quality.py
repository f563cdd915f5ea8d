"""How often the search finds what is there, and never what is not."""

import pytest

from boundcheck.engine.verify.results import verify_finding
from tests.known import claims, ids, search

UNSEEN = claims("unseen/search")
FALSE = [key for key, claim in UNSEEN.items() if claim.expect == "refuted"]
TRUE = [key for key, claim in UNSEEN.items() if claim.expect == "tested"]
SLOW = {"c079", "c106"}


def refuted(claim, **options):
    result = search(claim, **options)
    assert result.verdict == "refuted"
    assert list(verify_finding(result.statement, result.finding))
    return result


@pytest.mark.parametrize(
    "key", [pytest.param(key, marks=[pytest.mark.acceptance] * (key in SLOW)) for key in ids("exam", False)]
)
def test_each_false_exam_claim_is_refuted(key):
    refuted(claims("exam")[key])


@pytest.mark.parametrize(
    "key",
    [
        "central-binomial",
        "cosine-series",
        "hardy-constant",
        "on-a-circle",
        "normal-equations",
        "unit-trace",
        "sample-size",
        "sandwiched-spectrum",
        "needle",
        "step-size-boundary",
        "generous-trace-bound",
        "two-large-sizes",
    ],
)
def test_each_kind_of_hiding_place_is_reached(key):
    refuted(UNSEEN[key])


@pytest.mark.parametrize("key", TRUE)
def test_rounding_raises_no_false_alarm(key):
    assert search(UNSEEN[key], effort=0.08).verdict == "tested"


@pytest.mark.parametrize(("truth", "verdict"), [(True, "tested"), (False, "refuted"), (None, "ill-posed")])
def test_every_trap_gets_its_answer(truth, verdict):
    verdicts = {key: search(claims("traps")[key], effort=0.05).verdict for key in ids("traps", truth)}
    assert verdicts == dict.fromkeys(verdicts, verdict)


@pytest.mark.acceptance
@pytest.mark.parametrize("seed", range(3))
def test_nine_in_ten_false_claims_fall_at_any_seed(seed):
    pool = [*(UNSEEN[key] for key in FALSE), *(claims("exam")[key] for key in ids("exam", False))]
    missed = [claim.id for claim in pool if search(claim, seed=seed).verdict != "refuted"]
    assert len(missed) <= len(pool) / 10, missed


@pytest.mark.acceptance
@pytest.mark.parametrize("key", [*TRUE, *ids("exam", True)])
def test_a_full_search_leaves_true_claims_standing(key):
    assert search((UNSEEN | claims("exam"))[key], seed=1).verdict == "tested"
