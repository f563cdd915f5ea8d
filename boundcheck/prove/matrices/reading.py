"""Driving the kernel's normal form with Z3, to learn which conditions a rule must defer."""

from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import has_matrices, is_comparison, is_loewner
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.matrices import AtAnyVector, ByNormalForm
from boundcheck.prove.arithmetic import entails
from boundcheck.prove.matrices.bases import implied_facts
from boundcheck.prove.screen import looks_false
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.term import COMPARISONS, Term

_ANSWERS: WeakKeyDictionary[Meter, dict[Goal, bool]] = WeakKeyDictionary()  # shared within one search


class Solver:
    """An oracle that keeps each condition that it has confirmed, as a statement about the goal's symbols."""

    def __init__(self, goal: Goal, meter: Meter) -> None:
        self._goal, self._meter = goal, meter
        self.conditions: dict[Term, None] = {}

    def __call__(self, question: Goal) -> bool:
        statement = question.conclusion
        condition = None if has_matrices(statement) else self._at_every_index(question)
        if condition is None:
            return False
        facts = self._goal.facts if condition == statement else question.facts
        if is_confirmed := self._follows(Goal(tuple(filter(_is_about_numbers, facts)), statement)):
            self.conditions[condition] = None
        return is_confirmed

    def _at_every_index(self, question: Goal) -> Term | None:
        """A question from inside a sum may mention its index."""
        inner = question.conclusion.free.difference(self._goal.symbols)
        if len(inner) != 1:
            return None if inner else question.conclusion
        (index,) = inner
        starts = [fact.args[0] for fact in question.facts if fact.op == "le" and fact.args[1] == index]
        stops = [fact.args[1] for fact in question.facts if fact.op == "lt" and fact.args[0] == index]
        if not (starts and stops):
            return None
        every = Term("all", [question.conclusion, index, starts[0], stops[0]])
        return every if every.free <= set(self._goal.symbols) else None

    def _follows(self, question: Goal) -> bool:
        known = question.assuming(*self._about_eigenvalues)
        # Domains alone are the business of interval analysis, unless their ends are related.
        domains = (symbol.args[0] for symbol in question.symbols if symbol.args and is_scalar(symbol))
        related = (each.free for each in (*known.facts, *domains))
        if not any(len(symbols) > 1 and symbols & question.conclusion.free for symbols in related):
            return False
        answers = _ANSWERS.setdefault(self._meter, {})
        if known not in answers:
            answers[known] = not looks_false(known, self._meter) and entails(known, self._meter)
        return answers[known]

    @cached_property
    def _about_eigenvalues(self) -> list[Term]:
        return implied_facts(self._goal)


def _is_about_numbers(fact: Term) -> bool:
    return fact.op not in COMPARISONS or compares_numbers(fact)


def reader_for(goal: Goal, meter: Meter) -> NormalForm:
    return NormalForm(goal, meter, Solver(goal, meter))


def deferring(rule: ByNormalForm, goal: Goal, meter: Meter) -> ByNormalForm | None:
    """The rule with the conditions that it cannot do without, unless it fails even with Z3's help."""
    solver = Solver(goal, meter)
    try:
        rule.read(goal.assuming(*rule.deferred), meter, solver)
    except Rejected:
        return None
    needed = list(solver.conditions)
    for condition in solver.conditions:
        fewer = [each for each in needed if each != condition]
        if _applies(replace(rule, deferred=(*fewer, *rule.deferred)), goal, meter):
            needed = fewer
    return replace(rule, deferred=(*needed, *rule.deferred))


def as_read(rule: ByNormalForm, reader: NormalForm) -> ByNormalForm:
    """For a rule that was made from a reader's work. If that needed no help, nor is the rule likely to."""
    solver = reader.signs.oracle
    had_help = isinstance(solver, Solver) and bool(solver.conditions)
    return (had_help and deferring(rule, reader.goal, reader.meter)) or rule


def _applies(rule: ByNormalForm, goal: Goal, meter: Meter) -> bool:
    try:
        rule.subgoals(goal, meter)
    except (Rejected, TooLarge):  # as when a matrix may be empty
        return False
    return True


def concerns_matrices(goal: Goal, ops: tuple[str, ...] = COMPARISONS) -> bool:
    return is_comparison(goal.conclusion, ops) and has_matrices(goal.conclusion)


def about_numbers(goal: Goal, meter: Meter) -> tuple[list[AtAnyVector], Goal]:
    """The step, if one is needed, that turns an order between matrices into one between numbers."""
    if not is_loewner(goal.conclusion):
        return [], goal
    (tested,) = AtAnyVector().subgoals(goal, meter)
    return [AtAnyVector()], tested
