"""Tables of numbers as people save them: with titles, headers, row labels and local punctuation.

Numbers that are left out are noted, and a table that can be read in two ways is refused.
"""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np

from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.scenarios.cells import Punctuation, Row, Sheet, is_missing, is_number, is_word
from boundcheck.studies.sgd.scenarios.labels import (
    Confidence,
    Suspect,
    counts,
    is_corner_and_numbers,
    is_index_or_feature_name,
    is_label_name,
    may_be_header,
    suspect_columns,
)
from boundcheck.support.errors import InputError, suggestion

Shape = Literal["vector", "symmetric", "square", "rows"]

_SUMMARY_NAME = re.compile(r"(grand )?total:?|sum|mean|average", re.I)
_ONE_NUMBER = re.compile(r"\s*([-+]?\d+)(,\d+)?([eE][-+]?\d+)?\s*")
# The layout is judged on the first rows, up to about this many cells, and every row is then held to it.
_SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class Layout:
    """What a scenario says of a table: whether it has a header, and which columns hold labels."""

    header: bool | None = None
    # Names, or numbers from 1.
    labels: tuple[str | int, ...] | None = None


class Table(NamedTuple):
    values: Array
    columns: list[str]
    notes: list[str]


class Doubt(InputError):
    """A table can be read in two ways. Each of `settings` would choose one."""

    def __init__(self, message: str, settings: dict[str, str]) -> None:
        super().__init__(message)
        self.settings = settings


def parse_table(sheet: Sheet, shape: Shape, d: int | None, layout: Layout) -> Table:
    if layout == Layout() and (shape == "vector" or d != 2):
        sheet = _without_titles(sheet)
    if _is_column_with_decimal_commas(sheet, shape, d):
        sheet = replace(sheet, delimiter=";")
    heading, sheet, notes = _after_headings(sheet)
    grid = _Grid(sheet, heading, may_be_triangle=shape == "symmetric", has_header=layout.header)
    if layout.header is None and not grid.header and _has_numbers_as_header(grid, shape, d):
        grid = _Grid(sheet, [], may_be_triangle=False, has_header=True)
    if shape == "rows" and d is None and layout.labels is None:
        _require_separating_commas(grid)
    if grid.first.line != sheet[0].line:
        notes.append(f"line {sheet[0].line} is read as the names of the columns")
    if layout.labels is None:
        labels, remarks = _found_labels(grid, shape, d)
        notes += remarks
    else:
        labels = {grid.index_of(label) for label in layout.labels}
    if labels and grid.count > 1 and any(_SUMMARY_NAME.fullmatch(grid.last.cells[i]) for i in labels):
        raise InputError(f"line {grid.last.line} looks like a summary of the rows above; remove it")
    if 0 in labels and is_word(grid.first.cells[0]):
        _refuse_labels_like_comments(sheet)
    kept = [index for index in range(grid.width) if index not in labels]
    if not kept:
        raise InputError("has no column of numbers beside its labels")
    if shape == "vector" and min(grid.count, len(kept)) > 1:
        hint = "; if its commas are decimal commas, use points" if sheet.delimiter == "," else ""
        raise InputError(f"has {grid.count} rows of {len(kept)} numbers, not one row or column{hint}")
    values = _values(grid, kept)
    if grid.triangle and len(kept) == grid.count:
        values = values + values.T - np.diag(np.diag(values))
        notes.append(f"only the {grid.triangle} triangle is filled in, so it is mirrored")
    return Table(values, [grid.header[index] for index in kept] if grid.header else [], notes)


def _without_titles(sheet: Sheet) -> Sheet:
    """Above lines such as `1,5`, a comma with a space after it is a title's, and parts no two columns."""
    start = next((i for i in range(len(sheet)) if _ONE_NUMBER.fullmatch(sheet.text(i))), 0)
    titles = [i for i in range(start) if ", " in sheet.text(i) and is_word(sheet[i].cells[0])]
    if not titles or not all(_ONE_NUMBER.fullmatch(sheet.text(i)) for i in range(start, len(sheet))):
        return sheet
    line, (name, *_) = sheet[start - 1]
    if titles[-1] == start - 1 and is_label_name(name):
        raise Doubt(
            f"line {line} is ambiguous: it could name two columns, or be a title above decimal commas; "
            "if it is a title, remove its comma",
            {"if it names two columns": "header = true"},
        )
    return replace(sheet, places=np.delete(sheet.places, titles))


