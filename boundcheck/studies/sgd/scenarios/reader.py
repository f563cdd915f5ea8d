"""Scenario files: TOML that names the tasks, and how SGD is run on them."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from boundcheck.studies.arguments import advice, located
from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.numerics.scenario import MAX_DIMENSION, Scenario, check_size
from boundcheck.studies.sgd.numerics.task import Task, real_array
from boundcheck.studies.sgd.numerics.training import OPTIONS, checked_options, whole_number
from boundcheck.studies.sgd.scenarios.arrays import SUFFIXES, read_array
from boundcheck.studies.sgd.scenarios.cells import number_in
from boundcheck.studies.sgd.scenarios.tables import Doubt, Layout, Shape
from boundcheck.support.errors import InputError
from boundcheck.support.files import read_toml

_KEYS = (*OPTIONS, "sigma", "d", "w_star", "w0", "order", "visits", "task")
_SHAPES: dict[str, Shape] = {
    "eigenvalues": "vector",
    "covariance": "symmetric",
    "basis": "square",
    "data": "rows",
    "w_star": "vector",
    "w0": "vector",
}
_TASK_KEYS = ("name", "law", "eigenvalues", "covariance", "basis", "data", "w_star", *OPTIONS)
_FILE_KEYS = ("file", "header", "labels")


@dataclass(frozen=True)
class ScenarioFile:
    path: Path
    scenario: Scenario
    names: list[str]
    # What was not read just as it stands: labels, triangles and rounded covariances.
    notes: list[str]
    inputs: list[Path]


def load_scenario(path: str | os.PathLike[str], *, d: int | None = None) -> Scenario:
    """The scenario in a TOML file. `d` replaces the file's own, where formulas give every size."""
    return read_scenario(Path(path), d=d).scenario


def read_scenario(path: Path, *, d: int | None = None) -> ScenarioFile:
    document = read_toml(path) | ({} if d is None else {"d": d})
    with located(str(path)):
        tables = _task_tables(document)
        reader = _Reader(path.parent, document, tables)
        names = [str(table.get("name", number)) for number, table in enumerate(tables, 1)]
        scenario = reader.scenario()
    return ScenarioFile(path, scenario, names, list(dict.fromkeys(reader.notes)), [path, *reader.files])


