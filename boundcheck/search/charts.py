"""Coordinates for each domain: any real vector stands for a member, and boundaries can be reached.

Coordinates are roughly logarithms, so one step size serves every order of magnitude.
"""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from boundcheck.lowering.frame import Frame
from boundcheck.lowering.numbers import Value
from boundcheck.lowering.structure import lifted
from boundcheck.symbolic.domains import element_domain, integer_ends, is_infinite
from boundcheck.symbolic.term import Term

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
    CHOICE = "which lever to try first"


Shape = tuple[int, ...]


def fields(symbol: Term, frame: Frame) -> list[tuple[Kind, Shape]]:
    """The groups of coordinates that a variable needs."""
    domain, shape = element_domain(symbol.args[0]), frame.declared_shape(symbol)
    lists, diagonal = shape[:-2], shape[:-1]
    match domain.op:
        case "real" | "int":
            finite_ends = sum(not is_infinite(end) for end in domain.args)
            return [((Kind.SIGNED, Kind.POSITIVE, Kind.FRACTION)[finite_ends], shape)]
        case "vector" | "matrix" | "sym":
            return [(Kind.SIGNED, shape), (Kind.SCALE, lists)]
        case "unit" | "simplex":
            return [(Kind.SIGNED if domain.op == "unit" else Kind.POSITIVE, shape)]
        case "psd" | "pd":
            return [(Kind.TILT, shape), (Kind.POSITIVE, diagonal), (Kind.SCALE, lists)]
    return [(Kind.TILT, shape), (Kind.SIGNED, diagonal)]


def positive(u: Value, *, closed: bool = True) -> Value:
    value = np.exp(np.clip(u, -EDGE, _LARGEST))
    return np.where(u > -EDGE, value, 0.0) if closed else value


def _signed(u: Value) -> Value:
    value = np.sinh(np.clip(u, -_LARGEST, _LARGEST))
    whole = np.rint(value)
    return np.where(np.abs(value - whole) < 1e-14 * np.abs(whole), whole, value)


def decode(symbol: Term, coordinates: Sequence[Value], frame: Frame) -> Value:
    """A batch of values from a batch of each of the variable's fields."""
    domain, u = element_domain(symbol.args[0]), coordinates[0]
    scale = lifted(positive(coordinates[-1], closed=False), 2)
    match domain.op:
        case "real" | "int":
            return _number(domain, u, frame)
        case "vector" | "matrix":
            return _signed(u) * scale
        case "sym":
            return _signed(np.triu(u) + np.triu(u, 1).mT) * scale
        case "unit":
            return _normalised(_signed(u), 2)
        case "simplex":
            return _normalised(positive(u), 1)
    basis, diagonal = np.eye(u.shape[-1]) + _signed(u), coordinates[1][..., None, :]
    frame.numbers.meter.charge(u.size / (20 if domain.op in ("psd", "pd") else 4))
    if domain.op in ("psd", "pd"):
        spectrum = (
            positive(diagonal) if domain.op == "psd" else positive(np.maximum(diagonal, -_OPEN_EDGE / 2))
        )
        gram = (basis * spectrum) @ basis.mT
        return (gram + gram.mT) * (scale / 2)
    rotation, triangle = np.linalg.qr(basis)
    if domain.op == "orthogonal":
        signs = np.diagonal(triangle, axis1=-2, axis2=-1)[..., None, :] * (diagonal + 0.5)
        return rotation * np.where(signs < 0, -1, 1)
    kept = (
        diagonal > 0
        if len(domain.args) == 1
        else np.arange(u.shape[-1]) < lifted(frame(domain.args[1]), u.ndim - 1)
    )
    return (rotation * kept) @ rotation.mT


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
