"""A witness once more, in mpmath, which shares none of its arithmetic with the certificate."""

from typing import Literal

import numpy as np
from flint import arb
from mpmath import mp

from boundcheck.certify.examination import frame_at
from boundcheck.claims.evidence import Violation
from boundcheck.claims.points import Point
from boundcheck.evaluate.multiprecision import Multiprecision
from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.binders import index
from boundcheck.terms.rewriting import expand
from boundcheck.terms.term import COMPARISONS

Opinion = Literal["agrees", "disagrees", "not available"]
_PRECISIONS = (256, 8192)
_WORK = 10_000_000


def second_opinion(violation: Violation, point: Point) -> Opinion:
    """Whether mpmath finds the same values for the two sides that fail."""
    if violation.link.op not in COMPARISONS or violation.sampling:
        return "not available"
    try:
        for precision in _PRECISIONS:
            balls = DivergenceAwareBalls(max(precision, violation.precision), meter=Meter(allowance=_WORK))
            floats = Multiprecision(precision, Meter(allowance=_WORK))
            with balls.active(), floats.active():
                if _agree(_sides(balls, violation, point), _sides(floats, violation, point)):
                    return "agrees"
    except (NoValue, ZeroDivisionError):
        return "not available"
    return "disagrees"


def _sides(numbers: Numbers, violation: Violation, point: Point) -> list[Value]:
    frame = frame_at(numbers, point | {index(name): at for name, at in violation.indices.items()})
    return [entry for side in violation.link.args for entry in np.ravel(frame(expand(side)))]


def _agree(balls: list[Value], floats: list[Value]) -> bool:
    others = [arb(mp.nstr(value, 60)) for value in floats]
    slack = arb(0, 1e-25) * sum(map(abs, others), arb(1e-30))
    return all(arb(ball).overlaps(other + slack) for ball, other in zip(balls, others, strict=True))
