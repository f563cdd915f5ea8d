"""What was cited often only has to be added up. That is tried first, since it takes no search."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from boundcheck.algebra.ratios import Ratio
from boundcheck.algebra.words import Form
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import ORDERS, has_matrices, is_comparison, is_loewner
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.rules.matrices import AtAnyVector, MatrixCombination
from boundcheck.prove.matrices.identities import normal_form
from boundcheck.prove.plans import Offer, then
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import ONE
from boundcheck.terms.sorts import REAL
from boundcheck.terms.term import Term

_TINY = 1e-9
_MAX_DENOMINATOR = 1000


def sum_of_facts(goal: Goal, meter: Meter) -> Iterator[Offer]:
    wanted = goal.conclusion
    if not (is_comparison(wanted, ("le",)) and has_matrices(wanted)):
        return
    orders = (fact for fact in goal.facts if is_comparison(fact, ORDERS) and has_matrices(fact))
    facts = [fact for fact in orders if not is_loewner(fact) or fact.args[0].sort == wanted.args[0].sort]
    if not facts or not (summands := _summands(NormalForm(goal, meter), facts)):
        return
    if not is_loewner(wanted):
        yield Offer(MatrixCombination(summands), cost=0)
        return
    z = AtAnyVector().vector(goal)
    rule = MatrixCombination(
        tuple(
            (c, z.T * (fact.args[1] - fact.args[0]) * z >= 0) if is_loewner(fact) else (c * (z.T * z), fact)
            for c, fact in summands
        )
    )
    (tested,) = AtAnyVector().subgoals(goal, meter)
    signs = rule.subgoals(tested, meter)
    plans = (normal_form if has_matrices(sign.conclusion) else None for sign in signs)
    yield Offer(then(AtAnyVector(), then(rule, *plans)), cost=0)


def _summands(reader: NormalForm, facts: list[Term]) -> tuple[tuple[Term, Term], ...]:
    """Multiples of the facts whose gaps add up to the goal's: by a number, a variable or its square."""
    from scipy.optimize import nnls

    goal = reader.goal
    reals = [symbol for symbol in goal.symbols if symbol.sort == REAL]
    scales = [ONE, *(x for x in reals if goal.ranges.holds(x >= 0)), *(x**2 for x in reals)]
    gaps = {fact: _gap(reader, fact) for fact in facts}
    choices = [(scale, fact) for scale in scales for fact in facts]
    columns = [_coefficients(gaps[fact] * reader.scalar(scale)) for scale, fact in choices]
    target = _coefficients(_gap(reader, goal.conclusion))
    rows = list(dict.fromkeys(row for column in (target, *columns) for row in column))
    reader.meter.charge(1000 + 20 * sum(map(len, columns)))
    if not target:
        return ()
    table = np.array([[column.get(row, 0.0) for column in (target, *columns)] for row in rows])
    multiples, residual = nnls(table[:, 1:], table[:, 0])
    if residual > _TINY:
        return ()
    totals: dict[Term, Ratio] = {}
    for (scale, fact), multiple in zip(choices, multiples, strict=True):
        if exact := Fraction(multiple).limit_denominator(_MAX_DENOMINATOR):
            totals[fact] = totals.get(fact, Ratio.of(times=0)) + reader.scalar(scale).scaled(exact)
    return tuple((total.as_term(), fact) for fact, total in totals.items())


def _gap(reader: NormalForm, order: Term) -> Form:
    """That of an inequality between numbers is a multiple of the identity, in the shape of the goal's."""
    gap = reader.gap(order)
    return reader.gap(reader.goal.conclusion).having(
        {word: reader.flattened(c) for word, c in gap.words.items()}
    )


def _coefficients(gap: Form) -> dict[object, float]:
    """Fractions with different denominators count as unrelated."""
    return {
        (word, atoms, Ratio(c.bottom)): float(value)
        for word, c in gap.words.items()
        for atoms, value in c.top.items()
    }
