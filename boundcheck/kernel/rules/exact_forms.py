"""Exact forms in the place of probabilities and expectations. This trusts `moments`."""

from collections.abc import Callable
from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.probability.definedness import form_conditions
from boundcheck.kernel.rule import Rejected, Rule
from boundcheck.kernel.rules.definedness import IsShownApart, by_certificate, split_off
from boundcheck.moments.exact import exact_form
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import ONE, ZERO
from boundcheck.terms.term import MEANS, SYMBOLS, Term, is_random


@dataclass(frozen=True)
class ExactForms(Rule, name="exact-forms"):
    """Each P and E in the conclusion gives way to its exact form, if it has one.

    The forms must apply, and any recurrence in them must have values. As for `Defined`, the listed conditions
    become subgoals, and intervals show the rest.
    """

    conditions: tuple[Term, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        meter.charge(sum(100 for _ in with_exact_forms(goal.conclusion).walk()))
        return by_certificate(self.conditions, lambda is_apart: by_exact_forms(goal, is_apart))


def by_exact_forms(goal: Goal, is_apart: IsShownApart) -> list[Goal]:
    guarded = with_exact_forms(goal.conclusion)
    if guarded == goal.conclusion or (needed := form_conditions(guarded, goal.conclusion)) is None:
        raise Rejected("nothing has an exact form")
    subgoals, rest = split_off(goal, needed, is_apart)
    return [*subgoals, rest.showing(unguarded(guarded), defined=True)]


def with_exact_forms(term: Term) -> Term:
    return with_means(term, _exactly)


def with_means(term: Term, change: Callable[[Term], Term]) -> Term:
    """With the outermost P and E changed, also where they depend on the index of a sum."""
    if term.op in MEANS:
        return change(term)
    if term.op in (*SYMBOLS, "system"):
        return term
    return term.rebuilt(*(with_means(arg, change) for arg in term.args))


def _exactly(mean: Term) -> Term:
    body = mean.args[0]
    if mean.op == "P" and not is_random(body):
        return Term("if", [body, ONE, ZERO])
    form = exact_form(mean)
    return mean if form is None or form_conditions(form, mean) is None else form


def unguarded(form: Term) -> Term:
    """Its value where its conditions hold."""
    if form.op in SYMBOLS:
        return form
    parts = [unguarded(arg) for arg in form.args]
    if form.op in ("provided", "known_if"):
        return parts[0]
    return Term("div", parts) if form.op == "pole" else form.rebuilt(*parts)
