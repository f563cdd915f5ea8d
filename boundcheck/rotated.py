"""Forgetting between two regression tasks related by a random rotation (Goldfarb and Hand, 2023)."""

from boundcheck.models.rotated.estimate import DropEstimate, Setting, estimate
from boundcheck.models.rotated.terms import TwoTasks, drop_bound, two_tasks, wishart
from boundcheck.parallel import Workers
from boundcheck.probes.drop import Misses, assert_between

__all__ = [
    "DropEstimate",
    "Misses",
    "Setting",
    "TwoTasks",
    "assert_between",
    "drop_bound",
    "estimate_drop",
    "two_tasks",
    "wishart",
]


def estimate_drop(
    *,
    d: int,
    n: int,
    p: int,
    gamma: float = 1,
    theta2: float = 1,
    trials: int | None = None,
    permutation: bool = False,
    seed: int = 0,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> DropEstimate:
    """How much the risk on task A rises once task B is learned, beside the paper's bound.

    Each task has `n` examples of `p` features, which carry `d` latent ones at the signal-to-noise ratio
    `gamma`; `theta2` is ‖θ‖². With `permutation`, task B permutes the features instead of rotating them.
    The result depends on `seed`, but not on `jobs` (None for one a core) or the Dask `scheduler`.
    """
    setting = Setting(d, n, p, gamma, theta2, permutation)
    with Workers(jobs, scheduler) as workers:
        return estimate(setting, workers, trials=trials, seed=seed)
