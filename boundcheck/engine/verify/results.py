"""Re-checking the evidence in a stored result, without searching and without the files that it came from."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from boundcheck.certify.agreement import reads_as
from boundcheck.certify.constants import defeat_every_value, is_undefined_for_every_value
from boundcheck.certify.evaluation import evaluation
from boundcheck.certify.examination import MAX_ERROR, PRECISIONS, examine
from boundcheck.certify.outcomes import Holds, NotDefined
from boundcheck.certify.ratios import BEYOND, covering, ratio_at
from boundcheck.certify.second_opinion import second_opinion
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.evidence import Coverage, Mend, Step, Violation
from boundcheck.claims.points import Point, Witness, as_point, witness_to_json
from boundcheck.claims.result import CHOICE, Finding, Result
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.claims.storage import DAMAGE, Json, checksum, result_from_json, stored_readings
from boundcheck.engine.existence import (
    chosen,
    is_limiting,
    obligations,
    why_no_constant_defines_it,
    why_no_constant_works,
)
from boundcheck.engine.narrowing import fixed_entries
from boundcheck.kernel.rule import RULES, Proof
from boundcheck.kernel.theorem import ProofError, Theorem
from boundcheck.language.claims import claim, expression
from boundcheck.support.errors import InputError
from boundcheck.support.meter import Meter
from boundcheck.terms.numbering import RENUMBERED, is_renumbered
from boundcheck.terms.term import Term, number

# Only a result that was written with a checksum has these in its coverage.
_LATER_COVERAGE = {"ranges", "ties", "undecided", "exhaustive", "rigorous", "smallest_probability"}


class EvidenceError(ValueError):
    pass


@dataclass(frozen=True)
class Verification:
    id: str
    verdict: str
    ok: bool
    checked: tuple[str, ...] = ()  # the kinds of evidence that passed
    problem: str = ""
    damaged: bool = False  # it could not be read, which says nothing about its verdict


def verify_stored(stored: Json) -> Verification:
    """One entry of a result file's `claims`."""
    return attempt(stored, lambda: _evidence(stored))


def attempt(stored: Json, evidence: Callable[[], Iterable[str]]) -> Verification:
    name, verdict = str(stored.get("id")), str(stored.get("verdict"))
    try:
        return Verification(name, verdict, True, tuple(dict.fromkeys(evidence())))
    except EvidenceError as error:
        return Verification(name, verdict, False, problem=str(error))
    except DAMAGE as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        return Verification(name, verdict, False, problem=f"the result is damaged: {cause}", damaged=True)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise EvidenceError(problem)


def _evidence(stored: Json) -> Iterator[str]:
    result = result_from_json(stored)
    verdicts = [entry["verdict"] for entry in stored.get("readings", [stored])]
    require(
        result.reading == stored["reading"] and verdicts == [f.verdict for f in result.findings.values()],
        "its verdict is not that of its most favourable reading",
    )
    for name, entry in stored_readings(stored).items():
        try:
            _verify_wording(result, name, entry)
            yield from verify_finding(result.claim.readings[name], result.findings[name], result.claim.at)
        except EvidenceError as error:
            place = f"reading '{name}': " if len(result.findings) > 1 else ""
            raise EvidenceError(f"{place}{error}") from None
    has_tree = any(isinstance(statement, Statement) for statement in result.claim.readings.values())
    require(has_tree or not stored["terms"], "it holds the terms of a statement that it says cannot be built")
    require(result.claim.provable or result.verdict != Verdict.PROVED, "a special case is called a proof")
    _verify_fixed_values(result.claim)
    # Results from before there was a checksum are held to everything above.
    require(
        stored.get("checksum", checksum(stored)) == checksum(stored),
        "it has been edited since it was written: its checksum does not match",
    )
    require(
        "checksum" in stored or _LATER_COVERAGE.isdisjoint(stored.get("coverage", ())),
        "it has been edited since it was written: its checksum is gone",
    )


def _verify_fixed_values(narrowed: Claim) -> None:
    """A variable that no reading uses leaves no trace, so any value will do for it."""
    statements = [each for each in narrowed.readings.values() if isinstance(each, Statement)]
    for name, value in narrowed.at.items():
        meanings = [entries for each in statements for entries in fixed_entries(each, name)]
        given = np.array(value, dtype=object).ravel().tolist()
        require(not meanings or not given or given in meanings, f"{name} was not fixed at the value shown")


