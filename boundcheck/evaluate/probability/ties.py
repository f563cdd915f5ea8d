"""The values that floats hold exactly, so that a tie between two of them is a fact and not a doubt.

Those are the draws themselves, and short fractions: no two of these round to the same float.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from boundcheck.evaluate.folds import fold_batch
from boundcheck.evaluate.frame import EVALUATORS, Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import never_ties_by_chance
from boundcheck.evaluate.rigorous.rationals import is_exact, sharpened
from boundcheck.evaluate.structure import lifted
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.terms.sorts import INTEGER, TRUTH, rank
from boundcheck.terms.term import Term

if TYPE_CHECKING:
    from boundcheck.evaluate.probability.wary import WaryFrame

_SHORT = 2**16  # of a numerator or a denominator. Floats add two million products of these without rounding

_REARRANGING = frozenset(
    ("item", "entry", "listed", "tabulate", "stack", "transpose", "diag", "I", "zeros", "neg", "abs", "if")
) | {"minimum", "maximum", "system", "member", "own"}
_KEEP_WHOLE = ("add", "sub", "mul", "inner", "tr")
_KEEP_ZERO = ("div", "sqrt", "norm", *(name for name, f in SMOOTH_FUNCTIONS.items() if f.exact.get(0) == 0))


def short_fractions(value: Value) -> Value:
    """Rationals or balls as floats, with NaN for all but the short fractions."""

    def as_float(entry: Value) -> float:
        is_short = is_exact(entry) and max(abs(entry.numerator), entry.denominator) <= _SHORT
        return int(entry.numerator) / int(entry.denominator) if is_short else np.nan

    return np.reshape([as_float(sharpened(entry)) for entry in np.ravel(value)], np.shape(value))[()]


def _whole(value: Value) -> Value:
    return np.where((value == np.floor(value)) & (abs(value) <= _SHORT), value, np.nan)[()]


class ExactFrame(Frame):
    """The plain floats behind a wary frame, with NaN wherever they may not be exact."""

    __slots__ = ("_wary",)

    def __init__(self, wary: WaryFrame) -> None:
        super().__init__(wary.twin.numbers, {}, wary.batch)
        self._wary = wary

    def bind(self, values: Mapping[Term, Value], count: int | None = None) -> Frame:
        return self._wary.bind(values, count).exact

    def __call__(self, term: Term) -> Value:
        if term.digest not in self._values:
            self._values[term.digest] = self._compute(term)
        return self._values[term.digest]

    def _compute(self, term: Term) -> Value:
        wary, plain = self._wary, self._wary.twin
        if term.op == "family" or (term.op == "random" and never_ties_by_chance(term.args[0], plain)):
            return plain(term)
        if term.sort == TRUTH:
            return wary(term)
        if term in wary.fixed:
            return wary.fixed[term].exact
        if term.sort == INTEGER:
            return _whole(wary(term))
        if term.op in _REARRANGING:
            return EVALUATORS[term.op](term, self)
        if term.op == "sum":
            return _whole(fold_batch(term, self, np.add, 0.0, _whole))
        if isinstance(term.value, Fraction):
            return short_fractions(term.value)
        exact = self._is_clear_choice(term) if term.op in ("min", "max") else self._is_exact_arithmetic(term)
        return np.where(exact, plain(term) + 0 * wary(term), np.nan)[()]

    def _is_clear_choice(self, term: Term) -> Value:
        """An exact operand is chosen, and rounding could not have made any other take its place."""
        chosen = self._wary.twin(term)
        is_exact = reduce(np.logical_or, (self(operand) == chosen for operand in term.args))
        for operand in term.args:
            is_exact = is_exact & (~np.isnan(self(operand)) | self._wary.is_apart(operand, chosen))
        return is_exact

    def _is_exact_arithmetic(self, term: Term) -> Value:
        if term.op not in (*_KEEP_WHOLE, *_KEEP_ZERO, "pow"):
            return False

        def throughout(operand: Term, holds: Value) -> Value:
            return lifted(np.all(holds, axis=tuple(range(-rank(operand.sort), 0))), rank(term.sort))

        zero = [throughout(operand, self(operand) == 0) for operand in term.args]
        whole = reduce(
            np.logical_and, (throughout(each, ~np.isnan(_whole(self(each)))) for each in term.args)
        )
        stays_whole = whole & ~np.isnan(_whole(self._wary.twin(term)))
        match term.op:
            case "mul" | "inner":
                return zero[0] | zero[1] | stays_whole
            case "add" | "sub":
                left, right = (~np.isnan(self(operand)) for operand in term.args)
                return (zero[0] & right) | (left & zero[1]) | stays_whole
            case "div":
                return zero[0] | whole
            case "pow":
                exponent = lifted(self(term.args[1]), rank(term.sort))
                return (exponent > 0) & (zero[0] | stays_whole)
        return zero[0] if term.op in _KEEP_ZERO else stays_whole
