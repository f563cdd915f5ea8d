"""Coordinates for each domain: any real vector stands for a member, and boundaries can be reached.

Coordinates are roughly logarithms, so one step size serves every order of magnitude.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from boundcheck.evaluate.floats.arrays import lifted
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.positive_maps import choi
from boundcheck.terms.domains import element_domain, is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.term import Term

EDGE = 40.0  # past this, a coordinate stands for the boundary itself
_OPEN_EDGE = 30.0
_LARGEST = 70.0


class Kind(Enum):
    SIGNED = "any real number, as sinh(u)"
    POSITIVE = "a number that is not negative, as exp(u)"
    FRACTION = "a place in an interval, by its log-odds"
    SCALE = "a positive factor that several entries share"
    TILT = "a matrix's departure from the identity"
    SLACK = "how far inside an assumption to land"
    CHOICE = "which variable to adjust first"


Shape = tuple[int, ...]


class Chart(NamedTuple):
    """The coordinates of a domain of vectors or matrices."""

    fields: tuple[tuple[Kind, int], ...]  # each group's kind, and how many of the matrix's two axes it has
    decode: Callable[..., Value]  # from the domain, a frame and a batch of each group


def fields(symbol: Term, frame: Frame) -> list[tuple[Kind, Shape]]:
    """The groups of coordinates that a variable needs."""
    domain, shape = element_domain(symbol.args[0]), frame.declared_shape(symbol)
    if domain.op in ("real", "int"):
        finite_ends = sum(not is_infinite(end) for end in domain.args)
        return [((Kind.SIGNED, Kind.POSITIVE, Kind.FRACTION)[finite_ends], shape)]
    return [(kind, shape[: len(shape) - 2 + axes]) for kind, axes in CHARTS[domain.op].fields]


def positive(u: Value, *, closed: bool = True) -> Value:
    value = np.exp(np.clip(u, -EDGE, _LARGEST))
    return np.where(u > -EDGE, value, 0.0) if closed else value


def _signed(u: Value) -> Value:
    value = np.sinh(np.clip(u, -_LARGEST, _LARGEST))
    whole = np.rint(value)
    return np.where(np.abs(value - whole) < 1e-14 * np.abs(whole), whole, value)


def decode(symbol: Term, coordinates: Sequence[Value], frame: Frame) -> Value:
    """A batch of values from a batch of each of the variable's fields."""
    domain = element_domain(symbol.args[0])
    if domain.op in ("real", "int"):
        return _number(domain, coordinates[0], frame)
    return CHARTS[domain.op].decode(domain, frame, *coordinates)


def _scale(u: Value) -> Value:
    return lifted(positive(u, closed=False), 2)


def _any_matrix(domain: Term, frame: Frame, entries: Value, scale: Value) -> Value:
    return _signed(entries) * _scale(scale)


def _symmetric(domain: Term, frame: Frame, entries: Value, scale: Value) -> Value:
    return _signed(np.triu(entries) + np.triu(entries, 1).mT) * _scale(scale)


def _semidefinite(domain: Term, frame: Frame, tilt: Value, diagonal: Value, scale: Value) -> Value:
    frame.numbers.meter.charge(tilt.size / 20)
    basis = np.eye(tilt.shape[-1]) + _signed(tilt)
    gram = (basis * positive(diagonal[..., None, :])) @ basis.mT
    return (gram + gram.mT) * (_scale(scale) / 2)


def _definite(domain: Term, frame: Frame, tilt: Value, diagonal: Value, scale: Value) -> Value:
    return _semidefinite(domain, frame, tilt, np.maximum(diagonal, -_OPEN_EDGE / 2), scale)


def _factorised(frame: Frame, tilt: Value) -> tuple[Value, Value]:
    frame.numbers.meter.charge(tilt.size / 4)
    return np.linalg.qr(np.eye(tilt.shape[-1]) + _signed(tilt))


