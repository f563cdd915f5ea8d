"""For each rule, the sentence that says what a step did, and the lemmas that it cites."""

from collections.abc import Iterable
from functools import singledispatch

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import SYMBOLS, Term
from boundcheck.terms.text import excerpt


@singledispatch
def sentence(rule: Rule, goal: Goal) -> str:
    raise NotImplementedError(f"the rule {rule.name!r} has no sentence")


@singledispatch
def cited(rule: Rule) -> tuple[str, ...]:
    return ()


@singledispatch
def main_steps(rule: Rule, count: int) -> int:
    """How many of the last steps under a rule carry the argument. Those before are side conditions."""
    return 1


def applied(name: str, values: Iterable[tuple[Term, Term]]) -> str:
    """A lemma's name, with the value of each of its variables that does not stand for its namesake."""
    given = [
        f"{variable} = {excerpt(value)}"
        for variable, value in values
        if value.op not in SYMBOLS or value.name != variable.name
    ]
    return f"{name}({', '.join(given)})" if given else name


def from_to(index: Term, start: Term, stop: Term) -> str:
    return f"for {index} from {start} to {tidy(stop - 1)}"