def _verify_wording(result: Result, reading: str, entry: Json) -> None:
    """That the text for readers says what the trees say."""
    statement, finding = result.claim.readings[reading], result.findings[reading]
    if isinstance(statement, Statement):
        require(
            statement.as_text() == entry["statement"], "the statement shown is not the one that was checked"
        )
        names = [symbol.name for symbol in (*statement.constants, *statement.variables)]
        require(len(set(names)) == len(names), "two of its variables have one name, so the text misleads")
        if finding.verdict != Verdict.UNDECIDED and any(map(is_renumbered, statement.walk())):
            _require_one_meaning(entry["statement"])
    for key, violation in (("violation", finding.violation), ("worst", finding.worst)):
        require(
            violation is None or entry[key]["fails"] == str(violation.link),
            "the witness breaks another part of the statement than the one named",
        )
    parts = [row["part"] for row in entry.get("evaluation", ())]
    require(parts == [str(row.link) for row in finding.evaluation], "the parts shown are not those evaluated")
    proved = witness_to_json(finding.proved_constants)
    require(
        entry.get("proved_constants", proved) == proved, "the constants called proved are not the proof's"
    )


def _require_one_meaning(written: Json) -> None:
    """An earlier release read a subscript on a renumbered list in one of its two ways, without saying so."""
    try:
        again = claim("stored", **written).default
        refusal = again.reason if isinstance(again, Malformed) else ""
    except InputError as error:  # no fault in itself: a statement from Python need not be readable as text
        refusal = str(error)
    require(RENUMBERED not in refusal, f"its statement has two meanings: {RENUMBERED}")


def verify_finding(
    statement: Statement | Malformed, finding: Finding, fixed: Witness | None = None
) -> Iterator[str]:
    """Yields a word on each piece of evidence that passes, and raises `EvidenceError` at one that fails."""
    _require_fitting_evidence(finding, is_malformed=isinstance(statement, Malformed))
    if isinstance(statement, Malformed):
        yield from _verify_malformed(statement)
        return
    rechecker = _Rechecker(statement, fixed or {})
    if finding.violation is not None:
        yield rechecker.violation(finding.violation, "witness")
        require(
            not statement.constants or finding.reason == why_no_constant_works(finding.violation),
            "the reason given is not what the witness shows",
        )
        if finding.worst is not None and finding.worst != finding.violation:
            rechecker.violation(finding.worst, "worst violation")
            require(finding.worst.relative >= finding.violation.relative, "the worst violation is the milder")
        if finding.mend is not None:
            rechecker.mend(finding.mend, [finding.violation, finding.worst or finding.violation])
    if finding.undefined_at is not None:
        yield rechecker.undefined(finding, finding.undefined_at)
    if finding.proof is not None:
        yield rechecker.proof(finding.proof)
    if finding.coverage is not None:
        rechecker.coverage(finding.coverage)
    if finding.constants or finding.attained_at is not None:
        rechecker.best_constants(finding)
    if finding.evaluation:
        rechecker.evaluation(finding)
        yield "values"


def _require_fitting_evidence(finding: Finding, *, is_malformed: bool) -> None:
    main = {
        Verdict.PROVED: finding.proof,
        Verdict.REFUTED: finding.violation,
        Verdict.ILL_POSED: finding.undefined_at,
    }
    for verdict, piece in main.items():
        if piece is not None and (finding.verdict != verdict or is_malformed):
            raise EvidenceError(f"it is called {finding.verdict}, but its evidence is for {verdict}")
        if (
            piece is None
            and finding.verdict == verdict
            and not (is_malformed and verdict == Verdict.ILL_POSED)
        ):
            raise EvidenceError(f"it is called {verdict} without the evidence for that")
    if finding.violation is None and (finding.worst or finding.mend):
        raise EvidenceError(f"it is called {finding.verdict}, but its evidence is for {Verdict.REFUTED}")
    if finding.verdict == Verdict.TESTED and (is_malformed or finding.coverage is None):
        raise EvidenceError("it is called tested without an account of what was tried")


def _verify_malformed(statement: Malformed) -> Iterator[str]:
    """Its text is read again. One that was stored without its declarations leaves nothing to check."""
    if not statement.ill_posed or not statement.declarations:
        return
    try:
        rebuilt = claim("stored", statement.show, **statement.declarations).default
    except InputError as error:
        raise EvidenceError(f"its statement cannot be read: {error}") from None
    if not isinstance(rebuilt, Malformed):
        raise EvidenceError("it is called ill-posed, but its shapes agree")
    # The place that comes first depends on how the file was laid out.
    cause = rebuilt.reason.rpartition(": ")[2]
    require(statement.reason.endswith(cause), "the reason given is not why its shapes disagree")
    yield "shapes that disagree"


