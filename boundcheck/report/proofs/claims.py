"""Sentences for the use of another claim, and for leaving large terms closed."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.claims import UseClaim
from boundcheck.kernel.rules.generalise import Generalise
from boundcheck.report.proofs.sentences import sentence
from boundcheck.terms.text import excerpt


@sentence.register
def _claim(rule: UseClaim, goal: Goal) -> str:
    statement = rule.statement
    spoken_of = statement.conclusion.free.union(*(each.free for each in statement.assumptions))
    values = [
        f"{variable} = {excerpt(value)}"
        for variable, value in zip(statement.variables, rule.values, strict=True)
        if variable in spoken_of and str(variable) != excerpt(value)
    ]
    loops = "".join(f" for {index} in range({start}, {stop})" for index, start, stop in rule.ranges)
    return f"By {rule.claim}({', '.join(values)}){loops}." if values else f"By {rule.claim}."


@sentence.register
def _generalise(rule: Generalise, goal: Goal) -> str:
    names = ", ".join(f"{variable} for {excerpt(value)}" for value, variable in rule.variables(goal).items())
    return f"Write {names}. Nothing more about them is needed."
