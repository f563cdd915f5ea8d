"""Claims with unnamed constants: a proof names values for them, and a refutation defeats them all."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import product
from operator import add, mul

from boundcheck.certify.examination import PRECISIONS, domain_conditions, examine
from boundcheck.certify.outcomes import Holds, Outside, Unknown
from boundcheck.claims.complements import complemented
from boundcheck.claims.evidence import Drift, Step, Violation
from boundcheck.claims.points import Point, Witness, show_value
from boundcheck.claims.result import CHOICE
from boundcheck.claims.statement import Statement
from boundcheck.support.meter import Meter
from boundcheck.terms.build import joined
from boundcheck.terms.latex import latex
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

Choice = Mapping[Term, Term]  # for each constant, a number or a formula in the statement's `given`
_NUDGE = Fraction(1, 20)
_MOST_TO_NUDGE = 3
_WORK = 2_000_000


def obligations(statement: Statement, choice: Choice) -> list[Statement]:
    """What a proof with this choice must show. Raises `ValueError` if a number is outside its domain."""
    expanded, needed = statement.expanded, []
    for constant in expanded.constants:
        for condition in (substitute(each, choice) for each in domain_conditions(constant)):
            if condition.free:
                needed.append(condition)
            elif not isinstance(examine(Statement((), (), condition), {}, Meter()), Holds):
                raise ValueError(f"{constant} = {choice[constant]} is not in {constant.args[0]}")
    named = with_values(expanded, choice)
    return [named, Statement(expanded.given, (), joined("and", needed))] if needed else [named]


def with_values(statement: Statement, values: Choice) -> Statement:
    """An expanded statement with these in place of some constants or variables."""

    def changed(terms: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(substitute(term, values) for term in terms if term not in values)

    conclusion = substitute(statement.conclusion, values)
    return Statement(
        changed(statement.variables), changed(statement.assumptions), conclusion, changed(statement.constants)
    )


def chosen(proofs: tuple[Step, ...], choice: Choice) -> Step:
    """Proofs of a choice's obligations, as a proof that there are such values."""
    certificate = {c.name: str(term if term.value is None else term.value) for c, term in choice.items()}
    goal = ", ".join(f"{name} = {value}" for name, value in certificate.items())
    typeset = r",\quad ".join(f"{latex(constant)} = {latex(term)}" for constant, term in choice.items())
    return Step(CHOICE, goal, typeset, "These values will do.", certificate=certificate, steps=proofs)


def formulas(statement: Statement) -> Iterator[Choice]:
    """Ways in which the constants may follow those of the premises, the simplest first."""
    given, constants = statement.expanded.given, statement.expanded.constants
    total, least = reduce(add, given), given[0] if len(given) == 1 else Term("min", given)
    greatest = given[0] if len(given) == 1 else Term("max", given)
    if len(given) ** len(constants) <= 9:
        yield from (dict(zip(constants, each, strict=True)) for each in product(given, repeat=len(constants)))
    growing = [total, reduce(mul, given), 2 * total, total**2, 16 * (1 + total), 16 * (1 + total) ** 2]
    shrinking = [least, least / 2, 1 / total, least / (16 * (1 + total)), 1 / (16 * (1 + total))]
    for formula in dict.fromkeys([greatest, *growing, *shrinking, number(1)]):
        if formula not in given:
            yield dict.fromkeys(constants, formula)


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
    if not violation.family:
        return "it is false at this point whatever the constants are"
    paths = _paths(violation.witness, violation.family)
    return f"whatever the constants are, it is false for all large t at this point with {paths}"


def why_no_constant_defines_it(witness: Witness, family: Mapping[str, Drift]) -> str:
    if not family:
        return "it is undefined at this admissible point whatever the constants are"
    paths = _paths(witness, family)
    return f"whatever the constants are, it is undefined for all large t at this point with {paths}"


def _paths(witness: Witness, family: Mapping[str, Drift]) -> str:
    def path(name: str) -> str:
        anchor, power = Fraction(family[name].anchor), family[name].power
        value, change = witness[name], "·t" if power > 0 else "/t"
        if anchor == 0 or isinstance(value, list):
            return f"{name} = ({show_value(value)}){change}"
        return f"{name} = {anchor} + ({value - anchor}){change}"

    return " and ".join(map(path, family))