def _is_column_with_decimal_commas(sheet: Sheet, shape: Shape, d: int | None) -> bool:
    """Whether each line is one number, and should be. Row numbers before whole numbers look the same."""
    if shape != "vector" and d != 1:
        return False
    wholes = []
    for text in map(sheet.text, range(len(sheet))):
        if match := _ONE_NUMBER.fullmatch(text):
            wholes.append(match[1])
        elif re.match(r"\s*[-+(]?[.,]?\d", text):
            return False
    if shape != "vector":
        above = sheet[max(len(sheet) - len(wholes) - 1, 0)].cells if wholes else []
        names = [cell for cell in above if not is_number(cell)]
        return len(names) < 2 and not counts(wholes)
    return len(wholes) > 1 and d in (None, len(wholes)) and not counts(wholes)


def _after_headings(sheet: Sheet) -> tuple[list[str], Sheet, list[str]]:
    """The last heading, the rows below it, and a note for each heading that has a number in it."""
    notes: list[str] = []
    last = sheet[-1].cells if len(sheet) else []
    for start, row in enumerate(sheet):
        if not _is_heading(row.cells, last):
            return sheet[start - 1].cells if start else [], sheet.after(start), notes
        # A number that is no part of a name, as a row with a slip in it would have.
        if any(re.search(r"(?<![\w.])(?<!Unnamed: )\d|^\w?\.\d", cell) for cell in row.cells):
            notes.append(f"line {row.line} is read as a heading")
    raise InputError("has no row of numbers")


def _is_heading(cells: list[str], last: list[str]) -> bool:
    """Words without numbers, column numbers after an empty corner, or a title such as "Run 3"."""
    if last[0] and is_corner_and_numbers(cells):
        return True
    filled, last_filled = list(filter(None, cells)), list(filter(None, last))
    if not filled or not last_filled:
        return not filled
    if not any(map(is_number, filled)):
        is_label_of_gaps = is_word(last[0]) and len(filled) > 1 and all(map(is_missing, filled[1:]))
        return any(map(is_word, filled)) and not is_label_of_gaps
    return is_word(cells[0]) and is_number(last_filled[0]) and len(filled) != len(last_filled)


