"""Methods whose values print as the paper's symbols."""

from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from types import MethodType
from typing import TypeVar, cast

from boundcheck.functions import define
from boundcheck.support.errors import InputError, suggestion
from boundcheck.terms.term import Term

Index = Term | int
Method = TypeVar("Method", bound=Callable[..., Term])


def symbol(latex: str) -> Callable[[Method], Method]:
    """Print a method's calls as `latex`, where #1, #2, ... are its arguments."""

    def decorate(method: Method) -> Method:
        @lru_cache(maxsize=256)
        def definition(owner: object) -> Callable[..., Term]:
            return define(method.__name__, MethodType(method, owner), latex=latex)

        @wraps(method)
        def call(owner: object, *arguments: Index) -> Term:
            return definition(owner)(*arguments)

        return cast(Method, call)

    return decorate


def require_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        hint = suggestion(str(value), choices) or f"; use one of {', '.join(choices)}"
        raise InputError(f"{name}: unknown choice {value!r}{hint}")
