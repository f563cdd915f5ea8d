"""Whether two statements have the same sides at the same points."""

from itertools import zip_longest

import numpy as np

from boundcheck import lower
from boundcheck.support.signals import Undefined, Unsupported
from boundcheck.terms.text import chain
from tests.generated.arithmetic import Listed


def plain(value):
    if isinstance(value, Listed):
        return [plain(entry) for entry in value]
    return np.asarray(value, dtype=float)


def _values(term, point):
    """Rounding may tip a comparison, so it is given by its sides."""
    if links := chain(term):
        return [each for sign, side in links for each in (sign, *_values(side, point))]
    try:
        return [lower(term, draws=20)(**point)]
    except Undefined:
        return [np.nan]
    except Unsupported:
        return ["cannot be evaluated"]


def _agree(first, second):
    if isinstance(first, str) or isinstance(second, str):
        return isinstance(first, str) and isinstance(second, str) and first == second
    return first is not None and second is not None and np.allclose(first, second, equal_nan=True)


def differ(first, second, points):
    """The first point at which two terms differ, if there is one."""
    for point in points:
        named = {name: plain(value) for name, value in point.items()}
        if not all(_agree(*pair) for pair in zip_longest(_values(first, named), _values(second, named))):
            return point
    return None
