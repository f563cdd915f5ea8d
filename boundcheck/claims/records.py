"""The records of a result to JSON and back, by their type annotations. A term is a row of a table."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import is_dataclass
from typing import Any, TypeVar

from cattrs import BaseValidationError, Converter, transform_error
from cattrs.gen import make_dict_unstructure_fn
from cattrs.v import format_exception

from boundcheck.claims.claim import Verdict
from boundcheck.claims.evidence import Shown, Violation
from boundcheck.claims.points import Exact, exact_from_json, exact_to_json
from boundcheck.claims.result import Constant, Evaluated, constant_from_text
from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import Certified
from boundcheck.terms.storage import TermTable
from boundcheck.terms.term import Term

Json = dict[str, Any]
Record = TypeVar("Record")
_ROW = "#"  # in a certificate, {"#": 7} is the term in row 7. No field can have this name.
_TEXT_OF_LINK = {Violation: "fails", Evaluated: "part"}
_TABLE: ContextVar[TermTable] = ContextVar("table")
_TERMS: ContextVar[list[Term]] = ContextVar("terms")
_CONVERTER = Converter(unstruct_collection_overrides={tuple: list})


def to_json(record: object, table: TermTable) -> Json:
    with _holding(_TABLE, table):
        return dict(_CONVERTER.unstructure(record))


def from_json(stored: object, kind: type[Record], terms: list[Term]) -> Record:
    """Raises `ValueError`, which says where the damage is. Keys that a later release adds are passed over."""
    try:
        with _holding(_TERMS, terms):
            return _CONVERTER.structure(stored, kind)
    except BaseValidationError as error:
        problem = transform_error(error, path="", format_exception=_problem)[0]
        raise ValueError(problem.replace(" @ .", ", at ").removesuffix(" @ ")) from None


def present(fields: Mapping[str, Any]) -> Json:
    """Without the empty ones. A witness of no variables, and a part that fails, say something."""
    return {key: value for key, value in fields.items() if key == "holds" or not _is_empty(key, value)}


def _is_empty(key: str, value: object) -> bool:
    if key in ("witness", "undefined_at"):
        return value is None
    return value is None or value is False or value in ("", (), [], {})


@contextmanager
def _holding(variable: ContextVar[Record], value: Record) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _problem(error: BaseException, kind: type | None) -> str:
    return str(error) if isinstance(error, ValueError) else format_exception(error, kind)


def _writer(kind: type) -> Callable[[Any], Json]:
    write: Callable[[Any], Json] = make_dict_unstructure_fn(kind, _CONVERTER)
    if kind is Statement:
        return lambda record: {"variables": [], "assumptions": [], **present(write(record))}
    if kind in _TEXT_OF_LINK:
        return lambda record: present({_TEXT_OF_LINK[kind]: str(record.link), **write(record)})
    return lambda record: present(write(record))


def _exactly(kind: type[Record], words: str, value: object) -> Record:
    """Left to itself, cattrs would read "no" as True, and 1.5 as 1."""
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise ValueError(f"{value!r:.40} is not {words}")
    return value


def _integer(value: object) -> int:
    is_whole = isinstance(value, float) and value.is_integer()  # another program may write 1 as 1.0
    return int(value) if is_whole else _exactly(int, "an integer", value)  # type: ignore[call-overload]


def _real(value: object) -> float:
    """JSON has no infinity and no NaN, so the largest float and null stand for them."""
    if value is None:
        return math.nan
    real = value if isinstance(value, float) else float(_exactly(int, "a number", value))
    return math.copysign(math.inf, real) if abs(real) >= sys.float_info.max else real


def _term(value: object) -> Term:
    row, terms = _integer(value), _TERMS.get()
    if not 0 <= row < len(terms):
        raise ValueError(f"the table of terms has no row {row}")
    return terms[row]


def _shown(value: object) -> Shown:
    return list(map(_shown, value)) if isinstance(value, list) else _exactly(str, "text", value)


def _certified_to_json(value: object) -> object:
    if isinstance(value, Term):
        return {_ROW: _TABLE.get().add(value)}
    if isinstance(value, Mapping):
        return {key: _certified_to_json(entry) for key, entry in value.items()}
    return list(map(_certified_to_json, value)) if isinstance(value, tuple) else value


def _certified(value: Any) -> Certified:
    if isinstance(value, dict) and value.keys() == {_ROW}:
        return _term(value[_ROW])
    if isinstance(value, dict):
        return {key: _certified(entry) for key, entry in value.items()}
    return tuple(map(_certified, value)) if isinstance(value, list) else value


def _register(kind: Any, read: Callable[[Any], object], write: Callable[[Any], object] | None = None) -> None:
    if isinstance(kind, type):
        _CONVERTER.register_structure_hook(kind, lambda value, _: read(value))
    else:  # an alias
        _CONVERTER.register_structure_hook_func(lambda other: other is kind, lambda value, _: read(value))
    if write is not None:
        _CONVERTER.register_unstructure_hook_func(lambda other: other is kind, write)


_CONVERTER.register_unstructure_hook_factory(is_dataclass, _writer)
_register(str, lambda value: _exactly(str, "text", value))
_register(Verdict, Verdict)
_register(int, _integer)
_register(bool, lambda value: _exactly(bool, "true or false", value))
_register(float, _real)
_register(Term, _term, lambda term: _TABLE.get().add(term))
_register(Exact, exact_from_json, exact_to_json)
_register(Constant, lambda value: constant_from_text(str(value)), exact_to_json)
_register(Shown, _shown)
_register(Certified, _certified, _certified_to_json)
