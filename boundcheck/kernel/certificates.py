"""Rules as the plain data that a result stores, and back. Only what fits a rule's annotations is read."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from boundcheck.claims.steps import Certified, Step
from boundcheck.kernel.rule import RULES, Proof
from boundcheck.kernel.theorem import FAILURES, ProofError

_annotations = cache(get_type_hints)


def certificate_of(record: Any) -> dict[str, Certified]:
    """The fields of a rule, or of a dataclass inside one, but for those that have their default."""
    values = ((field, getattr(record, field.name)) for field in fields(record))
    return {field.name: _plain(value) for field, value in values if value != field.default}


def _plain(value: Any) -> Certified:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    # A record stands under the name of its class, which tells the members of a union apart.
    return {type(value).__name__: certificate_of(value)} if is_dataclass(value) else value


def proof_of(step: Step) -> Proof:
    """Raises `ProofError` unless each step names a rule and holds a certificate of that rule's form."""
    if step.rule not in RULES:
        raise ProofError(f"there is no rule {step.rule!r}")
    try:
        rule = _record(step.certificate, RULES[step.rule])
    except FAILURES as error:
        raise ProofError(f"the certificate is not one of the rule {step.rule!r}: {error}") from None
    return Proof(rule, tuple(map(proof_of, step.steps)))


def _record(certificate: Certified, kind: type) -> Any:
    if not isinstance(certificate, Mapping) or not certificate.keys() <= {each.name for each in fields(kind)}:
        raise TypeError(f"{certificate!r:.60} does not have the fields of {kind.__name__}")
    return kind(**{name: _typed(value, _annotations(kind)[name]) for name, value in certificate.items()})


def _typed(value: Certified, kind: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for member in parts:
            with suppress(TypeError):
                return _typed(value, member)
    elif origin is tuple and isinstance(value, tuple):
        kinds = [parts[0]] * len(value) if parts[-1] is ... else parts
        return tuple(_typed(*pair) for pair in zip(value, kinds, strict=True))
    elif isinstance(kind, type) and is_dataclass(kind):
        if isinstance(value, Mapping) and value.keys() == {kind.__name__}:
            return _record(value[kind.__name__], kind)
    elif type(value) is kind or (origin is Literal and value in parts and type(value) is type(parts[0])):
        return value
    raise TypeError(f"{value!r:.60} is no {getattr(kind, '__name__', kind)}")
