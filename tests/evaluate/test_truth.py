"""The kernel's way into evaluation says only what is certain."""

import pytest

import boundcheck
from boundcheck.evaluate.rigorous import truth_of
from boundcheck.support.meter import Meter

LAWS = {"z": "normal()", "u": "uniform(0, 1)", "s": "rademacher(3)"}


def conclusion(show):
    return boundcheck.claim("closed", show, random=LAWS).default.expanded.conclusion


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("exp(pi) > pi^e", True),
        ("sqrt(2) < 1.414", False),
        ("E(z^4) == 3", True),
        ("P(z > 1) < 0.158", False),
        ("P(s[0]*s[1] + s[2] == 2) == 1/4", True),
        ("sqrt(2)*sqrt(2) <= 2", None),  # a tie, which balls cannot decide
        ("1/0 <= 1", None),
        ("E(sin(z*u + exp(u))) <= 2", None),  # only a sample could tell
    ],
)
def test_a_statement_without_variables(show, expected):
    assert truth_of(conclusion(show), 128, Meter()) is expected


def test_more_bits_decide_more():
    close = conclusion("exp(1/10^30) > 1")
    assert [truth_of(close, bits, Meter()) for bits in (64, 256)] == [None, True]
