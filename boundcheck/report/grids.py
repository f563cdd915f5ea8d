"""Values side by side in a terminal, with matrices laid out in rows and columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from boundcheck.claims.evidence import Shown
from boundcheck.claims.points import show_value
from boundcheck.report.spans import Value
from boundcheck.report.values import depth, parts, value_text
from boundcheck.support.errors import printable

Block = list[str]
_APART = "   "


@dataclass(frozen=True)
class Values:
    """As many to a row as fit. A matrix that is too wide to lay out is written as a list of rows."""

    values: Sequence[Value]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        row: Block = []
        for value in self.values:
            block = _block(value)
            if _width(block) > options.max_width:
                block = [printable(value_text(value))]
            if row and _width(row) + len(_APART) + _width(block) > options.max_width:
                yield from _lines(row)
                row = []
            row = _beside([row, [_APART], block]) if row else block
        yield from _lines(row)


def _lines(block: Block) -> Iterator[Text]:
    return (Text(line.rstrip(), style="bold", overflow="fold") for line in block)


def _width(block: Block) -> int:
    return max(map(cell_len, block), default=0)


def _beside(blocks: Sequence[Block]) -> Block:
    height = max(map(len, blocks))
    columns = [
        [line + " " * (_width(block) - cell_len(line)) for line in block + [""] * (height - len(block))]
        for block in blocks
    ]
    return ["".join(cells) for cells in zip(*columns, strict=True)]


def _block(value: Value) -> Block:
    sign, entries = parts(value)
    return _beside([[printable(f"{value.name.text} {sign} ")], _entries(entries)])


def _entries(value: Shown) -> Block:
    if depth(value) > 2:
        return _beside([block for entry in value for block in ([", "], _entries(entry))][1:])
    rows = [[printable(str(cell)) for cell in row] for row in value if isinstance(row, list)]
    if len(rows) < 2 or len({len(row) for row in rows}) > 1:
        return [printable(show_value(value))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
    return [f"⎡ {lines[0]} ⎤", *(f"⎢ {line} ⎥" for line in lines[1:-1]), f"⎣ {lines[-1]} ⎦"]
