"""Exact values for a statement's variables, as arrays for computing and as lists for people."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from typing_extensions import TypeAliasType

from boundcheck.operations.domains import MATRIX_DOMAINS
from boundcheck.terms.domains import element_domain
from boundcheck.terms.term import Term

Point = dict[Term, Any]
"""By variable: a `Fraction`, or an object array of them in which a vector is a column."""

Exact = TypeAliasType("Exact", "int | Fraction | list[Exact]")
Witness = Mapping[str, Exact]
"""By name: a number, a flat list for a vector, or a list of rows for a matrix."""

_RATIONAL = re.compile(r"-?\d+(/\d+|\.\d+)?")


def _is_flat(symbol: Term) -> bool:
    """A vector is written as a flat list. A matrix keeps its rows, even if it has only one column."""
    domain = MATRIX_DOMAINS.get(element_domain(symbol.args[0]).op) if symbol.args else None
    return domain is not None and domain.shape == "vector"


def as_witness(point: Point) -> dict[str, Exact]:
    def plain(value: Any) -> Exact:
        if isinstance(value, list):
            return [plain(entry) for entry in value]
        return int(value) if value.denominator == 1 else Fraction(value)

    arrays = {symbol: np.asarray(value, dtype=object) for symbol, value in point.items()}
    return {s.name: plain((a[..., 0] if _is_flat(s) else a).tolist()) for s, a in arrays.items()}


def as_point(witness: Witness, variables: Iterable[Term]) -> Point:
    """Raises `ValueError` if a variable is missing or an array is ragged. Shapes are not checked here."""
    point = {}
    for symbol in variables:
        if symbol.name not in witness:
            raise ValueError(f"it gives no value for {symbol.name}")
        try:
            value = np.frompyfunc(Fraction, 1, 1)(np.array(witness[symbol.name], dtype=object))
        except TypeError:
            raise ValueError(f"the rows of {symbol.name} differ in length") from None
        point[symbol] = value[..., None] if _is_flat(symbol) and np.ndim(value) else value
    return point


def witness_to_json(witness: Witness) -> dict[str, object]:
    return {name: exact_to_json(value) for name, value in witness.items()}


def exact_to_json(value: Exact | str) -> object:
    if isinstance(value, list):
        return [exact_to_json(entry) for entry in value]
    # Many JSON readers round an integer past 2^53.
    return value if isinstance(value, int) and abs(value) <= 2**53 else str(value)


def exact_from_json(value: object) -> Exact:
    if isinstance(value, list):
        return [exact_from_json(entry) for entry in value]
    if not _RATIONAL.fullmatch(str(value)) or re.search(r"/0+$", str(value)):
        raise ValueError(f"{value!r} is not an integer or a fraction")
    exact = Fraction(str(value))
    return int(exact) if exact.denominator == 1 else exact


def show_value(value: Any) -> str:
    return f"[{', '.join(map(show_value, value))}]" if isinstance(value, list) else str(value)


def show_witness(witness: Witness) -> str:
    return ", ".join(f"{name} = {show_value(value)}" for name, value in witness.items())
