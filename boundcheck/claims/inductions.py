"""The base and the step of an induction, as statements."""

from dataclasses import replace

from boundcheck.claims.statement import Inexpressible, Statement
from boundcheck.terms.build import joined
from boundcheck.terms.rewriting import fresh, substitute, unfold
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import Term


def _instance(body: Term, counter: Term, value: Term) -> Term:
    """The body at one index, with its subscripts as a person would write them: x[t], not x[t - 1 + 1]."""
    keys = [key for part in body.walk() if part.op in ("item", "entry", "member") for key in part.args[1:]]
    tidied = {key: tidy(substitute(key, {counter: value})) for key in keys if counter in key.free}
    return substitute(body, {counter: value} | tidied)


def base_and_step(statement: Statement, name: str) -> tuple[Statement, Statement]:
    """The conclusion at the first index; and at any later one, given the conclusion just before it."""
    conclusion = unfold(statement.conclusion)
    if conclusion.op != "all" or conclusion.args[1].name != name:
        raise Inexpressible(
            f"an induction on {name} needs a conclusion of the form all(... for {name} in ...)"
        )
    body, counter, start, stop = conclusion.args
    base = replace(
        statement,
        assumptions=(*statement.assumptions, start < stop),
        conclusion=_instance(body, counter, start),
    )
    if statement.constants:  # checked apart, the base and the step could each choose their own
        carried = joined("or", [~_instance(body, counter, counter - 1), body])
        steps = Term("all", [carried, counter, tidy(start + 1), stop])
        return base, replace(base, conclusion=joined("and", [base.conclusion, steps]))
    at = fresh(
        Term("variable", [Term("int", [tidy(start + 1), tidy(stop - 1)], "[]")], name), statement.variables
    )
    step = replace(
        statement,
        variables=(*statement.variables, at),
        assumptions=(*statement.assumptions, _instance(body, counter, at - 1)),
        conclusion=substitute(body, {counter: at}),
    )
    return base, step
