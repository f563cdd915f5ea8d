import json
import math

import pytest

from boundcheck.studies.estimates import Estimate
from boundcheck.studies.findings import Finding, Status

HOLDS, FAILS = Estimate(2, 0.1, 1.8, 2.2), Estimate(0.5, 0.1, 0.3, 0.7)
UNCLEAR, DIVERGED = Estimate(1.1, 0.1, 0.9, 1.3), Estimate(*[math.nan] * 4)


def finding(*measured, left_out=None, below=math.inf):
    settings = {f"k = {k}": estimate for k, estimate in enumerate(measured)}
    words = {"id": "x", "source": "s", "claim": "c", "quantity": "the ratio"}
    return Finding(**words, measured=settings, above=1, below=below, left_out=left_out)


@pytest.mark.parametrize(
    ("measured", "left_out", "status", "conclusive"),
    [
        ([HOLDS, HOLDS], "k", Status.REPRODUCED, True),
        ([FAILS, FAILS], "k", Status.NOT_REPRODUCED, True),
        ([HOLDS, FAILS, UNCLEAR], "k", Status.DEPENDS, True),
        ([HOLDS, FAILS, UNCLEAR], None, Status.NOT_REPRODUCED, True),
        ([HOLDS, UNCLEAR], "k", Status.REPRODUCED, False),
        ([HOLDS, UNCLEAR, UNCLEAR], "k", Status.NOT_REPRODUCED, False),
        ([FAILS, UNCLEAR], "k", Status.NOT_REPRODUCED, False),
        ([UNCLEAR], None, Status.NOT_REPRODUCED, False),
        ([DIVERGED], None, Status.NOT_REPRODUCED, False),
    ],
)
def test_the_status_follows_from_the_intervals(measured, left_out, status, conclusive):
    found = finding(*measured, left_out=left_out)
    assert (found.status, found.conclusive) == (status, conclusive)


def test_a_claim_of_no_change_needs_its_whole_interval_within_the_range():
    assert finding(HOLDS, below=2.3).status is Status.REPRODUCED
    assert not finding(HOLDS, below=2.1).conclusive
    assert finding(HOLDS, below=1.7).to_json()["measured"][0]["outcome"] == "fails"


def test_the_summary_gives_the_numbers_and_names_the_exceptions():
    assert finding(HOLDS).summary == "The ratio is 2 (95% interval 1.8 to 2.2); the claim needs it above 1."
    assert finding(HOLDS, HOLDS, HOLDS, FAILS).summary.endswith("it holds in 3 and fails in 1 (k = 3).")


def test_divergence_is_said_and_is_valid_json():
    document = json.loads(json.dumps(finding(DIVERGED).to_json(), allow_nan=False))
    assert "diverged" in document["summary"]
    assert document["measured"][0]["value"] is None
