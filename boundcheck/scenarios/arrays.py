"""Vectors and matrices in files: NumPy's .npy, or a table as text."""

import math
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from boundcheck.errors import InputError
from boundcheck.files import read_text
from boundcheck.models.sgd.task import Array
from boundcheck.scenarios.tables import Shape, Table, parse_table

MAX_NUMBERS = 50_000_000
MAX_TEXT_BYTES = 100_000_000
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")
_OTHER_FORMATS = (".npz", ".xlsx", ".xls", ".ods", ".mat", ".pkl", ".pickle", ".pt", ".parquet", ".h5", ".gz")
SUFFIXES = (".npy", *_TEXT_SUFFIXES, *_OTHER_FORMATS)


def read_array(path: Path, shape: Shape, *, d: int | None = None) -> Table:
    """The numbers in a file. Knowing `d` settles whether a table's margins are labels or values."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{path}: {suffix} files are not read; save the numbers as CSV or .npy")
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is not a file")
    values, columns, notes = (
        Table(_read_npy(path), [], []) if suffix == ".npy" else _read_table(path, shape, d)
    )
    if shape == "vector" and values.ndim == 2 and 1 in values.shape:
        values = values.ravel()
    return Table(values, columns, [f"{path}: {note}" for note in notes])


def _read_table(path: Path, shape: Shape, d: int | None) -> Table:
    text = read_text(path, max_bytes=MAX_TEXT_BYTES)
    try:
        return parse_table(text, shape, d)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_npy(path: Path) -> Array:
    try:
        with path.open("rb") as file:
            is_first_version = npy.read_magic(file) == (1, 0)
            header = npy.read_array_header_1_0(file) if is_first_version else npy.read_array_header_2_0(file)
            if problem := _npy_problem(header[0], header[2]):
                raise InputError(f"{path}: {problem}")
            file.seek(0)
            values = npy.read_array(file, allow_pickle=False)
            if file.read(1):
                raise InputError(f"{path}: goes on past its array, so it is damaged or holds several")
            return values.astype(np.float64)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, TypeError, SyntaxError, TokenError, RecursionError):  # its header is parsed as Python
        raise InputError(
            f"{path}: is not a whole .npy file (a pickle is never loaded); save the array with numpy.save"
        ) from None


def _npy_problem(shape: tuple[int, ...], dtype: np.dtype[np.generic]) -> str | None:
    if dtype.hasobject:
        return "holds pickled Python objects, which are never loaded; save an array of floats"
    if dtype.kind not in "fiub":
        return f"holds values of type {dtype}, not real numbers"
    if math.prod(shape) > MAX_NUMBERS:
        return f"has shape {shape}, past the memory limit of {MAX_NUMBERS:,} numbers"
    return None
