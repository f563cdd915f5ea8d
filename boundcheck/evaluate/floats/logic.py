"""Statements in floats, as margins.

A margin is the relative room to spare: positive where the statement holds, and ±TIE where its sides are
equal to within rounding. A tie counts as far from changing, so that a link that is an identity does
not hide the slope of the others.
"""

from functools import reduce

import numpy as np

from boundcheck.evaluate.floats.arrays import lifted
from boundcheck.evaluate.floats.folds import fold_batch
from boundcheck.evaluate.floats.magnitude import scale_of
from boundcheck.evaluate.floats.matrices import frobenius, symmetric_eigenvalues
from boundcheck.evaluate.frame import Evaluators, Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.positive_maps import MIXTURES, gram_matrices, linear_gap, probes
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.meter import require_room
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import rank
from boundcheck.terms.term import Term

LOGIC = Evaluators()
TIE = 2.0
TIE_WIDTH = 2e-13
_UNDEFINED = 1e-200  # stands for NaN inside a minimum, where only a false entry may beat it


@LOGIC.of("le", "lt", "eq", "ne")
def _compare(term: Term, frame: Frame) -> Value:
    gap = relative_gap(term, frame)
    if term.op in ("eq", "ne"):
        gap = -np.abs(gap)
    margin = np.where(np.abs(gap) <= TIE_WIDTH, -TIE if term.op == "lt" else TIE, gap)
    return -margin if term.op == "ne" else margin


def relative_gap(comparison: Term, frame: Frame) -> Value:
    """Right minus left over their scale. For matrices, its least eigenvalue or its norm."""
    left, right = comparison.args
    frame.numbers.meter.charge(25)
    gap, scale = frame(right) - frame(left), frame(scale_of(comparison))
    if rank(left.sort) and comparison.op in ("eq", "ne"):
        gap = frobenius(gap)
    elif rank(left.sort):
        frame.numbers.meter.charge(40 + gap.size / 6)
        sides = [frame(side) for side in comparison.args if not is_symmetric(side)]
        are_symmetric = (frobenius(side - side.mT) <= 1e-9 * scale for side in sides)
        valid = reduce(np.logical_and, are_symmetric, np.True_)
        gap = symmetric_eigenvalues(gap, valid).min(axis=-1, initial=np.inf)
    return np.where(gap == 0, 0.0, gap / scale) + 0 * scale


@LOGIC.of("and", "or")
def _connective(term: Term, frame: Frame) -> Value:
    sign = 1 if term.op == "and" else -1
    total = sign * frame(term.args[0])
    for part in term.args[1:]:
        margin = sign * frame(part)
        total = np.where(total < 0, np.fmin(total, margin), np.minimum(total, margin))
    return sign * total


@LOGIC.of("not")
def _negation(term: Term, frame: Frame) -> Value:
    return -frame(term.args[0])


@LOGIC.of("all", "any")
def _quantifier(term: Term, frame: Frame) -> Value:
    sign = 1 if term.op == "all" else -1
    total = fold_batch(term, frame, np.minimum, TIE, lambda each: np.nan_to_num(sign * each, nan=_UNDEFINED))
    return sign * np.where(total == _UNDEFINED, np.nan, total)


@LOGIC.of("forall")
def _over_domain(term: Term, frame: Frame) -> Value:
    """The room in a certificate, for a linear inequality over PSD matrices. Otherwise, at a few members."""
    body, variable, domain = term.args
    size, margins = frame.size(domain.args[0]), []
    require_room(*frame.batch, 3 * size**4)
    for link in conjuncts(body):
        if link.op == "le" and domain.op == "psd" and (gap := linear_gap(link, variable)) is not None:
            margins.append(_room_in_certificate(gap, frame))
        else:
            members = probes(size, signed=domain.op == "sym").astype(float)
            margins += [frame.bind({variable: member})(link) for member in members]
    return reduce(np.minimum, margins)


def _room_in_certificate(gap: Term, frame: Frame) -> Value:
    (first, second), (difference, matrix) = gram_matrices(frame(gap)), gap.args
    sides = difference.args if difference.op == "sub" else [difference]
    scale = sum(frobenius(frame(gap.rebuilt(side, matrix))) for side in sides)
    frame.numbers.meter.charge(200 + first.size)
    spectra = (symmetric_eigenvalues(first + float(share) * (second - first), np.True_) for share in MIXTURES)
    least = reduce(np.maximum, (spectrum.min(axis=-1, initial=np.inf) for spectrum in spectra)) / 2
    return np.where(np.abs(least) <= TIE_WIDTH * scale, TIE, np.clip(least / scale, -1, 1))


@LOGIC.of("if")
def _conditional(term: Term, frame: Frame) -> Value:
    condition, then, otherwise = term.args
    truth = frame(condition)
    if np.all(truth > 0):
        return frame(then)
    if np.all(truth < 0):
        return frame(otherwise)
    truth = lifted(truth, rank(term.sort))
    return np.where(truth > 0, frame(then), np.where(truth < 0, frame(otherwise), np.nan))
