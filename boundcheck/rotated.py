"""Forgetting between two regression tasks related by a random rotation (Goldfarb and Hand, 2023)."""

from boundcheck.studies.rotated.estimate import DropEstimate, Setting, estimate_drop
from boundcheck.studies.rotated.probes.assertion import Misses, assert_between
from boundcheck.studies.rotated.terms import TwoTasks, drop_bound, two_tasks, wishart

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
