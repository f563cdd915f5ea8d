from boundcheck.models.sgd.repaired import Bounds
from boundcheck.models.sgd.scenario import Scenario


def printed_bounds(scenario: Scenario) -> Bounds:
    return Bounds(reason="not available yet")
