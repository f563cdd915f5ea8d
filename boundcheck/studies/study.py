"""What a study offers to the rest of the package."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from boundcheck.studies.experiment import Experiment


@dataclass(frozen=True, kw_only=True)
class Study:
    """Its modules are named and not imported, so that a command loads only those that it uses."""

    figures: Mapping[str, str]  # by the name in `Paper(figures=...)`, a module with `charts(seed)`
    experiments: Sequence[Experiment]
    probes: str  # a module with `PROBES`
    operations: Sequence[str] = ()  # modules that register operations, which stored statements may use
