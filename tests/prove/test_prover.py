"""What is proved, and that giving up is orderly."""

import subprocess
import sys
import time

import psutil
import pytest

from boundcheck.kernel.theorem import Theorem
from boundcheck.prove.prover import WORK_PER_GOAL, prove
from boundcheck.support.meter import Meter, OutOfTime
from tests.prove.corpus import answers, attempt, blind_proof, claims_in, known, statement

OWN = claims_in("provable/prove")
IN_CI = 3  # one claim in this many


def assert_proved(claim):
    proof, _ = attempt(claim)
    assert proof is not None
    Theorem(claim.default, proof)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.acceptance] * bool(at % IN_CI)) for at, name in enumerate(OWN)],
)
def test_a_lemma_from_the_literature_is_proved(name):
    assert_proved(OWN[name])


def test_gradient_descent_and_the_repaired_sgd_recursion_are_proved():
    assert_proved(OWN["descent-rate"])
    assert_proved(OWN["sgd-recursion"])


@pytest.mark.parametrize("claim", known("traps", true=True), ids=lambda claim: claim.id)
def test_a_true_trap_is_proved(claim):
    assert_proved(claim)


def test_most_of_the_exam_is_proved_with_some_of_each_kind():
    ordinary = [claim for claim in known("exam", true=True) if answers("exam")[claim.id]["level"] != "hard"]
    proved = [claim for claim in ordinary if attempt(claim)[0]]
    assert len(proved) >= 14
    assert {answers("exam")[claim.id]["kind"] for claim in proved} == {
        "scalar",
        "sum",
        "matrix",
        "probabilistic",
    }
    for claim in proved:
        assert_proved(claim)


def test_giving_up_takes_a_bounded_amount_of_work():
    proof, work = attempt(claims_in("exam")["c083"])
    assert proof is None
    assert work < 1.5 * WORK_PER_GOAL


def test_the_same_work_finds_the_same_proof():
    claim, meter = OWN["log-potential"], Meter()
    assert attempt(claim) == (prove(claim.default.expanded, meter), meter.spent)


def test_the_deadline_ends_the_search():
    with pytest.raises(OutOfTime):
        prove(claims_in("exam")["c083"].default.expanded, Meter(time.monotonic() + 0.05))


def test_a_polynomial_too_large_to_multiply_out_is_left_alone():
    variables = dict.fromkeys("abcdefgh", "real")
    assert blind_proof(statement("((a + b + c + d + e + f + g + h)^12)^12 >= a", **variables)) is None


def test_no_solver_outlives_the_run():
    script = (
        "import psutil; from tests.prove.corpus import blind_proof, statement;"
        "assert blind_proof(statement('x^2 + 1 >= 2*x', x='real'));"
        "print(*(child.pid for child in psutil.Process().children(recursive=True)))"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert printed.split()
    for pid in map(int, printed.split()):
        assert has_ended(pid)


def has_ended(pid):
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE or not psutil.wait_procs([process], timeout=10)[1]
    except psutil.NoSuchProcess:
        return True
