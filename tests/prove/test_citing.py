"""Finding the values at which to use a lemma. The lemmas here are taken as given."""

from functools import reduce
from operator import add

import pytest

import boundcheck
from boundcheck.engine.lemmas import Usable
from boundcheck.engine.proving import find_derivation
from boundcheck.functions import exp, expm, sin, tr
from boundcheck.kernel.rules.generalise import Generalise
from boundcheck.support.meter import Meter
from tests.known import DATA

USERS = [claim for claim in boundcheck.load(DATA / "citing.toml").claims if claim.by]


def derivation(claim, meter):
    lemmas = []
    for citation in claim.citations["as written"]:
        statement = claim.linked[citation.id].default
        lemmas.append(Usable(citation.id, statement, statement.expanded).at(citation.values, citation.ranges))
    return find_derivation(claim.default, {}, meter, lemmas)


def rules_in(proof):
    return [proof.rule, *(rule for step in proof.steps for rule in rules_in(step))]


@pytest.mark.parametrize("claim", USERS, ids=lambda claim: claim.id)
def test_a_claim_follows_from_its_lemmas(claim):
    assert {use.claim for use in derivation(claim, Meter()).uses} == set(claim.cited)


def test_a_chain_over_thousands_of_parts_leaves_them_closed():
    _, H, w, x = boundcheck.variables(d="int[1, inf)", H="psd(d)", w="vector(d)", x="real(0, 1)")
    total, traces = H, []
    for i in range(7):
        rates = range(40 * i + 1, 40 * i + 41)
        total += reduce(add, (exp(-rate * x) * (H + sin(x / rate) ** 2 * w * w.T) / rate for rate in rates))
        traces.append(tr(expm(total)))
    links = [boundcheck.claim(f"link-{i}", traces[i] <= traces[i + 1]) for i in range(6)]
    theorem = boundcheck.claim("theorem", traces[0] <= 2 * traces[5] - traces[3], by=links)
    assert sum(1 for _ in theorem.default.walk()) > 2500
    meter = Meter()
    found = derivation(theorem, meter)
    assert [use.claim for use in found.uses] == [f"link-{i}" for i in range(5)]
    assert any(isinstance(rule, Generalise) for rule in rules_in(found.proof))
    assert meter.spent < 2_000_000
