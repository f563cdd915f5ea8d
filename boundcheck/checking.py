"""One claim to its result: search a little, try to prove, then search in earnest."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from boundcheck.certify.examination import examine
from boundcheck.certify.outcomes import NotDefined
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.evidence import Step, Violation
from boundcheck.claims.points import Point, as_point, as_witness, show_witness
from boundcheck.claims.result import Finding, Result
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.errors import InputError
from boundcheck.existence import chosen, why_no_constant_works, with_values
from boundcheck.lowering.signals import Meter, OutOfTime
from boundcheck.search.constants import ConstantSearch
from boundcheck.search.hunt import Hunt
from boundcheck.search.judging import Counterexample
from boundcheck.search.problem import Problem
from boundcheck.search.refining import simplest, worst_and_mend
from boundcheck.search.shrinking import shrunk_undefined
from boundcheck.symbolic.term import Term

_FIRST_LOOK = 250_000  # work, in units of about a microsecond
_AFTER_PROOF = 200_000
_FULL_SEARCH = 2_200_000
_PROOF_SHARE = 0.45  # of the time that is left


class InternalError(RuntimeError):
    """A statement has both a proof and a counterexample, so boundcheck itself is at fault."""


def check(
    claim: Claim,
    *,
    seed: int = 0,
    timeout: float = 10,
    effort: float = 1,
    search: bool = True,
    prove: bool = True,
) -> Result:
    """Prove a claim, refute it, or say what was tried.

    `effort` scales the work of the search, which is what normally ends it; `timeout` is a cap in seconds.
    """
    if not timeout > 0 or not 0 < effort < math.inf:
        raise InputError(f"timeout={timeout!r} and effort={effort!r} must both be positive")
    deadline = time.monotonic() + timeout
    findings: dict[str, Finding] = {}
    for name, statement in claim.readings.items():
        if isinstance(statement, Malformed):
            findings[name] = Finding(
                Verdict.ILL_POSED if statement.ill_posed else Verdict.UNDECIDED, statement.reason
            )
            continue
        # Once one reading stands, the verdict no longer hangs on the others.
        share = max(0.15, 1 / len(claim.readings)) if any(f.verdict.stands for f in findings.values()) else 1
        inquiry = Inquiry(
            statement, deadline, seed, effort * share if search else 0, prove and claim.provable
        )
        findings[name] = inquiry.borrowed(list(findings.values())) or inquiry.finding()
    return Result(claim, findings)


class Inquiry:
    """The work on one statement."""

    def __init__(
        self, statement: Statement, deadline: float, seed: int, effort: float, may_prove: bool
    ) -> None:
        self.statement, self.seed, self.effort, self.may_prove = statement, seed, effort, may_prove
        self.meter = Meter(deadline)
        self.capped = False

    def borrowed(self, earlier: list[Finding]) -> Finding | None:
        """A refutation by a witness that another reading has already found."""
        known = [
            v.witness for finding in earlier for v in (finding.violation, finding.worst) if v is not None
        ]
        if self.statement.constants:
            return None
        try:
            for witness in {show_witness(witness): witness for witness in known}.values():
                if witness.keys() == {symbol.name for symbol in self.statement.variables}:
                    outcome = examine(
                        self.statement, as_point(witness, self.statement.expanded.variables), self.meter
                    )
                    if isinstance(outcome, Violation):
                        return Finding(Verdict.REFUTED, violation=outcome)
        except OutOfTime:
            pass
        return None

    def finding(self) -> Finding:
        finding = self._with_constants() if self.statement.constants else self._without_constants()
        return replace(finding, capped=self.capped)

    def _with_constants(self) -> Finding:
        if any(constant.args[0].op not in ("real", "int") for constant in self.statement.constants):
            return Finding(
                Verdict.UNDECIDED,
                "only numbers can be searched for under 'exists'",
                "Give the matrix or list as a let.",
            )
        search, proof = ConstantSearch(self.statement, self.meter, self.seed), None
        try:
            search.run(_FULL_SEARCH * self.effort)
            violation = search.refutation(_FULL_SEARCH * self.effort / 4) if search.may_be_unbounded else None
            if violation is not None:
                return Finding(Verdict.REFUTED, why_no_constant_works(violation), violation=violation)
            proof = next(filter(None, map(self._proof_with, search.best.safe)), None)
            search.best.hunt.probe()
        except OutOfTime:
            self.capped = True
        best = search.best
        if not best.values:
            reason = "every value of the constants that was tried is defeated by some point, but nothing shows that all values are"
            return Finding(Verdict.UNDECIDED, reason, "Name the constants, and the claim can be refuted.")
        constants = {symbol.name: float(f"{float(value):.6g}") for symbol, value in best.values.items()}
        finding = self.conclude(best.hunt, proof)
        remark = "" if best.attained_at else "no point that was tried limits the constants"
        attained_at = best.attained_at and as_witness(best.attained_at)
        return replace(finding, reason=finding.reason or remark, constants=constants, attained_at=attained_at)

    def _proof_with(self, values: dict[Term, Fraction]) -> Step | None:
        try:
            named = with_values(self.statement, values)
        except ValueError:
            return None
        proof = self.proof(named)
        return proof and chosen(proof, values)

    def _without_constants(self) -> Finding:
        hunt, proof = Hunt(Problem(self.statement), self.meter, self.seed), None
        try:
            hunt.run(_FIRST_LOOK * min(self.effort, 1))
            if hunt.found is None and hunt.judge.undefined is None:
                proof = self.proof(self.statement)
            rest = _AFTER_PROOF if proof else _FULL_SEARCH * (0.3 if hunt.judge.undefined else 1)
            hunt.run(rest * self.effort)
        except OutOfTime:
            self.capped = True
        return self.conclude(hunt, proof)

    def proof(self, statement: Statement) -> Step | None:
        if not self.may_prove:
            return None
        from boundcheck.prove.prover import prove

        now = time.monotonic()
        meter = Meter(now + (self.meter.deadline - now) * (_PROOF_SHARE if self.effort else 1))
        try:
            proof = prove(statement.expanded, meter)
        except OutOfTime:
            proof = None
        self.capped |= proof is None and time.monotonic() > meter.deadline
        return proof

    def conclude(self, hunt: Hunt, proof: Step | None) -> Finding:
        judge, ledger = hunt.judge, hunt.explorer.ledger
        against = hunt.found.point if hunt.found else judge.undefined
        if proof is not None and against is not None:
            place = show_witness(as_witness(against))
            raise InternalError(f"`{self.statement.conclusion}` was proved, yet it fails at {place}")
        if hunt.found is not None and not self.statement.constants:
            return self._refuted(hunt, hunt.found)
        if judge.undefined is not None:
            return self._ill_posed(hunt, judge.undefined)
        coverage = ledger.coverage(judge.held)
        # An equation may have solutions, but no rational ones to show for it.
        is_met = bool(judge.admissible) or (ledger.admissible > 0 and hunt.problem.has_equations)
        if proof is not None and (is_met or not self.effort):
            return Finding(Verdict.PROVED, proof=proof, coverage=coverage if self.effort else None)
        if judge.doubt:
            return Finding(
                Verdict.UNDECIDED,
                judge.doubt,
                "Check that point by hand, or restate the claim so that it can be computed exactly.",
                coverage=coverage,
            )
        if is_met and coverage.points:
            return Finding(Verdict.TESTED, coverage=coverage)
        return Finding(Verdict.UNDECIDED, *self._why_nothing_was_tested(hunt))

    def _refuted(self, hunt: Hunt, found: Counterexample) -> Finding:
        worst, mend = found, None
        try:
            found = simplest(hunt, found)
            worst, mend = worst_and_mend(hunt, found)
        except OutOfTime:
            self.capped = True
        return Finding(Verdict.REFUTED, violation=found.violation, worst=worst.violation, mend=mend)

    def _ill_posed(self, hunt: Hunt, point: Point) -> Finding:
        with suppress(OutOfTime):
            point = shrunk_undefined(hunt.judge, point, _FIRST_LOOK / 3)
        outcome = examine(self.statement, point, Meter())
        assert isinstance(outcome, NotDefined)
        reason = f"it is undefined at an admissible point: {outcome.reason}"
        remedy = "Exclude this point with the domains or an assumption."
        return Finding(Verdict.ILL_POSED, reason, remedy, undefined_at=as_witness(point))

    def _why_nothing_was_tested(self, hunt: Hunt) -> tuple[str, str]:
        if not self.effort:
            return "no proof was found, and the search was switched off", "Switch the search on."
        if self.capped:
            return "the cap on time came before any point was decided", "Raise --timeout, or bound the sizes."
        if hunt.judge.obstacle:
            return f"no point could be evaluated: {hunt.judge.obstacle}", "Bound the sizes and the numbers."
        return (
            f"no point met the domains and assumptions ({hunt.explorer.ledger.drawn:,} were tried)",
            "Check that the assumptions do not contradict each other, or build them into the domains or a let.",
        )
