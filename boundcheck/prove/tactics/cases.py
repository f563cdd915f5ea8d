"""Splitting a goal: by the branches of abs, min, max and if, and by the two sides of an equation."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.branch import Branch
from boundcheck.kernel.rules.equality import Rewrite
from boundcheck.kernel.rules.logic import Cases, Have
from boundcheck.prove.plans import Offer, in_turn, then
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import brackets, is_infinite
from boundcheck.terms.logic import compares_numbers, negation
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sorts import INTEGER, Matrix
from boundcheck.terms.term import COMPARISONS, Term


def branches(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if goal.conclusion.op not in COMPARISONS:
        return
    part = next((part for part in evaluated(goal.conclusion) if part.op in ("if", "abs", "min", "max")), None)
    if part is None:
        return
    first, second = Branch(part, is_first=True), Branch(part, is_first=False)
    test, _ = first.condition_and_value()
    if goal.ranges.holds(test):
        yield Offer(first, cost=0)
    elif goal.ranges.holds(negation(test)):
        yield Offer(second, cost=0)
    else:
        yield Offer(then(Cases(test), first, second))


def table(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Where an integer selects one of several matrices, taking them one by one is no guess."""
    if goal.conclusion.op not in COMPARISONS:
        return
    choices = [part for part in evaluated(goal.conclusion) if part.op == "if"]
    tests = (part.args[0] for part in choices if isinstance(part.sort, Matrix))
    if (test := next(filter(_selects, tests), None)) is not None:
        parts = [part for part in choices if part.args[0] == test]
        cases = (in_turn(*(Branch(part, is_first) for part in parts)) for is_first in (True, False))
        yield Offer(then(Cases(test), *cases), cost=0, final=True)


def _selects(test: Term) -> bool:
    return test.op == "eq" and test.args[0].sort == INTEGER and test.args[1].value is not None


def sides(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Intervals draw the conclusion from what is shown."""
    if compares_numbers(goal.conclusion, ("eq", "ne")):
        left, right = goal.conclusion.args
        if goal.conclusion.op == "eq":
            yield Offer(in_turn(Have(left <= right), Have(left >= right)))
        else:
            yield Offer(Have(left > right), cost=0)
            yield Offer(Have(left < right), cost=0)


def end(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """A closed end of a variable's range is often a case of its own, such as 0^0."""
    if not compares_numbers(goal.conclusion):
        return
    exponents = (part.args[1] for part in evaluated(goal.conclusion) if part.op == "pow")
    if all(exponent.value is not None for exponent in exponents):
        return
    for x in goal.symbols:
        if x.op == "variable" and x in goal.conclusion.free:
            for value, is_there in _closed_ends(x):
                if (x.sort != INTEGER or value.sort == INTEGER) and not goal.ranges.holds(negation(is_there)):
                    yield Offer(then(Cases(is_there), Rewrite(((x, value),)), None), cost=2)


def _closed_ends(x: Term) -> Iterator[tuple[Term, Term]]:
    """Each with the comparison that holds only there."""
    (domain,) = x.args
    if domain.op in ("real", "int"):
        (low, high), (opening, closing) = domain.args, brackets(domain)
        if opening == "[" and not is_infinite(low):
            yield low, x <= low
        if closing == "]" and not is_infinite(high):
            yield high, x >= high
