"""Methods whose values print as the paper's symbols."""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from boundcheck.functions import define
from boundcheck.support.errors import InputError, suggestion
from boundcheck.terms.term import Term

Index = Term | int
Method = TypeVar("Method", bound=Callable[..., Term])


def symbol(latex: str) -> Callable[[Method], Method]:
    """Print a method's calls as `latex`, where #1, #2, ... are its positional arguments.

    Keyword arguments choose a reading of the definition, and do not print.
    """

    def decorate(method: Method) -> Method:
        _, *parameters = inspect.signature(method).parameters.values()
        positional = [parameter for parameter in parameters if parameter.kind != parameter.KEYWORD_ONLY]

        @lru_cache(maxsize=256)
        def definition(owner: object, **reading: str) -> Callable[..., Term]:
            def body(*arguments: Term) -> Term:
                return method(owner, *arguments, **reading)

            body.__signature__ = inspect.Signature(positional)  # type: ignore[attr-defined]
            return define(method.__name__, body, latex=latex)

        @wraps(method)
        def call(owner: object, *arguments: Any, **reading: str) -> Term:
            return definition(owner, **reading)(*arguments)

        return cast(Method, call)

    return decorate


def require_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        hint = suggestion(str(value), choices) or f"; use one of {', '.join(choices)}"
        raise InputError(f"{name}: unknown choice {value!r}{hint}")
