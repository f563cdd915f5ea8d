"""Whole proofs from claim files alone."""

from pathlib import Path

from boundcheck import load
from tests.known import search

EXAMPLES = Path(__file__).parent.parent / "examples"


def results(name):
    return {
        claim.id: search(claim, prove=True, effort=0.1)
        for claim in load(EXAMPLES / f"{name}.claims.toml").checks()
    }


def test_gradient_descent_is_proved_step_by_step():
    found = results("gradient-descent")
    assert {key: result.verdict for key, result in found.items()} == dict.fromkeys(found, "proved")
    assert {"linear-rate", "linear-rate/inference", "linear-rate/base", "linear-rate/step"} <= found.keys()


def test_the_sgd_recursion_breaks_at_its_induction_step():
    found = results("sgd-recursion")
    assert [found[key].verdict for key in ("rate", "rate/base", "rate/step")] == [
        "refuted",
        "proved",
        "refuted",
    ]
    assert found["rate"].witness["T"] == 1
    assert found["rate-repaired"].verdict == "proved"
    assert all(result.passed for result in found.values())
