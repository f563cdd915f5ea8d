"""What Section 5 says about forgetting, each put as a ratio and measured for every w*."""

from collections.abc import Callable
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
_TARGET, _BOTH = "w*", "w* and the panel's step size"

# A positive summary of a panel's mean forgetting, which is indexed by order and then by N or d.
Summary = Callable[[Array], float]


def linear_findings(forgetting: Forgetting) -> list[Finding]:
    source = "Section 5.1"
    low, high = forgetting.by_size(LOW), forgetting.by_size(HIGH)
    return [
        *_shared_findings(forgetting, source),
        Finding(
            id="order-matters-less-in-high-dimension",
            source=source,
            claim="The order of the tasks matters less in high dimension.",
            quantity=f"the relative spread between orders at d = {HIGH} divided by that at d = {LOW}",
            measured=_ratios(high, low, _spread),
            below=1,
            left_out=_BOTH,
        ),
        *(
            Finding(
                id=f"small-step-helps-in-{name}-dimension",
                source=source,
                claim=f"A smaller step size lessens forgetting at d = {d}.",
                quantity="forgetting at the small step divided by that at the large one",
                measured=_step_ratios(runs, _level),
                below=1,
                left_out=_TARGET,
            )
            for name, d, runs in [("low", LOW, low), ("high", HIGH, high)]
        ),
        Finding(
            id="data-does-not-help-in-high-dimension",
            source="Section 5.2",
            claim="Unlike the network, the linear model is not helped by more data in high dimension.",
            quantity=_more_data(forgetting),
            measured=_ratios(high[..., -1:], high[..., :1], _level),
            above=1 / TOLERANCE,
            left_out=_BOTH,
        ),
    ]


def network_findings(forgetting: Forgetting) -> list[Finding]:
    source = "Section 5.2"
    low, high = forgetting.by_size(LOW), forgetting.by_size(HIGH)
    return [
        *_shared_findings(forgetting, source),
        Finding(
            id="data-helps-in-high-dimension",
            source=source,
            claim="More data lessens forgetting in high dimension.",
            quantity=_more_data(forgetting),
            measured=_ratios(high[..., -1:], high[..., :1], _level),
            below=1,
            left_out=_BOTH,
        ),
        Finding(
            id="small-step-evens-out-orders",
            source=source,
            claim=f"A smaller step size makes the order matter less at d = {LOW}.",
            quantity="the relative spread between orders at the small step divided by that at the large one",
            measured=_step_ratios(low, _spread),
            below=1,
            left_out=_TARGET,
        ),
        Finding(
            id="small-step-not-needed-in-high-dimension",
            source=source,
            claim=f"At d = {HIGH} forgetting can be kept down without a smaller step size.",
            quantity="forgetting at the small step divided by that at the large one",
            measured=_step_ratios(high, _level),
            above=1 / TOLERANCE,
            left_out=_TARGET,
        ),
    ]


def _shared_findings(forgetting: Forgetting, source: str) -> list[Finding]:
    low, under, over = forgetting.by_size(LOW), forgetting.by_dimension(UNDER), forgetting.by_dimension(OVER)
    return [
        Finding(
            id="large-eigenvalues-last-forget-more",
            source=source,
            claim=f"At d = {LOW}, orders that end with the largest eigenvalues forget more.",
            quantity="forgetting with task 3 last divided by that with task 1 last",
            measured=_ratios(low[..., _LAST == 2, :], low[..., _LAST == 0, :], _level),
            above=1,
            left_out=_BOTH,
        ),
        Finding(
            id="dimension-is-harmless-below-n",
            source=source,
            claim="While d < N, the dimension hardly affects forgetting.",
            quantity=f"forgetting at d = {UNDER[-1]} divided by that at d = {UNDER[0]} (N = {FIXED_SIZE})",
            measured=_ratios(under[..., -1:], under[..., :1], _level),
            above=1 / TOLERANCE,
            below=TOLERANCE,
            left_out=_BOTH,
        ),
        Finding(
            id="dimension-hurts-above-n",
            source=source,
            claim="Once d > N, forgetting grows with the dimension.",
            quantity=f"forgetting at d = {OVER[-1]} divided by that at d = {OVER[0]} (N = {FIXED_SIZE})",
            measured=_ratios(over[..., -1:], over[..., :1], _level),
            above=1,
            left_out=_BOTH,
        ),
    ]


def _more_data(forgetting: Forgetting) -> str:
    return f"forgetting at N = {forgetting.sizes[-1]} divided by that at N = {forgetting.sizes[0]}"


def _level(panel: Array) -> float:
    """The geometric mean, so that the large values at small N do not drown the rest."""
    return float(np.exp(np.log(panel).mean()))


def _spread(panel: Array) -> float:
    """The standard deviation between orders of the logarithm of their levels."""
    return float(np.log(panel).mean(axis=1).std())


def _ratios(top: Array, bottom: Array, summary: Summary) -> dict[str, Estimate]:
    return {
        f"{name}, η = {eta}": _ratio(top[:, target, step], bottom[:, target, step], summary)
        for (target, name), (step, eta) in product(enumerate(TARGETS), enumerate(STEP_SIZES))
    }


def _step_ratios(runs: Array, summary: Summary) -> dict[str, Estimate]:
    return {name: _ratio(runs[:, row, 1], runs[:, row, 0], summary) for row, name in enumerate(TARGETS)}


def _ratio(top: Array, bottom: Array, summary: Summary) -> Estimate:
    pairs = np.stack([top, bottom], axis=1)
    return jackknife(lambda means: float(np.log(summary(means[0]) / summary(means[1]))), pairs).exp()
