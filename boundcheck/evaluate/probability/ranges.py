"""Limits that a random value certainly keeps to, by its form."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce

import numpy as np
from flint import arb

from boundcheck.algebra.interval_evaluator import IntervalEvaluator
from boundcheck.algebra.products import cols, factors, rows, transposed
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.intervals import (
    EVERYTHING,
    NOT_NEGATIVE,
    SIGNED_UNIT,
    UNIT,
    FloatInterval,
    of_balls,
    of_floats,
    point,
)
from boundcheck.evaluate.probability.samplers import element_shape
from boundcheck.operations.functions import SmoothFunction
from boundcheck.operations.laws import ends_of
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.signals import Indeterminate, Ragged, Undefined, Unsupported
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import List, Matrix, Scalar, rank
from boundcheck.terms.term import MEANS, Term, is_random, randoms

REARRANGING = ("item", "entry", "stack", "transpose")  # each entry of the result is one of the first operand
_NO_VALUE = (Indeterminate, Ragged, Undefined, Unsupported)


class RandomRanges(IntervalEvaluator[FloatInterval]):
    """For a number, or for all entries of an array: an interval that holds it wherever it is defined.

    The frame, of floats or of balls, gives the symbols that are `known`. The intervals hold for every draw
    and every value of an index, under the conditions that are `given`.
    """

    def __init__(
        self, frame: Frame, known: frozenset[Term], given: Mapping[Term, FloatInterval] | None = None
    ):
        super().__init__({})
        self.frame, self._known, self._given = frame, known, given or {}

    def enclose(self, term: Term) -> FloatInterval:
        self.frame.numbers.meter.charge(25)
        found = self._by_value(term) if self.is_known(term) else self._by_form(term)
        return found & self._given.get(term, EVERYTHING)

    def is_known(self, term: Term) -> bool:
        return term.free <= self._known

    def inside(self, binder: Term) -> RandomRanges:
        """For the body of a fold, a mean or a recurrence."""
        given = {term: found for term, found in self._given.items() if term.free.isdisjoint(binder.bound)}
        if binder.bound and binder.bound[0].op == "index":
            _, index, start, stop = binder.args
            given[index] = FloatInterval(self(start).low, (self(stop) - point(1)).high)
        return RandomRanges(self.frame, self._known.difference(binder.bound), given)

    def branches(self, choice: Term) -> list[tuple[RandomRanges, Term]]:
        """The two values of an `if`, each with what its condition says of the sides compared."""
        condition, then, otherwise = choice.args
        if condition.op not in ("le", "lt") or not isinstance(condition.args[0].sort, Scalar):
            return [(self, then), (self, otherwise)]
        left, right = condition.args
        return [(self._ordered(left, right), then), (self._ordered(right, left), otherwise)]

    def _ordered(self, small: Term, large: Term) -> RandomRanges:
        given = {
            small: self(small) & FloatInterval(-np.inf, self(large).high),
            large: self(large) & FloatInterval(self(small).low, np.inf),
        }
        return RandomRanges(self.frame, self._known, {**self._given, **given})

    def length(self, start: Term, stop: Term) -> FloatInterval:
        length = self(stop) - self(start)
        return FloatInterval(np.ceil(np.maximum(length.low, 0)), np.floor(np.maximum(length.high, 0)))

    def entries(self, term: Term) -> FloatInterval:
        """How many a matrix has, or how long a list is."""
        count = self.length(*extent(term))
        return count * self.length(*extent(term, 1)) if isinstance(term.sort, Matrix) else count

    def addends(self, term: Term) -> FloatInterval:
        """How many products or entries are added up in each entry of a product or a trace."""
        if term.op == "inner":
            return self.entries(term.args[0])
        is_scaling = any(isinstance(operand.sort, Scalar) for operand in term.args)
        return point(1) if is_scaling else self(cols(term.args[0])) & NOT_NEGATIVE

    def _by_value(self, term: Term) -> FloatInterval:
        if not isinstance(term.sort, Scalar | Matrix | List):
            return EVERYTHING
        try:
            value = self.frame(term)
        except _NO_VALUE:
            return EVERYTHING
        return of_floats(value, rank(term.sort)) if self.frame.numbers.batched else of_balls(value)

    def _by_form(self, term: Term) -> FloatInterval:
        if not all(isinstance(part.sort, Scalar | Matrix | List) for part in (term, *term.args)):
            return self._of_compound(term)
        if term.bound:
            return self._of_binder(term)
        return super().enclose(term)

    def _of_compound(self, term: Term) -> FloatInterval:
        match term.op:
            case "random":
                return self._of_law(element_domain(term.args[0]))
            case "if":
                then, otherwise = (ranges(branch) for ranges, branch in self.branches(term))
                return then | otherwise
            case "P":
                return UNIT
            case "member":
                return self.by_balls(term)
        return EVERYTHING

    def _of_law(self, law: Term) -> FloatInterval:
        low, high = ends_of(law)
        return self._of_end(-np.inf if low is None else low) | self._of_end(np.inf if high is None else high)

    def _of_end(self, end: Term | float) -> FloatInterval:
        return self(end) if isinstance(end, Term) else point(end)

    def _of_binder(self, term: Term) -> FloatInterval:
        each = self.inside(term)(term.args[0])
        if term.op in ("E", "tabulate", "minimum", "maximum"):
            return each
        if term.op == "sum":
            return self.length(*term.args[2:]) * each
        if term.op == "prod" and isinstance(term.sort, Scalar):
            size = abs(each).power(self.length(*term.args[2:]))
            return FloatInterval(np.where(each.low >= 0, size.low, -size.high), size.high)
        return EVERYTHING

    def enclose_function(self, function: SmoothFunction, operand: FloatInterval) -> FloatInterval:
        return operand.under(function)

    def enclose_other(self, term: Term) -> FloatInterval:
        match term:
            case Term("div", (top, bottom)):
                return self(top) * self(bottom).reciprocal() & self._as_share(top, bottom)
            case Term("pow", (base, exponent)) if isinstance(base.sort, Scalar):
                return self(base).power(self(exponent))
            case Term("sqrt", (operand,)):
                return self(operand).sqrt()
            case Term("mod", (_, divisor)):
                return self(divisor) | point(0)
            case Term("listed", entries):
                return reduce(FloatInterval.__or__, map(self, entries))
            case Term(_, (first, *_)) if not isinstance(first.sort, Scalar):
                return self._of_matrix(term)
        return EVERYTHING

    def _of_matrix(self, term: Term) -> FloatInterval:
        match term:
            case Term(op, (array, *_)) if op in REARRANGING:
                return self(array)
            case Term("diag", (array,)):
                return self(array) | point(0)
            case Term("mul" | "inner", (left, right)):
                is_square = isinstance(term.sort, Scalar) and (left == right or _is_gram(term))
                products = self.addends(term) * (self(left) * self(right))
                return products & NOT_NEGATIVE if is_square else products
            case Term("tr", (matrix,)):
                return self.addends(term) * (self(matrix) & self._eigenvalues(matrix))
            case Term("norm", (matrix,)):
                return self.entries(matrix).sqrt() * abs(self(matrix))
            case Term("opnorm", (matrix,)):
                return self.entries(matrix).sqrt() * abs(self(matrix)) | point(0)
            case Term("eigmin" | "eigmax", (matrix,)):
                return self(rows(matrix)) * self(matrix) * SIGNED_UNIT & self._eigenvalues(matrix)
            case Term("rank", (matrix,)):
                return self(rows(matrix)) | point(0)
            case Term("inv", (matrix,)):
                eigenvalues = FloatInterval(np.maximum(self._eigenvalues(matrix).low, 0), np.inf)
                return eigenvalues.reciprocal() * SIGNED_UNIT & self.by_balls(term)
            case Term("det" | "pow" | "sqrtm" | "logm" | "expm" | "pinv"):
                return self.by_balls(term)
        return EVERYTHING

    def _as_share(self, top: Term, bottom: Term) -> FloatInterval:
        """x/‖x‖, and x/(x + y) where neither is negative."""
        whole = top.args[0] if top.op in REARRANGING else top
        if bottom.op in ("norm", "abs") and bottom.args[0] in (top, whole):
            return SIGNED_UNIT
        if bottom.op == "add" and top in bottom.args:
            is_share = (self(bottom.args[0]).low >= 0) & (self(bottom.args[1]).low >= 0)
            return FloatInterval(np.where(is_share, 0, -np.inf), np.where(is_share, 1, np.inf))
        return EVERYTHING

    def _eigenvalues(self, matrix: Term) -> FloatInterval:
        """A half line that holds the values of xᵀAx on unit vectors, and so the diagonal too."""
        match matrix:
            case Term("I"):
                return FloatInterval(np.float64(1), np.inf)
            case Term("add", (left, right)):
                return self._eigenvalues(left) + self._eigenvalues(right)
            case Term("mul") if _is_gram(matrix):
                return NOT_NEGATIVE
            case Term("mul", parts) if any(isinstance(part.sort, Scalar) for part in parts):
                scale, scaled = parts if isinstance(parts[0].sort, Scalar) else parts[::-1]
                return self(scale) * self._eigenvalues(scaled) | point(np.inf)
            case Term("div", (top, bottom)):
                return self(bottom).reciprocal() * self._eigenvalues(top) | point(np.inf)
            case Term("sum", (body, _, start, stop)):
                return self.length(start, stop) * self.inside(matrix)._eigenvalues(body) | point(np.inf)
            case Term("variable") if self.is_known(matrix) and is_symmetric(matrix):
                return self(Term("eigmin", [matrix])) | point(np.inf)
        return EVERYTHING

    def by_balls(self, term: Term) -> FloatInterval:
        """The value on balls that hold every draw, which serves for any operation if the laws are bounded."""
        has_mean = any(part.op in MEANS and is_random(part) for part in term.walk())
        if self.frame.numbers.batched or has_mean or not term.free <= self._known.union(randoms(term)):
            return EVERYTHING
        boxes: dict[Term, Value] = {}
        for symbol in randoms(term):
            law = self._of_law(element_domain(symbol.args[0]))
            if not law.is_bounded:
                return EVERYTHING
            ball = arb(float(law.low)).union(arb(float(law.high)))
            boxes[symbol] = np.full(element_shape(symbol.args[0], self.frame), ball, dtype=object)[()]
        try:
            return of_balls(self.frame.bind(boxes)(term))
        except _NO_VALUE:
            return EVERYTHING


def _is_gram(product: Term) -> bool:
    """Whether a product of matrices reads as BᵀB."""
    word = factors(product)
    half, odd = divmod(len(word), 2)
    return not odd and word[:half] == transposed(word[half:])
