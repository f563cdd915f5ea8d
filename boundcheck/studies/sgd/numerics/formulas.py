"""Numbers written as a formula, in the language of claims."""

from typing import TYPE_CHECKING, Any

import numpy as np

from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.support.errors import InputError

if TYPE_CHECKING:
    from boundcheck.terms.term import Term

# In the meter's unit: a few seconds.
_ALLOWANCE = 2e6


def evaluate_formula(text: str, d: int | None, *, indexed: bool = True) -> Array:
    """The formula at each i = 1..d or, if not `indexed`, its one value."""
    sizes = {"d": d} if d else {}
    index = "i" if indexed else None
    term, symbols = _parse(text, [index, *sizes] if index else list(sizes))
    return _evaluate(text, term, symbols, sizes, index, d or 1)


def evaluate_schedule(text: str, N: int, d: int, *, most: int) -> Array | float:
    """The formula at each t = 1..N, or its one value if it has no t."""
    sizes = {"N": N, "d": d}
    term, symbols = _parse(text, ["t", *sizes])
    if symbols["t"] not in term.free:
        return float(_evaluate(text, term, symbols, sizes, None, 1)[0])
    if most < N:
        raise InputError(f"a schedule of N = {N:,} steps is past the limit of {most:,}")
    return _evaluate(text, term, symbols, sizes, "t", N)


def _parse(text: str, names: list[str]) -> tuple["Term", dict[str, "Term"]]:
    # The language loads SymPy, which scenarios without a formula need not wait for.
    from boundcheck.language.claims import expression, variables
    from boundcheck.terms.rewriting import expand
    from boundcheck.terms.sorts import Scalar, ShapeError

    symbols = variables(**dict.fromkeys(names, "int"))
    try:
        term = expand(expression(text, *symbols))
    except ShapeError as error:
        raise InputError(f"the formula {text!r} cannot be evaluated: {error}") from None
    except InputError as error:
        raise InputError(f"{error}\n  A formula here may use: {', '.join(names) or 'only numbers'}") from None
    if not isinstance(term.sort, Scalar):
        raise InputError(f"the formula {text!r} must give a number")
    return term, dict(zip(names, symbols, strict=True))


def _evaluate(
    text: str, term: "Term", symbols: dict[str, "Term"], sizes: dict[str, int], index: str | None, last: int
) -> Array:
    from boundcheck.evaluate.floats.batches import Floats
    from boundcheck.evaluate.frame import Frame
    from boundcheck.support.meter import Meter
    from boundcheck.support.signals import NoValue
    from boundcheck.terms.sorts import ShapeError

    places = np.arange(1.0, last + 1 if index else 2)
    arguments: dict[Term, Any] = {symbols[name]: np.float64(size) for name, size in sizes.items()}
    if index:
        arguments[symbols[index]] = places
    numbers = Floats(Meter(allowance=_ALLOWANCE))
    try:
        with numbers.active():
            values = np.broadcast_to(Frame(numbers, arguments, places.shape)(term), places.shape)
    except (ShapeError, NoValue) as error:
        raise InputError(f"the formula {text!r} cannot be evaluated: {error}") from None
    if not np.isfinite(values).all():
        place = f" at {index} = {np.isfinite(values).argmin() + 1:,}" if index else ""
        raise InputError(f"the formula {text!r} is undefined or out of range{place}")
    return values
