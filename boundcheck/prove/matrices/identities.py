"""Tactics that need the normal form alone: equations, and signs that can be read off."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import ORDERS, mentions
from boundcheck.kernel.rule import Proof
from boundcheck.kernel.rules.matrices import ByNormalForm, Restate
from boundcheck.prove.matrices.reading import as_read, concerns_matrices, deferring, reader_for
from boundcheck.prove.matrices.sides import arrangements, by_way_of, is_zero
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter


def normal_form(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not concerns_matrices(goal):
        return
    if rule := deferring(ByNormalForm(), goal, meter):
        yield Offer(rule if rule.deferred else Proof(rule), cost=0)
    elif goal.conclusion.op in ORDERS and not is_zero(goal.conclusion.args[0]):
        # A form that the normal form would multiply out may show once nothing is subtracted.
        for order in arrangements(goal.conclusion):
            if is_zero(order.args[0]):
                yield Offer(by_way_of(order, goal, normal_form), cost=0)
                return


def operator_powers(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Where an operator multiplies by one matrix on each side, its powers multiply by their powers."""
    if concerns_matrices(goal) and mentions(goal.conclusion, "apply"):
        reader = reader_for(goal, meter)
        plain = goal.conclusion.rebuilt(*(reader.written(reader.form(side)) for side in goal.conclusion.args))
        if not mentions(plain, "apply"):
            yield Offer(as_read(Restate(plain), reader), cost=0)
