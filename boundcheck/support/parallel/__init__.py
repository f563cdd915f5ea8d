"""One function over many items, in processes that can be timed, killed and replaced."""

from boundcheck.support.parallel.outcomes import Lost, WorkLost
from boundcheck.support.parallel.workers import CLAIM_MEMORY, Workers, gather, spread

__all__ = ["CLAIM_MEMORY", "Lost", "WorkLost", "Workers", "gather", "spread"]
