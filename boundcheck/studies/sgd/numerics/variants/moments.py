"""The joint second moments of a few vectors, such as the error, its value at the task's start and its sum.

Rounding moves E[yᵢzⱼ] by about ε times the spreads of what was summed in yᵢ and zⱼ. Such errors lie between
−E and E for a diagonal E. Every operation here keeps the order of matrices, so E is carried along as one more
moment, and bounds the error whatever the features' units are.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from boundcheck.studies.sgd.numerics.eigenpairs import EPSILON, Array
from boundcheck.studies.sgd.numerics.variants.inputs import Numbers

ROUNDING = 4 * EPSILON
# More than all that underflow can take from an entry in one step.
_UNDERFLOW = 1e-320

# Σ factor·vector, by the vectors' positions. A factor is a number, a diagonal or a matrix.
Combination = Mapping[int, Any]


@dataclass(frozen=True, eq=False)
class Moments:
    """`blocks[part, a, b]` is E[z_a z_bᵀ], or its diagonal.

    The parts are the bias and the variance. In floats, the envelope E of each follows.
    """

    blocks: Numbers

    @property
    def count(self) -> int:
        return int(self.blocks.shape[1])

    @property
    def has_envelopes(self) -> bool:
        return bool(self.blocks.dtype != object)

    @property
    def is_diagonal(self) -> bool:
        return self.blocks.ndim == 4

    def of(self, combination: Combination) -> Numbers:
        """E[y yᵀ] in each part."""
        crossed = {a: self._sum(combination, self.blocks[:, :, a]) for a in combination}
        return reduce(add, (self._times(combination[a], self.transposed(crossed[a])) for a in combination))

    def assigned(self, position: int, combination: Combination, added: Numbers | None = None) -> "Moments":
        """With one vector replaced by a combination, plus an uncorrelated term whose moment is `added`."""
        crossed = self._sum(combination, self.blocks)
        mirrored = self.transposed(crossed)
        own = self._sum(combination, mirrored)
        if added is not None:
            own = own + added
        blocks = self.blocks.copy()
        blocks[:, position], blocks[:, :, position] = crossed, mirrored
        blocks[:, position, position] = own if self.is_diagonal else (own + self.transposed(own)) / 2
        return Moments(blocks)

    def selected(self, positions: list[int]) -> "Moments":
        """The moments of these vectors, which may repeat."""
        return Moments(self.blocks[:, positions][:, :, positions])

    def spreads(self) -> Array:
        """The root mean square of each entry of each vector, in the bias and in the variance."""
        squares = np.abs(np.einsum("paai->pai" if self.is_diagonal else "paaii->pai", self.blocks))
        spreads: Array = np.sqrt(squares[:2] + squares[2:])
        return spreads

    def widen(self, spreads: Array, roundings: float = 1) -> None:
        """Make room for so many roundings of the product of any two of these spreads."""
        size = self.count * (1 if self.is_diagonal else self.blocks.shape[-1])
        envelopes = np.einsum("paai->pai" if self.is_diagonal else "paaii->pai", self.blocks[2:])
        envelopes += size * (roundings * ROUNDING * spreads**2 + _UNDERFLOW * (spreads > 0))

    def transposed(self, blocks: Numbers) -> Numbers:
        return blocks if self.is_diagonal else blocks.swapaxes(-1, -2)

    def _sum(self, combination: Combination, blocks: Numbers) -> Numbers:
        return reduce(add, (self._times(factor, blocks[:, a]) for a, factor in combination.items()))

    def _times(self, factor: Any, blocks: Numbers) -> Numbers:
        product: Numbers
        if self.is_diagonal or not isinstance(factor, np.ndarray):
            product = blocks * factor
        else:
            product = factor @ blocks if factor.ndim == 2 else blocks * factor[:, None]
        return product
