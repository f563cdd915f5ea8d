"""The work on one statement: search a little, try to prove, then search in earnest."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import TYPE_CHECKING

from boundcheck.certify.examination import examine
from boundcheck.certify.existence import is_limiting, why_no_constant_defines_it, why_no_constant_works
from boundcheck.claims.claim import Verdict
from boundcheck.claims.evidence import Violation
from boundcheck.claims.points import Witness, as_point, as_witness, show_witness
from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Statement
from boundcheck.engine.choices import Choice, corners, edge_values, formulas, near_best, usual_values
from boundcheck.engine.lemmas import Usable, suggested_constants
from boundcheck.engine.verdict import conclude, proved, with_lemmas
from boundcheck.kernel.theorem import Derivation, ProofError, Theorem
from boundcheck.search.constants import ConstantSearch
from boundcheck.search.problem import Problem
from boundcheck.search.run import Search
from boundcheck.support.meter import Meter, OutOfTime
from boundcheck.terms.term import number

if TYPE_CHECKING:
    from boundcheck.prove.leftovers import Attempt

# Work, in the meter's units.
_FIRST_LOOK = 200_000
_AFTER_PROOF = 150_000
_FULL_SEARCH = 2_200_000
_LARGE_SIZE = 20
_PROOF_SHARE = 0.4  # of the time that is left
_SHARE_WITH_LEMMAS = 0.75
_MOST_EDGES = 6


def _with_longer_loops(statement: Statement, witnesses: list[Witness]) -> Iterator[Witness]:
    """What fails after N steps under one reading often fails after a few times N under another."""
    for witness, factor, count in product(witnesses, (2, 4, 8), statement.counts):
        yield {**witness, count.name: factor * witness[count.name]}


class Inquiry:
    def __init__(
        self,
        statement: Statement,
        deadline: float,
        seed: int,
        effort: float,
        may_prove: bool,
        lemmas: Sequence[Usable] = (),
    ) -> None:
        self._lemmas = lemmas
        self._derivations: list[
            Derivation
        ] = []  # the proofs that were found, outright or from unproved lemmas
        self._statement, self._seed, self._effort, self._may_prove = statement, seed, effort, may_prove
        self._meter = Meter(deadline)
        self._capped = False
        self._remarks: list[str] = []
        self._attempts: list[Attempt] = []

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
        elif not self._statement.constants:
            finding = self._without_constants()
        elif any(constant.args[0].op not in ("real", "int") for constant in self._statement.constants):
            finding = Finding(Verdict.UNDECIDED, "'exists' takes only numbers", "Give the array as a let.")
        elif self._statement.given:
            finding = self._with_dependent_constants()
        else:
            finding = self._with_constants()
        if self._derivations and not finding.verdict.fails:
            finding = with_lemmas(finding, self._derivations, self._lemmas)
        if finding.verdict == Verdict.TESTED and self._attempts and not self._derivations:
            finding = self._with_open_goal(finding)
        if not finding.reason and not finding.verdict.fails:
            finding = replace(finding, reason="; ".join(dict.fromkeys(self._remarks)))
        return replace(finding, capped=self._capped or time.monotonic() > self._meter.deadline)

    def _with_open_goal(self, finding: Finding) -> Finding:
        from boundcheck.engine.open_goals import open_goal

        leftovers = (each for attempt in self._attempts for each in attempt.leftovers(self._meter.deadline))
        with suppress(OutOfTime):
            return replace(finding, open_goal=open_goal(self._statement, leftovers, self._meter, self._seed))
        return finding

    def _without_search(self) -> Finding:
        if not self._statement.constants and (theorem := self._theorem({})):
            return proved(theorem)
        return Finding(
            Verdict.UNDECIDED, "no proof was found, and the search was off", "Switch the search on."
        )

    def _without_constants(self) -> Finding:
        search, theorem = Search(Problem(self._statement), self._meter, self._seed), None
        try:
            search.run(_FIRST_LOOK * min(self._effort, 1))
            if search.found is None and search.judge.undefined is None:
                theorem = self._theorem({})
            if theorem is not None:
                search.run(_AFTER_PROOF * self._effort)
            # A proof counts only once some point is known to meet the hypotheses.
            if theorem is None or not search.has_admissible_point():
                search.run(_FULL_SEARCH * self._effort * (1 if search.judge.undefined is None else 0.3))
        except OutOfTime:
            self._capped = True
        return conclude(search, theorem, capped=self._capped)

    def _with_constants(self) -> Finding:
        work, finding = _FULL_SEARCH * self._effort, None
        try:
            search = ConstantSearch(self._statement, self._meter, self._seed)
        except OutOfTime:
            return self._no_constants(None)
        try:
            search.run(0.6 * work)
            if search.may_be_unbounded and (failure := self._defeat(search, work / 5)):
                return failure
            candidates = near_best(search.best) or corners(self._statement)
            numbers = ({c: number(value) for c, value in each.items()} for each in candidates)
            choices = (*numbers, *suggested_constants(self._statement, self._lemmas))
            finding = next(filter(None, map(self._proved_with, choices)), None)
            if finding is None and search.best.values:
                if survivor := search.survivor(0.2 * work):
                    finding = conclude(survivor, None, capped=False)
                elif failure := self._defeat(search, work / 5):
                    return failure
            if finding is not None and not search.best.values:
                return finding
            if finding is not None:
                return self._with_best(finding, search)
        except OutOfTime:
            self._capped = True
        return finding or self._no_constants(search)

    def _defeat(self, search: ConstantSearch, work: float) -> Finding | None:
        if violation := search.refutation(work):
            return Finding(Verdict.REFUTED, why_no_constant_works(violation), violation=violation)
        if (undefined := search.undefined_point(work)) is None:
            return None
        witness, family = as_witness(undefined[0]), undefined[1]
        reason = why_no_constant_defines_it(witness, family)
        remedy = "Exclude this point with the domains or an assumption."
        return Finding(Verdict.ILL_POSED, reason, remedy, undefined_at=witness, undefined_along=family)

    def _no_constants(self, search: ConstantSearch | None) -> Finding:
        if self._capped or search is None:
            reason = "the cap on time came before any values of the constants had been tested"
            return Finding(Verdict.UNDECIDED, reason, "Raise --timeout, or name the constants.")
        if search.open_tie and search.best.values:
            return Finding(Verdict.UNDECIDED, search.open_tie, "Check that by hand, or name the constants.")
        fault = "fails or is undefined" if search.met_undefined_point else "fails"
        emptied = " or leaves no admissible point" if search.limits_the_points else ""
        reason = (
            f"each value of the constants that was tried {fault} somewhere{emptied}, but not provably all"
        )
        return Finding(Verdict.UNDECIDED, reason, "Name the constants, and the claim can be refuted.")

    def _with_best(self, finding: Finding, search: ConstantSearch) -> Finding:
        best, points = search.best, search.limiting_points()
        values = {symbol.name: float(f"{float(value):.6g}") for symbol, value in best.values.items()}
        limiting = next((p for p in points if is_limiting(self._statement, values, p)), None)
        if finding.verdict == Verdict.TESTED and search.moves_with_size:
            reason = "the constants that were needed kept moving as the sizes grew, so none may serve for all"
            remedy = "Bound the sizes, or name the constants."
            finding = replace(finding, verdict=Verdict.UNDECIDED, reason=reason, remedy=remedy)
        elif finding.verdict == Verdict.TESTED and search.fails_far_out():
            reason = "the constants that were found fail much further out, so none may serve for all"
            remedy = "Bound the variables, or name the constants."
            finding = replace(finding, verdict=Verdict.UNDECIDED, reason=reason, remedy=remedy)
        elif not search.is_limited and finding.verdict != Verdict.PROVED:
            self._remarks.append(
                "no point that was tried limits the constants, so those given are an example"
            )
        elif limiting and any(limiting[size] >= _LARGE_SIZE for size in search.problem.sizes):
            self._remarks.append(
                "the best constants seen are set at large sizes, and larger ones may move them"
            )
        return replace(finding, constants=values, attained_at=as_witness(limiting) if limiting else None)

    def _with_dependent_constants(self) -> Finding:
        """For all `given` there are constants. One value of those can refute it, and a formula prove it."""
        statement, findings = self._statement.expanded, dict[str, Finding]()
        with suppress(OutOfTime):
            if found := next(
                filter(
                    None,
                    map(
                        self._proved_with,
                        (*suggested_constants(statement, self._lemmas), *formulas(statement)),
                    ),
                ),
                None,
            ):
                return found
        trials = list(islice(usual_values(statement), 3))
        edges = (
            [point for point in edge_values(statement, trials[0]) if point not in trials] if trials else []
        )
        for point in (*trials, *edges[:_MOST_EDGES]):
            part = statement.with_values({symbol: number(value) for symbol, value in point.items()})
            effort = self._effort / (2 if point in trials else 8)
            inquiry = Inquiry(part, self._meter.deadline, self._seed, effort, may_prove=False)
            finding, values = inquiry.finding(), as_witness(point)
            if finding.violation:
                witness = {**values, **finding.violation.witness}
                violation = replace(finding.violation, witness=witness, link=self._statement.conclusion)
                return replace(finding, violation=violation)
            if finding.undefined_at is not None:
                return replace(finding, undefined_at={**values, **finding.undefined_at})
            findings[show_witness(values)] = finding
        if findings and all(finding.verdict.stands for finding in findings.values()):
            remark = f"constants were found for these values of the premises': {'; '.join(findings)}"
            return Finding(Verdict.TESTED, remark, coverage=next(iter(findings.values())).coverage)
        reason = "no constants were found that serve whatever the premises' constants are"
        return Finding(
            Verdict.UNDECIDED, reason, "Make the premises' constants variables, and name the claim's."
        )

    def _proved_with(self, choice: Choice) -> Finding | None:
        """Values that leave no point to speak of would make any conclusion true, so they do not count."""
        if (theorem := self._theorem(choice)) is None:
            return None
        search = Search(Problem(self._statement.expanded.with_values(choice)), self._meter, self._seed)
        with suppress(OutOfTime):
            search.run(_AFTER_PROOF * self._effort)
        finding = conclude(search, theorem, capped=self._capped)
        return finding if finding.verdict == Verdict.PROVED else None

    def _theorem(self, choice: Choice) -> Theorem | None:
        if not self._may_prove:
            return None
        from boundcheck.engine.proving import find_derivation, find_theorem

        now, share = time.monotonic(), _SHARE_WITH_LEMMAS if self._lemmas else _PROOF_SHARE
        meter = Meter(now + (self._meter.deadline - now) * (share if self._effort else 1))
        try:
            found = find_derivation(self._statement, choice, meter, self._lemmas, self._attempts)
            if found is not None and not isinstance(found, Theorem):
                self._derivations.append(found)
                found = find_theorem(self._statement, choice, meter, self._lemmas)
            if found is not None:
                self._derivations.append(found)
            return found
        except OutOfTime:
            self._capped = True
        except ProofError as error:
            self._remarks.append(f"a proof was found, but it does not replay, so it does not count: {error}")
        except Exception as error:  # a fault in one method should not cost the search's verdict
            self._remarks.append(f"the attempt at a proof failed with {type(error).__name__}: {error}")
        return None
