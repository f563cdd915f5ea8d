"""The claims that the prover is tested on."""

import json
from functools import cache
from pathlib import Path

import boundcheck
from boundcheck.language.claim_files import read_claim_file
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter

DATA = Path(__file__).parents[1] / "data"


@cache
def claims_in(name):
    return {claim.id: claim for claim in read_claim_file(DATA / f"{name}.toml").claims}


def answers(name):
    return json.loads((DATA / f"{name}.answers.json").read_text())


def known(name, *, true):
    """The exam's or the traps' claims that are true, or else those that are false or ill-posed."""
    return [claims_in(name)[key] for key, answer in answers(name).items() if bool(answer["truth"]) == true]


def provable():
    files = sorted((DATA / "provable").glob("*.toml"))
    return [claim for path in files for claim in claims_in(f"provable/{path.stem}").values()]


@cache
def attempt(claim):
    """A proof or None, and the work that it took."""
    meter = Meter()
    return prove(claim.default.expanded, meter), meter.spent


def statement(show, *assume, let=None, **variables):
    return boundcheck.claim("test", show, vars=variables, assume=list(assume), let=let or {}).default.expanded


def blind_proof(claimed, work=400_000):
    """A proof found without looking at any point, so that only the methods' own soundness is in the way."""
    return prove(claimed, Meter(allowance=work), screen=False)


def steps_of(step):
    yield step
    for child in step.steps:
        yield from steps_of(child)
