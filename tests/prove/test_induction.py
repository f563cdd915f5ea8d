"""Inductions, rearranged sums and linear maps: true claims are proved, and their false neighbours are not."""

import tomllib
from pathlib import Path

import pytest

from boundcheck.kernel.theorem import Theorem
from boundcheck.language.claim_files import paper_from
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