class _Rechecker:
    """Each method raises `EvidenceError` unless its piece of evidence holds for the statement."""

    def __init__(self, statement: Statement, fixed: Witness) -> None:
        self._statement, self._fixed = statement, fixed

    def _point(self, witness: Witness, constants: Sequence[Term] = ()) -> Point:
        point = as_point(witness, (*constants, *self._statement.expanded.variables))
        names = {symbol.name for symbol in point}
        for name, value in witness.items():
            require(
                name in names or name in self._fixed, f"it gives a value for {name}, which is no variable"
            )
            require(
                self._fixed.get(name, value) == value, f"{name} is not at the value at which it was fixed"
            )
        return point

    def violation(self, stored: Violation, role: str) -> str:
        point = self._point(stored.witness)
        if self._statement.constants:
            require(all(abs(drift.power) == 1 for drift in stored.family.values()), "a drift is not t or 1/t")
            found = defeat_every_value(self._statement, point, stored.family, Meter())
            if found is None:
                raise EvidenceError(f"the {role} does not defeat every value of the constants")
            require(found == replace(stored, witness=found.witness), f"the {role} is misdescribed")
            return "witness, for every constant"
        require(not stored.family, f"the {role} has a family, though there is no constant to defeat")
        require(stored.precision in PRECISIONS, f"the {role} was not certified at {stored.precision} bits")
        if stored.sampling is not None:
            require(
                0 < stored.sampling.error <= MAX_ERROR, f"the sample's chance of error is over {MAX_ERROR}"
            )
        outcome = examine(
            self._statement, point, Meter(), precisions=(stored.precision,), sampling=stored.sampling
        )
        if not isinstance(outcome, Violation):
            cause = "the statement holds there" if isinstance(outcome, Holds) else outcome.reason
            raise EvidenceError(f"the {role} is no counterexample: {cause}")
        _require_same_failure(stored, outcome, role)
        opinion = second_opinion(outcome, point)
        require(opinion != "disagrees", f"mpmath finds other values for the two sides at the {role}")
        return (
            f"witness ({outcome.method}, mpmath agrees)"
            if opinion == "agrees"
            else f"witness ({outcome.method})"
        )

    def mend(self, mend: Mend, violations: Sequence[Violation]) -> None:
        require(mend.factor > 1 or mend.growing, "a factor of 1 or less mends nothing")
        require(list(mend.growing) == sorted(mend.growing), "the ratios that are said to grow do not")
        if mend.growing and mend.witness is not None:
            reached = max(mend.factor, mend.suspected or 0)
            require(min(mend.growing[-1], BEYOND) <= 1.02 * reached, "the ratios grow past any that was seen")
        for violation in violations:
            ratio = ratio_at(self._statement, self._point(violation.witness), Meter())
            # Large factors have been stored in three digits, and capped.
            require(not min(ratio, BEYOND) > 1.01 * mend.factor, "the factor does not mend its own witness")
        if mend.witness is not None:
            point = self._point(mend.witness)
            ratio = ratio_at(self._statement, point, Meter())
            require(
                isinstance(examine(self._statement, point, Meter()), Violation)
                and ratio > 1
                and math.isclose(covering(ratio), mend.factor, rel_tol=1e-9),
                "the factor is not the one that its point needs",
            )

    def undefined(self, finding: Finding, witness: Witness) -> str:
        statement, family = self._statement, finding.undefined_along
        # A point may also give values to the constants, as an example.
        named = [c for c in statement.expanded.constants if c.name in witness]
        point = self._point(witness, named)
        require(all(abs(drift.power) == 1 for drift in family.values()), "a drift is not t or 1/t")
        if statement.constants:
            variables = {symbol: point[symbol] for symbol in statement.expanded.variables}
            require(
                is_undefined_for_every_value(statement, variables, family, Meter()),
                "its point does not show that no choice of the constants makes it defined",
            )
        if statement.constants and not named:
            is_its_reason = finding.reason == why_no_constant_defines_it(witness, family)
        else:
            outcome = examine(statement, point, Meter())
            if not isinstance(outcome, NotDefined) or family:
                raise EvidenceError("the statement is not undefined at its point")
            is_its_reason = finding.reason.endswith(f": {outcome.reason}")
        require(is_its_reason, "the reason given is not why it is undefined at its point")
        return "undefined point"

    def proof(self, proof: Step) -> str:
        import boundcheck.prove.catalogue  # noqa: F401  # TRANSITIONAL

        statement = self._statement.expanded
        goals, steps = [statement], [proof]
        if statement.constants:
            require(proof.method == CHOICE, "the proof's first step does not name the constants")
            choice = {c: _value(proof.certificate[c.name], statement.given) for c in statement.constants}
            require(
                proof == chosen(proof.steps, choice), "the proof's first step does not name the constants"
            )
            try:
                goals = obligations(statement, choice)
            except ValueError as error:
                raise EvidenceError(f"the proof's constants will not do: {error}") from None
            steps = list(proof.steps)
            require(len(steps) == len(goals), "the proof does not replay: steps are missing or left over")
        try:
            for goal, step in zip(goals, steps, strict=True):
                Theorem(goal, _proof(step))
        except ProofError as error:
            raise EvidenceError(f"the proof does not replay: {error}") from None
        return "proof"

    def coverage(self, coverage: Coverage) -> None:
        """Only a new search could confirm it, but it must be one that a search could have had."""
        counts = (coverage.points, coverage.ties or 0, coverage.undecided or 0)
        require(
            all(count == int(count) >= 0 for count in counts) and counts[1] <= counts[0],
            "its counts of points cannot be right",
        )
        statement = self._statement.expanded
        domains = {symbol.name: symbol.args[0] for symbol in (*statement.constants, *statement.variables)}
        for name, (low, high) in (*coverage.sizes.items(), *coverage.ranges.items()):
            require(name in domains, f"it says what {name} covered, which is no variable")
            require(
                low <= high and _is_within(low, domains[name]) and _is_within(high, domains[name]),
                f"{name} cannot have covered {low} to {high}",
            )

    def best_constants(self, finding: Finding) -> None:
        names = {constant.name for constant in self._statement.constants}
        require(finding.constants.keys() == names and names, "the best constants are not the statement's")
        for constant in self._statement.expanded.constants:
            is_possible = _is_within(finding.constants[constant.name], constant.args[0])
            require(
                is_possible or not finding.verdict.stands, f"the best {constant} is not in {constant.args[0]}"
            )
        if finding.attained_at is not None:
            require(
                is_limiting(self._statement, finding.constants, self._point(finding.attained_at)),
                "the best constants are not those that their point sets",
            )

    def evaluation(self, finding: Finding) -> None:
        rows = evaluation(self._statement)
        require(len(rows) == len(finding.evaluation), "the parts shown are not those evaluated")
        for stored, found in zip(finding.evaluation, rows, strict=True):
            require(
                replace(stored, left=found.left, right=found.right) == found
                and reads_as(stored.left, found.left)
                and reads_as(stored.right, found.right),
                f"{found.link} does not have the values given for it",
            )