def _orthogonal(domain: Term, frame: Frame, tilt: Value, diagonal: Value) -> Value:
    rotation, triangle = _factorised(frame, tilt)
    signs = np.diagonal(triangle, axis1=-2, axis2=-1) * (diagonal + 0.5)
    return rotation * np.where(signs[..., None, :] < 0, -1, 1)


def _projection(domain: Term, frame: Frame, tilt: Value, diagonal: Value) -> Value:
    rotation, _ = _factorised(frame, tilt)
    if len(domain.args) == 1:
        kept = diagonal[..., None, :] > 0
    else:
        kept = np.arange(tilt.shape[-1]) < lifted(frame(domain.args[1]), tilt.ndim - 1)
    return (rotation * kept) @ rotation.mT


def _linear_map(
    domain: Term, frame: Frame, tilt: Value, diagonal: Value, scale: Value, shift: Value
) -> Value:
    """By its Choi matrix. That is PSD at half of the points, which the usual assumptions need."""
    lowered = np.maximum(_signed(lifted(shift, 2)), 0) * _scale(scale) * np.eye(tilt.shape[-1])
    return choi(_semidefinite(domain, frame, tilt, diagonal, scale) - lowered)


_ENTRIES = ((Kind.SIGNED, 2), (Kind.SCALE, 0))
_SPECTRUM = ((Kind.TILT, 2), (Kind.POSITIVE, 1), (Kind.SCALE, 0))
_ROTATION = ((Kind.TILT, 2), (Kind.SIGNED, 1))
CHARTS = {
    "vector": Chart(_ENTRIES, _any_matrix),
    "matrix": Chart(_ENTRIES, _any_matrix),
    "sym": Chart(_ENTRIES, _symmetric),
    "unit": Chart(((Kind.SIGNED, 2),), lambda domain, frame, u: _normalised(_signed(u), 2)),
    "simplex": Chart(((Kind.POSITIVE, 2),), lambda domain, frame, u: _normalised(positive(u), 1)),
    "psd": Chart(_SPECTRUM, _semidefinite),
    "pd": Chart(_SPECTRUM, _definite),
    "orthogonal": Chart(_ROTATION, _orthogonal),
    "projection": Chart(_ROTATION, _projection),
    "linear_map": Chart((*_SPECTRUM, (Kind.SIGNED, 0)), _linear_map),
}


def _normalised(column: Value, order: int) -> Value:
    length = np.linalg.norm(column, order, axis=-2, keepdims=True)
    return np.where(length > 0, column / length, np.eye(column.shape[-2], 1))


def _number(domain: Term, u: Value, frame: Frame) -> Value:
    is_integer = domain.op == "int"
    ends = integer_ends(domain) if is_integer else domain.args
    low, high = (None if is_infinite(end) else lifted(frame(end), u.ndim - 1) for end in ends)
    from_low, to_high = (is_integer or bracket in "[]" for bracket in str(domain.data))
    if low is None and high is None:
        return np.rint(_signed(u)) if is_integer else _signed(u)
    if low is None or high is None:
        end: Value = high if low is None else low
        direction, closed = (-1, to_high) if low is None else (1, from_low)
        offset = positive(u) if closed else np.maximum(positive(u, closed=False), np.abs(end) * 1e-12)
        return end + direction * (np.rint(np.minimum(offset, 1e13)) if is_integer else offset)
    u = np.clip(u, -np.inf if from_low else -_OPEN_EDGE, np.inf if to_high else _OPEN_EDGE * 0.9)
    # Measured from the nearer end, so that a point close to it keeps its digits.
    near = positive(-np.abs(u))
    offset = (high - low + is_integer) * near / (1 + near)
    offset = np.floor(offset) if is_integer else offset
    is_empty = high < low if from_low and to_high else high <= low
    return np.where(is_empty, np.nan, np.where(u < 0, low + offset, high - offset))
