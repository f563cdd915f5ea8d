"""Sequential SGD on linear regression tasks (Ding et al., 2024).

`Model`, `AlignedModel`, `VariantModel` and `AnyTask` give terms to build claims from. The other names take
and give numbers.
"""

from boundcheck.models.sgd.exact import Forgetting, exact_forgetting, forgetting_grid
from boundcheck.models.sgd.printed import printed_bounds
from boundcheck.models.sgd.repaired import Bounds, repaired_bounds
from boundcheck.models.sgd.scenario import Scenario
from boundcheck.models.sgd.simulation import Simulation, simulate
from boundcheck.models.sgd.symbolic.aligned import AlignedModel
from boundcheck.models.sgd.symbolic.any_task import AnyTask
from boundcheck.models.sgd.symbolic.model import Model
from boundcheck.models.sgd.symbolic.variant_model import VariantModel
from boundcheck.models.sgd.task import Task
from boundcheck.probes.forgetting import Comparison, assert_between
from boundcheck.scenarios.reader import load_scenario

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
