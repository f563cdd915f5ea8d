"""Many regression networks with one hidden ReLU layer, trained side by side on one example a step."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

_BLOCK = 25  # examples between two updates of the stored first layer


@dataclass(frozen=True)
class Ensemble:
    """Networks in groups. The members of a group see the same inputs, with their own labels and step size."""

    first: Tensor  # group, input, member, hidden unit
    first_bias: Tensor  # group, member, hidden unit
    second: Tensor  # group, member, hidden unit
    second_bias: Tensor  # group, member

    @classmethod
    def random(cls, generator: torch.Generator, *, groups: int, inputs: int, hidden: int) -> "Ensemble":
        """One member a group, with parameters uniform within ±1/√(the layer's inputs) as in PyTorch."""

        def uniform(fan_in: int, *shape: int) -> Tensor:
            return (2 * torch.rand(groups, *shape, generator=generator) - 1) / math.sqrt(fan_in)

        first, first_bias = uniform(inputs, inputs, 1, hidden), uniform(inputs, 1, hidden)
        return cls(first, first_bias, uniform(hidden, 1, hidden), uniform(hidden, 1))

    def copies(self, *, groups: int, members: int) -> "Ensemble":
        """Each group repeated, and each member within it."""

        def repeated(parameters: Tensor, member_axis: int) -> Tensor:
            return parameters.repeat_interleave(groups, 0).repeat_interleave(members, member_axis)

        rest = (repeated(parameters, 1) for parameters in (self.first_bias, self.second, self.second_bias))
        return Ensemble(repeated(self.first, 2), *rest)

    def predict(self, inputs: Tensor) -> Tensor:
        """From group, example and input to group, example and member."""
        hidden = self._preactivations(inputs).relu_()
        return (hidden * self.second[:, None]).sum(dim=-1) + self.second_bias[:, None]

    def train(self, inputs: Tensor, labels: Tensor, step_sizes: Tensor) -> None:
        """A step of SGD on half the squared error of each example in turn."""
        for start in range(0, inputs.shape[1], _BLOCK):
            block = slice(start, start + _BLOCK)
            self._train_block(inputs[:, block], labels[:, block], step_sizes)

    def _train_block(self, inputs: Tensor, labels: Tensor, step_sizes: Tensor) -> None:
        # A step changes the first layer by x δᵀ, which changes a later example's preactivations by (x′·x) δ.
        # So the steps need only inner products, and the work that grows with d is done in matrix products.
        overlaps = inputs @ inputs.mT + 1
        before = self._preactivations(inputs).flatten(2)
        deltas = torch.zeros_like(before)
        for t in range(inputs.shape[1]):
            now = torch.baddbmm(before[:, t : t + 1], overlaps[:, t : t + 1], deltas)
            hidden = now.view_as(self.second).relu_()
            residual = (hidden * self.second).sum(dim=-1) + self.second_bias - labels[:, t]
            descent = (-step_sizes * residual)[..., None]
            deltas[:, t] = (descent * self.second * hidden.sign()).flatten(1)
            self.second.addcmul_(descent, hidden)
            self.second_bias.add_(descent[..., 0])
        self.first.flatten(2).baddbmm_(inputs.mT, deltas)
        self.first_bias.flatten(1).add_(deltas.sum(dim=1))

    def _preactivations(self, inputs: Tensor) -> Tensor:
        flat = torch.baddbmm(self.first_bias.flatten(1)[:, None], inputs, self.first.flatten(2))
        return flat.view(*inputs.shape[:2], *self.second.shape[1:])
