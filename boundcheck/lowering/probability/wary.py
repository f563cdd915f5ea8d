"""A second evaluation of a sample, with worse rounding, that gives NaN wherever rounding could matter."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from boundcheck.lowering.float_matrices import frobenius
from boundcheck.lowering.floats import NoisyFloats
from boundcheck.lowering.frame import Frame
from boundcheck.lowering.logic import TIE
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.signals import Meter
from boundcheck.symbolic.domains import element_domain
from boundcheck.symbolic.sorts import INTEGER, REAL, Matrix
from boundcheck.symbolic.term import COMPARISONS, Term

DOUBT = 1e-9  # floats are not trusted to tell apart what is relatively closer than this
_WHOLE_LAWS = ("randint", "binomial_law")
_LARGEST_WHOLE = 1e12  # past this, integers that differ may count as tied
_UNSTABLE = 1e-3  # a gap that noise moves by this share of itself may be nothing but rounding
_UNDERFLOW = 1e-300
_MAY_UNDERFLOW = ("mul", "div", "pow", "prod", "exp", "inner", "norm", "det", "random")


class WaryFloats(NoisyFloats):
    """Noisy floats that give NaN after an overflow, and near the jump of a comparison or a step function."""

    def __init__(self, seed: int, meter: Meter) -> None:
        super().__init__(np.random.default_rng(seed % 2**64), meter)
        self.functions = {
            **self.functions,
            "floor": partial(_away_from_steps, np.floor),
            "ceil": partial(_away_from_steps, np.ceil),
            "mod": _wary_remainder,
        }

    def settle(self, term: Term, value: Value) -> Value:
        is_real_draw = term.op == "random" and element_domain(term.args[0]).op not in _WHOLE_LAWS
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
        if term.op in _MAY_UNDERFLOW and (is_real_draw or term.sort == REAL) and np.ndim(value):
            value = value + np.copysign(_UNDERFLOW, value) + 0 * value
        return super().settle(term, value)


def _wary_remainder(a: Value, b: Value) -> Value:
    are_whole = (a == np.floor(a)) & (b == np.floor(b)) & (abs(a) < _LARGEST_WHOLE)
    return np.mod(a, b) + np.where(are_whole, 0, 0 * _away_from_steps(np.floor, a / b))


def _away_from_steps(step: Callable[[Value], Value], value: Value) -> Value:
    return np.where(abs(value - np.round(value)) <= DOUBT * abs(value), np.nan, step(value))


class WaryFrame(Frame):
    """A frame of wary floats that checks the gap of each comparison against its twin in plain floats.

    A side that should be zero comes out as rounding error in both, so their truths alone would agree.
    """

    __slots__ = ("_twin",)

    def __init__(
        self, numbers: WaryFloats, values: Mapping[Term, Value], twin: Frame, parent: Frame | None = None
    ) -> None:
        super().__init__(numbers, values, twin.batch, parent)
        self._twin = twin

    def bind(self, values: Mapping[Term, Value], count: int | None = None) -> Frame:
        assert isinstance(self.numbers, WaryFloats)
        return WaryFrame(self.numbers, values, self._twin.bind(values, count), self)

    def __call__(self, term: Term) -> Value:
        value = super().__call__(term)
        if term.op not in COMPARISONS or all(symbol.op in ("variable", "index") for symbol in term.free):
            return value
        left, right = term.args
        size = frobenius if isinstance(left.sort, Matrix) else np.abs
        plain, noisy = (frame(right) - frame(left) for frame in (self._twin, self))
        return np.where(size(noisy - plain) <= _UNSTABLE * size(plain), value, np.nan)
