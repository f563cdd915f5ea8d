"""The claims with known answers in tests/data."""

import json
from functools import cache
from pathlib import Path

import boundcheck

DATA = Path(__file__).parent / "data"
NO_CAP = 600  # seconds: tests are bounded by work, so that they pass on a slow machine too


@cache
def claims(name):
    return {claim.id: claim for claim in boundcheck.load(DATA / f"{name}.toml").claims}


def answers(name):
    return json.loads((DATA / f"{name}.answers.json").read_text())


def ids(name, truth):
    return [key for key, answer in answers(name).items() if answer["truth"] is truth]


def search(claim, **options):
    return boundcheck.check(claim, **{"prove": False, "timeout": NO_CAP} | options)
