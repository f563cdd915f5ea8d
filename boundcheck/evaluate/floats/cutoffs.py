"""The draws on which a cutoff in floats may have changed a value.

Floats call a tiny singular value zero, and a nearly symmetric matrix symmetric. Neither is a rounding
error, so noise does not show it.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import lru_cache, reduce

import numpy as np

from boundcheck.algebra.products import cols, projection_rank, rows
from boundcheck.evaluate.floats.arrays import lifted
from boundcheck.evaluate.floats.matrices import (
    has_faint_imaginary_parts,
    is_nearly_symmetric,
    singular_values,
)
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.sorts import INTEGER, Matrix, Scalar, rank
from boundcheck.terms.term import Term

_CLEAR = 1e-11  # a singular value this large beside the largest is above every cutoff


def has_cutoff(term: Term) -> bool:
    """Whether floats apply a cutoff in this term's own operation."""
    match term:
        case Term("rank" | "pinv" | "sqrtm" | "logm"):
            return True
        case Term("pow", (base, exponent)):
            return isinstance(base.sort, Matrix) and exponent.sort != INTEGER
        case Term("eigmin" | "eigmax" | "le" | "lt", sides) if isinstance(sides[0].sort, Matrix):
            return not all(map(is_symmetric, sides))
    return False


def is_cut(term: Term, frame: Frame) -> Value:
    """For a term that has a cutoff: the draws at which it may have acted."""
    if term.op in ("le", "lt"):
        left, right = map(frame, term.args)
        return is_nearly_symmetric(left, right) | is_nearly_symmetric(right, left)
    matrix = frame(term.args[0])
    if term.op in ("eigmin", "eigmax"):
        return is_nearly_symmetric(matrix) | has_faint_imaginary_parts(matrix)
    frame.numbers.meter.charge(40 + matrix.size / 6)
    values = singular_values(matrix)
    # What is cut is truly zero if as many are left as the form of the matrix allows.
    cut = (values > _CLEAR * values[..., :1]).sum(axis=-1) != frame(_greatest_rank(term.args[0]))
    if term.op in ("rank", "pinv"):
        return cut
    cut = cut | is_nearly_symmetric(matrix)
    return cut & (frame(term.args[1]) % 1 != 0) if term.op == "pow" else cut


@lru_cache(maxsize=2_000)
def _greatest_rank(matrix: Term) -> Term:
    limits = [rows(matrix), cols(matrix)]
    match matrix:
        case Term("variable") if (known := projection_rank(matrix)) is not None:
            limits.append(Term("floor", [(2 * known + 1) / 2]))
        case Term("mul" | "div" | "neg" | "transpose" | "pinv" | "sqrtm", parts):
            limits += [_greatest_rank(part) for part in parts if not isinstance(part.sort, Scalar)]
        case Term("add" | "sub", parts):
            limits.append(reduce(Term.__add__, map(_greatest_rank, parts)))
        case Term("sum", (body, *span)):
            limits.append(Term("sum", [_greatest_rank(body), *span]))
    return Term("min", limits)


class UncutFrame(Frame):
    """A frame of draws in floats that gives NaN where a cutoff acted, except in the parts that are fixed."""

    __slots__ = ("_fixed", "cut")

    def __init__(
        self, values: Mapping[Term, Value], batch: tuple[int, ...], parent: Frame, fixed: Collection[Term]
    ) -> None:
        super().__init__(parent.numbers, values, batch, parent)
        self._fixed = fixed
        self.cut: set[Term] = set()  # the terms in which that has happened, here or in an inner frame

    def bind(self, values: Mapping[Term, Value], count: int | None = None) -> Frame:
        inner = UncutFrame(values, super().bind({}, count).batch, self, self._fixed)
        inner.cut = self.cut
        return inner

    def __call__(self, term: Term) -> Value:
        value = super().__call__(term)
        if not has_cutoff(term) or term in self._fixed or not np.any(cut := is_cut(term, self)):
            return value
        self.cut.add(term)
        return np.where(lifted(cut, rank(term.sort)), np.nan, value)
