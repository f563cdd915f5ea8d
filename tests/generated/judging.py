"""Holding boundcheck's verdicts against the interpreter. Only this file imports boundcheck."""

import json
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pytest

from boundcheck import InputError, Result, check
from boundcheck.claims.result import Finding
from boundcheck.claims.storage import result_to_json
from boundcheck.engine.verify.results import verify_stored
from boundcheck.language.claim_files import paper_from
from boundcheck.prove import prover
from tests.generated.arithmetic import Unknown
from tests.generated.interpreter import Outcome, Place, outcome, outcome_of_witness, points
from tests.generated.trees import Case

_EFFORT = 0.004
# Allowances of work that `effort` does not scale. These claims are tiny, and seldom gain from more.
_ALLOWANCES = {"WORK_PER_GOAL": 40_000, "VISIT": 4_000, "SHORT_VISIT": 2_000, "_WORK": 3_000}
_TIMEOUT = 30
MISREAD = "misread"  # the claim is well formed, yet it is refused or its shapes are said to disagree
_FAILS = (Outcome.FALSE, Outcome.UNDEFINED)


class Fault(NamedTuple):
    kind: str
    detail: str


@dataclass
class Judgement:
    verdicts: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


@contextmanager
def _small_allowances() -> Iterator[None]:
    """Only in the search and the prover's driver, which are not trusted in any case."""
    modules = [prover, *(each for name, each in sys.modules.items() if name.startswith("boundcheck.search."))]
    with pytest.MonkeyPatch.context() as patch:
        for module in modules:
            for name in _ALLOWANCES.keys() & vars(module).keys():
                patch.setattr(module, name, _ALLOWANCES[name])
        yield


def judge(case: Case) -> Judgement:
    judgement = Judgement()
    try:
        with _small_allowances():
            claims = paper_from(tomllib.loads(str(case)), "generated").checks()
            results = {claim.id: check(claim, effort=_EFFORT, timeout=_TIMEOUT) for claim in claims}
            # A counterexample keeps a claim from the prover, which must not be fooled on its own either.
            own = results[case.id]
            unaided = check(own.claim, search=False, timeout=_TIMEOUT) if own.verdict.fails else None
            stored = [verify_stored(json.loads(json.dumps(result_to_json(r)))) for r in results.values()]
    except InputError as error:
        return Judgement(["refused"], [Fault(MISREAD, str(error))])
    except Exception as error:
        return Judgement(["error"], [Fault(f"internal {type(error).__name__}", str(error))])
    judgement.verdicts = [str(result.verdict) for result in results.values()]
    judgement.faults = [Fault("not verified", f"{each.id}: {each.problem}") for each in stored if not each.ok]
    for each in filter(None, (case.premise, case)):
        judgement.faults += faults_in(each, results[each.id])
    if unaided is not None:
        judgement.faults += [Fault(f"{kind}, without search", why) for kind, why in faults_in(case, unaided)]
    judgement.faults += _faults_in_reasoning(case, results)
    return judgement


def faults_in(case: Case, result: Result) -> Iterator[Fault]:
    for reading, finding in zip(case.readings(), result.findings.values(), strict=True):
        if "failed with" in finding.reason:
            yield Fault("internal error", finding.reason)
        if finding.verdict == "ill-posed" and finding.undefined_at is None:
            yield Fault(MISREAD, finding.reason)
            continue
        with suppress(Unknown):
            if objection := _OBJECTIONS[str(finding.verdict)](reading, finding):
                yield Fault(f"wrongly {finding.verdict}", objection)


def _survey(case: Case, constants: dict[str, Any]) -> tuple[dict[Outcome, dict], bool]:
    """A point for each outcome that occurs, and whether every point was decided."""
    found, is_all = points(case.having("variable"), constants)
    seen = {outcome(case, point): point for point in reversed(found)}
    return seen, is_all and Outcome.UNKNOWN not in seen


def _failure(seen: dict[Outcome, dict]) -> str | None:
    return next((f"it is {kind} at {_shown(seen[kind])}" for kind in _FAILS if kind in seen), None)


