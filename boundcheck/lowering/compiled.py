"""`lower`: an expression as a Python function."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from flint import arb

from boundcheck.lowering.balls import Balls
from boundcheck.lowering.floats import Floats
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.numbers import Numbers, Value
from boundcheck.lowering.rationals import is_exact, sharpened, to_fraction
from boundcheck.lowering.signals import Unsupported
from boundcheck.symbolic.build import as_term
from boundcheck.symbolic.rewriting import expand
from boundcheck.symbolic.sizes import as_size
from boundcheck.symbolic.sorts import TRUTH, List, Sort, ends_in_column, rank, sizes
from boundcheck.symbolic.term import Term

_EXACT_BITS = 10**8


def lower(
    expression: Any, numbers: Literal["numpy", "exact", "ball"] = "numpy", *, precision: int = 128
) -> Callable[..., Any]:
    """A function that takes the expression's variables by name and returns its value.

    "numpy" accepts leading batch axes and gives NaN where the expression is undefined. "exact" gives
    `Fraction`s, and "ball" gives Arb balls of `precision` bits that contain the true value; both raise
    `ArithmeticError` where it is undefined. Vectors are flat, and sizes are read off the arrays.
    """
    if numbers not in ("numpy", "exact", "ball"):
        raise ValueError(f"numbers={numbers!r} is not 'numpy', 'exact' or 'ball'")
    term = expand(as_term(expression))

    def function(**arguments: Any) -> Any:
        exact_bits = _EXACT_BITS if numbers == "exact" else precision
        system = Floats() if numbers == "numpy" else Balls(precision, exact_bits=exact_bits)
        with system.active():
            frame = _frame(term, system, arguments)
            value = frame(term)
            if frame.batch:
                value = np.broadcast_to(value, frame.batch + frame.shape(term.sort)).copy()
            if term.sort == TRUTH:
                return value > 0 if system.batched else value
            value = value[..., 0] if ends_in_column(term.sort) else value
            if system.batched:
                return np.asarray(value)[()]
            return np.frompyfunc(_fraction if numbers == "exact" else arb, 1, 1)(value)

    return function


def _fraction(value: Value) -> Fraction:
    if not is_exact(value := sharpened(value)):
        raise Unsupported("the value may be irrational; lower it to 'ball' instead")
    return to_fraction(value)


def _as_value(argument: Any, numbers: Numbers) -> Value:
    if numbers.batched:
        return np.asarray(argument, dtype=float)[()]

    def exact(entry: Any) -> Value:
        if isinstance(entry, arb):
            return entry
        return numbers.number(Fraction(str(entry)) if isinstance(entry, float | str) else to_fraction(entry))

    return np.frompyfunc(exact, 1, 1)(np.asarray(argument, dtype=object))


def _lengths(sort: Sort) -> list[Term]:
    """For each axis, the term that is its length."""
    if isinstance(sort, List):
        return [as_size(sort.stop - sort.start), *_lengths(sort.element)]
    return list(sizes(sort))


def _frame(term: Term, numbers: Numbers, arguments: dict[str, Any]) -> Frame:
    values: dict[Term, Value] = {}
    for symbol in (symbol for symbol in term.free if symbol.name in arguments):
        value = _as_value(arguments[symbol.name], numbers)
        if np.ndim(value) < rank(symbol.sort) - ends_in_column(symbol.sort):
            raise ValueError(f"{symbol.name} must be {symbol.sort}, not an array of shape {np.shape(value)}")
        values[symbol] = value[..., None] if ends_in_column(symbol.sort) else value
    for symbol, value in list(values.items()):
        for size, length in zip(reversed(_lengths(symbol.sort)), reversed(np.shape(value)), strict=False):
            if size.op == "variable":
                values.setdefault(size, numbers.number(length))
    if missing := sorted(symbol.name for symbol in term.free - values.keys()):
        raise TypeError(f"no value for {', '.join(missing)}")
    batches = [np.shape(value)[: np.ndim(value) - rank(symbol.sort)] for symbol, value in values.items()]
    frame = Frame(numbers, values, np.broadcast_shapes(*batches))
    for (symbol, value), batch in zip(values.items(), batches, strict=True):
        if np.shape(value)[len(batch) :] != frame.shape(symbol.sort) or (batch and not numbers.batched):
            raise ValueError(f"{symbol.name} has the wrong shape for {symbol.sort}")
    return frame
