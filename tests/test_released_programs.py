"""What the first release's docs and papers did with the public API still works."""

import subprocess
import sys
import tomllib

import pytest

from boundcheck import load, sgd
from tests.known import DATA

EXAMPLES = tomllib.loads((DATA / "released/examples.toml").read_text())


def page(example):
    return example["page"]


@pytest.mark.acceptance
@pytest.mark.parametrize("example", EXAMPLES["program"], ids=page)
def test_a_program_runs(example, tmp_path):
    command = [sys.executable, "-c", example["text"]]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("example", EXAMPLES["claim_file"], ids=page)
def test_a_claim_file_loads(example, tmp_path):
    (tmp_path / "old.toml").write_text(example["text"])
    ids = [claim["id"] for claim in tomllib.loads(example["text"])["claim"]]
    assert [claim.id for claim in load(tmp_path / "old.toml").claims] == ids


def test_the_models_give_the_bounds_that_are_audited():
    """Released papers take the printed bounds from the model, and the bundled one from its own file."""
    audited = {claim.id: claim for claim in load("ding2024").claims}
    every, positive_beta = sgd.AlignedModel(), sgd.AlignedModel(laws=["gaussian", "laplace"])
    reading = {"cutoff": "tail", "k": "own", "product": "alpha"}
    whole, variance = "G=excess, cutoff=tail, k=own, product=alpha", "G=excess, cutoff=tail"
    for name, spelled, bound in [
        ("thm-3.1", whole, every.printed_upper(**reading)),
        ("thm-3.1-bias", whole, every.upper_bias(**reading)),
        ("thm-3.1-var", variance, every.upper_variance(cutoff="tail")),
        ("thm-3.2", whole, positive_beta.printed_lower(**reading)),
        ("thm-3.2-bias", whole, positive_beta.lower_bias(**reading)),
        ("thm-3.2-var", variance, positive_beta.lower_variance(cutoff="tail")),
    ]:
        assert bound in audited[name].readings[spelled].conclusion.args
    assert every.mean_error in set(every.printed_upper().walk())
