"""The one list of the studies. The commands read it, and hand the engine and the report what those need."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from boundcheck.studies import rotated, sgd

if TYPE_CHECKING:
    from boundcheck.report.plots.chart import Chart
    from boundcheck.studies.probe import Probe

STUDIES = (sgd.STUDY, rotated.STUDY)


def _charts(module: str, seed: int) -> "list[Chart]":
    return list(import_module(module).charts(seed))


FIGURES = {name: partial(_charts, module) for study in STUDIES for name, module in study.figures.items()}
EXPERIMENTS = {experiment.name: experiment for study in STUDIES for experiment in study.experiments}
OPERATIONS = tuple(module for study in STUDIES for module in study.operations)


def register_operations() -> None:
    """After this, any stored statement loads in this process. Workers are given `OPERATIONS` to import."""
    for module in OPERATIONS:
        import_module(module)


def probes() -> "list[Probe[Any]]":
    return [probe for study in STUDIES for probe in import_module(study.probes).PROBES]
