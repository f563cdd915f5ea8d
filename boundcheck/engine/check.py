"""One claim to its result, reading by reading."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from boundcheck.certify.constants import is_undefined_for_every_value
from boundcheck.certify.evaluation import evaluation, false_assumption
from boundcheck.claims.claim import Claim, Reading, Verdict
from boundcheck.claims.drafts import withheld
from boundcheck.claims.evidence import Violation
from boundcheck.claims.points import Witness, as_point
from boundcheck.claims.result import Finding, Result
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.engine.conditions import holds_if
from boundcheck.engine.inquiry import Inquiry
from boundcheck.engine.lemmas import Usable, cited, from_reasoning
from boundcheck.engine.narrowing import narrowed
from boundcheck.engine.schedule import Task, in_order
from boundcheck.support.errors import InputError
from boundcheck.support.meter import Meter
from boundcheck.terms.text import excerpt

_SPECIAL_CASE = "only a special case was searched, in which the random recurrences have one or two outcomes"
# By settings, for as long as a claim lives, so that a lemma is not checked anew for each claim that uses it.
_EARLIER: defaultdict[object, WeakKeyDictionary[Claim, Mapping[str, Finding]]] = defaultdict(
    WeakKeyDictionary
)


def check(
    claim: Claim,
    *,
    at: Mapping[str, Any] | str | None = None,
    seed: int = 0,
    timeout: float = 10,
    effort: float = 1,
    search: bool = True,
    prove: bool = True,
) -> Result:
    """Prove a claim, refute it, or say what was tried.

    `effort` scales the work of the search, which is what normally ends it; `timeout` is a cap in seconds.
    `at` fixes variables, as in `at={"T": 3, "g": [1, -1, "1/2"]}`, and the result is about those values.
    Its lemmas are checked first, each with a `timeout` of its own.
    """
    if not isinstance(claim, Claim):
        raise TypeError(f"claim={claim!r} is not a Claim; make one with boundcheck.claim(id, show, ...)")
    if not timeout > 0 or not 0 < effort < math.inf:
        raise InputError(f"timeout={timeout!r} and effort={effort!r} must both be positive")
    if at is not None:
        claim = narrowed(claim, at)
    work = partial(perform, seed=seed, timeout=timeout, effort=effort, search=search, prove=prove)

    def run(tasks: Sequence[Task]) -> Iterator[tuple[Task, Mapping[str, Finding]]]:
        return ((task, work(task)) for task in tasks)

    earlier = _EARLIER[seed, timeout, effort, search, prove]
    known = {
        other: Result(other, findings) for other, findings in earlier.copy().items() if other is not claim
    }
    results = {result.claim: result for result in in_order([claim], run, known, prove=prove)}
    for each, result in results.items():
        if not any(finding.capped for finding in result.findings.values()):
            earlier[each] = result.findings
    return results[claim]


def perform(
    task: Task, *, seed: int, timeout: float, effort: float, search: bool, prove: bool
) -> Mapping[str, Finding]:
    """Replaying the proofs of the lemmas does not count against the claim's time."""
    claim, others = task.claim, task.others
    lemmas = {name: cited(claim, name, others) for name in claim.readings}
    if task.is_second_try:
        lemmas = {name: [*from_reasoning(claim, name, others), *lemmas[name]] for name in lemmas}
    deadline = time.monotonic() + timeout

    def checked(effort: float) -> Result:
        return _Checker(deadline, seed, effort, prove, others, {claim: lemmas}).result(claim)

    if not search:
        return checked(0).findings
    is_conditional = task.is_second_try and not any(all(x.theorem for x in each) for each in lemmas.values())
    # The search has been made. It is run again only to go with a proof, which may be about no point.
    if is_conditional and (result := checked(0)).verdict != Verdict.PROVED:
        return result.findings
    return checked(effort).findings


