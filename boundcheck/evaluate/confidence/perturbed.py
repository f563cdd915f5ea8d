"""A second evaluation of a sample, with worse rounding, that gives NaN wherever rounding could matter.

Floats hold some values exactly, so that a tie between two of them is a fact and not a doubt. Those are the
draws themselves, and short fractions: no two of these round to the same float.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce

import numpy as np

from boundcheck.evaluate.floats.arrays import lifted
from boundcheck.evaluate.floats.batches import NoisyFloats
from boundcheck.evaluate.floats.cutoffs import has_cutoff, is_cut
from boundcheck.evaluate.floats.folds import fold_batch
from boundcheck.evaluate.floats.logic import TIE
from boundcheck.evaluate.floats.matrices import frobenius, singular_values
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.samplers import never_ties_by_chance
from boundcheck.evaluate.rigorous.rationals import is_exact, sharpened
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.support.meter import Meter
from boundcheck.support.signals import Ragged, Undefined
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH, Law, Matrix, Scalar, rank
from boundcheck.terms.term import COMPARISONS, Term

DOUBT = 1e-9  # floats are not trusted to tell apart what is relatively closer than this
_LARGEST_WHOLE = 1e12  # past this, integers that differ may count as tied
_UNSTABLE = 1e-3  # a gap that noise moves by this share of itself may be nothing but rounding
_OF_INTEGERS = Law(INTEGER)
_STEPS = ("floor", "ceil")
_UNDERFLOW = 1e-300
_MAY_UNDERFLOW = ("mul", "div", "pow", "prod", "exp", "inner", "norm", "det", "random")
_SHORT = 2**16  # of a numerator or a denominator. Floats add two million products of these without rounding
_REARRANGING = frozenset(
    ("item", "entry", "listed", "tabulate", "stack", "transpose", "diag", "I", "zeros", "neg", "abs", "if")
) | {"minimum", "maximum", "system", "member", "own"}
_KEEP_WHOLE = ("add", "sub", "mul", "inner", "tr")
_KEEP_ZERO = ("div", "sqrt", "norm", *(name for name, f in SMOOTH_FUNCTIONS.items() if f.exact.get(0) == 0))


class PerturbedFloats(NoisyFloats):
    """Noisy floats that give NaN after an overflow, and near the jump of a comparison or a step function."""

    def __init__(self, seed: int, meter: Meter) -> None:
        super().__init__(np.random.default_rng(seed % 2**64), meter)
        self.functions = {
            **self.functions,
            "floor": partial(_away_from_steps, np.floor),
            "ceil": partial(_away_from_steps, np.ceil),
            "mod": _perturbed_remainder,
        }

    def rounded(self, term: Term, value: Value) -> Value:
        is_real_draw = term.op == "random" and element_domain(term.args[0]).sort != _OF_INTEGERS
        if term.op in COMPARISONS:
            unclear = np.abs(value) < DOUBT
            if any(side.sort != INTEGER for side in term.args):
                unclear |= np.abs(value) == TIE
            value = np.where(unclear, np.nan, value)
        elif term.sort == INTEGER:
            value = np.where(np.abs(value) < _LARGEST_WHOLE, value, np.nan)[()]
        elif is_real_draw or term.op == "stack":
            value = self.shaken(value)
        # A zero may be an underflow, which a later root would blow up. Bare numbers may be sizes.
        is_real = is_real_draw or term.sort == REAL or (term.op == "pow" and term.sort != INTEGER)
        if term.op in _MAY_UNDERFLOW and is_real and np.ndim(value):
            value = value + np.copysign(_UNDERFLOW, value) + 0 * value
        return super().rounded(term, value)


def _perturbed_remainder(a: Value, b: Value) -> Value:
    are_whole = (a == np.floor(a)) & (b == np.floor(b)) & (abs(a) < _LARGEST_WHOLE)
    return np.mod(a, b) + np.where(are_whole, 0, 0 * _away_from_steps(np.floor, a / b))


def _away_from_steps(step: Callable[[Value], Value], value: Value) -> Value:
    return np.where(abs(value - np.round(value)) <= DOUBT * abs(value), np.nan, step(value))


@dataclass(frozen=True)
class Fixed:
    """A value that no draw changes, rounded once from balls."""

    rounded: Value
    exact: Value  # NaN unless it is a short fraction


class PerturbedFrame(Frame[PerturbedFloats]):
    """A frame of perturbed floats that checks the gap of each comparison against its twin in plain floats.

    A side that should be zero comes out as rounding error in both, so their truths alone would agree.
    """

    __slots__ = ("_checked", "fixed", "twin")

    def __init__(
        self,
        numbers: PerturbedFloats,
        values: Mapping[Term, Value],
        twin: Frame,
        fixed: Mapping[Term, Fixed],
        parent: Frame | None = None,
    ) -> None:
        super().__init__(numbers, values, twin.batch, parent)
        self.twin, self.fixed = twin, fixed
        self._checked: dict[Term, Value] = {}

    @property
    def exact(self) -> ExactFrame:
        return ExactFrame(self)

    def bind(self, values: Mapping[Term, Value], count: int | None = None) -> PerturbedFrame:
        return PerturbedFrame(self.numbers, values, self.twin.bind(values, count), self.fixed, self)

    def __call__(self, term: Term) -> Value:
        value = super().__call__(term)
        if term in self.fixed or not (term.op in (*COMPARISONS, *_STEPS) or has_cutoff(term)):
            return value
        if term not in self._checked:
            self._checked[term] = self._with_ties(term, self._unless_tipped(term, value))
        return self._checked[term]

    def is_apart(self, term: Term, level: Value) -> Value:
        """Whether a number is further from a level than rounding could have moved it."""
        plain = self.twin(term)
        gap = abs(plain - level)
        return (gap > DOUBT * abs(level)) & (abs(self(term) - plain) <= _UNSTABLE * gap)

    def _unless_tipped(self, term: Term, value: Value) -> Value:
        if has_cutoff(term):
            value = np.where(lifted(is_cut(term, self.twin), rank(term.sort)), np.nan, value)
        if term.op == "rank":
            # A singular value that is all rounding error may be far above the cutoff.
            plain, noisy = (singular_values(frame(term.args[0])) for frame in (self.twin, self))
            is_counted = np.arange(plain.shape[-1]) < lifted(value, 1)
            return np.where((is_counted & (abs(noisy - plain) > _UNSTABLE * plain)).any(-1), np.nan, value)
        if term.op not in COMPARISONS or all(each in self.fixed or each.op == "index" for each in term.free):
            return value
        left, right = term.args
        size = frobenius if isinstance(left.sort, Matrix) else np.abs
        plain, noisy = (frame(right) - frame(left) for frame in (self.twin, self))
        return np.where(size(noisy - plain) <= _UNSTABLE * size(plain), value, np.nan)

    def _with_ties(self, term: Term, value: Value) -> Value:
        """A comparison or a step function is certain right at its jump, if what it is given is exact."""
        if term.op == "eq" and term.args[0] == term.args[1]:  # as exact forms say "is defined"
            side = self(term.args[0])
            return TIE + np.sum(0 * side, axis=tuple(range(-rank(term.args[0].sort), 0)))
        is_jump = term.op in (*COMPARISONS, *_STEPS) and isinstance(term.args[0].sort, Scalar)
        # Inside a recurrence, the members at hand are noisy ones.
        if not is_jump or not np.isnan(value).any() or any(each.op == "family" for each in term.free):
            return value
        try:
            operands = list(map(self.exact, term.args))
        except (Undefined, Ragged):  # a size that is not known to be exact
            return value
        if term.op in _STEPS:
            step: Value = np.where(np.isnan(operands[0]), value, self.twin(term))
            return step[()]
        return np.where(operands[0] == operands[1], TIE if term.op in ("le", "eq") else -TIE, value)


def short_fractions(value: Value) -> Value:
    """Rationals or balls as floats, with NaN for all but the short fractions."""

    def as_float(entry: Value) -> float:
        is_short = is_exact(entry) and max(abs(entry.numerator), entry.denominator) <= _SHORT
        return int(entry.numerator) / int(entry.denominator) if is_short else np.nan

    return np.reshape([as_float(sharpened(entry)) for entry in np.ravel(value)], np.shape(value))[()]


def _whole(value: Value) -> Value:
    return np.where((value == np.floor(value)) & (abs(value) <= _SHORT), value, np.nan)[()]


class ExactFrame(Frame):
    """The plain floats behind a perturbed frame, with NaN wherever they may not be exact."""

    __slots__ = ("_perturbed",)

    def __init__(self, perturbed: PerturbedFrame) -> None:
        super().__init__(perturbed.twin.numbers, {}, perturbed.batch)
        self._perturbed = perturbed

    def bind(self, values: Mapping[Term, Value], count: int | None = None) -> Frame:
        return self._perturbed.bind(values, count).exact

    def __call__(self, term: Term) -> Value:
        if term.digest not in self._values:
            self._values[term.digest] = self._compute(term)
        return self._values[term.digest]

    def _compute(self, term: Term) -> Value:
        perturbed, plain = self._perturbed, self._perturbed.twin
        if term.op == "family" or (term.op == "random" and never_ties_by_chance(term.args[0], plain)):
            return plain(term)
        if term.sort == TRUTH:
            return perturbed(term)
        if term in perturbed.fixed:
            return perturbed.fixed[term].exact
        if term.sort == INTEGER:
            return _whole(perturbed(term))
        if term.op in _REARRANGING:
            return self.numbers.evaluators[term.op](term, self)
        if term.op == "sum":
            return _whole(fold_batch(term, self, np.add, 0.0, _whole))
        if isinstance(term.value, Fraction):
            return short_fractions(term.value)
        exact = self._is_clear_choice(term) if term.op in ("min", "max") else self._is_exact_arithmetic(term)
        return np.where(exact, plain(term) + 0 * perturbed(term), np.nan)[()]

    def _is_clear_choice(self, term: Term) -> Value:
        """An exact operand is chosen, and rounding could not have made any other take its place."""
        chosen = self._perturbed.twin(term)
        is_exact = reduce(np.logical_or, (self(operand) == chosen for operand in term.args))
        for operand in term.args:
            is_exact = is_exact & (~np.isnan(self(operand)) | self._perturbed.is_apart(operand, chosen))
        return is_exact

    def _is_exact_arithmetic(self, term: Term) -> Value:
        if term.op not in (*_KEEP_WHOLE, *_KEEP_ZERO, "pow"):
            return False

        def throughout(operand: Term, holds: Value) -> Value:
            return lifted(np.all(holds, axis=tuple(range(-rank(operand.sort), 0))), rank(term.sort))

        zero = [throughout(operand, self(operand) == 0) for operand in term.args]
        are_whole = (throughout(each, ~np.isnan(_whole(self(each)))) for each in term.args)
        whole = reduce(np.logical_and, are_whole)
        stays_whole = whole & ~np.isnan(_whole(self._perturbed.twin(term)))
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