def _task_tables(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The [[task]] tables, once every key is known and none is missing."""
    _check_keys(document, _KEYS, _TASK_KEYS, "belongs under a [[task]] line")
    tables = document.get("task")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("needs at least one task, each under a line [[task]], with double brackets")
    for number, table in enumerate(tables, 1):
        with located(f"task {number}"):
            _check_keys(table, _TASK_KEYS, _KEYS, "is for all tasks, so it belongs above the first [[task]]")
    for key in ("eta", "N", "w_star"):
        for table in tables:
            given = document | table
            if key not in given and not (key == "N" and isinstance(given["eta"], list)):
                raise InputError(f"{key} is missing; put it above the first [[task]], or in every task")
    return tables


def _check_keys(table: dict[str, Any], known: tuple[str, ...], others: tuple[str, ...], remedy: str) -> None:
    for key in table:
        if key not in known:
            unknown = f"unknown key {key!r}{advice(key, known, 'keys')}"
            raise InputError(f"{key} {remedy}" if key in others else unknown)


class _Reader:
    def __init__(self, folder: Path, document: dict[str, Any], tables: list[dict[str, Any]]) -> None:
        self._folder, self._document = folder, document
        self._tables = {"": document} | {f"task {number}: ": table for number, table in enumerate(tables, 1)}
        self._d: int | None = None
        self._source_of_d = "d is"
        self._headers: dict[frozenset[str], tuple[Path, list[str]]] = {}
        self.notes: list[str] = []
        self.files: list[Path] = []
        if "d" in document:
            self._d = whole_number("d", _number(document["d"]), most=MAX_DIMENSION)

    def scenario(self) -> Scenario:
        arrays = self._arrays()
        shared = arrays.pop("")
        tasks = [self._task(place, own) for place, own in arrays.items()]
        w_star = shared.get("w_star")
        if w_star is None or any("w_star" in own for own in arrays.values()):
            w_star = np.array([own.get("w_star", w_star) for own in arrays.values()])
        settings = self._numbers(self._document, (*OPTIONS, "sigma", "visits"))
        order = self._document.get("order", "cyclic")
        return Scenario(tasks, w_star=w_star, w0=shared.get("w0"), order=order, **settings)

    def _numbers(self, table: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
        """Those of the keys that the table has. A formula for eta is left for the scenario, which knows N."""
        numbers = {}
        for key in filter(table.__contains__, keys):
            value = _number(table[key])
            with located(key):
                if key == "eta" and isinstance(value, list):
                    value = _listed(value)
                elif key != "eta" and isinstance(value, str):
                    value = float(self._formula(value)[0])
            numbers[key] = value
        return numbers

    def _formula(self, text: str, index: str | None = None) -> Array:
        from boundcheck.studies.sgd.numerics.formulas import Formula

        return Formula(text, {"d": self._d} if self._d else {}, index).values(self._d if index else None)

    def _task(self, place: str, arrays: dict[str, Array]) -> Task:
        table = self._tables[place]
        with located(place.removesuffix(": ")):
            options = checked_options(**self._numbers(table, OPTIONS))
        # A task keeps its own copy, so ours is let go.
        given: dict[str, Any] = {key: arrays.pop(key) for key in list(arrays) if key != "w_star"}
        files = ", ".join(str(path) for key in given if (path := self._file(key, table[key])))
        with located(place + files if files else place.removesuffix(": ")):
            task = Task(law=table.get("law"), **(given | options))
        if task.raised:
            self.notes.append(
                f"{files or place + 'covariance'}: rounding left its correlations an eigenvalue of "
                f"{task.raised:.1g}; negative ones count as zero"
            )
        return task

    def _arrays(self) -> dict[str, dict[str, Array]]:
        """Every vector and matrix, by table. Those that are surest of their dimension are read first."""
        entries = [(place, key) for place, table in self._tables.items() for key in table if key in _SHAPES]
        arrays: dict[str, dict[str, Array]] = {place: {} for place in self._tables}
        for place, key in sorted(entries, key=lambda entry: self._doubt(*entry)):
            value = self._tables[place][key]
            if self._d is not None:
                check_size(self._d, len(self._tables) - 1, diagonal=_SHAPES[key] == "vector")
            with located(place + key):
                arrays[place][key] = array = self._array(key, value)
            self._agree(f"{place}{self._file(key, value) or key}", key, array)
        return arrays

    def _doubt(self, place: str, key: str) -> int:
        value = self._tables[place][key]
        if isinstance(value, list):
            return 0
        path = self._file(key, value)
        if path is None:
            return 0 if isinstance(value, dict) else 4
        if path.suffix.lower() == ".npy" or (isinstance(value, dict) and "labels" in value):
            return 0
        return {"vector": 2, "rows": 3}.get(_SHAPES[key], 1)

    def _file(self, key: str, value: object) -> Path | None:
        name = value.get("file") if isinstance(value, dict) else value
        if not isinstance(name, str) or "\0" in name:
            return None
        may_be_formula = _SHAPES[key] == "vector" and isinstance(value, str)
        if may_be_formula and not name.strip().lower().endswith(SUFFIXES):
            return None
        return self._folder / name.strip().replace("\\", "/")

    def _array(self, key: str, value: Any) -> Array:
        shape = _SHAPES[key]
        name, values = "it", value
        layout = _layout(value) if isinstance(value, dict) else None
        if path := self._file(key, value):
            try:
                values, columns, notes = read_array(path, shape, d=self._d, layout=layout)
            except Doubt as doubt:
                raise InputError(f"{doubt}{_remedies(key, value, doubt.settings)}") from None
            if key != "basis":
                self._check_columns(path, columns)
            name = str(path)
            self.notes += notes
            self.files.append(path)
        elif isinstance(value, list):
            values = _listed(value)
        elif shape == "vector" and isinstance(value, str | int | float) and not isinstance(value, bool):
            if self._d is None:
                kinds = ", ".join(SUFFIXES[:4])
                raise InputError(f"the formula {value!r} needs d to be set (a file's name ends in {kinds})")
            values = self._formula(value, "i") if isinstance(value, str) else [value] * self._d
        return real_array(name, values, dimensions=(1,) if shape == "vector" else (2,), copy=False)

    def _check_columns(self, path: Path, columns: list[str]) -> None:
        earlier, order = self._headers.setdefault(frozenset(columns), (path, columns))
        if len(order) == len(columns) and order != columns:
            raise InputError(f"{path} has the same columns as {earlier}, but in another order")

    def _agree(self, name: str, key: str, array: Array) -> None:
        size = array.shape[-1]
        if _SHAPES[key] in ("symmetric", "square") and len(array) != size:
            raise InputError(f"{name} must be square, but has {len(array)} rows and {size} columns")
        if self._d is None:
            self._d, self._source_of_d = size, f"{name} has dimension"
        if size != self._d:
            raise InputError(
                f"sizes differ: {name} has dimension {size:,}, but {self._source_of_d} {self._d:,}"
            )


def _layout(entry: dict[str, Any]) -> Layout | None:
    """What `{ file = "x.csv", header = true, labels = ["id"] }` says beside the file's name."""
    _check_keys(entry, _FILE_KEYS, (), "")
    header, labels = entry.get("header"), entry.get("labels")
    if not isinstance(entry.get("file"), str):
        raise InputError('needs a file, as in { file = "x.csv", header = true }')
    if header is not None and not isinstance(header, bool):
        raise InputError(f"header must be true or false, not {header!r}")
    if labels is None:
        return None if header is None else Layout(header)
    if not isinstance(labels, list) or not all(type(label) in (str, int) for label in labels):
        raise InputError(f'labels must list columns by name or number, as in ["id", 2], not {labels!r}')
    return Layout(header, tuple(labels))


def _remedies(key: str, value: str | dict[str, Any], settings: dict[str, str]) -> str:
    """For each way to read a table, the line of the scenario that chooses it."""
    entry = value if isinstance(value, dict) else {"file": value}
    given = ", ".join(f"{name} = {json.dumps(said, ensure_ascii=False)}" for name, said in entry.items())
    lines = (f"\n  {case}, write {key} = {{ {given}, {setting} }}" for case, setting in settings.items())
    return "".join(lines)


def _number(value: Any) -> Any:
    """The number in a string such as "1/20". Any other value is returned as it is."""
    return number if isinstance(value, str) and not np.isnan(number := number_in(value)) else value


def _listed(values: list[Any]) -> list[Any]:
    rows = [entry for entry in values if isinstance(entry, list)]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            is_triangle = sorted(map(len, rows)) == list(range(1, len(rows) + 1))
            raise InputError(
                f"is ragged: row {number} has {len(row)} values, but row 1 has {len(rows[0])}"
                + ("; if it is one triangle of a covariance, fill in the other" if is_triangle else "")
            )
    entries = [_listed(entry) if isinstance(entry, list) else _number(entry) for entry in values]
    for entry in entries:
        if isinstance(entry, bool) or not isinstance(entry, int | float | list):
            raise InputError(f"{entry!r} is not a number")
    return entries
