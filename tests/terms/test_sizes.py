"""The normal form of sizes, which stored results depend on."""

import pytest

import boundcheck
from boundcheck.terms.sizes import as_size

VARIABLES = boundcheck.variables(d="int[1, inf)", n="int[1, inf)", T="int[1, inf)")


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("1 + T", "T + 1"),
        ("T - (T - d)", "d"),
        ("n - n", "0"),
        ("2 - d", "2 - d"),
        ("-n", "-1*n"),
        ("(n + d)*(n - d)", "n*n - d*d"),
        ("(d + 1)^2", "d*d + 2*d + 1"),
        ("d*(d + 1)/2", "0.5*d*d + 0.5*d"),
        ("T*n*d - 1", "T*d*n - 1"),
        ("min(1 + n, d) + 1", "min(1 + n, d) + 1"),
    ],
)
def test_a_size_is_spelled_as_in_released_results(text, stored):
    assert str(as_size(boundcheck.expression(text, *VARIABLES))) == stored
