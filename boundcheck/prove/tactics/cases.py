"""Splitting a goal: by the branches of abs, min, max and if, and by the two sides of an equation."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.logic import compares_numbers, equal, negation
from boundcheck.terms.parts import replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import COMPARISONS, Term


@method("branches", rank=50)
def branches(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    parts = evaluated(goal.conclusion) if goal.conclusion.op in COMPARISONS else ()
    if (part := next((part for part in parts if part.op in ("if", "abs", "min", "max")), None)) is not None:
        test, then, otherwise = _as_conditional(part)
        ranges = goal.ranges
        cases = [
            (side, value)
            for side, value in ((test, then), (negation(test), otherwise))
            if not ranges.holds(negation(side))
        ]
        subgoals = tuple(
            goal.showing(replaced(goal.conclusion, {part: value}), side) for side, value in cases
        )
        yield Reduction(f"Resolve {part} by whether {test}.", subgoals, cost=int(len(cases) > 1))


def _as_conditional(part: Term) -> tuple[Term, ...]:
    first, *rest = part.args
    if part.op == "if":
        return part.args
    if part.op == "abs":
        return first >= 0, first, -first
    other = rest[0] if len(rest) == 1 else part.rebuilt(*rest) if rest else first
    return first <= other if part.op == "min" else first >= other, first, other


@method("sides", rank=75)
def sides(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if compares_numbers(goal.conclusion, ("eq", "ne")):
        left, right = goal.conclusion.args
        if goal.conclusion.op == "eq":
            yield Reduction(
                "Each side is at most the other.",
                tuple(goal.showing(s, defined=True) for s in (left <= right, left >= right)),
            )
        for name, strict in (
            (("greater", left > right), ("smaller", left < right)) if goal.conclusion.op == "ne" else ()
        ):
            yield Reduction(
                f"The left side is the {name}.",
                (goal.showing(strict, defined=True),),
                certificate={"left": name},
                cost=0,
            )


@method("end", rank=90)
def end(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """A closed end of a variable's range is often a case of its own, such as 0^0."""
    if not compares_numbers(goal.conclusion) or not any(
        part.op == "pow" and part.args[1].value is None for part in evaluated(goal.conclusion)
    ):
        return
    for x in (
        symbol for symbol in goal.symbols if symbol.op == "variable" and symbol in goal.conclusion.free
    ):
        domain = x.args[0]
        for value, bracket in (
            zip(domain.args, str(domain.data), strict=True) if domain.op in ("real", "int") else ()
        ):
            if bracket in "[]" and not is_infinite(value) and (x.sort != INTEGER or value.sort == INTEGER):
                beyond = x > value if bracket == "[" else x < value
                if not goal.ranges.holds(beyond):
                    there = goal.showing(replaced(goal.conclusion, {x: value}), equal(x, value))
                    note = f"Take {x} = {value} apart."
                    yield Reduction(
                        note, (there, goal.assuming(beyond)), certificate={"at": f"{x} = {value}"}, cost=2
                    )
