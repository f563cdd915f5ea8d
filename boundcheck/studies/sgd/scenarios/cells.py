"""The cells of a table saved as text, and the number or the word in each."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boundcheck.support.errors import InputError

# What stands where a number should, even if it is not a usable one. Na is sodium.
_NUMBER = re.compile(r"[-+(]?[.,]?\d[\d.,．/' ]*(e[-+]?\d+)?[%)]?", re.I)
_MISSING = re.compile(r"(?!(?-i:Na)$)([-+]?(nan|inf(inity)?)|n/?a|null|none|\?|#\S+[!?a]|)", re.I)
_DATE = re.compile(r"(\d{1,2}([./])\d{1,2}\2(\d\d){1,2}|\d{4}([./])\d{1,2}\4\d{1,2})")
_COMMENT = re.compile(r"\s*(```|#(?![,;\t]|[A-Z/0]+[!?]|N/A))")
_DECIMAL_COMMA = re.compile(r"(?<![^\s;|])[-+]?[\d.]+,\d+(e[-+]?\d+)?(?![^\s;|])", re.I)
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """The rows that are neither blank nor comments. Each is split when asked for, since cells take room."""

    lines: list[str]
    # The indices in `lines` of the rows.
    places: NDArray[np.intp]
    delimiter: str

    @staticmethod
    def of(text: str) -> "Sheet":
        lines = text.split("\n")
        is_row = (bool(line.strip(' \xa0\t,;|"\x1a')) and not _COMMENT.match(line) for line in lines)
        places = np.flatnonzero(np.fromiter(is_row, dtype=bool))
        return Sheet(lines, places, _delimiter([lines[place] for place in places[-20:]]))

    def __len__(self) -> int:
        return len(self.places)

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Row:
        number = int(self.places[index]) + 1
        try:
            cells = next(csv.reader([self.text(index)], delimiter=self.delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"line {number} is not a row of a table: {error}") from None
        return Row(number, [cell.strip() for cell in cells])

    def text(self, index: int) -> str:
        return self.lines[int(self.places[index])].replace("−", "-").replace("\xa0", " ").strip(" \x1a")

    def after(self, count: int) -> "Sheet":
        return replace(self, places=self.places[count:])


def _delimiter(last_lines: list[str]) -> str:
    """Judged on the rows of numbers at the end of the file, away from any title.

    Given the lines as they are, clevercsv splits `a 7,24` at its decimal comma. So it gets their outlines.
    """
    import clevercsv  # slow to load, and most scenarios have no table

    lines = [line for line in last_lines if re.search(r"\d", line)]
    numeric = [line for line in lines[:-1] if not re.search(r"[a-df-zA-DF-Z]", line)]
    sample = "\n".join(dict.fromkeys(map(_outline, numeric + lines[-1:])))
    dialect = clevercsv.Detector().detect(sample or "0", delimiters=list(",;\t| "))
    return (dialect and dialect.delimiter) or ","


def _outline(line: str) -> str:
    """The start of a row with 0 for each value: a number's comma and a name's space separate nothing."""
    line = re.sub(r'"[^"]*"', "0", line.replace("\xa0", " ").replace("−", "-").strip(" \t\x1a"))
    line = _DECIMAL_COMMA.sub("0", re.sub(r" *([;|\t]) *", r"\1", line))[:400]
    line = re.sub(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?", "0", line)
    return re.sub(r"[^,;|\t]+(?=[,;|\t])", "0", line)


def is_number(cell: str) -> bool:
    """Whether it was meant as one. A date is not."""
    return bool(_NUMBER.fullmatch(cell)) and not _DATE.fullmatch(cell)


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def number_in(text: str) -> float:
    """A decimal, or a fraction such as 1/3. Anything else is NaN."""
    try:
        return float(Fraction(text) if "/" in text else text)
    except (ValueError, ZeroDivisionError, OverflowError):
        return np.nan


class Punctuation(NamedTuple):
    """A table's decimal mark, and the cell that shows it."""

    decimal: str = "."
    evidence: str = ""

    @staticmethod
    def of(rows: Iterable[Row], delimiter: str) -> "Punctuation":
        doubt = None
        for line, cells in rows:
            for cell in cells:
                mark = max(".,", key=cell.rfind)
                if mark not in cell or not is_number(cell):
                    continue
                # The last mark in a cell is decimal, unless the cell can be read as thousands.
                if not _GROUPED[mark].fullmatch(cell):
                    return Punctuation(mark, f"{cell!r} on line {line}")
                if doubt is None and (mark == "," or delimiter == ";"):
                    doubt = f"{cell!r} on line {line}"
        if doubt:
            raise InputError(
                f"{doubt} is ambiguous: its mark could be decimal or separate thousands; "
                "save the file with decimal points and with commas between the values"
            )
        return Punctuation()

    def numbers(self, row: Row) -> list[float]:
        """The number in each cell, or NaN."""
        if self.decimal == ".":
            try:
                return list(map(float, row.cells))
            except ValueError:
                pass
        return [self._number(cell, row.line) for cell in row.cells]

    def _number(self, cell: str, line: int) -> float:
        thousands = "," if self.decimal == "." else "."
        whole, mark, rest = cell.partition(self.decimal)
        if thousands not in whole or _GROUPED[thousands].fullmatch(whole):
            return number_in(whole.replace(thousands, "") + ("." if mark else "") + rest)
        if self.evidence and np.isfinite(number_in(cell.replace(",", "."))):
            raise InputError(
                f"mixes decimal points and decimal commas: {self.evidence} and {cell!r} on line {line}"
            )
        return np.nan
