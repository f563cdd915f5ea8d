"""What a point shows about unnamed constants: that it limits them, or why it defeats them all."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product

from boundcheck.certify.examination import PRECISIONS, examine
from boundcheck.certify.outcomes import Holds, Outside, Unknown
from boundcheck.claims.complements import complemented
from boundcheck.claims.evidence import Drift, Violation
from boundcheck.claims.points import Point, Witness, show_value
from boundcheck.claims.statement import Statement
from boundcheck.support.meter import Meter
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

_NUDGE = Fraction(1, 20)
_MOST_TO_NUDGE = 3
_WORK = 2_000_000


def is_limiting(statement: Statement, values: Mapping[str, float], point: Point) -> bool:
    """Whether the point could be what sets these values: it allows some near them, and rules out others."""
    constants = statement.expanded.constants
    if len(constants) > _MOST_TO_NUDGE:
        return True
    # Beside 1, a small probability would be lost in rounding.
    statement = replace(statement.expanded, conclusion=complemented(statement.expanded.conclusion))
    domains, kinds = Statement((), (), number(0) <= 0, constants), set()
    for nearby in product(*(_near(constant, values[constant.name]) for constant in constants)):
        nudged = dict(zip(constants, nearby, strict=True))
        if isinstance(examine(domains, nudged, Meter()), Holds):
            outcome = examine(statement, point | nudged, Meter(allowance=_WORK), precisions=PRECISIONS[:1])
            kinds.add(Holds if isinstance(outcome, Outside) else type(outcome))
    return Unknown in kinds or (Holds in kinds and len(kinds) > 1)


def _near(constant: Term, value: float) -> list[Fraction]:
    exact = Fraction(str(value))
    step = _NUDGE * abs(exact)
    if constant.sort == INTEGER:
        step = Fraction(max(1, round(step)))
    elif abs(exact) < _NUDGE**4 and all(end.value != 0 for end in constant.args[0].args):
        step = _NUDGE**4  # zero, to within the rounding of a search that can cross it
    return [exact - step, exact, exact + step]


def why_no_constant_works(violation: Violation) -> str:
    return _whatever_they_are("false", "this point", violation.witness, violation.family)


def why_no_constant_defines_it(witness: Witness, family: Mapping[str, Drift]) -> str:
    return _whatever_they_are("undefined", "this admissible point", witness, family)


def _whatever_they_are(fault: str, place: str, witness: Witness, family: Mapping[str, Drift]) -> str:
    if not family:
        return f"it is {fault} at {place} whatever the constants are"
    paths = " and ".join(_path(name, witness, drift) for name, drift in family.items())
    return f"whatever the constants are, it is {fault} for all large t at this point with {paths}"


def _path(name: str, witness: Witness, drift: Drift) -> str:
    value, anchor, change = witness[name], Fraction(drift.anchor), "·t" if drift.power > 0 else "/t"
    if anchor == 0 or isinstance(value, list):
        return f"{name} = ({show_value(value)}){change}"
    return f"{name} = {anchor} + ({value - anchor}){change}"
