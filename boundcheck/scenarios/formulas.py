"""Numbers written as a formula in i = 1..d and d, in the language of claims."""

import numpy as np

from boundcheck.errors import InputError
from boundcheck.models.sgd.task import Array

# In the meter's unit: a few seconds.
_ALLOWANCE = 2e6


def evaluate_formula(text: str, d: int | None, *, indexed: bool = True) -> Array:
    """The formula at each i or, if not `indexed`, its one value."""
    # The language loads SymPy, which scenarios without a formula need not wait for.
    from boundcheck.language.claims import expression, variables
    from boundcheck.lowering.floats import Floats
    from boundcheck.lowering.frame import Frame
    from boundcheck.lowering.signals import Meter, NoValue
    from boundcheck.symbolic.rewriting import expand
    from boundcheck.symbolic.sorts import Scalar, ShapeError

    i = np.arange(1.0, (d or 1) + 1 if indexed else 2)
    arguments = ({"i": i} if indexed else {}) | ({"d": np.float64(d)} if d else {})
    symbols = variables(**dict.fromkeys(arguments, "int"))
    numbers = Floats(Meter(allowance=_ALLOWANCE))
    try:
        term = expand(expression(text, *symbols))
        if not isinstance(term.sort, Scalar):
            raise InputError(f"the formula {text!r} must give a number")
        with numbers.active():
            frame = Frame(numbers, dict(zip(symbols, arguments.values(), strict=True)), i.shape)
            values = np.broadcast_to(frame(term), i.shape)
    except (ShapeError, NoValue) as error:
        raise InputError(f"the formula {text!r} cannot be evaluated: {error}") from None
    if not np.isfinite(values).all():
        place = f" at i = {np.isfinite(values).argmin() + 1:,}" if indexed else ""
        raise InputError(f"the formula {text!r} is undefined or out of range{place}")
    return values
