"""`python -m benchmarks [NAME...]`: measure every row, and exit with status 1 if one misses its target."""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table

import benchmarks
from benchmarks.harness import Row
from boundcheck.support.errors import suggestion
from boundcheck.support.processes.process import ONE_THREAD


def main(arguments: list[str]) -> int:
    known = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if not m.name.startswith("_")]
    known.remove("harness")
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(known)}; all by default")
    names = parser.parse_args(arguments).names

    for name in names:
        if name not in known:
            parser.error(f"there is no benchmark {name!r}{suggestion(name, known)}")
    rows: list[Row] = []
    for name in names or known:
        print(f"measuring {name}", file=sys.stderr)
        rows.extend(importlib.import_module(f"benchmarks.{name}").rows())
    Console(markup=False, width=None if sys.stdout.isatty() else 160).print(_table(rows))
    return 0 if all(row.holds for row in rows) else 1


def _table(rows: Iterable[Row]) -> Table:
    table = Table("Work", "Baseline", "Ratio", "Target", "", "Note", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(
            row.work,
            row.baseline,
            f"{row.ratio:,.0f}" if row.ratio >= 100 else f"{row.ratio:.3g}",
            f"{'at most' if row.at_most else 'at least'} {row.target:,g}",
            "holds" if row.holds else "MISSED",
            row.note,
            style=None if row.holds else "bold red",
        )
    return table


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)  # before NumPy loads, so that ratios do not depend on the number of cores
    sys.exit(main(sys.argv[1:]))
