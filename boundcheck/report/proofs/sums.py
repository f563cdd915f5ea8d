"""Sentences for the rules on sums and recurrences."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.products import FirstFactor
from boundcheck.kernel.rules.rearranging import Rearrange
from boundcheck.kernel.rules.sums import AddUp, Unfold
from boundcheck.report.proofs.sentences import from_to, sentence
from boundcheck.terms.text import excerpt


@sentence.register
def _add_up(rule: AddUp, goal: Goal) -> str:
    body, counter, *ends = rule.every.args
    start, stop = rule.over or ends
    return f"Add up {body} {from_to(counter, start, stop)}."


@sentence.register
def _unfold(rule: Unfold, goal: Goal) -> str:
    return f"By the definition of {', '.join(str(member) for member, _ in rule.members)}."


@sentence.register
def _rearrange(rule: Rearrange, goal: Goal) -> str:
    action = {
        "shift": "Shift the index",
        "reverse": "Take the terms in reverse",
        "split": "Split the range",
        "regroup": "Take the terms in groups",
        "swap": "Swap the two sums",
    }[rule.way]
    return f"{action}: {rule.total} is {rule.rearranged(goal)[0]}."


@sentence.register
def _first_factor(rule: FirstFactor, goal: Goal) -> str:
    return f"Take the first factor out of {excerpt(rule.product)}."
