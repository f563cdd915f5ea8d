"""What a number system offers to the evaluators.

A scalar is a bare number and a matrix, a vector included, is an array with two axes. A list adds an
axis in front. In a batched system any number of batch axes come before those, and they broadcast.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np
from flint import fmpz

from boundcheck.support.meter import Meter, require_room
from boundcheck.terms.term import Term
from boundcheck.terms.text import shortened

# A float, rational, ball, germ, truth or array of them. Which one follows from a term's sort and the number
# system, and a type checker knows neither, so a union would need a cast in nearly every evaluator.
Value = Any


class Numbers(ABC):
    batched: ClassVar[bool]
    dtype: ClassVar[type]
    evaluators: ClassVar[Mapping[str, Callable[..., Value]]]  # by operation, each taking a term and a frame

    functions: Mapping[str, Callable[..., Value]]
    """By operation: pi, e, div, pow, mod, min, max, factorial, binomial, rising and the real functions."""

    matrix_functions: Mapping[str, Callable[[Value, bool], Value]]
    """By operation, each taking the matrix and whether it is symmetric by its form."""

    def __init__(self, meter: Meter | None = None) -> None:
        self.meter = meter or Meter()

    @abstractmethod
    def active(self) -> AbstractContextManager[Any]:
        """The context in which evaluation must run."""

    @abstractmethod
    def number(self, value: Fraction | int) -> Value: ...

    @abstractmethod
    def integer(self, value: Value) -> int:
        """A size, an index or the end of a range."""

    @abstractmethod
    def rounded(self, term: Term, value: Value) -> Value:
        """Pay for a value that has just been computed, and round it if this system does."""

    @abstractmethod
    def spectral_power(self, matrix: Value, exponent: Value, symmetric: bool) -> Value:
        """A real power of a PSD matrix."""

    def matmul(self, left: Value, right: Value) -> Value:
        batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
        require_room(*batch, left.shape[-2], right.shape[-1])
        return left @ right

    def full(self, shape: tuple[int, ...], value: int) -> Value:
        require_room(*shape)
        return np.full(shape, self.number(value), dtype=self.dtype) if shape else self.number(value)

    def identity(self, size: int) -> Value:
        matrix = self.full((size, size), 0)
        np.fill_diagonal(matrix, self.number(1))
        return matrix

    def convert(self, exact: Any) -> Value:
        """A rational, or an array of them, in this system."""
        if not isinstance(exact, np.ndarray):
            return self.number(exact)
        return np.array([self.number(x) for x in exact.flat], dtype=self.dtype).reshape(exact.shape)


def described(value: object) -> str:
    """A number for a message. Python refuses to print an integer of thousands of digits; FLINT does not."""
    return shortened(str(fmpz(value) if isinstance(value, int) else value), 40)
