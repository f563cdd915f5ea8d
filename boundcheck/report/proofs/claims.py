"""Sentences for the use of another claim, and for leaving large terms closed."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.claims import UseClaim
from boundcheck.kernel.rules.generalise import Generalise
from boundcheck.report.proofs.sentences import applied, from_to, sentence
from boundcheck.terms.text import excerpt


@sentence.register
def _claim(rule: UseClaim, goal: Goal) -> str:
    statement = rule.statement
    spoken_of = statement.conclusion.free.union(*(each.free for each in statement.assumptions))
    values = zip(statement.variables, rule.values, strict=True)
    citation = applied(rule.claim, ((variable, at) for variable, at in values if variable in spoken_of))
    return f"By {' '.join([citation, *(from_to(*each) for each in rule.ranges)])}."


@sentence.register
def _generalise(rule: Generalise, goal: Goal) -> str:
    names = ", ".join(f"{variable} for {excerpt(value)}" for value, variable in rule.variables(goal).items())
    return f"Write {names}. Nothing more about them is needed."
