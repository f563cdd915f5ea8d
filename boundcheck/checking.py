"""One claim to its result: search a little, try to prove, then search in earnest."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from boundcheck.certify.evaluation import evaluation, false_assumption
from boundcheck.certify.examination import examine
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.evidence import Step, Violation
from boundcheck.claims.points import Witness, as_point, as_witness, show_witness
from boundcheck.claims.result import Finding, Result
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.conclusions import conclude
from boundcheck.errors import InputError
from boundcheck.existence import chosen, why_no_constant_works, with_values
from boundcheck.lowering.signals import Meter, OutOfTime
from boundcheck.narrowing import narrowed
from boundcheck.search.constants import ConstantSearch
from boundcheck.search.hunt import Hunt
from boundcheck.search.problem import Problem
from boundcheck.symbolic.term import Term
from boundcheck.symbolic.text import excerpt

# Work, in the meter's units.
_FIRST_LOOK = 200_000
_AFTER_PROOF = 150_000
_FULL_SEARCH = 2_200_000
_LARGE_SIZE = 20
_PROOF_SHARE = 0.4  # of the time that is left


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
    """
    if not isinstance(claim, Claim):
        raise TypeError(f"claim={claim!r} is not a Claim; make one with boundcheck.claim(id, show, ...)")
    if not timeout > 0 or not 0 < effort < math.inf:
        raise InputError(f"timeout={timeout!r} and effort={effort!r} must both be positive")
    if at is not None:
        claim = narrowed(claim, at)
    deadline = time.monotonic() + timeout
    findings: dict[str, Finding] = {}
    for name, statement in claim.readings.items():
        if isinstance(statement, Malformed):
            verdict = Verdict.ILL_POSED if statement.ill_posed else Verdict.UNDECIDED
            findings[name] = Finding(verdict, statement.reason)
            continue
        # Once one reading stands, the verdict no longer hangs on the others.
        is_settled = any(finding.verdict.stands for finding in findings.values())
        share = max(0.1, 1 / len(claim.readings)) if is_settled else 1
        inquiry = _Inquiry(statement, deadline, seed, effort * share * search, prove and claim.provable)
        with np.errstate(all="ignore"):
            findings[name] = inquiry.borrowed(list(findings.values())) or inquiry.finding()
    # A later reading's witness may defeat one that the search had left standing.
    for name, statement in claim.readings.items():
        if isinstance(statement, Statement) and findings[name].verdict in (Verdict.TESTED, Verdict.UNDECIDED):
            later = list(findings.values())[list(findings).index(name) + 1 :]
            findings[name] = (
                _Inquiry(statement, deadline, seed, effort, False).borrowed(later) or findings[name]
            )
    if claim.at:
        findings = {name: _at_values(claim.readings[name], f, claim.at) for name, f in findings.items()}
    return Result(claim, findings)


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


def _with_longer_loops(statement: Statement, witnesses: list[Witness]) -> Iterator[Witness]:
    """What fails after N steps under one reading often fails after a few times N under another."""
    for witness, factor, count in product(witnesses, (2, 4, 8), statement.counts):
        yield {**witness, count.name: factor * witness[count.name]}


