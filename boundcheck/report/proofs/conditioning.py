"""Sentences for the rules that fix some draws, or write them out."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.conditioning import Condition, Dominance, GoodEvents
from boundcheck.kernel.rules.defined_laws import UnfoldLaw
from boundcheck.report.proofs.sentences import main_steps, sentence
from boundcheck.terms.text import excerpt


@sentence.register
def _condition(rule: Condition, goal: Goal) -> str:
    return f"Condition on {', '.join(rule.given)}: it holds for every outcome, and so on average."


@sentence.register
def _good_events(rule: GoodEvents, goal: Goal) -> str:
    facts = "; ".join(map(excerpt, rule.facts))
    text = (
        f"By the union bound over {facts}: add the chances of failing, and fix an outcome where none fails."
    )
    if rule.remainder is None:
        return text
    further = ", ".join(rule.further)
    return f"{text} That leaves {further} random, and a chance of {excerpt(rule.remainder)} to spare."


@sentence.register
def _dominance(rule: Dominance, goal: Goal) -> str:
    small, large = rule.smaller, rule.larger
    return f"{large} stochastically dominates {small}, so the two can be drawn with {small} ≤ {large}."


@main_steps.register(GoodEvents)
@main_steps.register(Dominance)
def _both_halves(rule: GoodEvents | Dominance, count: int) -> int:
    return 2


@sentence.register
def _unfold_law(rule: UnfoldLaw, goal: Goal) -> str:
    unfolded, facts = rule.unfolded(goal)
    draws = sorted(f"{draw} ~ {draw.args[0]}" for draw in unfolded.bound if draw.name in rule.names)
    choices = f", with {' and '.join(map(str, facts))}" if facts else ""
    return f"Write {rule.draw} out by the definition of its law, in terms of {', '.join(draws)}{choices}."
