"""Which rows and columns of a table may be labels, such as row numbers, ids, dates or a header of years?"""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.scenarios.cells import is_word, number_in

_NO_NAME = re.compile(r"|#|unnamed: \d+(\.\d+)?|\.\.\.1", re.I)
_INDEX_NAME = re.compile(r"id|idx|index|row[_ .]?(id|names?)", re.I)
# Also a current, a gas and a place in a field.
_INDEX_OR_FEATURE_NAME = re.compile(r"i|no\.?|nr\.?|row", re.I)
_ID_NAME = re.compile(
    r"(.*[ _.-])?(id|idx|index|key|code)|.*(?-i:[a-z]I[Dd])|.+[ _.-](no|nr)\.?|level_\d"
    r"|(sample|subject|patient|participant|customer|user|name|case|obs|observation|record|run|trial|fold)"
    r"([ _.-]?(id|number))?",
    re.I,
)
_TARGET_NAME = re.compile(r"label|class|target", re.I)
_DATE_NAME = re.compile(r"(.*[ _.-])?(date|datetime|timestamp|year)|date[ _.-].*", re.I)
_TIME_NAME = re.compile(r"(t|time|day|week|month|epoch|step)([ _(\[].*)?", re.I)
_MONTH = re.compile(r"(0?[1-9]|1[0-2])/(19|20)\d\d|(19|20)\d\d/(0?[1-9]|1[0-2])")
_PADDED_MONTH = re.compile(r"(19|20)\d\d\.?(0[1-9]|1[0-2])")
_DAY = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_QUANTITY = re.compile(
    r"[$€£¥<>~]\s?-?[\d.,]+|-?[\d.,]+\s?[^\d\s]{1,4}|[-+(]?\d*\.\d+[^\d.].*|true|false|yes|no", re.I
)
# So many rows do not fall into order by chance.
_MANY = 8


class Confidence(IntEnum):
    POSSIBLE = 1
    # Enough where the table has just that many columns too many.
    LIKELY = 2
    SURE = 3


class Suspect(NamedTuple):
    confidence: Confidence
    reason: str


def suspect_columns(header: list[str], rows: list[list[str]], *, is_quoted: bool) -> dict[int, Suspect]:
    """By index, the columns that may not be features. `is_quoted` says that only the first is in quotes."""
    values = _numbers(rows)
    has_fractions = ~_is_whole(values).all(axis=0) & np.isfinite(values).all(axis=0)
    suspects: dict[int, Suspect] = {}
    is_leading = True
    for index, column in enumerate(values.T):
        cells, name = [row[index] for row in rows], header[index] if header else None
        stands_out = (is_leading if name else index == 0) and bool(has_fractions.any())
        found = [
            _by_text(cells, is_first=index == 0, is_leading=is_leading),
            None if name is None else _by_name(name, column, is_leading=is_leading),
            _by_values(cells, column, is_named=bool(name), stands_out=stands_out),
        ]
        if index == 0 and len(rows) > 1 and counts(cells):
            found.append(Suspect(Confidence.LIKELY, "it counts the rows"))
        if index == 0 and is_quoted and _is_whole(column).all():
            found.append(Suspect(Confidence.LIKELY, "it alone is in quotes"))
        if any(found):
            suspects[index] = max(filter(None, found), key=lambda suspect: suspect.confidence)
        is_leading = is_leading and index in suspects and suspects[index].confidence == Confidence.SURE
    return suspects


def may_be_header(rows: list[list[str]]) -> bool:
    """Whether the first row's numbers look like names: unlike those below, and years or in some order."""
    values = _numbers(rows)
    if values.shape[1] > 1 and is_word(rows[0][0]):
        values = values[:, 1:]
    first, rest = values[0], values[1:]
    if not len(rest) or not np.isfinite(first).all() or len(set(first)) < len(first):
        return False
    if _are_years(first) and not _are_years(rest[0]):
        return True
    if len(first) == 1:
        return False
    is_whole, is_ordered = _is_whole(first).all(), _is_ordered(first)
    is_series = is_ordered if len(first) > 2 else first[1] == first[0] + 1
    if is_whole and is_series and not _is_whole(rest).all(axis=1).any():
        return True
    if _is_even(first) and not _is_even(rest[0]) and len(first) >= (3 if len(rest) >= _MANY else 4):
        return True
    is_far = len(rest) > 1 and (np.abs(first) > 10 * np.abs(rest).max(axis=0)).all()
    return bool(is_far and (is_whole or (is_ordered and len(first) > 2)))


def is_corner_and_numbers(cells: list[str]) -> bool:
    """Whether this is a header such as `,0,1,2` or `id,2019,2020`."""
    corner, names = cells[0], cells[1:]
    corners = (_NO_NAME, _INDEX_NAME, _INDEX_OR_FEATURE_NAME)
    if not names or not any(kind.fullmatch(corner) for kind in corners):
        return False
    values = _numbers([names])[0]
    return counts(names) or _are_years(values) or (len(names) > 3 and _is_even(values))


