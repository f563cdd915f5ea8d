"""The rules of interval arithmetic on terms, for exact intervals and for batches of float intervals alike."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import reduce
from typing import Generic, Protocol, Self, TypeVar

from boundcheck.operations.functions import SMOOTH_FUNCTIONS, SmoothFunction
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.term import Term


class IntervalArithmetic(Protocol):
    def __neg__(self) -> Self: ...
    def __abs__(self) -> Self: ...
    def __add__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...
    def __pow__(self, natural: int) -> Self: ...
    def minimum(self, other: Self) -> Self: ...
    def floor(self) -> Self: ...


Bounds = TypeVar("Bounds", bound=IntervalArithmetic)


class IntervalEvaluator(ABC, Generic[Bounds]):
    """A subclass says what it makes of an operation that may be undefined, and of all other terms."""

    def __init__(self, values: Mapping[Term, Bounds]) -> None:
        self.values = dict(values)

    def __call__(self, term: Term) -> Bounds:
        if (value := self.values.get(term)) is None:
            value = self.values[term] = self.enclose(term)
        return value

    def enclose(self, term: Term) -> Bounds:
        match term.op, term.args:
            case "add", (left, right):
                return self(left) + self(right)
            case "sub", (left, right):
                return self(left) + -self(right)
            case "neg", (operand,):
                return -self(operand)
            case "mul", (left, right) if is_scalar(left):
                return self(left) ** 2 if left == right else self(left) * self(right)
            case "abs", (operand,):
                return self(operand).__abs__()
            case "min", parts:
                return _least([self(part) for part in parts])
            case "max", parts:
                return -_least([-self(part) for part in parts])
            case "floor", (operand,):
                return self(operand).floor()
            case "ceil", (operand,):
                return -(-self(operand)).floor()
            case op, (operand,) if op in SMOOTH_FUNCTIONS:
                return self.enclose_function(SMOOTH_FUNCTIONS[op], self(operand))
        return self.enclose_other(term)

    @abstractmethod
    def enclose_function(self, function: SmoothFunction, operand: Bounds) -> Bounds: ...

    @abstractmethod
    def enclose_other(self, term: Term) -> Bounds: ...


def _least(intervals: list[Bounds]) -> Bounds:
    return reduce(lambda a, b: a.minimum(b), intervals)
