"""The formulas of Theorems 3.1 and 3.2. They are written once, in the bundled paper's bounds.py."""

import importlib.util
from functools import cache
from types import ModuleType

from boundcheck.language.loading import bundled_papers
from boundcheck.studies.sgd.terms.notation import require_choice
from boundcheck.terms.term import Term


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