class _Checker:
    def __init__(
        self,
        deadline: float,
        seed: int,
        effort: float,
        prove: bool,
        others: Mapping[str, Result],
        lemmas: Mapping[Claim, Mapping[str, Sequence[Usable]]],
    ) -> None:
        self._deadline, self._seed, self._effort, self._prove = deadline, seed, effort, prove
        self._others, self._lemmas = others, lemmas
        self._results: dict[Claim, Result] = {}

    def result(self, claim: Claim) -> Result:
        if claim.id in self._others and claim not in self._lemmas:
            return self._others[claim.id]
        if claim not in self._results:
            findings = self._findings(claim)
            if claim.at:
                findings = {
                    name: _at_values(claim.readings[name], f, claim.at) for name, f in findings.items()
                }
            result = Result(claim, {name: withheld(claim, finding) for name, finding in findings.items()})
            self._results[claim] = self._with_conditions(result)
        return self._results[claim]

    def _with_conditions(self, result: Result) -> Result:
        claim, statement, finding = result.claim, result.statement, result.finding
        if not finding.needs_context or claim.at or isinstance(statement, Malformed):
            return result

        def search(narrower: Statement) -> Finding:
            finding = Inquiry(
                narrower, self._deadline, self._seed, self._effort / 4, may_prove=False
            ).finding()
            return Finding(Verdict.UNDECIDED) if finding.capped else finding

        with np.errstate(all="ignore"):
            finding = replace(finding, holds_if=holds_if(claim, statement, finding, search))
        return Result(claim, {**result.findings, result.reading: finding})

    def _findings(self, claim: Claim) -> dict[str, Finding]:
        findings: dict[str, Finding] = {}
        for name, statement in claim.readings.items():
            if isinstance(statement, Malformed):
                verdict = Verdict.ILL_POSED if statement.ill_posed else Verdict.UNDECIDED
                findings[name] = Finding(verdict, statement.reason)
                continue
            # Once one reading stands, the verdict no longer hangs on the others.
            one_stands = any(finding.verdict.stands for finding in findings.values())
            effort = self._effort * (max(0.1, 1 / len(claim.readings)) if one_stands else 1)
            may_prove, lemmas = self._prove and claim.provable, self._lemmas.get(claim, {}).get(name, ())
            inquiry = Inquiry(statement, self._deadline, self._seed, effort, may_prove, lemmas)
            with np.errstate(all="ignore"):
                finding = inquiry.borrowed(list(findings.values())) or inquiry.finding()
            if (
                claim.role != "statement"
                and claim.uses
                and _is_undefined_in_an_assumption(statement, finding)
            ):
                reason = "a premise has no value at some points, and those could not be set apart"
                finding = Finding(Verdict.UNDECIDED, reason, "State in the premise where it is defined.")
            if finding.verdict == Verdict.TESTED and not claim.provable:
                finding = replace(finding, reason="; ".join(filter(None, (_SPECIAL_CASE, finding.reason))))
            findings[name] = self._unmixed(finding, claim.relies_on.get(name, ()))
        # A later reading's witness may defeat one that the search had left standing.
        for position, (name, statement) in enumerate(claim.readings.items()):
            is_open = findings[name].verdict in (Verdict.TESTED, Verdict.UNDECIDED)
            if isinstance(statement, Statement) and is_open:
                inquiry = Inquiry(statement, self._deadline, self._seed, self._effort, may_prove=False)
                findings[name] = inquiry.borrowed(list(findings.values())[position + 1 :]) or findings[name]
        return {name: self._given(claim.lemmas.get(name, ()), finding) for name, finding in findings.items()}

    def _given(self, lemmas: Sequence[Reading], finding: Finding) -> Finding:
        """A witness need not meet a lemma that was taken as a general truth, if that is none."""
        if not finding.verdict.fails:
            return finding
        for lemma, reading in lemmas:
            if (verdict := self.result(lemma).findings[reading].verdict).fails:
                reason = f"it fails without {lemma.id}, which was taken as a general truth but is {verdict}"
                return Finding(Verdict.UNDECIDED, reason, f"State {lemma.id} in this claim's variables.")
        return finding

    def _unmixed(self, finding: Finding, relied_on: Sequence[Reading]) -> Finding:
        """Reasoning from one reading of a claim may not borrow the verdict that another reading earns it."""
        for other, reading in relied_on:
            if not finding.verdict.stands:
                break
            result = self.result(other)
            own = result.findings[reading].verdict
            if result.verdict.fails or (own.stands and own == result.verdict):
                continue
            reason = f"it rests on the reading '{reading}' of {other.id}, which is {own}"
            if own.stands:
                unproved = replace(finding, verdict=Verdict.TESTED, proof=None, proved_constants={})
                unproved = unproved if finding.rests_on else replace(unproved, lemmas=())
                finding = replace(unproved, reason=f"{reason}, not proved")
            else:
                finding = Finding(Verdict.UNDECIDED, reason, f"Keep one reading of {other.id}.")
        return finding


def _is_undefined_in_an_assumption(statement: Statement, finding: Finding) -> bool:
    if finding.undefined_at is None:
        return False
    point = as_point(finding.undefined_at, statement.expanded.variables)
    return is_undefined_for_every_value(statement.hypotheses, point, finding.undefined_along, Meter())


def _at_values(statement: Statement | Malformed, finding: Finding, at: Witness) -> Finding:
    """The finding with the fixed values in each of its points, and with the sides if nothing is left free."""
    if isinstance(statement, Malformed):
        return finding

    def whole(violation: Violation | None) -> Violation | None:
        return violation and replace(violation, witness={**at, **violation.witness})

    if not finding.verdict.fails and (missed := false_assumption(statement)) is not None:
        reason = f"it says nothing about these values, since the assumption {excerpt(missed)} is false"
        finding = Finding(Verdict.UNDECIDED, reason, "Choose values that meet the assumptions.")
    mend = finding.mend
    return replace(
        finding,
        violation=whole(finding.violation),
        worst=whole(finding.worst),
        mend=replace(mend, witness={**at, **mend.witness}) if mend and mend.witness is not None else mend,
        undefined_at=None if finding.undefined_at is None else {**at, **finding.undefined_at},
        evaluation=evaluation(statement),
    )
