"""A ReLU classifier whose parameters are one flat vector, so that a penalty is one operation on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Signal:
    """What passed through a layer, an example a row. An example's gradient is their outer product."""

    inputs: Tensor
    errors: Tensor  # the derivative of that example's loss by the layer's outputs


@dataclass(frozen=True)
class Perceptron:
    sizes: tuple[int, ...]
    parameters: Tensor  # layer by layer: the weights row by row, then the biases

    @classmethod
    def random(cls, sizes: tuple[int, ...], generator: torch.Generator) -> "Perceptron":
        """Every parameter uniform within ±1/√(its layer's inputs)."""
        layers = [
            (2 * torch.rand((inputs + 1) * outputs, generator=generator) - 1) / math.sqrt(inputs)
            for inputs, outputs in pairwise(sizes)
        ]
        return cls(sizes, torch.cat(layers))

    def logits(self, images: Tensor) -> Tensor:
        return self._forward(images)[1][-1]

    def signals(self, images: Tensor, labels: Tensor) -> list[Signal]:
        """Backpropagate the cross-entropy to each layer's outputs, leaving the outer products undone."""
        inputs, outputs = self._forward(images)
        loss = functional.cross_entropy(outputs[-1], labels, reduction="sum")
        errors = torch.autograd.grad(loss, outputs)
        return [Signal(entered.detach(), error) for entered, error in zip(inputs, errors, strict=True)]

    def add_gradient(self, target: Tensor, signals: list[Signal], *, scale: float = 1.0) -> None:
        """Add a multiple of the batch's mean gradient to a flat vector, without storing the gradient."""
        for (weights, biases), signal in zip(self._layers(target), signals, strict=True):
            share = scale / len(signal.inputs)
            weights.addmm_(signal.errors.T, signal.inputs, alpha=share)
            biases.add_(signal.errors.sum(dim=0), alpha=share)

    def fisher_diagonal(self, images: Tensor) -> Tensor:
        """The mean squared gradient of single examples, with labels weighted as the network predicts them."""
        fisher = torch.zeros_like(self.parameters)
        predicted = self.logits(images).detach().softmax(dim=1)
        for label, probability in enumerate(predicted.T):
            signals = self.signals(images, torch.full((len(images),), label))
            # The square of an outer product is the outer product of the squares.
            squares = [Signal(s.inputs**2, probability[:, None] * s.errors**2) for s in signals]
            self.add_gradient(fisher, squares)
        return fisher

    def _forward(self, images: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        inputs: list[Tensor] = []
        outputs: list[Tensor] = []
        for weights, biases in self._layers(self.parameters):
            inputs.append(outputs[-1].relu() if outputs else images)
            outputs.append(functional.linear(inputs[-1], weights, biases).requires_grad_())
        return inputs, outputs

    def _layers(self, flat: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        start = 0
        for inputs, outputs in pairwise(self.sizes):
            middle = start + inputs * outputs
            yield flat[start:middle].view(outputs, inputs), flat[middle : middle + outputs]
            start = middle + outputs
