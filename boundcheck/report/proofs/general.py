"""Sentences for the rules of logic, equality and induction, and for lemmas."""

from collections.abc import Iterable

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import LEMMAS
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.definedness import Defined, Opening
from boundcheck.kernel.rules.equality import AnySize, Let, Rewrite
from boundcheck.kernel.rules.evaluation import Evaluation, Intervals
from boundcheck.kernel.rules.induction import Induction, InductionOverRange
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Alternative, Cases, Forget, Have, Instances, TakeApart
from boundcheck.report.proofs.sentences import applied, cited, main_steps, sentence
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import Term


@sentence.register
def _opening(rule: Opening, goal: Goal) -> str:
    return "Every part of the statement is defined wherever the hypotheses before it hold."


@sentence.register
def _defined(rule: Defined, goal: Goal) -> str:
    return "Every part is defined."


@sentence.register
def _intervals(rule: Intervals, goal: Goal) -> str:
    if goal.conclusion in goal.facts:
        return "This is a hypothesis."
    return "This follows from the range of each part."


@sentence.register
def _evaluation(rule: Evaluation, goal: Goal) -> str:
    return "Compute both sides, exactly or in ball arithmetic."


@sentence.register
def _parts(rule: TakeApart, goal: Goal) -> str:
    match goal.conclusion:
        case Term("all", (_, counter, _, _)):
            return f"Take any {goal.fresh_index(counter.name)} in the range."
        case Term("forall", (_, variable, domain)):
            return f"Take any {goal.fresh_variable(variable.name, domain)} in {domain}."
        case Term("and"):
            return "Each part in turn, given those before it."
        case Term("if"):
            return "Each branch in turn."
    return "Move the negation inwards."


@sentence.register
def _alternative(rule: Alternative, goal: Goal) -> str:
    return "Suppose that the other alternatives fail."


@sentence.register
def _have(rule: Have, goal: Goal) -> str:
    return f"First show that {rule.statement}."


@sentence.register
def _cases(rule: Cases, goal: Goal) -> str:
    return f"By cases, on whether {rule.test}."


@sentence.register
def _forget(rule: Forget, goal: Goal) -> str:
    return "Some of the hypotheses are not needed."


@sentence.register
def _instances(rule: Instances, goal: Goal) -> str:
    return f"Use the hypotheses at {', '.join(dict.fromkeys(str(key) for _, key in rule.facts_at))}."


@sentence.register
def _rewrite(rule: Rewrite, goal: Goal) -> str:
    return f"Put {' and '.join(f'{new} for {old}' for old, new in rule.replacements)}."


@sentence.register
def _let(rule: Let, goal: Goal) -> str:
    return f"Write {rule.new_variable(goal)} for {rule.value}."


@sentence.register
def _any_size(rule: AnySize, goal: Goal) -> str:
    return f"It holds for every size: write {rule.new_variable(goal)} in place of {rule.size}."


@sentence.register
def _induction(rule: Induction, goal: Goal) -> str:
    return f"Induction on {rule.on}, from {rule.first}."


@sentence.register
def _range_induction(rule: InductionOverRange, goal: Goal) -> str:
    _, counter, start, stop = goal.conclusion.args
    if rule.downwards:
        return f"Induction on {counter}, down from {tidy(stop - 1)}."
    return f"Induction on {counter}, from {start}."


@sentence.register
def _combination(rule: Combination, goal: Goal) -> str:
    if not rule.summands:
        return "Multiplied out and simplified, the two sides are the same."
    parts = [f"{each}" if c.value == 1 else f"{c} times ({each})" for c, each in rule.summands]
    return f"Add up {' and '.join(parts)}." if parts[1:] else f"This is {parts[0]}, rearranged."


@sentence.register
def _lemma(rule: UseLemma, goal: Goal) -> str:
    return f"By {lemma_at(rule.lemma, rule.values)}."


@cited.register
def _its_lemma(rule: UseLemma) -> tuple[str, ...]:
    return (rule.lemma,)


def lemma_at(name: str, values: Iterable[Term]) -> str:
    return applied(name, zip(LEMMAS[name].variables, values, strict=True))


@main_steps.register
def _both_cases(rule: Cases | Induction | InductionOverRange, count: int) -> int:
    return 2


@main_steps.register
def _every_part(rule: TakeApart, count: int) -> int:
    return count
