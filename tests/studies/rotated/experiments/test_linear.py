import json
import math
from pathlib import Path

import pytest

from boundcheck.studies.rotated.experiments import linear
from boundcheck.studies.study import Request
from tests.studies.benches import bench_in

REFERENCE = json.loads((Path(__file__).parents[3] / "data" / "rotated-tasks.json").read_text())
CASES = [case for case in REFERENCE["cases"] if case["p"] <= 2000]


@pytest.fixture(scope="module", params=["quick", pytest.param("default", marks=pytest.mark.acceptance)])
def result(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # Each p has a seed of its own, so leaving out those with no reference value changes no other.
        patch.setattr(linear, "FEATURES", [p for p in linear.FEATURES if p in {case["p"] for case in CASES}])
        return linear.run(Request(size=request.param), bench_in(tmp_path_factory.mktemp("checkpoints")))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["p"])
@pytest.mark.parametrize(
    ("transform", "column", "reference"),
    [
        ("orthogonal", "risk_a", "risk_a"),
        ("orthogonal", "drop", "drop"),
        ("permutation", "risk_a", "risk_a"),
        ("permutation", "drop", "drop_permutation"),
    ],
)
def test_the_data_are_within_four_standard_errors_of_the_reference(
    result, case, transform, column, reference
):
    (row,) = [row for row in result.rows if (row["transform"], row["p"]) == (transform, case["p"])]
    mean, stderr = case[reference]
    assert abs(row[column] - mean) <= 4 * math.hypot(stderr, row[f"{column}_stderr"])
    assert row[f"{column}_stderr"] < mean / 10


def test_the_null_risk_is_beaten_where_the_reference_beats_it(result):
    (finding,) = [finding for finding in result.findings if finding.id == "risk-ba-beats-null"]
    for case in CASES:
        beaten = case["risk_a"][0] + case["drop"][0] < REFERENCE["theta2"]
        assert finding.outcome(finding.measured[f"p = {case['p']}"]) == ("holds" if beaten else "fails")
