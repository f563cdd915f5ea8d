"""For each rule, the sentence that says what a step did, and the lemmas that it cites."""

from functools import singledispatch

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule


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
