"""Forgetting between two regression tasks related by a random rotation (Goldfarb and Hand, 2023)."""

from boundcheck.models.rotated.estimate import DropEstimate, Setting, estimate_drop
from boundcheck.models.rotated.terms import TwoTasks, drop_bound, two_tasks, wishart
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
