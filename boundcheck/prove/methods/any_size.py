"""A goal about large arrays, as an instance of the same goal for every size.

The other methods are guided by random points, which cost too much at such sizes.
"""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import index
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import SYMBOLS, Term, number

_LARGE = 32
_POSITIVE_INTEGERS = Term("int", [number(1), Term("inf")], "[)")


@method("any-size", rank=12)
def any_size(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    sorts = (getattr(symbol.sort, "element", symbol.sort) for symbol in goal.symbols)
    sides = (side for sort in sorts if isinstance(sort, Matrix) for side in sizes(sort))
    large = [side for side in dict.fromkeys(sides) if (side.value or 0) > _LARGE]
    if not large:
        return
    taken = [part for each in (goal.conclusion, *goal.facts) for part in each.walk() if part.op in SYMBOLS]
    general: dict[Term, Term] = {}
    for side in large:
        name = fresh(index("d"), [*taken, *general.values()]).name
        general[side] = Term("variable", [_POSITIVE_INTEGERS], name)
    statements = [substitute(each, general) for each in (goal.conclusion, *goal.facts)]
    # The step is sound because putting the sizes back gives the goal itself.
    back = {variable: side for side, variable in general.items()}
    if [substitute(each, back) for each in statements] == [goal.conclusion, *goal.facts]:
        names = ", ".join(f"{variable} in place of {side}" for side, variable in general.items())
        subgoal = Goal(tuple(statements[1:]), statements[0])
        yield Reduction(f"It holds for every size: write {names}.", (subgoal,), cost=0)
