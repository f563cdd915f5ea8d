"""What Goldfarb and Hand say about Permuted MNIST, each put as a number of percentage points."""

import math

import numpy as np

from boundcheck.studies import estimates
from boundcheck.studies.estimates import Array, Estimate
from boundcheck.studies.findings import Finding

# For each method and width, the per cent correct by run, tasks learnt and task tested.
Accuracies = dict[tuple[str, int], Array]

NEGLIGIBLE_POINTS = 2.0
_SOURCE = "Section 1, Figure 1"


def findings(accuracies: Accuracies) -> list[Finding]:
    plain = accuracies["SGD", 1]
    # Each wider network runs once, so they are pooled.
    wide = np.concatenate(
        [_final(runs) for (method, w), runs in accuracies.items() if method == "SGD" and w > 1]
    )
    narrow = _final(plain)

    def rivals(method: str) -> Finding:
        helped = _final(accuracies[method, 1])
        return Finding(
            id=f"width-rivals-{method.lower()}",
            source=_SOURCE,
            claim=f"{method} raises the final accuracy, and width alone gives much of that gain.",
            quantity="the margin in points",
            measured={
                f"{method} over SGD": estimates.mean(helped - narrow),
                f"width over half of {method}'s gain": _margin(wide, (narrow + helped) / 2, like=narrow),
            },
            above=0,
        )

    return [
        Finding(
            id="sgd-forgets",
            source=_SOURCE,
            claim="With plain SGD the mean accuracy falls as tasks are added.",
            quantity="the fall in points from the first task to the last",
            measured={"w = 1": estimates.mean(plain[:, 0, 0] - _final(plain))},
            above=0,
        ),
        *(
            Finding(
                id=f"{method.lower()}-forgets-less",
                source=_SOURCE,
                claim=f"{method} lessens the forgetting.",
                quantity=f"the forgetting that {method} saves, in points,",
                measured={"w = 1": estimates.mean(_forgotten(plain) - _forgotten(accuracies[method, 1]))},
                above=0,
            )
            for method in ("EWC", "SI")
        ),
        Finding(
            id="width-helps",
            source=_SOURCE,
            claim="A wider network does better under plain SGD.",
            quantity="the wider networks' mean gain in final points",
            measured={"w > 1": _margin(wide, narrow, like=narrow)},
            above=0,
        ),
        rivals("EWC"),
        rivals("SI"),
        Finding(
            id="two-tasks-are-kept",
            source="Section 3",
            claim="With only two tasks there is next to no forgetting.",
            quantity="the loss in points on the first task while SGD learns the second",
            measured={"w = 1": estimates.mean(plain[:, 0, 0] - plain[:, 1, 0])},
            below=NEGLIGIBLE_POINTS,
        ),
    ]


def _final(runs: Array) -> Array:
    return np.asarray(runs[:, -1].mean(axis=1))


def _forgotten(runs: Array) -> Array:
    """Each earlier task's accuracy when it had just been learnt, less its accuracy at the end."""
    return np.asarray((runs.diagonal(axis1=1, axis2=2) - runs[:, -1])[:, :-1].mean(axis=1))


def _margin(wide: Array, baseline: Array, *, like: Array) -> Estimate:
    """The wide networks are taken to vary from run to run as much as the narrow one does."""
    stderr = math.hypot(like.std(ddof=1) / math.sqrt(len(wide)), estimates.standard_error(baseline))
    return Estimate.student(float(wide.mean() - baseline.mean()), stderr, runs=len(baseline))
