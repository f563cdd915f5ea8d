"""What Section 5 says about forgetting, each put as a ratio and measured for every w*."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np

from boundcheck.studies.estimates import Array, Estimate, jackknife
from boundcheck.studies.findings import Finding
from boundcheck.studies.sgd.experiments.tasks import (
    FIXED_SIZE,
    HIGH,
    LOW,
    ORDERS,
    OVER,
    STEP_SIZES,
    TARGETS,
    UNDER,
    Forgetting,
)

TOLERANCE = 1.25  # forgetting within this factor counts as unchanged
_LAST = np.array([order[-1] for order in ORDERS])

# A positive summary of a panel's mean forgetting, which is indexed by order and then by N or d.
Summary = Callable[[Array], float]
# A finding's quantity, its estimate in each setting, and what the settings vary.
Ratio = tuple[str, dict[str, Estimate], str]


def linear_findings(forgetting: Forgetting) -> list[Finding]:
    finding = partial(Finding, source="Section 5.1")
    low, high = forgetting.by_size(LOW), forgetting.by_size(HIGH)
    found = list(_shared_findings(forgetting, finding))

    claim = "The order of the tasks matters less in high dimension."
    spreads = f"the relative spread between orders at d = {HIGH} divided by that at d = {LOW}"
    ratio = _across(spreads, high, low, _spread)
    found.append(finding("order-matters-less-in-high-dimension", claim, *ratio, below=1))

    for name, d, runs in [("low", LOW, low), ("high", HIGH, high)]:
        claim, ratio = f"A smaller step size lessens forgetting at d = {d}.", _by_step("forgetting", runs)
        found.append(finding(f"small-step-helps-in-{name}-dimension", claim, *ratio, below=1))

    claim = "Unlike the network, the linear model is not helped by more data in high dimension."
    name, ratio = "data-does-not-help-in-high-dimension", _by_data(forgetting)
    return [*found, finding(name, claim, *ratio, source="Section 5.2", above=1 / TOLERANCE)]


def network_findings(forgetting: Forgetting) -> list[Finding]:
    finding = partial(Finding, source="Section 5.2")
    low, high = forgetting.by_size(LOW), forgetting.by_size(HIGH)
    found = list(_shared_findings(forgetting, finding))

    claim = "More data lessens forgetting in high dimension."
    found.append(finding("data-helps-in-high-dimension", claim, *_by_data(forgetting), below=1))

    claim = f"A smaller step size makes the order matter less at d = {LOW}."
    ratio = _by_step("the relative spread between orders", low, _spread)
    found.append(finding("small-step-evens-out-orders", claim, *ratio, below=1))

    claim = f"At d = {HIGH} forgetting can be kept down without a smaller step size."
    ratio = _by_step("forgetting", high)
    return [*found, finding("small-step-not-needed-in-high-dimension", claim, *ratio, above=1 / TOLERANCE)]


def _shared_findings(forgetting: Forgetting, finding: Callable[..., Finding]) -> Iterator[Finding]:
    claim = f"At d = {LOW}, orders that end with the largest eigenvalues forget more."
    third, first = (forgetting.by_size(LOW)[..., _LAST == task, :] for task in (2, 0))
    ratio = _across("forgetting with task 3 last divided by that with task 1 last", third, first, _level)
    yield finding("large-eigenvalues-last-forget-more", claim, *ratio, above=1)

    claim, ratio = "While d < N, the dimension hardly affects forgetting.", _by_dimension(forgetting, UNDER)
    yield finding("dimension-is-harmless-below-n", claim, *ratio, above=1 / TOLERANCE, below=TOLERANCE)

    claim, ratio = "Once d > N, forgetting grows with the dimension.", _by_dimension(forgetting, OVER)
    yield finding("dimension-hurts-above-n", claim, *ratio, above=1)


def _level(panel: Array) -> float:
    """The geometric mean, so that the large values at small N do not drown the rest."""
    return float(np.exp(np.log(panel).mean()))


def _spread(panel: Array) -> float:
    """The standard deviation between orders of the logarithm of their levels."""
    return float(np.log(panel).mean(axis=1).std())


def _across(quantity: str, top: Array, bottom: Array, summary: Summary) -> Ratio:
    measured = {
        f"{name}, η = {eta}": _ratio(top[:, target, step], bottom[:, target, step], summary)
        for (target, name), (step, eta) in product(enumerate(TARGETS), enumerate(STEP_SIZES))
    }
    return quantity, measured, "w* and the panel's step size"


def _by_data(forgetting: Forgetting) -> Ratio:
    quantity = f"forgetting at N = {forgetting.sizes[-1]} divided by that at N = {forgetting.sizes[0]}"
    runs = forgetting.by_size(HIGH)
    return _across(quantity, runs[..., -1:], runs[..., :1], _level)


def _by_dimension(forgetting: Forgetting, d: tuple[int, ...]) -> Ratio:
    quantity = f"forgetting at d = {d[-1]} divided by that at d = {d[0]} (N = {FIXED_SIZE})"
    runs = forgetting.by_dimension(d)
    return _across(quantity, runs[..., -1:], runs[..., :1], _level)


def _by_step(subject: str, runs: Array, summary: Summary = _level) -> Ratio:
    measured = {name: _ratio(runs[:, row, 1], runs[:, row, 0], summary) for row, name in enumerate(TARGETS)}
    return f"{subject} at the small step divided by that at the large one", measured, "w*"


def _ratio(top: Array, bottom: Array, summary: Summary) -> Estimate:
    pairs = np.stack([top, bottom], axis=1)
    return jackknife(lambda means: float(np.log(summary(means[0]) / summary(means[1]))), pairs).exp()