def _shown(point: dict[str, Any]) -> str:
    def text(value: Any) -> str:
        return str(value) if isinstance(value, int | Fraction) else f"[{', '.join(map(text, value))}]"

    return ", ".join(f"{name} = {text(value)}" for name, value in point.items()) or "its only point"


def _choices(case: Case) -> tuple[list[dict], bool]:
    return points(case.having("constant"), {})


def truth(case: Case) -> bool | None:
    """Whether it is true and defined throughout under some reading, or None if that cannot be told."""
    is_certain = True
    for reading in case.readings():
        choices, is_every_choice = _choices(reading)
        is_certain &= is_every_choice
        for constants in choices:
            seen, is_all = _survey(reading, constants)
            if not _failure(seen):
                if is_all:
                    return True
                is_certain = False
    return False if is_certain else None


def _against_proof(case: Case, finding: Finding) -> str | None:
    constants = {}
    for name, domain in (node.parts for node in case.having("constant")):
        constants[name] = Fraction(finding.proved_constants[name])
        if Place.at({})(domain).read(constants[name]) is None:
            return f"its {name} = {constants[name]} is not in {domain}"
    return _failure(_survey(case, constants)[0])


def _against_test(case: Case, finding: Finding) -> str | None:
    if finding.coverage.sampled or not all(points(case.having("variable"), c)[1] for c in _choices(case)[0]):
        return None
    return _failure(_survey(case, _choices(case)[0][0])[0]) if truth(case) is False else None


def _against_witness(case: Case, finding: Finding) -> str | None:
    expected = _FAILS if case.having("constant") else (Outcome.FALSE,)
    for violation in filter(None, (finding.violation, finding.worst)):
        for constants in _choices(case)[0]:
            found, point = _along(case, {**violation.witness, **constants}, violation.family, expected)
            if found not in (*expected, Outcome.UNKNOWN):
                return f"it is {found} at {_shown(point)}"
    return None


def _against_ill_posed(case: Case, finding: Finding) -> str | None:
    family = getattr(finding, "undefined_along", {})  # the first release has none, and is judged too
    for constants in _choices(case)[0]:
        found, point = _along(case, {**finding.undefined_at, **constants}, family, (Outcome.UNDEFINED,))
        # A constant in a domain may exclude this point, and leave another at which it is undefined.
        if found == Outcome.EXCLUDED and constants and Outcome.UNDEFINED in _survey(case, constants)[0]:
            continue
        if found not in (Outcome.UNDEFINED, Outcome.UNKNOWN):
            return f"it is {found} at {_shown(point)}, yet: {finding.reason}"
    return None


def _along(case: Case, witness: dict, family: dict, expected: tuple) -> tuple[Outcome, dict]:
    """The outcome at a witness, or far along the family of points that is said to defeat every constant."""
    for t in (Fraction(10**3), Fraction(10**12)):
        point = dict(witness)
        for name, drift in family.items():
            anchor, value = Fraction(drift.anchor), np.array(witness[name], dtype=object)
            point[name] = np.asarray(anchor + (value - anchor) * t**drift.power).tolist()
        if (found := outcome_of_witness(case, point)) in (*expected, Outcome.UNKNOWN):
            break
    return found, point


_OBJECTIONS = {
    "proved": _against_proof,
    "tested": _against_test,
    "undecided": lambda case, finding: None,
    "refuted": _against_witness,
    "ill-posed": _against_ill_posed,
}


def _faults_in_reasoning(case: Case, results: dict[str, Result]) -> Iterator[Fault]:
    """Proved reasoning from a true premise cannot end in a false claim."""
    proved = {
        name.partition("/")[2] for name, each in results.items() if "/" in name and each.verdict == "proved"
    }
    if "inference" not in proved and not proved >= {"base", "step"}:
        return
    if case.premise and not (truth(case.premise) or results[case.premise.id].verdict == "proved"):
        return
    if results[case.id].verdict == "refuted" or truth(case) is False:
        yield Fault("wrong reasoning", f"the claim fails, yet these are proved: {', '.join(sorted(proved))}")
