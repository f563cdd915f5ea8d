"""Roughly the seconds that the recursion takes. They are formulas, so that every machine chooses alike."""

import math

from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.support.errors import InputError

MAX_SECONDS = 120.0
_MAX_TOTAL_SECONDS = 600.0
# In all the moments that are held at once, of which a step makes several copies.
_MAX_NUMBERS = 3e7
# The time for one step's calls, for each entry of the moments, and for each multiplication in a product.
_FLOATS = (7e-5, 2e-8, 2e-10)
_BALLS = (7e-5, 2e-6, 1e-6)


def seconds(scenario: Scenario, *, in_balls: bool) -> float:
    """Infinite where the moments would not fit in memory."""
    count, visits, d = len(scenario.tasks), scenario.visits, scenario.d
    if scenario.order == "cyclic":
        repeats, held = [len(range(index, visits, count)) for index in range(count)], 1
    elif any(training.replay for training in scenario.training):
        histories = min(math.comb(visits - 1 + count, count), 10**18)
        repeats, held = [histories] * count, count * min(math.comb(visits + count - 2, count - 1), 10**18)
    else:
        repeats, held = [visits] * count, count
    vectors = max(_vectors(scenario, index) for index in range(count))
    if 4 * _entries(scenario) * (vectors**2 + 4 * (held - 1)) > _MAX_NUMBERS:
        return math.inf
    calls, entry, _ = _BALLS if in_balls else _FLOATS
    scoring = calls + 4 * entry * _entries(scenario)
    total = (visits + 1) * count * scoring
    for index, times in enumerate(repeats):
        work = scenario.training[index].N * _step(scenario, index, in_balls=in_balls)
        total += times * (2 * scoring + (min(work, _leap(scenario, index)) if in_balls else work))
    return total + (8e-5 * count * d**3 if in_balls and not scenario.is_diagonal else 0)


def closed_form_visit(scenario: Scenario) -> float:
    """The seconds for one visit to a task, where there is a closed form."""
    d = scenario.d
    if scenario.is_diagonal:
        return 1e-4 + 4e-7 * d
    N = max(training.N for training in scenario.training)
    rows = max(0 if task.data is None else len(task.data) for task in scenario.tasks)
    return 3e-4 + 5e-10 * d**3 + 4e-10 * d * d * min(N * rows, d * d if d <= 90 else math.inf)


def least_seconds(scenario: Scenario) -> float:
    """By the quickest way to a variant's exact value."""
    if not scenario.has_closed_form:
        return min(seconds(scenario, in_balls=False), seconds(scenario, in_balls=True))
    scoring = len(scenario.tasks) * (1e-5 + 2e-9 * _entries(scenario))
    return scenario.visits * (len(scenario.choices(0)) * closed_form_visit(scenario) + scoring)


def check_affordable(scenario: Scenario) -> None:
    if (needed := least_seconds(scenario)) > MAX_SECONDS:
        steps = max(training.N for training in scenario.training)
        raise InputError(
            f"with {', '.join(scenario.variants)}, exact forgetting at N = {steps:,}, d = {scenario.d:,} and "
            f"visits = {scenario.visits:,} is {_past(needed, MAX_SECONDS)}; lower one of them"
        )


def check_total(question: str, needed: float) -> None:
    """For a question that takes many exact values of a variant."""
    if needed > _MAX_TOTAL_SECONDS:
        raise InputError(f"{question} is {_past(needed, _MAX_TOTAL_SECONDS)}; lower N, d or visits")


def _past(needed: float, limit: float) -> str:
    if needed == math.inf:
        return "past the memory limit"
    return f"{needed / limit:.3g} times the limit on work"


def should_leap(scenario: Scenario, index: int) -> bool:
    """Whether, in balls, squaring one step's matrix is quicker than taking the steps."""
    return _leap(scenario, index) < scenario.training[index].N * _step(scenario, index, in_balls=True)


def _entries(scenario: Scenario) -> int:
    return scenario.d if scenario.is_diagonal else scenario.d**2


def _vectors(scenario: Scenario, index: int) -> int:
    training = scenario.training[index]
    return 1 + (not scenario.shares_w_star) + (training.l2 > 0) + (training.average_last > 1)


def _step(scenario: Scenario, index: int, *, in_balls: bool) -> float:
    calls, entry, product = _BALLS if in_balls else _FLOATS
    sources = scenario.tasks[: scenario.visits] if scenario.order == "cyclic" else scenario.tasks
    if not scenario.training[index].replay:
        sources = scenario.tasks[index : index + 1]
    d, vectors = scenario.d, _vectors(scenario, index)
    work = calls * (vectors + len(sources)) / 2 + entry * _entries(scenario) * (vectors**2 + 4 * len(sources))
    if scenario.is_diagonal:
        return work
    rows = sum(d if task.data is None else len(task.data) for task in sources)
    return work + product * d * d * (d * (vectors + 3) + 2 * rows) + entry * rows * d


def _leap(scenario: Scenario, index: int) -> float:
    training = scenario.training[index]
    if isinstance(training.eta, tuple):
        return math.inf
    side = _vectors(scenario, index) * (1 if scenario.is_diagonal else scenario.d)
    size = side * (side + 1) // 2 * (scenario.d if scenario.is_diagonal else 1)
    doublings = training.N.bit_length() + training.average_last.bit_length()
    return size * _step(scenario, index, in_balls=True) + 3e-8 * doublings * size**3
