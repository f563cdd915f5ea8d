"""FLINT and mpmath each keep one precision for the whole process, so threads take turns at setting it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

_TURN = RLock()


@contextmanager
def working_precision(context: Any, bits: int) -> Iterator[None]:
    """`context` is `flint.ctx` or `mpmath.mp`."""
    with _TURN, context.workprec(bits):
        yield