class _Inquiry:
    """The work on one statement."""

    def __init__(
        self, statement: Statement, deadline: float, seed: int, effort: float, may_prove: bool
    ) -> None:
        self._statement, self._seed, self._effort, self._may_prove = statement, seed, effort, may_prove
        self._meter = Meter(deadline)
        self._capped = False
        self._remark = ""

    def borrowed(self, earlier: list[Finding]) -> Finding | None:
        """A refutation by a witness that another reading has already found, or by one much like it."""
        statement = self._statement
        known = {show_witness(v.witness): v.witness for f in earlier for v in (f.violation, f.worst) if v}
        names = {symbol.name for symbol in statement.variables}
        fitting = [
            witness for witness in known.values() if witness.keys() >= names and not statement.constants
        ]
        with suppress(OutOfTime), self._meter.at_most(_FULL_SEARCH / 2):
            for witness in (*fitting, *_with_longer_loops(statement, fitting[:1])):
                outcome = examine(statement, as_point(witness, statement.expanded.variables), self._meter)
                if isinstance(outcome, Violation):
                    return Finding(Verdict.REFUTED, violation=outcome)
        return None

    def finding(self) -> Finding:
        if not self._effort:
            finding = self._without_search()
        else:
            finding = self._with_constants() if self._statement.constants else self._without_constants()
        capped = self._capped or time.monotonic() > self._meter.deadline
        return replace(
            finding, capped=capped, reason=finding.reason or self._remark * (not finding.verdict.fails)
        )

    def _without_search(self) -> Finding:
        if not self._statement.constants and (proof := self._proof(self._statement)):
            return Finding(Verdict.PROVED, proof=proof)
        return Finding(
            Verdict.UNDECIDED, "no proof was found, and the search was off", "Switch the search on."
        )

    def _without_constants(self) -> Finding:
        hunt, proof = Hunt(Problem(self._statement), self._meter, self._seed), None
        try:
            hunt.run(_FIRST_LOOK * min(self._effort, 1))
            if hunt.found is None and hunt.judge.undefined is None:
                proof = self._proof(self._statement)
            if proof is not None:
                hunt.run(_AFTER_PROOF * self._effort)
            # A proof counts only once some point is known to meet the hypotheses.
            if proof is None or not hunt.judge.admissible:
                hunt.run(_FULL_SEARCH * self._effort * (1 if hunt.judge.undefined is None else 0.3))
        except OutOfTime:
            self._capped = True
        return conclude(hunt, proof, capped=self._capped)

    def _with_constants(self) -> Finding:
        if any(constant.args[0].op not in ("real", "int") for constant in self._statement.constants):
            return Finding(Verdict.UNDECIDED, "'exists' takes only numbers", "Give the array as a let.")
        search, proof = ConstantSearch(self._statement, self._meter, self._seed), None
        try:
            search.run(_FULL_SEARCH * self._effort * 0.6)
            if search.may_be_unbounded and (violation := search.refutation(_FULL_SEARCH * self._effort / 5)):
                return Finding(Verdict.REFUTED, why_no_constant_works(violation), violation=violation)
            proof = next(filter(None, map(self._proof_with, search.best.safe)), None)
        except OutOfTime:
            self._capped = True
        best = search.best
        if not best.values:
            reason = "each value of the constants that was tried fails somewhere, but not provably all"
            return Finding(Verdict.UNDECIDED, reason, "Name the constants, and the claim can be refuted.")
        if best.attained_at is None:
            self._remark = (
                "no point that was tried limits the constants, so the values given are only an example"
            )
        elif any(best.attained_at[size] >= _LARGE_SIZE for size in best.hunt.problem.sizes):
            self._remark = "the constants are set at large sizes, and larger ones may move them without end"
        return replace(
            conclude(best.hunt, proof, capped=self._capped),
            constants={symbol.name: float(f"{float(value):.6g}") for symbol, value in best.values.items()},
            attained_at=None if best.attained_at is None else as_witness(best.attained_at),
        )

    def _proof_with(self, values: dict[Term, Fraction]) -> Step | None:
        try:
            named = with_values(self._statement, values)
        except ValueError:
            return None
        proof = self._proof(named)
        return proof and chosen(proof, values)

    def _proof(self, statement: Statement) -> Step | None:
        if not self._may_prove:
            return None
        from boundcheck.prove.prover import prove

        now = time.monotonic()
        meter = Meter(now + (self._meter.deadline - now) * (_PROOF_SHARE if self._effort else 1))
        try:
            return prove(statement.expanded, meter)
        except OutOfTime:
            self._capped = True
        except Exception as error:  # a fault in one method should not cost the search's verdict
            self._remark = f"the attempt at a proof failed with {type(error).__name__}: {error}"
        return None
