"""The paper's notation: methods that print as its symbols, and the formulas of Theorems 3.1 and 3.2.

Those formulas are written once, in the bundled paper's bounds.py.
"""

import importlib.util
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, wraps
from types import MethodType, ModuleType
from typing import TypeVar, cast

from boundcheck.functions import define
from boundcheck.language.loading import bundled_papers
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


@cache
def _bounds() -> ModuleType:
    """By its path, since the folder lies beside the package in a checkout and inside it in a wheel."""
    path = bundled_papers()["ding2024"] / "bounds.py"
    spec = importlib.util.spec_from_file_location("_boundcheck_ding2024_bounds", path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} cannot be loaded")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def check_reading(**reading: str) -> None:
    for question, answer in reading.items():
        require_choice(question, answer, _bounds().READINGS[question])


def formula(name: str, model: object, *tasks: Term | int, **reading: str) -> Term:
    """One of that file's functions at a model, in a reading, and at a task if it is a function of one."""
    check_reading(**reading)
    written = getattr(_bounds(), name)(model, **reading)
    term: Term = written(*tasks) if tasks else written
    return term
