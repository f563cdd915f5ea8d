"""The logic of a conclusion: and, or, not, if and all."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import negation, within
from boundcheck.terms.parts import at, with_tidy_indices
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term


@method("logic", rank=1)
def logic(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    match goal.conclusion:
        case Term("and"):
            links = conjuncts(goal.conclusion)
            parts = tuple(goal.showing(link, *links[:at], defined=True) for at, link in enumerate(links))
            yield Reduction("Each part in turn, given those before it.", parts, cost=0, final=True)
        case Term("not", (inner,)) if negation(inner) != goal.conclusion:
            positive = goal.showing(negation(inner), defined=True)
            yield Reduction("Move the negation inwards.", (positive,), cost=0, final=True)
        case Term("if", (test, then, otherwise)):
            branches = (
                goal.showing(then, test, defined=True),
                goal.showing(otherwise, negation(test), defined=True),
            )
            yield Reduction("Each branch in turn.", branches, cost=0, final=True)


@method("any-index", rank=12)
def any_index(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if goal.conclusion.op == "all":
        _, counter, start, stop = goal.conclusion.args
        key = goal.fresh_index(counter.name)
        ends = within(key, start, stop)
        one = goal.showing(with_tidy_indices(at(goal.conclusion, key)), *ends, defined=True)
        yield Reduction(f"Take any {key} in the range.", (one,), cost=0)


@method("alternative", rank=22)
def alternative(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Were the conclusion false, each alternative would be defined and false."""
    parts = goal.conclusion.args if goal.conclusion.op == "or" else ()
    for position, part in reversed(list(enumerate(parts))):
        others = map(negation, parts[:position] + parts[position + 1 :])
        yield Reduction(
            "Suppose that the other alternatives fail.",
            (goal.showing(part, *others, defined=True),),
            certificate={"alternative": position},
            cost=int(position < len(parts) - 1),
        )
