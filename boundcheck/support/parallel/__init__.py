"""One function over many items, in local processes or on a cluster."""

from boundcheck.support.parallel.errors import WorkLost
from boundcheck.support.parallel.workers import CLAIM_MEMORY, Workers, gather, spread
from boundcheck.support.processes.process import Lost

__all__ = ["CLAIM_MEMORY", "Lost", "WorkLost", "Workers", "gather", "spread"]
