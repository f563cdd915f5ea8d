"""Irrational points at which a strict inequality is tight or a denominator vanishes, as in sin(x) < 1.

No rational point shows such a fault, so it is never certified. It only keeps a claim from being `tested`.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product

from flint import arb

from boundcheck.certify.examination import frame_at
from boundcheck.claims.points import Point
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.rigorous.rationals import midpoint, to_fraction
from boundcheck.search.exact.judging import Counterexample, Judge, is_worth_rounding
from boundcheck.search.rounding import simplest_between
from boundcheck.search.sample.explorer import SHORT_VISIT, VISIT, Explorer
from boundcheck.search.ties import BLUR_BITS, strict_gap
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

_MOST_STEPS = 16
_ROUGH_BITS = 60


def zeros(explorer: Explorer, judge: Judge) -> Iterator[Counterexample | None]:
    """Each step moves one variable to a zero, from where a descent ended or else from the first point."""
    problem = judge.problem
    starts, explorer.vanishing = explorer.vanishing, []
    if explorer.first is not None:
        starts += [(hazard, explorer.first) for hazard in problem.hazards]
    reals = [symbol for symbol in problem.free if symbol.sort == Scalar()]
    for (link, suspect), symbol in product(starts, reals):
        is_wanted = symbol in link.free and not judge.open_tie and is_worth_rounding(suspect)
        if is_wanted and (gap := strict_gap(link)) is not None:
            found = None
            with suppress(NoValue, OverflowError), judge.meter.at_most(VISIT + SHORT_VISIT):
                found = _at_zero(judge, gap, judge.exact(suspect, 1e-9), symbol)
            yield found


def _at_zero(judge: Judge, gap: Term, point: Point, symbol: Term) -> Counterexample | None:
    for bits in (_ROUGH_BITS, BLUR_BITS + 8):
        if (root := _root(gap, point, symbol, bits, judge.meter)) is None:
            return None
        simple = simplest_between(root - Fraction(1, 2**bits), root + Fraction(1, 2**bits))
        if simple.denominator.bit_length() < bits / 3:
            return judge.decide(point | {symbol: simple})
        point = point | {symbol: root}
    judge.consider(point, blurred=symbol)
    return None


def _root(gap: Term, point: Point, symbol: Term, bits: int, meter: Meter) -> Fraction | None:
    """The secant rule on g/g′, which has a simple root wherever g has a zero or a pole of any order."""
    numbers = Balls(5 * bits + 100, meter=meter)  # enough for the cancellation at a zero of order four
    with numbers.active():
        frame, hair, narrow = frame_at(numbers, point), arb(2) ** -(bits + 40), arb(2) ** -bits

        def quotient(x: arb) -> arb:
            here, beside = (frame.bind({symbol: at})(gap) for at in (x, x + hair))
            return arb(here * hair) / (beside - here)

        x = arb(frame(symbol)).mid()
        before = (x * (1 + arb(2) ** -_ROUGH_BITS) + narrow).mid()
        at_before = quotient(before)
        for _ in range(_MOST_STEPS):
            at_x = quotient(x)
            if abs(at_x) < narrow / 16:
                return to_fraction(midpoint(x))
            step = at_x * (x - before) / (at_x - at_before)
            if not step.is_finite() or not abs(step) < 2**_ROUGH_BITS:
                break
            before, at_before, x = x, at_x, (x - step).mid()
            # Stopping just short of the zero keeps the next quotient clear of rounding.
            x = (x + narrow / 256).mid()
    return None
