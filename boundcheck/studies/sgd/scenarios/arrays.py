"""Vectors and matrices in files: NumPy's .npy, or a table as text."""

import math
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

from boundcheck.studies.sgd.scenarios.cells import Sheet
from boundcheck.studies.sgd.scenarios.tables import Doubt, Layout, Shape, Table, parse_table
from boundcheck.support.errors import InputError
from boundcheck.support.files import read_text

MAX_NUMBERS = 50_000_000
MAX_TEXT_BYTES = 100_000_000
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")
_OTHER_FORMATS = (".npz", ".xlsx", ".xls", ".ods", ".mat", ".pkl", ".pickle", ".pt", ".parquet", ".h5", ".gz")
_NOT_NPY = "is not a whole .npy file (a pickle is never loaded); save the array with numpy.save"
SUFFIXES = (".npy", *_TEXT_SUFFIXES, *_OTHER_FORMATS)


def read_array(path: Path, shape: Shape, *, d: int | None = None, layout: Layout | None = None) -> Table:
    """The numbers in a file. Knowing `d` tells whether a table's margins are labels or values."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{path}: {suffix} files are not read; save the numbers as CSV or .npy")
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is not a file")
    if suffix == ".npy" and layout:
        raise InputError(f"{path}: holds only numbers, so it takes neither header nor labels")
    values, columns, notes = _read_npy(path) if suffix == ".npy" else _read_table(path, shape, d, layout)
    if shape == "vector" and values.ndim == 2 and 1 in values.shape:
        values = values.ravel()
    return Table(values, columns, [f"{path}: {note}" for note in notes])


def _read_table(path: Path, shape: Shape, d: int | None, layout: Layout | None) -> Table:
    # Numbers are ASCII, so a header or a label in an older encoding does no harm.
    text = read_text(path, max_bytes=MAX_TEXT_BYTES, errors="replace")
    if "\0" in text:
        raise InputError(f"{path}: is not UTF-8 text; save the numbers as CSV in UTF-8, or as .npy")
    sheet = Sheet.of(text)
    del text
    try:
        return parse_table(sheet, shape, d, layout or Layout())
    except Doubt as doubt:
        raise Doubt(f"{path}: {doubt}", doubt.settings) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_npy(path: Path) -> Table:
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if problem := _npy_problem(file):
                raise InputError(f"{path}: {problem}")
            file.seek(0)
            values = npy.read_array(file, allow_pickle=False)
            if file.read(1):
                raise InputError(f"{path}: goes on past its array, so it is damaged or holds several")
            return Table(values.astype(np.float64, copy=False), [], [])
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{path}: {_NOT_NPY}") from None


def _npy_problem(file: BinaryIO) -> str | None:
    """What the header shows to be wrong, before any memory is spent on the array."""
    try:
        is_first_version = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(file)
    except Exception:  # the header is parsed as Python, so damage can raise nearly anything
        return _NOT_NPY
    if not all(type(size) is int and 0 <= size < 2**63 for size in shape):
        return _NOT_NPY
    if dtype.hasobject:
        return "holds pickled Python objects, which are never loaded; save an array of floats"
    if dtype.kind not in "fiub":
        return f"holds values of type {dtype}, not real numbers"
    if math.prod(shape) > MAX_NUMBERS:
        return f"has shape {shape}, past the memory limit of {MAX_NUMBERS:,} numbers"
    return None
