import numpy as np
import pytest

from boundcheck.studies.findings import Status
from boundcheck.studies.sgd.experiments import claims, tasks

SIZES = (100, 950)


def planted(law):
    """Forgetting that follows law(d, N, eta, last task, target), with a little noise in each run."""
    rng = np.random.default_rng(0)
    values = {}
    for d, N in tasks.points(SIZES):
        means = [
            [[law(d, N, eta, order[-1] + 1, target) for order in tasks.ORDERS] for eta in tasks.STEP_SIZES]
            for target in tasks.TARGET_NAMES
        ]
        values[d, N] = means * rng.normal(1, 0.002, size=(8, *np.shape(means)))
    return tasks.Forgetting(SIZES, values)


def as_the_paper_says_of_the_linear_model(d, N, eta, last, target):
    return eta * (d / 200 * (1 + last / 10) if d > 200 else last)


def as_the_paper_says_of_the_network(d, N, eta, last, target):
    return max(1, d / N) * (1 + 10 * eta * last)


@pytest.mark.parametrize(
    ("findings", "law"),
    [
        (claims.linear_findings, as_the_paper_says_of_the_linear_model),
        (claims.network_findings, as_the_paper_says_of_the_network),
    ],
)
def test_data_that_behave_as_the_paper_says_reproduce_every_claim(findings, law):
    assert {finding.status for finding in findings(planted(law))} == {Status.REPRODUCED}


@pytest.mark.parametrize(
    ("findings", "law"),
    [
        (claims.linear_findings, lambda d, N, eta, last, _: 1 / (eta * d * N * last ** np.log(d))),
        (claims.network_findings, lambda d, N, eta, last, _: eta * N / (d * last ** (0.001 / eta))),
    ],
)
def test_data_that_behave_the_other_way_reproduce_none(findings, law):
    assert {(f.status, f.conclusive) for f in findings(planted(law))} == {(Status.NOT_REPRODUCED, True)}


def test_a_claim_that_turns_on_the_target_is_said_to():
    forgetting = planted(lambda d, N, eta, last, target: last * (eta if target == "zero" else 1 / eta))
    (found,) = [f for f in claims.linear_findings(forgetting) if f.id == "small-step-helps-in-low-dimension"]
    assert found.status is Status.DEPENDS
    assert found.measured["w* = 0"].value == pytest.approx(0.1, rel=0.01)
