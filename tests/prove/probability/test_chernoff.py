"""Each bound on a tail against the exact law, wherever the bound says that it applies."""

import numpy as np
import pytest
from boundcheck.prove.probability.chernoff import tail_bounds

import boundcheck
from boundcheck.moments.randomness import standard
from boundcheck.prove.probability.regions import Tail
from boundcheck.terms.logic import both
from boundcheck.terms.means import average

a, b, t, n = boundcheck.variables(a="real", b="real", t="real", n="int")
LAWS = {"normal": (), "uniform": (-a, b), "chi2": (a,), "binomial_law": (n, b / (1 + b)), "beta_law": (a, b)}


@pytest.mark.parametrize("upper", [True, False])
@pytest.mark.parametrize("law", LAWS)
def test_bounds_hold_and_are_not_idle(law, upper):
    rng, count = np.random.default_rng(0), 20_000
    point = {name: np.exp(rng.normal(0, 2, count)) for name in "abt"}
    point["t"] *= rng.choice([-1, 1, 1, 1], count)
    point["t"][::3] = np.round(point["t"][::3])
    point["n"] = rng.integers(0, 60, count)
    x, tail = standard(law, *LAWS[law]), Tail(t, upper)
    exact = boundcheck.lower(average("P", tail.holds_at(x)))(**point)
    for bound in tail_bounds(x.args[0], tail):
        applies = np.broadcast_to(boundcheck.lower(both(bound.needs))(**point), count)
        values = boundcheck.lower(bound.value)(**point)[applies]
        assert (values >= exact[applies] * (1 - 1e-9) - 1e-300).all(), bound.name
        assert (values < 0.1).any(), bound.name
