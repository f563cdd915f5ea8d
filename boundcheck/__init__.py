"""Is this inequality true? A proof, a small exact counterexample, or an account of what was tried.

The public API is the names below and the modules `functions`, `strategies`, `sgd` and `rotated`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boundcheck.auditing import audit
    from boundcheck.claims.claim import Claim, Verdict
    from boundcheck.claims.paper import Paper
    from boundcheck.claims.result import Result
    from boundcheck.conversion import from_sympy, to_sympy
    from boundcheck.engine.checking import check
    from boundcheck.evaluate.compiled import lower
    from boundcheck.language.claims import claim, expression, variables
    from boundcheck.language.loading import load
    from boundcheck.support.errors import InputError
    from boundcheck.terms.term import Term
    from boundcheck.testing import assert_holds
    from boundcheck.verifying import verify

__all__ = [
    "Claim",
    "InputError",
    "Paper",
    "Result",
    "Term",
    "Verdict",
    "assert_holds",
    "audit",
    "check",
    "claim",
    "expression",
    "from_sympy",
    "load",
    "lower",
    "to_sympy",
    "variables",
    "verify",
]

# Names are imported on first use, so that the command line and the pytest plugin start at once.
_HOMES = {
    "auditing": ("audit",),
    "engine.checking": ("check",),
    "claims.claim": ("Claim", "Verdict"),
    "claims.paper": ("Paper",),
    "claims.result": ("Result",),
    "conversion": ("from_sympy", "to_sympy"),
    "support.errors": ("InputError",),
    "language.claims": ("claim", "expression", "variables"),
    "language.loading": ("load",),
    "evaluate.compiled": ("lower",),
    "verifying": ("verify",),
    "terms.term": ("Term",),
    "testing": ("assert_holds",),
}
_MODULES = ("functions", "strategies", "sgd", "rotated")


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]
