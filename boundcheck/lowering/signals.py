"""The ways in which an evaluation ends without a value, and the meter that bounds its cost."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from flint import fmpz

from boundcheck.symbolic.term import Term
from boundcheck.symbolic.text import excerpt, shortened

MAX_ENTRIES = 20_000_000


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


class OutOfTime(Exception):
    """The cap on time has been reached."""


class Meter:
    """Counts work in units of about a microsecond, so that effort is the same on every machine."""

    def __init__(self, deadline: float = math.inf, *, allowance: float = math.inf) -> None:
        self.deadline = deadline  # on the clock of time.monotonic
        self.allowance = allowance  # the total past which whatever is being computed is too large
        self.spent = 0.0

    def charge(self, work: float) -> None:
        self.spent += work
        if time.monotonic() > self.deadline:
            raise OutOfTime
        if self.spent > self.allowance:
            raise TooLarge("more work than is allowed")

    @contextmanager
    def at_most(self, work: float) -> Iterator[None]:
        """A stretch in which more than this much work raises `TooLarge`."""
        before = self.allowance
        self.allowance = min(before, self.spent + work)
        try:
            yield
        finally:
            self.allowance = before


def described(value: object) -> str:
    """A number for a message. Python refuses to print an integer of thousands of digits; FLINT does not."""
    return shortened(str(fmpz(value) if isinstance(value, int) else value), 40)


def require_room(*shape: int) -> None:
    if math.prod(shape) > MAX_ENTRIES:
        raise TooLarge(f"an array of more than {MAX_ENTRIES:,} entries")
