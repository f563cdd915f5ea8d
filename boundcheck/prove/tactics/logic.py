"""The logic of a conclusion, and goals that need no solver."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.equality import AnySize
from boundcheck.kernel.rules.evaluation import Evaluation, Intervals
from boundcheck.kernel.rules.logic import Alternative, TakeApart
from boundcheck.prove.plans import Offer, in_turn
from boundcheck.prove.tactics.induction import jointly
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import negation
from boundcheck.terms.sorts import Matrix, sizes

_LARGE = 32


def connectives(goal: Goal, meter: Meter) -> Iterator[Offer]:
    conclusion = goal.conclusion
    yield from jointly(goal, meter)
    if conclusion.op in ("and", "if", "forall") or (
        conclusion.op == "not" and negation(conclusion.args[0]) != conclusion
    ):
        yield Offer(TakeApart(), cost=0, final=True)


def any_index(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if goal.conclusion.op == "all":
        yield Offer(TakeApart(), cost=0)


def alternative(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """The last one first, since that is the conclusion of an implication."""
    if goal.conclusion.op == "or":
        *others, last = goal.conclusion.args
        yield Offer(Alternative(last), cost=0)
        yield from (Offer(Alternative(part)) for part in reversed(others))


def intervals(goal: Goal, meter: Meter) -> Iterator[Offer]:
    yield Offer(Intervals())


def evaluation(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not goal.conclusion.free:
        yield Offer(Evaluation())


def any_size(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """The other tactics are guided by random points, which cost too much in large arrays."""
    sorts = (getattr(symbol.sort, "element", symbol.sort) for symbol in goal.symbols)
    sides = (side.value or 0 for sort in sorts if isinstance(sort, Matrix) for side in sizes(sort))
    if large := [int(side) for side in dict.fromkeys(sides) if side > _LARGE]:
        yield Offer(in_turn(*map(AnySize, large)), cost=0)
