"""Sequential SGD on linear regression tasks (Ding et al., 2024).

`Model`, `AlignedModel`, `VariantModel` and `AnyTask` give terms to build claims from. The other names take
and give numbers.
"""

from boundcheck.studies.sgd.numerics.exact import Forgetting, exact_forgetting, forgetting_grid
from boundcheck.studies.sgd.numerics.repaired import Bounds, repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.simulation import Simulation, simulate
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.printed import printed_bounds
from boundcheck.studies.sgd.probes.assertion import Comparison, assert_between
from boundcheck.studies.sgd.scenarios.reader import load_scenario
from boundcheck.studies.sgd.terms.model import Model
from boundcheck.studies.sgd.terms.operators import AnyTask
from boundcheck.studies.sgd.terms.spectra import AlignedModel
from boundcheck.studies.sgd.terms.variant_model import VariantModel

__all__ = [
    "AlignedModel",
    "AnyTask",
    "Bounds",
    "Comparison",
    "Forgetting",
    "Model",
    "Scenario",
    "Simulation",
    "Task",
    "VariantModel",
    "assert_between",
    "exact_forgetting",
    "forgetting_grid",
    "load_scenario",
    "printed_bounds",
    "repaired_bounds",
    "simulate",
]
