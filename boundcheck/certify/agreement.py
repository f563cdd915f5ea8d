"""Whether a stored value is the one computed again. Another build may round its last digit otherwise."""

from __future__ import annotations

from mpmath import mp

from boundcheck.claims.evidence import Shown

_DIGITS = 80  # more than any value is shown with


def reads_as(stored: Shown | None, found: Shown | None) -> bool:
    if stored == found or (not stored and not found):  # an empty matrix is not stored
        return True
    if isinstance(stored, list) and isinstance(found, list):
        return len(stored) == len(found) and all(map(reads_as, stored, found))
    if not isinstance(stored, str) or not isinstance(found, str) or _kind(stored) != _kind(found):
        return False
    numbers = mp.clone()
    numbers.dps = _DIGITS
    try:
        (value, *radius), (own, *own_radius) = (
            [numbers.mpf(part.strip()) for part in text.removeprefix("≈").split("±")]
            for text in (stored, found)
        )
    except (ValueError, ZeroDivisionError):
        return False
    if radius:  # a sample drawn by another version of NumPy gives another interval, much like it
        return bool(abs(value - own) <= own_radius[0] and own_radius[0] / 2 <= radius[0] <= 2 * own_radius[0])
    slack = 1.5 * numbers.mpf(10) ** _last_place(found) if found.startswith("≈") else 0
    return bool(abs(value - own) <= slack)


def _kind(text: str) -> tuple[bool, int]:
    return text.startswith("≈"), text.count("±")


def _last_place(digits: str) -> int:
    mantissa, _, exponent = digits.partition("e")
    return int(exponent or 0) - len(mantissa.partition(".")[2])
