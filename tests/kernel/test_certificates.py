from __future__ import annotations

import random
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

import pytest

from boundcheck.claims.records import from_json, to_json
from boundcheck.claims.steps import Step
from boundcheck.kernel.certificates import certificate_of, proof_of
from boundcheck.kernel.rule import RULES
from boundcheck.kernel.theorem import ProofError
from boundcheck.terms.storage import TermTable, read_terms
from boundcheck.terms.term import Term, number
from tests.kernel.writing import EXAMPLES

for path in sorted((Path(__file__).parent / "examples").glob("*.py")):
    import_module(f"tests.kernel.examples.{path.stem}")


@dataclass(frozen=True)
class Leaf:
    pass


@dataclass(frozen=True)
class OtherLeaf:
    pass


@dataclass(frozen=True)
class Fork:
    pair: tuple[Term, int]
    parts: tuple[Fork | Leaf | OtherLeaf | None, ...] = ()
    side: Literal["left", "right"] = "left"


def through_storage(name, rule):
    table = TermTable()
    stored = to_json(Step(name, "goal", rule=name, certificate=certificate_of(rule)), table)
    return proof_of(from_json(stored, Step, read_terms(table.rows))).rule


@pytest.mark.parametrize("name", sorted(name for name in EXAMPLES if EXAMPLES[name]))
def test_every_rule_survives_storage(name):
    rng = random.Random(name)
    for example in EXAMPLES[name]:
        _, rule = example(rng)
        assert through_storage(rule.name, rule) == rule


def test_a_new_form_of_certificate_needs_no_code(monkeypatch):
    monkeypatch.setitem(RULES, "fork", Fork)
    tree = Fork((number(1), 1), (OtherLeaf(), None, Fork((number(2), 0), (Leaf(),), "right")))
    assert through_storage("fork", tree) == tree


@pytest.mark.parametrize(
    "certificate",
    [
        {},
        {"pair": (1, 1)},
        {"pair": (number(1), True)},
        {"pair": (number(1), 1.0)},
        {"pair": (number(1), 1, 1)},
        {"pair": (number(1), 1), "side": "up"},
        {"pair": (number(1), 1), "parts": "ab"},
        {"pair": (number(1), 1), "parts": ({"Twig": {}},)},
        {"pair": (number(1), 1), "more": 1},
    ],
)
def test_only_what_fits_the_annotations_is_read(certificate, monkeypatch):
    monkeypatch.setitem(RULES, "fork", Fork)
    with pytest.raises(ProofError, match="not one of the rule 'fork'"):
        proof_of(Step("fork", "goal", rule="fork", certificate=certificate))
