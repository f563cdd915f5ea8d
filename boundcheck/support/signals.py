"""The ways in which an evaluation ends without a value."""

from flint import fmpz

from boundcheck.terms.term import Term
from boundcheck.terms.text import excerpt, shortened


class NoValue(ArithmeticError):
    """An expression has no value that this number system can give."""

    place: Term | None = None  # the innermost part that failed

    def __str__(self) -> str:
        if self.place is None or self.place.op == "provided":  # whose condition is in the message already
            return super().__str__()
        return f"{super().__str__()} in {excerpt(self.place)}"


class Undefined(NoValue):
    """It is certain that the expression has no value here. Floats give NaN instead."""


class Indeterminate(NoValue):
    """The balls are too wide to tell. More precision may help."""


class Unsupported(NoValue):
    """This number system cannot compute the expression at any precision."""


class TooLarge(NoValue):
    """The value is past a limit on size."""


class Ragged(NoValue):
    """A size differs between the points of one batch."""


def described(value: object) -> str:
    """A number for a message. Python refuses to print an integer of thousands of digits; FLINT does not."""
    return shortened(str(fmpz(value) if isinstance(value, int) else value), 40)
