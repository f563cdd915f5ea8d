"""The meter that bounds the cost of a computation."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from boundcheck.support.signals import TooLarge

MAX_ENTRIES = 20_000_000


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


def require_room(*shape: int) -> None:
    if math.prod(shape) > MAX_ENTRIES:
        raise TooLarge(f"an array of more than {MAX_ENTRIES:,} entries")
