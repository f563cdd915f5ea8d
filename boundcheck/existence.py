"""Claims with unnamed constants: a proof names values for them, and a refutation defeats them all."""

from collections.abc import Mapping
from fractions import Fraction

from boundcheck.certify.examination import domain_conditions
from boundcheck.claims.evidence import Step, Violation
from boundcheck.claims.points import show_value
from boundcheck.claims.statement import Statement
from boundcheck.lowering.compiled import lower
from boundcheck.symbolic.latex import latex
from boundcheck.symbolic.rewriting import substitute
from boundcheck.symbolic.term import Term, number

CHOICE = "choose-constants"


def with_values(statement: Statement, values: Mapping[Term, Fraction]) -> Statement:
    """The expanded statement about these values. Raises `ValueError` if one is outside its domain."""
    numbers = {constant: number(value) for constant, value in values.items()}
    for constant in statement.expanded.constants:
        if not all(
            lower(substitute(condition, numbers), "exact")() for condition in domain_conditions(constant)
        ):
            raise ValueError(f"{constant} = {values[constant]} is not in {constant.args[0]}")
    expanded = statement.expanded
    variables, assumptions = (
        tuple(substitute(part, numbers) for part in parts)
        for parts in (expanded.variables, expanded.assumptions)
    )
    return Statement(variables, assumptions, substitute(expanded.conclusion, numbers))


def chosen(proof: Step, values: Mapping[Term, Fraction]) -> Step:
    """A proof for some values of the constants, as a proof that there are such values."""
    goal = ", ".join(f"{constant} = {value}" for constant, value in values.items())
    typeset = r",\quad ".join(
        f"{latex(constant)} = {latex(number(value))}" for constant, value in values.items()
    )
    certificate = {constant.name: str(value) for constant, value in values.items()}
    return Step(CHOICE, goal, typeset, "These values will do.", certificate=certificate, steps=(proof,))


def why_no_constant_works(violation: Violation) -> str:
    if not violation.family:
        return "it is false at this point whatever the constants are"

    def path(name: str) -> str:
        anchor, power = Fraction(violation.family[name].anchor), violation.family[name].power
        value, change = violation.witness[name], "·t" if power > 0 else "/t"
        if anchor == 0 or isinstance(value, list):
            return f"{name} = ({show_value(value)}){change}"
        return f"{name} = {anchor} + ({value - anchor}){change}"

    paths = " and ".join(map(path, violation.family))
    return f"whatever the constants are, it is false for all large t at this point with {paths}"
