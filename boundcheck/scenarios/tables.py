"""Tables of numbers as people save them: with titles, headers, row labels and local punctuation.

Numbers that are left out are noted, and a table that can be read in two ways is refused.
"""

import csv
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from boundcheck.errors import InputError
from boundcheck.models.sgd.task import Array

Shape = Literal["vector", "square", "rows"]

# What stands where a number should, even if it is not a usable one.
_VALUE = re.compile(
    r"[-+(]?[.,]?\d[\d.,．/' ]*(e[-+]?\d+)?[%)]?|[-+]?(nan|inf(inity)?)|n/?a|null|none|#\S+[!?a]", re.I
)
_INDEX_NAME = re.compile(r"|#|i|id|idx|index|no\.?|nr\.?|row|row_?id|unnamed: 0", re.I)
_SUMMARY_NAME = re.compile(r"(grand )?total:?|sum|mean|average", re.I)
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


class _Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    values: Array
    columns: list[str]
    notes: list[str]


def parse_table(text: str, shape: Shape, d: int | None) -> Table:
    lines = [
        (number, line)
        for number, line in enumerate(text.replace("−", "-").replace("\xa0", " ").split("\n"), 1)
        if line.strip(' \t,;|"\x1a') and not re.match(r"\s*(```|#(?![,;\t]|[A-Z/0]+[!?]|N/A))", line)
    ]
    delimiter = _delimiter([line for _, line in lines[-20:]])
    if shape == "vector" and delimiter in ", " and _is_column_with_decimal_commas(lines, d):
        delimiter = ";"
    rows = [_Row(number, _split(number, line, delimiter)) for number, line in lines]
    start = next((place for place, row in enumerate(rows) if not _is_heading(row, rows[-1])), None)
    if start is None:
        raise InputError("has no row of numbers")
    notes = [f"line {row.line} is read as a heading" for row in rows[:start] if _may_hold_values(row)]
    header, body = _rectangle(rows[start - 1].cells if start else [], rows[start:])
    if not _labels_first_column(header) and _has_numbered_header(body, shape, d, titled=bool(header)):
        notes.append(f"line {body[0].line} is read as column numbers")
        header, body = body[0].cells, body[1:]
    if _has_index(header, body, shape, d):
        notes.append("the first column is read as row labels")
        header, body = header[1:], [_Row(line, cells[1:]) for line, cells in body]
    if shape == "vector" and min(len(body), len(body[0].cells)) > 1:
        hint = "; if its commas are decimal commas, use points" if delimiter == "," else ""
        raise InputError(f"has {len(body)} rows of {len(body[0].cells)} numbers, not one row or column{hint}")
    normalise = _punctuation(body, delimiter)
    return Table(np.array([_numbers(row, normalise) for row in body]), header, notes)


def _delimiter(lines: list[str]) -> str:
    """Judged at the end of the file, away from any title. Commas come late, since they may be decimal."""
    numeric = [re.sub(r'"[^"]*"', "0", line).strip() for line in lines if re.search(r"\d", line)]
    sample = "\n".join([line for line in numeric if not re.search(r"[a-df-zA-DF-Z]", line)] + numeric[-1:])
    for delimiter in "\t;|":
        if re.search(rf"[^,\n][{delimiter}]", sample):
            return delimiter
    has_spaced_decimals = re.search(r"\d,\d+ +[-+]?\d", sample)
    return "," if "," in sample and not has_spaced_decimals else " "


