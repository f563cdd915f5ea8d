"""Exact values as a user gives them: numbers, lists, arrays, or text such as "T = 6, g = [1, -1/2]"."""

import math
import numbers
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from boundcheck.claims.points import Exact
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.rigorous.rationals import is_exact, sharpened, to_fraction
from boundcheck.language.claims import expression, located
from boundcheck.support.errors import InputError
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.layout import ends_in_column
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import List, Matrix, Scalar, ShapeError

_WORK = 1_000_000
_EXACT_BITS = 20_000
_MOST_DIGITS = 4000  # Python will not print many more


def parse_values(text: str) -> dict[str, Exact]:
    """The values in "T = 6, g = [1, -1, 1]", by name. Raises `InputError`."""
    values = {}
    for assignment in _split(text) or [text]:
        name, sign, value = (part.strip() for part in assignment.partition("="))
        if not (name and sign and value):
            example = "x = 1/2, g = [1, -1]"
            raise InputError(f'"{assignment.strip()}" is not a name and a value, as in "{example}"')
        if name in values:
            raise InputError(f"{name} is given twice")
        values[name] = value
    return exact_values(values)


def exact_values(given: Mapping[str, object]) -> dict[str, Exact]:
    values = {}
    for name, value in given.items():
        with located(str(name)):
            values[str(name)] = exact_value(value)
    return values


def exact_value(value: object) -> Exact:
    """A float means the decimal that it shows. Raises `InputError`."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [exact_value(entry) for entry in value]
    if isinstance(value, str):
        return _from_text(value.strip())
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        exact = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, float | np.floating) and math.isfinite(value):
        exact = Fraction(str(value))
    else:
        raise InputError(f"{value!r} is not a number, a list of numbers, or text for one")
    if max(abs(exact.numerator), exact.denominator) >= 10**_MOST_DIGITS:
        raise InputError(f"the value has more than the limit of {_MOST_DIGITS:,} digits")
    return int(exact) if exact.denominator == 1 else exact


def _from_text(text: str) -> Exact:
    if text.startswith("[") and text.endswith("]") and " for " not in text:
        return [_from_text(entry.strip()) for entry in _split(text[1:-1])]
    balls = Balls(exact_bits=_EXACT_BITS, meter=Meter(allowance=_WORK))
    try:
        term = expression(text)
        if not isinstance(term.sort, Scalar | Matrix | List):
            raise InputError(f"{text} is {term.sort}, not a value")
        with balls.active():
            entries = np.array(Frame(balls, {})(expand(term)), dtype=object)
    except (NoValue, ShapeError) as error:
        raise InputError(f"{text} has no value: {error}") from None
    if not all(is_exact(sharpened(entry)) for entry in entries.flat):
        raise InputError(f"{text} is not a rational number of moderate length; give a fraction or a decimal")
    entries = entries[..., 0] if ends_in_column(term.sort) else entries
    return exact_value(np.frompyfunc(lambda entry: to_fraction(sharpened(entry)), 1, 1)(entries))


def _split(text: str) -> list[str]:
    """The parts between commas that are outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts if parts[-1].strip() else parts[:-1]
