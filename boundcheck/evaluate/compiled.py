"""`lower`: an expression as a Python function."""

from collections.abc import Callable
from copy import deepcopy
from fractions import Fraction
from functools import cached_property, partial
from numbers import Integral
from typing import Any, Literal

import numpy as np
from flint import arb

from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Numbers, Value
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.evaluate.rigorous.rationals import is_exact, sharpened, to_fraction
from boundcheck.support.signals import Unsupported
from boundcheck.terms.layout import axis_lengths, ends_in_column
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import TRUTH, rank
from boundcheck.terms.sympy_input import SympyReader
from boundcheck.terms.term import Term

_EXACT_BITS = 10**8
_REPEATS = 32  # which gives a standard error to about 13%


def lower(
    expression: Any,
    numbers: Literal["numpy", "exact", "ball"] = "numpy",
    *,
    precision: int = 128,
    draws: int = 500,
    seed: int = 0,
) -> Callable[..., Any]:
    """A function that takes the expression's variables by name and returns its value.

    "numpy" accepts leading batch axes and gives NaN where the expression is undefined. "exact" gives
    `Fraction`s, and "ball" gives Arb balls of `precision` bits that contain the true value; both raise
    `ArithmeticError` where it is undefined. Vectors are flat, and sizes are read off the arrays.

    "numpy" estimates a P or an E that has no exact law from `draws` samples. The number or array that it
    then returns has a `stderr`.
    """
    if numbers not in ("numpy", "exact", "ball"):
        raise ValueError(f"numbers={numbers!r} is not 'numpy', 'exact' or 'ball'")
    if not isinstance(draws, Integral) or draws < 1:
        raise ValueError(f"draws={draws!r} is not a positive integer")
    if not isinstance(seed, Integral):
        raise ValueError(f"seed={seed!r} is not an integer")
    term = expand(SympyReader()(expression))

    def in_floats(**arguments: Any) -> Any:
        sample = Draws(int(seed), int(draws))
        value = _in_floats(term, arguments, sample)
        if not sample.used or term.sort == TRUTH:
            return value
        return _with_error(value, partial(_standard_error, term, deepcopy(arguments), sample))

    def in_balls(**arguments: Any) -> Any:
        system = DivergenceAwareBalls(precision, exact_bits=_EXACT_BITS if numbers == "exact" else precision)
        with system.active():
            value = _evaluate(term, system, arguments)
            if term.sort == TRUTH:
                return value
            return np.frompyfunc(_fraction if numbers == "exact" else arb, 1, 1)(value)

    return in_floats if numbers == "numpy" else in_balls


def _evaluate(term: Term, system: Numbers, arguments: dict[str, Any]) -> Value:
    frame = _frame(term, system, arguments)
    value = frame(term)
    if frame.batch:
        value = np.broadcast_to(value, frame.batch + frame.shape(term.sort)).copy()
    return value[..., 0] if ends_in_column(term.sort) else value


def _in_floats(term: Term, arguments: dict[str, Any], sample: Draws) -> Value:
    system = Floats()
    system.draws = sample
    with system.active():
        value = _evaluate(term, system, arguments)
        return value > 0 if term.sort == TRUTH else np.asarray(value)[()]


def _standard_error(term: Term, arguments: dict[str, Any], sample: Draws) -> Value:
    """The scatter of the whole expression over other seeds, however its averages are combined."""
    seeds = range(sample.seed, sample.seed + _REPEATS)
    values = np.array([_in_floats(term, arguments, Draws(seed, sample.count)) for seed in seeds])
    # Samples that all agree may have missed something rare. Only a probability limits how much that matters.
    unseen = 1 / sample.count if term.op == "P" else np.nan
    with np.errstate(all="ignore"):
        return np.where((values == values[0]).all(axis=0), unseen, values.std(axis=0, ddof=1))[()]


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


def _frame(term: Term, numbers: Numbers, arguments: dict[str, Any]) -> Frame:
    values: dict[Term, Value] = {}
    for symbol in term.free:
        if symbol.name not in arguments:
            continue
        value = _as_value(arguments[symbol.name], numbers)
        if np.ndim(value) < rank(symbol.sort) - ends_in_column(symbol.sort):
            raise ValueError(f"{symbol.name} must be {symbol.sort}, not an array of shape {np.shape(value)}")
        values[symbol] = value[..., None] if ends_in_column(symbol.sort) else value
    for symbol, value in list(values.items()):
        for size, length in zip(reversed(axis_lengths(symbol.sort)), reversed(np.shape(value)), strict=False):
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


class _Sampled:
    """Estimated from a sample. What is computed from it is plain NumPy, which has no `stderr`."""

    _measure: Callable[[], Any]

    @cached_property
    def stderr(self) -> Any:
        return self._measure()


# NumPy crashes on a scalar whose first base is not its own.
class SampledNumber(np.float64, _Sampled):  # type: ignore[misc]  # NumPy's own bases disagree
    def __repr__(self) -> str:
        return f"{float(self)!r} ± {self.stderr:.2g}"

    def __str__(self) -> str:
        return str(float(self))


class SampledArray(np.ndarray[Any, Any], _Sampled):
    def __repr__(self) -> str:
        # A view or a copy is of this class too, but was not sampled as such.
        if not hasattr(self, "_measure"):
            return repr(np.asarray(self))
        return f"{np.asarray(self)!r} ± {np.array2string(self.stderr, precision=2)}"

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def _with_error(value: Any, measure: Callable[[], Any]) -> SampledNumber | SampledArray:
    """`measure` is called on first use, since it takes many more samples than the value did."""
    sampled = value.view(SampledArray) if np.ndim(value) else SampledNumber(value)
    sampled._measure = measure
    return sampled
