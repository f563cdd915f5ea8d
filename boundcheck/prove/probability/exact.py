"""Putting exact forms in the place of expectations and probabilities."""

from collections.abc import Iterator

from boundcheck.algebra.products import is_a
from boundcheck.kernel.goal import Goal
from boundcheck.moments.exact import exact_form
from boundcheck.moments.randomness import random_parts
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.probability.definedness import form_conditions
from boundcheck.prove.probability.lemmas import INVERSE_WISHART, ISSERLIS
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, negation
from boundcheck.terms.parts import ONE, ZERO, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import SYMBOLS, Term, is_random

_MAX_SHOWN = 160


@method("moments", rank=13)
def moments(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    yield from _by_exact_forms(
        goal, "E", "Take the expectation term by term, from the moments of each draw", meter
    )


@method("exact-law", rank=15)
def exact_laws(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    yield from _by_exact_forms(goal, "P", "The event depends on one number alone, whose law is known", meter)


def _by_exact_forms(goal: Goal, op: str, note: str, meter: Meter) -> Iterator[Reduction]:
    if not any(part.op == op for part in goal.parts):
        return
    forms: dict[Term, Term] = {}
    guarded = _with_forms(goal.conclusion, op, forms)
    meter.charge(sum(100 for form in forms.values() for _ in form.walk()))
    if not forms or (required := form_conditions(guarded)) is None:
        return
    ranges = goal.ranges
    needed = [each for each in required if each not in goal.facts and not ranges.holds(each)]
    first = [goal.showing(both(needed), defined=True)] if needed else []
    cases = _cases(goal.showing(_unguarded(guarded), *needed))
    shown = "; ".join(f"{average} = {_described(_unguarded(form))}" for average, form in forms.items())
    note += f": {shown}." if len(shown) <= _MAX_SHOWN else "."
    yield Reduction(note, (*first, *cases), _lemmas(list(forms)), cost=0)


def _described(form: Term) -> str:
    laws = {part for part in form.walk() if part.op == "random"}
    return ", with ".join([str(form), *sorted(f"{symbol} ~ {symbol.args[0]}" for symbol in laws)])


def _with_forms(term: Term, op: str, forms: dict[Term, Term]) -> Term:
    if term.op == op:
        is_sure = op == "P" and not is_random(term.args[0])
        form = Term("if", [term.args[0], ONE, ZERO]) if is_sure else exact_form(term)
        if form is not None and form_conditions(form) is not None:
            return forms.setdefault(term, form)
    if term.op in (*SYMBOLS, "system", "P", "E"):
        return term
    return term.rebuilt(*(_with_forms(arg, op, forms) for arg in term.args))


def _unguarded(term: Term) -> Term:
    if term.op in SYMBOLS:
        return term
    if term.op in ("provided", "known_if"):
        return _unguarded(term.args[0])
    parts = [_unguarded(arg) for arg in term.args]
    return parts[0] / parts[1] if term.op == "pole" else term.rebuilt(*parts)


def _cases(goal: Goal) -> list[Goal]:
    """One goal for each way in which a law may collapse to a point."""
    for part in evaluated(goal.conclusion):
        if part.op == "if" and any(inner.op == "P" for branch in part.args[1:] for inner in branch.walk()):
            test, ranges = part.args[0], goal.ranges
            return [
                case
                for taken, branch in zip((test, negation(test)), part.args[1:], strict=True)
                if not ranges.holds(negation(taken))
                for case in _cases(goal.showing(replaced(goal.conclusion, {part: branch}), taken))
            ]
    return [goal]


def _lemmas(averages: list[Term]) -> tuple[str, ...]:
    parts = [part for average in averages if average.op == "E" for part in random_parts(average.args[0])]
    if any(part.op in ("inv", "pinv") for part in parts):
        return (INVERSE_WISHART.name,)
    return (ISSERLIS.name,) if any(is_a(part, "normal", "sphere") for part in parts) else ()
