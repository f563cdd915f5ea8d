"""A scenario as the file that would give it."""

import json
from typing import Any

import numpy as np

from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task


def scenario_document(scenario: Scenario) -> dict[str, Any]:
    """The file's keys, with plain numbers, strings and lists that lose no digit."""
    document: dict[str, Any] = {"d": scenario.d} | _options(scenario)
    if scenario.sigma:
        document["sigma"] = _plain(scenario.sigma)
    if not scenario.is_single_pass:
        document |= {"order": scenario.order, "visits": scenario.visits}
    tables = [_inputs(task) | _options(task) for task in scenario.tasks]
    if scenario.w_star.ndim == 1:
        document["w_star"] = _plain(scenario.w_star)
    else:
        for table, own in zip(tables, scenario.w_star, strict=True):
            table["w_star"] = _plain(own)
    if scenario.w0.any():
        document["w0"] = _plain(scenario.w0)
    return document | {"task": tables}


def scenario_text(scenario: Scenario) -> str:
    document = scenario_document(scenario)
    tables = document.pop("task")
    return "\n\n[[task]]\n".join(_lines(table) for table in (document, *tables))


def _lines(table: dict[str, Any]) -> str:
    # JSON spells these values as TOML does.
    return "\n".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items())


def _options(owner: Scenario | Task) -> dict[str, Any]:
    return {key: _plain(value) for key, value in owner.options.items()}


def _inputs(task: Task) -> dict[str, Any]:
    if task.data is not None:
        return {"data": _plain(task.data)}
    if task.source is not None:
        table = {"covariance": _plain(task.source)}
    else:
        table = {"eigenvalues": _plain(task.eigenvalues)}
        if task.basis is not None:
            table["basis"] = _plain(task.basis)
    return table if task.law == "gaussian" else table | {"law": task.law}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value
