"""Text in the claim language, with as much of its sort as reading LaTeX depends on."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum

from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.syntax import MAX_LENGTH
from boundcheck.terms import sorts
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH, Operator, Scalar, Truth

Level = IntEnum("Level", "IF OR AND NOT COMPARE SUM QUOTIENT PRODUCT POWER ATOM")


@dataclass(frozen=True)
class Array:
    """Sizes are text. One that the neighbours of an `I` must give is a `?` and a number."""

    rows: str
    cols: str = "1"


@dataclass(frozen=True)
class Members:
    element: Shape
    start: str  # empty for a family whose range is not one range
    stop: str


Shape = Scalar | Array | Members | Truth | Operator


def shape_of(sort: sorts.Sort) -> Shape:
    match sort:
        case sorts.Matrix(rows, cols):
            return REAL if rows.value == cols.value == 1 else Array(str(rows), str(cols))
        case sorts.List(element, start, stop):
            return Members(shape_of(element), str(start), str(stop))
        case Scalar() | Truth() | Operator():
            return sort
    return REAL


@dataclass(frozen=True)
class Value:
    text: str
    level: Level = Level.ATOM
    shape: Shape = REAL
    indices: frozenset[str] = frozenset()  # the bound ones that it uses
    randoms: frozenset[str] = frozenset()  # those that no mean has averaged

    def at(self, level: Level) -> str:
        return self.text if self.level >= level else f"({self.text})"

    @property
    def array(self) -> Array | None:
        """Its shape as a vector or a matrix. A list of numbers serves as a vector."""
        match self.shape:
            case Members(Scalar(), start, stop):
                length = shifted(stop, -int(start)) if start.isdigit() else f"{stop} - ({start})"
                return Array(length)
            case Array():
                return self.shape
        return None

    @property
    def is_number(self) -> bool:
        return isinstance(self.shape, Scalar)

    @property
    def is_vector(self) -> bool:
        return self.array is not None and self.array.cols == "1"

    @property
    def is_matrix(self) -> bool:
        """With more than one row and more than one column."""
        return self.array is not None and "1" not in (self.array.rows, self.array.cols)


def made(text: str, level: Level, shape: Shape, *parts: Value) -> Value:
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"the reading is longer than the limit of {MAX_LENGTH:,} characters")
    indices = frozenset[str]().union(*(part.indices for part in parts))
    return Value(text, level, shape, indices, frozenset[str]().union(*(part.randoms for part in parts)))


def call(function: str, shape: Shape, *arguments: Value) -> Value:
    return made(f"{function}({', '.join(each.text for each in arguments)})", Level.ATOM, shape, *arguments)


def whole(number: int) -> Value:
    return Value(str(number), Level.ATOM if number >= 0 else Level.SUM, INTEGER)


def shifted(text: str, step: int) -> str:
    """An integer's text with a small number added: `n - 1` and 1 give `n`."""
    if re.fullmatch(r"-?\d{1,9}", text):
        return str(int(text) + step)
    if " if " in text:
        text = f"({text})"
    if ending := re.fullmatch(r"(.*) ([-+]) (\d{1,9})", text):
        text, step = ending[1], step + int(ending[2] + ending[3])
    return f"{text} {'+' if step > 0 else '-'} {abs(step)}" if step else text


def negative(value: Value) -> Value:
    return made("-" + value.at(Level.QUOTIENT), Level.SUM, value.shape, value)


def quotient(top: Value, bottom: Value) -> Value:
    text = f"{top.at(Level.PRODUCT)}/{bottom.at(Level.POWER)}"
    return made(text, Level.QUOTIENT, top.array or bottom.array or REAL, top, bottom)


def power(base: Value, exponent: Value) -> Value:
    is_integer = base.shape == exponent.shape == INTEGER and not exponent.text.startswith("-")
    shape = base.array or exponent.array or Scalar(is_integer)
    return made(f"{base.at(Level.ATOM)}^{exponent.at(Level.ATOM)}", Level.POWER, shape, base, exponent)


def transposed(value: Value) -> Value:
    shape = Array(value.array.cols, value.array.rows) if value.array else value.shape
    base = f"({value.text})" if value.text[0].isdigit() else value.at(Level.ATOM)
    return made(f"{base}.T", Level.ATOM, shape, value)


def connected(word: str, *parts: Value) -> Value:
    if len(parts) == 1:
        return parts[0]
    level = Level.AND if word == "and" else Level.OR
    return made(f" {word} ".join(part.at(Level(level + 1)) for part in parts), level, TRUTH, *parts)


def denied(statement: Value) -> Value:
    return made(f"not {statement.at(Level.ATOM)}", Level.NOT, TRUTH, statement)


def implied(hypothesis: Value, conclusion: Value) -> Value:
    return connected("or", denied(hypothesis), conclusion)


def conditional(condition: Value, then: Value, otherwise: Value) -> Value:
    text = f"{then.at(Level.OR)} if {condition.at(Level.OR)} else {otherwise.text}"
    shape = then.shape if then.shape == otherwise.shape else then.array or otherwise.array or REAL
    return made(text, Level.IF, shape, condition, then, otherwise)


class Sizes:
    """Arithmetic that finds the sizes of `I`, and of arrays of zeros and ones, from their neighbours."""

    def __init__(self) -> None:
        self._same: dict[str, str] = {}
        self._count = 0

    def unknown(self) -> str:
        self._count += 1
        return f"?{self._count}?"

    def found(self, size: str) -> str:
        path = []
        while size in self._same:
            path.append(size)
            size = self._same[size]
        self._same.update(dict.fromkeys(path, size))
        return size

    def equate(self, first: str, second: str) -> bool:
        """Whether they can be equal."""
        first, second = self.found(first), self.found(second)
        if first != second and first.startswith("?"):
            self._same[first] = second
        elif first != second and second.startswith("?"):
            self._same[second] = first
        return self.found(first) == self.found(second)

    def filled(self, text: str) -> str:
        return re.sub(r"\?\d+\?", lambda size: self.found(size[0]), text)

    def common(self, first: Value, second: Value) -> Shape:
        """The shape of a sum. Shapes that disagree are for the claim to report."""
        if first.array and second.array:
            self.equate(first.array.rows, second.array.rows)
            self.equate(first.array.cols, second.array.cols)
        if isinstance(first.shape, Operator):
            return first.shape
        return first.array or second.array or Scalar(first.shape == second.shape == INTEGER)

    def added(self, first: Value, sign: str, second: Value) -> Value:
        text = f"{first.at(Level.SUM)} {sign} {second.at(Level.QUOTIENT)}"
        return made(text, Level.SUM, self.common(first, second), first, second)

    def product(self, *factors: Value) -> Value:
        result = factors[0]
        for factor in factors[1:]:
            shape: Shape
            if result.array and factor.array:
                self.equate(result.array.cols, factor.array.rows)
                shape = Array(self.found(result.array.rows), self.found(factor.array.cols))
            else:
                shape = self.common(factor, result) if result.is_number else self.common(result, factor)
            text = f"{result.at(Level.PRODUCT)}*{factor.at(Level.POWER)}"
            result = made(text, Level.PRODUCT, REAL if shape == Array("1") else shape, result, factor)
        return result
