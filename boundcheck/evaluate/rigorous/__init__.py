"""One point at a time, in rationals and balls. Nothing here takes a sample, or computes in floats."""

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.term import Term


def truth_of(statement: Term, precision: int, meter: Meter) -> bool | None:
    """Of an expanded statement without variables. None if it is undefined, or these bits do not tell."""
    numbers = Balls(precision, meter=meter)
    try:
        with numbers.active():
            truth = Frame(numbers, {})(statement)
    except NoValue:
        return None
    return truth if isinstance(truth, bool) else None