def is_index_or_feature_name(name: str) -> bool:
    return bool(_INDEX_OR_FEATURE_NAME.fullmatch(name))


def is_label_name(name: str) -> bool:
    kinds = (_INDEX_NAME, _INDEX_OR_FEATURE_NAME, _ID_NAME, _TARGET_NAME, _DATE_NAME, _TIME_NAME)
    return any(kind.fullmatch(name) for kind in kinds)


def counts(cells: list[str], starts: tuple[int, ...] = (0, 1)) -> bool:
    return any(all(cell == str(number) for number, cell in enumerate(cells, start)) for start in starts)


def _by_text(cells: list[str], *, is_first: bool, is_leading: bool) -> Suspect | None:
    if any(all(map(form.fullmatch, cells)) for form in (_MONTH, _PADDED_MONTH, _DAY)):
        return Suspect(Confidence.LIKELY, f"{cells[0]!r} looks like a date")
    if all(map(str.isdigit, cells)) and any(len(cell) > 1 and cell[0] == "0" for cell in cells):
        return Suspect(Confidence.LIKELY, "its numbers have leading zeros")
    # One name may happen to spell a missing value, as NA does for Namibia.
    words = sum(map(is_word, cells))
    if words < len(cells) and (words <= len(cells) / 2 or np.isfinite(_numbers([cells])).any()):
        return None
    reason = f"it holds text such as {cells[0][:40]!r}"
    if all(map(_QUANTITY.fullmatch, cells)):
        return Suspect(Confidence.LIKELY, reason)
    are_names = is_first or (is_leading and len(set(cells)) == len(cells))
    return Suspect(Confidence.SURE if are_names else Confidence.LIKELY, reason)


def _by_name(name: str, column: Array, *, is_leading: bool) -> Suspect | None:
    # Text in an id column leaves NaN here.
    is_whole = bool((_is_whole(column) | np.isnan(column)).all())
    if is_leading and _NO_NAME.fullmatch(name):
        return Suspect(Confidence.SURE, "it has no name")
    if is_whole and _INDEX_NAME.fullmatch(name):
        return Suspect(Confidence.SURE if is_leading else Confidence.LIKELY, "of its name")
    if is_whole and _INDEX_OR_FEATURE_NAME.fullmatch(name):
        is_index = is_leading and len(column) > 1 and (np.diff(column) == 1).all() and column[0] in (0, 1)
        return Suspect(Confidence.SURE if is_index else Confidence.LIKELY, "of its name")
    if is_whole and (_ID_NAME.fullmatch(name) or _TARGET_NAME.fullmatch(name) or _NO_NAME.fullmatch(name)):
        return Suspect(Confidence.LIKELY, "of its name")
    if _DATE_NAME.fullmatch(name) or (_TIME_NAME.fullmatch(name) and len(column) > 2 and _is_ordered(column)):
        return Suspect(Confidence.LIKELY, "it is named as a time")
    return None


def _by_values(cells: list[str], column: Array, *, is_named: bool, stands_out: bool) -> Suspect | None:
    """`stands_out` says that the column comes first, and that others have fractions."""
    count = len(column)
    if not _is_whole(column).all():
        return None
    if count < 3:
        is_index = counts(cells) or _are_years(column) or (len(set(column)) == 2 and column.min() >= 0)
        if stands_out and not is_named and is_index:
            return Suspect(Confidence.POSSIBLE, "it has a whole number before fractions")
        return None
    is_distinct = len(set(column)) == count
    is_gapless = is_distinct and np.ptp(column) == count - 1
    if is_gapless and (count >= _MANY or (stands_out and _is_ordered(column))):
        return Suspect(Confidence.LIKELY, "it numbers the rows")
    if count > 3 and (np.diff(column) == 1).all():
        return Suspect(Confidence.POSSIBLE, "it numbers the rows")
    if _is_ordered(column) and (count >= _MANY or (stands_out and (not is_named or _is_even(column)))):
        return Suspect(Confidence.POSSIBLE, f"its whole numbers are in order ({', '.join(cells[:3])}, …)")
    if stands_out and not is_named and is_distinct and column.min() >= 0:
        return Suspect(Confidence.POSSIBLE, "it has a different whole number in every row")
    if not is_named and _are_years(column):
        return Suspect(Confidence.POSSIBLE, "its numbers look like years")
    return None


def _numbers(rows: list[list[str]]) -> Array:
    return np.array([[number_in(cell.replace(",", ".")) for cell in row] for row in rows])


def _is_whole(values: Array) -> NDArray[np.bool]:
    is_whole: NDArray[np.bool] = np.isfinite(values) & (np.floor(values) == values)
    return is_whole


def _is_ordered(values: Array) -> bool:
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def _is_even(values: Array) -> bool:
    if not np.isfinite(values).all() or not _is_ordered(values):
        return False
    return bool(np.allclose(np.diff(values), values[1] - values[0], atol=0))


def _are_years(values: Array) -> bool:
    return bool((_is_whole(values) & (values >= 1800) & (values <= 2200)).all())
