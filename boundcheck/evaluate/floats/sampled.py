"""NumPy values that were estimated from a sample, with their standard errors.

Whatever is computed from one is plain NumPy again, since the error would no longer be its own.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np


# The two share no base class: NumPy crashes on a scalar whose first base is not its own.
class SampledNumber(np.float64):
    _measure: Callable[[], Any]

    @cached_property
    def stderr(self) -> Any:
        return self._measure()

    def __repr__(self) -> str:
        return f"{float(self)!r} ± {self.stderr:.2g}"

    def __str__(self) -> str:
        return str(float(self))


class SampledArray(np.ndarray[Any, Any]):
    _measure: Callable[[], Any]

    @cached_property
    def stderr(self) -> Any:
        return self._measure()

    def __repr__(self) -> str:
        # A view or a copy is of this class too, but was not sampled as such.
        if not hasattr(self, "_measure"):
            return repr(np.asarray(self))
        return f"{np.asarray(self)!r} ± {np.array2string(self.stderr, precision=2)}"

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def with_error(value: Any, measure: Callable[[], Any]) -> SampledNumber | SampledArray:
    """`measure` is called on first use, since it takes many more samples than the value did."""
    sampled = value.view(SampledArray) if np.ndim(value) else SampledNumber(value)
    sampled._measure = measure
    return sampled
