"""Numbers written as a formula, in the language of claims. That loads SymPy, so import this late."""

import numpy as np

from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.frame import Frame
from boundcheck.language.claims import expression, variables
from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.support.errors import InputError
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import Scalar, ShapeError

# In the meter's unit: a few seconds.
_ALLOWANCE = 2e6


class Formula:
    """In some `sizes`, and perhaps an `index` that counts from 1."""

    def __init__(self, text: str, sizes: dict[str, int], index: str | None = None) -> None:
        names = [index, *sizes] if index else list(sizes)
        symbols = dict(zip(names, variables(**dict.fromkeys(names, "int")), strict=True))
        self._name, self._index = f"the formula {text!r}", symbols[index] if index else None
        self._sizes = {symbols[name]: np.float64(size) for name, size in sizes.items()}
        try:
            self._term = expand(expression(text, *symbols.values()))
        except ShapeError as error:
            raise InputError(f"{self._name} cannot be evaluated: {error}") from None
        except InputError as error:
            allowed = ", ".join(names) or "only numbers"
            raise InputError(f"{error}\n  A formula here may use: {allowed}") from None
        if not isinstance(self._term.sort, Scalar):
            raise InputError(f"{self._name} must give a number")
        self.is_constant = self._index not in self._term.free

    def values(self, last: int | None = None) -> Array:
        """At each index up to the last or, without that, the one value of a constant formula."""
        places, numbers = np.arange(1.0, (last or 1) + 1), Floats(Meter(allowance=_ALLOWANCE))
        arguments = {**self._sizes, self._index: places} if self._index is not None else self._sizes
        try:
            with numbers.active():
                values = np.broadcast_to(Frame(numbers, arguments, places.shape)(self._term), places.shape)
        except (ShapeError, NoValue) as error:
            raise InputError(f"{self._name} cannot be evaluated: {error}") from None
        if not np.isfinite(values).all():
            place = f" at {self._index} = {np.isfinite(values).argmin() + 1:,}" if last else ""
            raise InputError(f"{self._name} is undefined or out of range{place}")
        return values