def _is_column_with_decimal_commas(lines: list[tuple[int, str]], d: int | None) -> bool:
    """Whether each of d lines is one number. Row numbers before whole numbers look the same."""
    parts = [line.strip().split(",") for _, line in lines if _VALUE.match(line.strip())]
    is_column = all(re.fullmatch(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?", ",".join(part)) for part in parts)
    return (
        is_column and len(parts) > 1 and d in (None, len(parts)) and not _counts([part[0] for part in parts])
    )


def _split(number: int, line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line.strip(" \x1a")], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"line {number} is not a row of a table: {error}") from None
    return [cell.strip() for cell in cells]


def _is_heading(row: _Row, last: _Row) -> bool:
    """Words without numbers, column numbers after an empty corner, or a title such as "Run 3"."""
    cells = row.cells
    if len(cells) > 1 and _INDEX_NAME.fullmatch(cells[0]) and _counts(cells[1:]):
        return True
    words = [cell for cell in cells if cell and not _VALUE.fullmatch(cell)]
    filled = sum(map(bool, cells))
    is_title = cells[0] in words and _VALUE.fullmatch(last.cells[0]) and filled != sum(map(bool, last.cells))
    return len(words) == filled or bool(is_title)


def _may_hold_values(heading: _Row) -> bool:
    """Whether it has a number that is no part of a name, as a row with a slip in it would."""
    return any(re.search(r"(?<![\w.])\d|^\w?\.\d", cell) for cell in heading.cells)


def _counts(cells: list[str], starts: tuple[int, ...] = (0, 1)) -> bool:
    return any(all(cell == str(number) for number, cell in enumerate(cells, start)) for start in starts)


def _rectangle(header: list[str], body: list[_Row]) -> tuple[list[str], list[_Row]]:
    """The rows without their empty margins, and the header if it lines up with them."""
    margin = min(next((place for place, cell in enumerate(row.cells) if cell), 0) for row in body)
    is_aligned = all(len(row.cells) == len(header) for row in body)
    trimmed = [_Row(line, _without_empty_end(cells[margin:])) for line, cells in body]
    width = len(trimmed[0].cells)
    for line, cells in trimmed:
        if len(cells) != width:
            found = f"{len(cells)} value{'s' * (len(cells) != 1)}"
            raise InputError(f"is ragged: line {line} has {found}, but line {trimmed[0].line} has {width}")
    if is_aligned and sum(map(bool, header)) > width:
        name = next(filter(None, [*header[:margin], *header[margin + width :]]))
        raise InputError(f"its column {name[:40]!r} has no values; fill it or remove it")
    header = _without_empty_end(header[margin:])
    # R leaves out the corner above its row names. A lone cell is more likely to be a title.
    if len(header) == width - 1 > 1 and _counts([row.cells[0] for row in trimmed], starts=(1,)):
        header = ["", *header]
    return header if len(header) == width else [], trimmed


def _without_empty_end(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _labels_first_column(header: list[str]) -> bool:
    return len(header) > 1 and bool(_INDEX_NAME.fullmatch(header[0]))


def _has_numbered_header(body: list[_Row], shape: Shape, d: int | None, *, titled: bool) -> bool:
    """Whether the first row is the 0, 1, 2, ... that pandas writes above columns without names."""
    first, width = body[0].cells, len(body[0].cells)
    if shape == "square":
        return len(body) == width + 1 and _counts(first)
    if titled or len(body) == 1 or not _counts(first, starts=(0,)):
        return False
    if shape == "vector" and (d is not None or width > 1):
        return width * (len(body) - 1) == d
    if width > 2 or not all(cell.lstrip("-").isdigit() for row in body for cell in row.cells):
        remedy = "set d in the scenario" if shape == "vector" else "put column names above it or in its place"
        raise InputError(f"line {body[0].line} is ambiguous: it could be column numbers or values; {remedy}")
    return False


def _has_index(header: list[str], body: list[_Row], shape: Shape, d: int | None) -> bool:
    column, width = [row.cells[0] for row in body], len(body[0].cells)
    if width == 1:
        return False
    if _labels_first_column(header) or all(cell and not _VALUE.fullmatch(cell) for cell in column):
        if _SUMMARY_NAME.fullmatch(column[-1]) and len(body) > 1:
            raise InputError(f"line {body[-1].line} looks like a summary of the rows above; remove it")
        return True
    if not _counts(column) or (len(body) == 1 and shape != "square"):
        return False
    if shape == "square":
        return width == len(body) + 1
    if shape == "vector":
        if not header and width == 2 and all(row.cells[1].isdigit() for row in body):
            raise InputError("is ambiguous: it could hold row numbers or decimal commas; add a header")
        return width == 2
    if d is None:
        raise InputError(
            "its first column is ambiguous: it could be row numbers or data; set d in the scenario to "
            f"{width - 1} or {width}"
        )
    return width == d + 1


def _punctuation(body: list[_Row], delimiter: str) -> Callable[[str], str]:
    """A function that rewrites a cell with a decimal point and no thousands separator."""
    if delimiter != ";" and not any("," in cell for row in body for cell in row.cells):
        return str
    marked = [(line, cell) for line, cells in body for cell in cells if "," in cell or "." in cell]
    # The last mark in a cell is decimal, unless the cell can be read as thousands.
    evidence = {
        mark: (line, cell)
        for line, cell in marked
        if not _GROUPED[mark := max(".,", key=cell.rfind)].fullmatch(cell)
    }
    if len(evidence) == 2:
        places = " and ".join(f"{cell!r} on line {line}" for line, cell in evidence.values())
        raise InputError(f"mixes decimal points and decimal commas: {places}")
    if marked and not evidence:
        raise InputError(
            f"{marked[0][1]!r} on line {marked[0][0]} is ambiguous: its mark could be decimal or separate "
            "thousands; save the file with decimal points and with commas between the values"
        )
    decimal, thousands = (",", ".") if "," in evidence else (".", ",")

    def normalise(cell: str) -> str:
        whole, mark, rest = cell.partition(decimal)
        if thousands in whole and not _GROUPED[thousands].fullmatch(whole):
            return "nan"
        return whole.replace(thousands, "") + (mark and ".") + rest

    return normalise


def _numbers(row: _Row, normalise: Callable[[str], str]) -> Array:
    values = np.array([number_in(normalise(cell)) for cell in row.cells])
    if not np.isfinite(values).all():
        place = int(np.isfinite(values).argmin())
        found = f"is {row.cells[place][:40]!r}, not a finite number" if row.cells[place] else "is empty"
        raise InputError(f"line {row.line}, value {place + 1} {found}")
    return values


def number_in(text: str) -> float:
    """A decimal, or a fraction such as 1/3. Anything else is NaN."""
    try:
        return float(Fraction(text) if "/" in text else text)
    except (ValueError, ZeroDivisionError, OverflowError):
        return np.nan
