"""The evidence that consists of points: witnesses, undefined points, and what is said of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from boundcheck.certify.agreement import reads_as
from boundcheck.certify.constants import defeat_every_value, is_undefined_for_every_value
from boundcheck.certify.evaluation import evaluation
from boundcheck.certify.examination import MAX_ERROR, PRECISIONS, examine
from boundcheck.certify.existence import is_limiting
from boundcheck.certify.outcomes import Holds, NotDefined
from boundcheck.certify.ratios import BEYOND, covering, ratio_at
from boundcheck.certify.second_opinion import second_opinion
from boundcheck.claims.evidence import Coverage, Mend, Violation
from boundcheck.claims.points import Point, Witness, as_point
from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Statement
from boundcheck.engine.verify.outcomes import EvidenceError, require
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term


class Rechecker:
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
        if named or not statement.constants:
            is_undefined = isinstance(examine(statement, point, Meter()), NotDefined)
            require(is_undefined and not family, "the statement is not undefined at its point")
        return "undefined point"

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
                replace(stored, left=found.left, right=found.right, obstacle=found.obstacle) == found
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
