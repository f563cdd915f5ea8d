"""What both assertions take: bounds, and probabilities."""

import math
from collections.abc import Callable
from typing import SupportsFloat, TypeVar

from boundcheck.support.errors import InputError

Case = TypeVar("Case")
Bound = SupportsFloat | Callable[[Case], SupportsFloat | None]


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