def _is_within(value: float, domain: Term) -> bool:
    """Whether a rounded number lies between those ends of an interval that are plain numbers."""
    if domain.op not in ("real", "int") or abs(value) > 1e300:  # a larger one may have been capped
        return True
    (low, high), slack = (end.value for end in domain.args), abs(value) / 100 + 1e-300
    return (low is None or low <= value + slack) and (high is None or value - slack <= high)


def _value(text: str, given: Sequence[Term]) -> Term:
    """A constant in a proof. Beside a premise's constants, it is a formula in those."""
    return expression(text, *given) if given else number(Fraction(text))


def _require_same_failure(stored: Violation, found: Violation, role: str) -> None:
    require(
        (stored.link, stored.indices) == (found.link, found.indices),
        f"the {role} breaks another part of the statement than the one named",
    )
    require(
        reads_as(stored.left, found.left) and reads_as(stored.right, found.right),
        f"the two sides do not have the values given for them at the {role}",
    )
    tolerance = 0.25 if found.sampling else 1e-3
    require(
        reads_as(stored.gap, found.gap) and math.isclose(stored.relative, found.relative, rel_tol=tolerance),
        f"the gap is not the one given for the {role}",
    )
    require(
        (stored.method, stored.sampling) == (found.method, found.sampling),
        f"the {role} is said to be certified by the method '{stored.method}', but it is by '{found.method}'",
    )


def _proof(step: Step) -> Proof:  # TRANSITIONAL
    return Proof(RULES[step.method](**step.certificate), tuple(map(_proof, step.steps)))
