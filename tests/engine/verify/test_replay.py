"""Stored proofs need only the kernel, which is small, and which notices a change to any part of them."""

import json
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

import boundcheck
from boundcheck.claims.audit import Audit
from boundcheck.claims.result import Result
from boundcheck.claims.storage import result_to_json
from boundcheck.engine.verify.results import verify_stored
from boundcheck.kernel.rule import RULES
from boundcheck.report.files import document
from tests.commands import command
from tests.engine.verify.proofs import fresh_results, mutants, rules_in
from tests.engine.verify.trusted import lines_by_package
from tests.known import DATA, search

# Where a change may leave another valid proof: a solver may be given more than it needs, a cut may move, an
# interval may be enclosed in two ways, either side of a matrix may do, and a step may have been needless.
# A goal may also be generalised further, or under other names.
SLACK = (
    r"arithmetic\..*|cover\..*|forget\.facts|rewrite\.in_facts|combination\.summands|.*\.side|.*: skipped"
    r"|generalise\.values"
)
UNIT = {"x": "real[0, 1]"}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "proofs.json"
    path.write_text(json.dumps(document([Audit("proofs", fresh_results())])))
    return path


@pytest.fixture(scope="module")
def checker_alone(tmp_path_factory):
    """Runs `verify` in a copy of the package that can neither search nor prove."""
    folder = tmp_path_factory.mktemp("checker")
    shutil.copytree(Path(boundcheck.__file__).parent, folder / "boundcheck")
    for package in ("prove", "search"):
        shutil.rmtree(folder / "boundcheck" / package)

    def verify(*paths):
        done = subprocess.run(
            command("verify", *paths, "--json", "--jobs", "1"), cwd=folder, capture_output=True, text=True
        )
        assert not done.stderr
        return done.returncode, {claim["id"]: claim["outcome"] for claim in json.loads(done.stdout)["claims"]}

    return verify


def test_the_proofs_are_of_every_kind():
    used = set().union(*(rules_in(result.finding.proof) for result in fresh_results()))
    assert RULES.keys() - used == set()


def test_the_checker_alone_replays_fresh_results_and_opens_old_proofs(stored, checker_alone, tmp_path):
    others = [
        boundcheck.claim("false", "exp(x) <= 2*x + 1/2", vars=UNIT),
        boundcheck.claim("pole", "x/x <= 1", vars=UNIT),
        boundcheck.claim("no-constant", "x <= C*x^2", vars=UNIT, exists={"C": "real(0, inf)"}),
    ]
    results = [search(claim, effort=0.05) for claim in others]
    (tmp_path / "others.json").write_text(json.dumps(document([Audit("others", results)])))
    old = DATA / "released/schema-1-any-size.json"
    status, outcomes = checker_alone(stored, tmp_path / "others.json", old)
    (old_result,) = json.loads(old.read_text())["claims"]
    expected = {result.id: "replayed" for result in (*fresh_results(), *results)}
    assert (status, outcomes) == (0, expected | {old_result["id"]: "opened, not re-checked"})


@pytest.mark.parametrize("stride", [13, pytest.param(1, marks=pytest.mark.acceptance)])
def test_a_changed_proof_fails_unless_it_is_another_proof(stride):
    tried, survivors = Counter(), Counter()
    for result in fresh_results():
        original = result_to_json(result)["checksum"]
        for kind, place, proof in islice(mutants(result.finding.proof), 0, None, stride):
            changed = result_to_json(
                Result(result.claim, {result.reading: replace(result.finding, proof=proof)})
            )
            assert verify_stored(changed | {"checksum": original}).outcome == "wrong", (result.id, place)
            outcome = verify_stored(changed).outcome
            assert outcome == "wrong" or (outcome == "replayed" and re.fullmatch(SLACK, place)), (
                result.id,
                place,
            )
            tried[kind] += 1
            if outcome == "replayed":
                survivors[kind, re.split(r"[.:]", place)[0]] += 1
    print(f"tried {dict(tried)}; still proofs: {dict(survivors)}")
    assert tried.keys() == {"rule", "term", "integer", "name", "entry", "child"}
    assert survivors.total() <= tried.total() / 8


@pytest.fixture(scope="module")
def lines():
    return lines_by_package(fresh_results())


def test_replay_imports_only_the_checker(lines):
    assert lines.keys().isdisjoint({"prove", "search", "language", "certify", "report", "engine"})
    assert lines["kernel"] <= 6_000


def test_all_that_replay_imports_is_small(lines):
    assert lines.total() <= 17_000
