"""How an item can end without a result."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Lost:
    """Stands in for the result of an item whose process was stopped or died."""

    cause: Literal["time", "memory", "crash"]
    reason: str

    def __str__(self) -> str:
        return self.reason