class _Grid:
    """The rows below the headings, without their empty margins, and the header if it lines up with them."""

    def __init__(
        self, sheet: Sheet, heading: list[str], *, may_be_triangle: bool, has_header: bool | None
    ) -> None:
        if has_header and _starts_with_header(sheet, heading):
            heading, sheet = sheet[0].cells, sheet.after(1)
            if not len(sheet):
                raise InputError("has no row of numbers below its header")
        self.sheet, self.count = sheet, len(sheet)
        self.triangle, filled_in = _triangle(sheet) if may_be_triangle else (None, [])
        self._rows: Sheet | list[Row] = filled_in or sheet
        sample = list(islice(self._rows, max(10, _SAMPLE_CELLS // len(sheet[0].cells))))
        self._margin = min(next((i for i, cell in enumerate(row.cells) if cell), 0) for row in sample)
        self._line, self.width = sample[0].line, len(_without_empty_end(sample[0].cells)) - self._margin
        if self.width < 1:
            raise InputError(f"line {self._line} has no values")
        self.sample = [self._trimmed(row).cells for row in sample]
        self.first, self.last = self._trimmed(sample[0]), self._trimmed(self._rows[-1])
        self.is_quoted = bool(re.fullmatch(r'\s*"[^"]*"[^"]+', sheet.text(0)))
        self.names_above = sum(map(bool, heading))
        self.header = self._header(heading, is_aligned=all(len(row.cells) == len(heading) for row in sample))

    def __iter__(self) -> Iterator[Row]:
        return map(self._trimmed, self._rows)

    def name_of(self, index: int) -> str:
        name = self.header[index][:40] if self.header else ""
        place = "the first column" if index == 0 else f"column {index + 1}"
        return f"{place} ({name!r})" if name else place

    def index_of(self, label: str | int) -> int:
        if isinstance(label, int):
            if not 1 <= label <= self.width:
                raise InputError(f"has no column {label}; its columns are numbered from 1 to {self.width}")
            return label - 1
        if label not in self.header:
            hint = suggestion(label, self.header) if self.header else "; it has no header, so give a number"
            raise InputError(f"has no column {label!r}{hint}")
        return self.header.index(label)

    def _trimmed(self, row: Row) -> Row:
        cells = _without_empty_end(row.cells)
        if not any(cells[: self._margin]):
            cells = cells[self._margin :]
        elif len(cells) == self.width:
            raise InputError(f"is ragged: line {row.line} starts further left than line {self._line}")
        if len(cells) != self.width:
            found = f"{len(cells)} value" if len(cells) == 1 else f"{len(cells)} values"
            raise InputError(
                f"is ragged: line {row.line} has {found}, but line {self._line} has {self.width}"
            )
        return Row(row.line, cells)

    def _header(self, heading: list[str], *, is_aligned: bool) -> list[str]:
        if is_aligned and sum(map(bool, heading)) > self.width:
            name = next(filter(None, [*heading[: self._margin], *heading[self._margin + self.width :]]))
            raise InputError(f"its column {name[:40]!r} has no values; fill it or remove it")
        header = _without_empty_end(heading[self._margin :])
        # R leaves out the corner above its row names. A lone cell is more likely to be a title.
        column = [cells[0] for cells in self.sample]
        has_row_names = self.is_quoted or counts(column, starts=(1,)) or all(map(is_word, column))
        if len(header) == self.width - 1 > 1 and has_row_names and "," not in column[0]:
            header = ["", *header]
        return header if len(header) == self.width else []


def _starts_with_header(sheet: Sheet, heading: list[str]) -> bool:
    """For a table that is said to have a header: whether that is its first row, and not the heading above."""
    first = _without_empty_end(sheet[0].cells)
    if not heading:
        return True
    if len(_without_empty_end(heading)) == len(first):
        return False
    alike = [cells for row in islice(sheet, 100) if len(cells := _without_empty_end(row.cells)) == len(first)]
    return any(map(is_word, first[1:])) or may_be_header(alike) or (len(first) > 1 and counts(first))


def _without_empty_end(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _triangle(sheet: Sheet) -> tuple[str | None, list[Row]]:
    """Which triangle alone is filled in, if one is, and the rows with zeros in the other."""
    count = len(sheet)
    first, last = (sum(not is_missing(cell) for cell in sheet[index].cells) for index in (0, -1))
    labels, is_lower = min(first, last) - 1, first < last
    if count < 2 or abs(first - last) != count - 1 or labels not in (0, 1):
        return None, []
    rows = []
    for index, (line, cells) in enumerate(sheet):
        places = [place for place, cell in enumerate(cells) if not is_missing(cell)]
        size = index + 1 if is_lower else count - index
        if len(places) != labels + size or places[-1] - places[labels] != size - 1:
            return None, []
        label, values = [cells[place] for place in places[:labels]], cells[places[labels] : places[-1] + 1]
        zeros = ["0"] * (count - size)
        rows.append(Row(line, label + (values + zeros if is_lower else zeros + values)))
    return "lower" if is_lower else "upper", rows


def _has_numbers_as_header(grid: _Grid, shape: Shape, d: int | None) -> bool:
    """Whether the first row is years, say, or the 0, 1, 2, ... that pandas writes above nameless columns."""
    first, below = grid.first.cells, grid.count - 1
    is_numbered = counts(first, starts=(0,))
    if not below or grid.triangle or not (counts(first) or may_be_header(grid.sample)):
        return False
    if shape in ("symmetric", "square"):
        return below == grid.width - is_word(first[0])
    if shape == "vector" and (d is not None or grid.width > 1):
        return grid.width * below == d and (is_numbered or may_be_header(grid.sample))
    is_whole = all(cell.lstrip("-").isdigit() for cells in grid.sample for cell in cells)
    if may_be_header(grid.sample) or (is_numbered and (grid.width > 2 or not is_whole)):
        shown = ", ".join(first[:3]) + (", …" if grid.width > 3 else "")
        raise Doubt(
            f"line {grid.first.line} is ambiguous: {shown} could be the names of the columns, or values",
            {"if it holds names": "header = true", "if it holds values": "header = false"},
        )
    return False


def _refuse_labels_like_comments(sheet: Sheet) -> None:
    """Among rows that start with a name, `#7,0.5,1.5` is more likely to be a row than a comment."""
    row = re.compile(rf"#\d+{re.escape(sheet.delimiter)} *[-+.]?\d")
    for number, line in enumerate(sheet.lines, 1):
        if row.match(line):
            raise InputError(
                f"line {number} is ambiguous: it could be a comment or a row with a label; put the label in "
                "quotes, or a space after the #"
            )


def _require_separating_commas(grid: _Grid) -> None:
    """`1,5` is two features or one, and only a header or the dimension tells which."""
    if grid.sheet.delimiter != "," or grid.header or grid.width != 2 * max(1, grid.names_above):
        return
    if all(re.fullmatch(r"([-+]?\d+,\d+([eE][-+]?\d\d?)?,)+", ",".join([*row, ""])) for row in grid.sample):
        raise InputError(
            f"line {grid.first.line} is ambiguous: its commas could separate values or be decimal commas; "
            f"set d = {grid.width} if they separate values, and otherwise save it with decimal points"
        )


def _found_labels(grid: _Grid, shape: Shape, d: int | None) -> tuple[set[int], list[str]]:
    """The columns of labels, where the scenario does not name them, and notes on the choice."""
    if grid.width == 1:
        return set(), []
    suspects = suspect_columns(grid.header, grid.sample, is_quoted=grid.is_quoted)
    if not grid.header and grid.names_above == grid.width - 1 > 1:
        suspects.setdefault(0, Suspect(Confidence.LIKELY, "the header has one name too few"))
    labels = {index for index, suspect in suspects.items() if suspect.confidence == Confidence.SURE}
    doubts = {index: suspect for index, suspect in suspects.items() if index not in labels}
    if grid.width == (d if shape == "rows" else grid.count) and shape != "vector":
        # There is no column to spare, so one that is named like an index is a feature after all.
        named = {i for i in labels if grid.header and is_index_or_feature_name(grid.header[i])}
        doubts |= {index: suspects[index] for index in named if not is_word(grid.first.cells[index])}
        labels -= set(doubts)
    notes = []
    is_named_row = shape == "vector" and grid.count == 1 and grid.names_above >= max(2, grid.width - 1)
    if shape == "rows" or is_named_row:
        labels |= _labels_by_dimension(grid, labels, doubts, d)
        notes = [f"{grid.name_of(i)} is read as a feature, since d = {d}" for i in doubts if i not in labels]
    elif not labels and grid.width == (2 if shape == "vector" else grid.count + 1):
        column = [cells[0] for cells in grid.sample]
        if shape == "vector" and not grid.header and 0 in doubts and all(c[1].isdigit() for c in grid.sample):
            raise InputError("is ambiguous: it could hold row numbers or decimal commas; add a header")
        if (0 in doubts and grid.count > 1) or (shape != "vector" and counts(column)):
            labels = {0}
    return labels, [*(f"{grid.name_of(index)} is read as row labels" for index in sorted(labels)), *notes]


def _labels_by_dimension(
    grid: _Grid, labels: set[int], doubts: dict[int, Suspect], d: int | None
) -> set[int]:
    """Which of a data set's doubtful columns are labels, if its dimension tells."""
    if not doubts:
        return set()
    texts = {index for index in doubts if is_word(grid.first.cells[index])}
    likely = {index for index, doubt in doubts.items() if doubt.confidence == Confidence.LIKELY}
    is_counted = counts([cells[0] for cells in grid.sample])
    for choice in (texts, likely, texts | (likely & {0} if is_counted else set())):
        if grid.width - len(labels) - len(choice) == d:
            return choice
    index, doubt = next(iter(doubts.items()))
    others = f" (so could {', '.join(map(grid.name_of, list(doubts)[1:4]))})" if len(doubts) > 1 else ""
    left_out = sorted({*labels, *doubts})
    settings = {"to leave out what is not a feature": f"labels = {[i + 1 for i in left_out]}"}
    if texts != set(doubts):
        settings["to keep all numbers as features"] = f"labels = {[i + 1 for i in sorted(labels | texts)]}"
    raise Doubt(
        f"{grid.name_of(index)} is ambiguous: it could hold labels, because {doubt.reason}{others}", settings
    )


def _values(grid: _Grid, kept: list[int]) -> Array:
    def rows() -> Iterable[Row]:
        if len(kept) == grid.width:
            return grid
        return (Row(line, [cells[index] for index in kept]) for line, cells in grid)

    punctuation = Punctuation.of(rows(), grid.sheet.delimiter)
    values = np.frombuffer(array("d", chain.from_iterable(map(punctuation.numbers, rows()))))
    if (is_finite := np.isfinite(values)).all():
        return values.reshape(grid.count, len(kept))
    place, column = divmod(int(is_finite.argmin()), len(kept))
    line, cells = next(islice(rows(), place, None))
    found = f"is {cells[column][:40]!r}, not a finite number" if cells[column] else "is empty"
    message = f"line {line}, value {kept[column] + 1} {found}"
    if place == 0 and grid.count > 1 and not grid.header and is_finite[len(kept) :].all():
        raise Doubt(message, {"if that line holds the names of the columns": "header = true"})
    raise InputError(message)
