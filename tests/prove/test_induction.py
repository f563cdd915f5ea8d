"""Inductions, rearranged sums and linear maps: true claims are proved, and their false neighbours are not."""

import tomllib
from pathlib import Path

import pytest

from boundcheck.engine.check import perform
from boundcheck.engine.schedule import in_order
from boundcheck.kernel.theorem import Theorem
from boundcheck.language.claim_files import paper_from, read_claim_file
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter

DATA = Path(__file__).parents[1] / "data"
TEXT = (DATA / "induction.toml").read_text()


def statements(text):
    return {each.id: each.default for each in paper_from(tomllib.loads(text), "paper").claims}


TRUE = statements(TEXT)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    assert Theorem(TRUE[name], prove(TRUE[name].expanded, Meter()))


@pytest.mark.acceptance
@pytest.mark.parametrize(
    ("name", "true", "false"),
    [
        ("two-matrix-invariants", '"Y[k] - X[k]"', '"Y[k] + X[k]"'),
        ("backward-numbers", "<= K - k", "<= k"),
        ("backward-list", '"v[K] >= 0"', '"v[0] >= 0"'),
        ("reversed", "sum(a[n - 1 - k]*b[k]", "sum(a[k]*b[k]"),
        ("regrouped", "a[i*n + t]", "a[i + t]"),
        ("swapped-triangle", "range(j, n)", "range(j + 1, n)"),
        ("at-a-mean", "M(u*u.T) <= alpha*(u.T*H*u)*H", "M(-u*u.T) <= -alpha*(u.T*H*u)*H"),
        ("list-of-maps", 'S0 = "psd(d)"', 'S0 = "sym(d)"'),
    ],
)
def test_a_false_neighbour_is_not_proved_even_unscreened(name, true, false):
    statement = statements(TEXT.replace(true, false))[name]
    assert statement != TRUE[name]
    assert prove(statement.expanded, Meter(allowance=500_000), screen=False) is None


def unproved_in(path, is_wanted):
    def run(tasks):
        options = {"seed": 0, "timeout": 300, "effort": 1, "search": False, "prove": True}
        return ((task, perform(task, **options)) for task in tasks)

    claims = list(filter(is_wanted, read_claim_file(path).claims))
    results = {result.id: result.verdict for result in in_order(claims, run, {}, prove=True)}
    assert claims
    return [each.id for each in claims if results[each.id] != "proved"]


@pytest.mark.acceptance
def test_each_step_of_the_sandwich_is_proved():
    assert not unproved_in(DATA / "sandwich-steps.toml", lambda each: each.id[0] in "LG")


@pytest.mark.acceptance
@pytest.mark.parametrize("name", ["minimum-norm", "sgd-recursion"])
def test_what_is_true_in_an_example_is_proved(name):
    path = DATA.parents[1] / "examples" / f"{name}.claims.toml"
    assert not unproved_in(path, lambda each: each.expect is None)
