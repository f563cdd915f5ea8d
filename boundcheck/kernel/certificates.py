"""Rules as the plain data that a result stores, and back. Only what fits a rule's annotations is read."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from boundcheck.claims.evidence import Certified, Step
from boundcheck.kernel.rule import RULES, Proof
from boundcheck.kernel.theorem import ProofError

_annotations = cache(get_type_hints)


def certificate_of(record: Any) -> dict[str, Certified]:
    """The fields of a rule, or of a dataclass inside one, but for those that have their default."""
    values = ((field, getattr(record, field.name)) for field in fields(record))
    return {field.name: _plain(value) for field, value in values if value != field.default}


def _plain(value: Any) -> Certified:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return certificate_of(value) if is_dataclass(value) else value


def proof_of(step: Step) -> Proof:
    """Raises `ProofError` unless each step names a rule and holds a certificate of that rule's form."""
    if step.rule not in RULES:
        raise ProofError(f"there is no rule {step.rule!r}")
    try:
        rule = _typed(step.certificate, RULES[step.rule])
    except (TypeError, ValueError) as error:
        raise ProofError(f"the certificate is not one of the rule {step.rule!r}: {error}") from None
    return Proof(rule, tuple(map(proof_of, step.steps)))


def _typed(value: Certified, kind: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _one_of(value, parts)
    if origin is tuple and isinstance(value, tuple):
        kinds = [parts[0]] * len(value) if parts[-1] is ... else parts
        if len(kinds) == len(value):
            return tuple(map(_typed, value, kinds))
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, Mapping):
        if value.keys() <= {field.name for field in fields(kind)}:
            return kind(**{name: _typed(entry, _annotations(kind)[name]) for name, entry in value.items()})
    elif type(value) is kind or (origin is Literal and (type(value), value) in ((type(p), p) for p in parts)):
        return value
    raise TypeError(f"{value!r:.60} stands where {getattr(kind, '__name__', kind)} should")


def _one_of(value: Certified, kinds: tuple[Any, ...]) -> Any:
    """Dataclasses that share a union are told apart by their fields."""
    fitting = []
    for kind in kinds:
        with suppress(TypeError):
            fitting.append(_typed(value, kind))
    if len(fitting) != 1:
        raise TypeError(f"{value!r:.60} fits {len(fitting)} of the forms that may stand there")
    return fitting[0]
