"""Each bound on a tail against the exact law, over many orders of magnitude."""

import numpy as np
import pytest

import boundcheck
from boundcheck.kernel.lemma import LEMMAS
from boundcheck.terms.logic import both

COUNT = 20_000


BOUNDS = [
    name for name, lemma in LEMMAS.items() if [side.op for side in lemma.conclusion.args].count("P") == 1
]


@pytest.mark.parametrize("name", BOUNDS)
def test_a_bound_holds_and_is_not_idle(name):
    lemma, rng = LEMMAS[name], np.random.default_rng(0)
    values = {letter: np.exp(rng.normal(0, 2, COUNT)) * rng.choice([-1, 1, 1], COUNT) for letter in "abkpst"}
    values["t"][::3] = np.round(values["t"][::3])
    values["n"] = rng.integers(0, 60, COUNT)
    values["r"] = rng.uniform(0, 0.5, COUNT) / (1 + np.abs(values["a"]) / 500)  # or the bound would overflow
    point = {variable.name: values[variable.name] for variable in lemma.variables}
    hypotheses = both(lemma.at(lemma.variables).hypotheses)
    applies = boundcheck.lower(hypotheses)(**{each.name: point[each.name] for each in hypotheses.free})
    point = {letter: value[applies] for letter, value in point.items()}
    exact, bound = (boundcheck.lower(side)(**point) for side in lemma.conclusion.args)
    assert (bound >= exact * (1 - 1e-9) - 1e-15).all()
    assert (bound < 0.9).any()
