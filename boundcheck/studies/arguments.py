"""Checks of what both studies take from a user, and the wording that their messages share."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import SupportsFloat, TypeVar

from boundcheck.support.errors import InputError, suggestion

Case = TypeVar("Case")
Bound = SupportsFloat | Callable[[Case], SupportsFloat | None]


def check_count(name: str, value: object, most: int, *, least: int = 1) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be an integer from {least} to {most:,}, not {value!r}")


def check_range(name: str, least: int, most: int, limit: int) -> None:
    check_count(f"min_{name}", least, limit)
    check_count(f"max_{name}", most, limit)
    if least > most:
        raise InputError(f"min_{name}={least} is above max_{name}={most}")


def value_at(name: str, given: Bound[Case], case: Case) -> float:
    """A function that returns None does not apply to this case, so Hypothesis is told to draw another."""
    value = given(case) if callable(given) else given
    if value is None:
        import hypothesis

        if hypothesis.currently_in_test_context():
            hypothesis.reject()
        raise InputError(f"{name} returned None for {case!r}")
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if math.isnan(number):
        raise InputError(f"{name} must be a number or a function that returns one, not {value!r} at {case!r}")
    return number


def check_false_alarm(value: object) -> None:
    if not isinstance(value, float) or not 0 < value < 1:
        raise InputError(f"false_alarm must be a number between 0 and 1, not {value!r}")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the place of a mistake, such as a file or a task, before its message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def advice(name: object, known: Sequence[str], kind: str) -> str:
    """The end of a message about an unknown name: the closest known one, or else all of them."""
    return suggestion(str(name), known) or f"; the {kind} are {', '.join(known)}"
