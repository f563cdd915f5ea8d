"""A proof replays as it was recorded, and not after any change to it or to its statement."""

import json
from dataclasses import asdict, replace

import pytest

from boundcheck.claims.evidence import Step
from boundcheck.prove.replay import ProofError, replay
from tests.prove.corpus import attempt, claims_in, statement, steps_of

CLAIM = claims_in("provable/prove")["harmonic"]
TAMPERINGS = {
    "method": lambda step: replace(step, method="arithmetic" if step.method == "intervals" else "intervals"),
    "unknown method": lambda step: replace(step, method="trust"),
    "goal": lambda step: replace(step, goal=step.goal + " + 1"),
    "latex": lambda step: replace(step, latex=step.latex + " + 1"),
    "note": lambda step: replace(step, note="Obvious."),
    "lemmas": lambda step: replace(step, lemmas=step.lemmas[1:] if step.lemmas else ("bernoulli",)),
    "certificate": lambda step: replace(step, certificate={**step.certificate, "extra": 1}),
    "damaged certificate": lambda step: replace(step, certificate=dict.fromkeys(step.certificate or "x", 7)),
    "steps": lambda step: replace(step, steps=step.steps[1:] if step.steps else (step,)),
}


def tampered(step, change):
    """The proof with one step changed, for each step."""
    yield change(step)
    for at, child in enumerate(step.steps):
        for changed in tampered(child, change):
            yield replace(step, steps=(*step.steps[:at], changed, *step.steps[at + 1 :]))


def from_json(stored):
    return Step(
        **stored | {"lemmas": tuple(stored["lemmas"]), "steps": tuple(map(from_json, stored["steps"]))}
    )


def test_a_proof_replays_after_a_trip_through_json():
    proof, _ = attempt(CLAIM)
    assert len(list(steps_of(proof))) > 4
    replay(CLAIM.default, from_json(json.loads(json.dumps(asdict(proof)))))


@pytest.mark.parametrize("change", TAMPERINGS)
def test_a_change_to_any_step_is_rejected(change):
    for proof in tampered(attempt(CLAIM)[0], TAMPERINGS[change]):
        with pytest.raises(ProofError):
            replay(CLAIM.default, proof)


def test_a_step_that_lacks_a_hypothesis_is_rejected():
    def without_lemmas(step):
        using = [label for label in step.certificate.get("using", []) if not label.startswith("log-")]
        return replace(step, certificate={"using": using}, note="Real arithmetic (Z3).", lemmas=())

    claim = claims_in("exam")["c018"]
    proof = attempt(claim)[0]
    (links,) = proof.steps
    forged = replace(proof, steps=(replace(links, steps=tuple(map(without_lemmas, links.steps))),))
    with pytest.raises(ProofError, match="does not establish"):
        replay(claim.default, forged)


@pytest.mark.parametrize("domain", ["int[2, inf)", "int[0, inf)"])
def test_a_change_to_the_statement_is_rejected(domain):
    with pytest.raises(ProofError):
        replay(statement(str(CLAIM.default.conclusion), T=domain), attempt(CLAIM)[0])


def test_a_proof_relabelled_for_a_false_statement_is_rejected():
    true, false = (
        claims_in("exam")["c021"],
        statement("eta - L*eta^2/2 >= eta/2", L="real(0, inf)", eta="real(0, 2/L]"),
    )
    forged = replace(attempt(true)[0], certificate={"statement": false.digest})
    with pytest.raises(ProofError, match="does not establish"):
        replay(false, forged)
