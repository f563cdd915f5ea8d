"""Three ways to train one network on task after task: plain SGD, and two that penalise moving away."""

from dataclasses import dataclass

import torch
from torch import Tensor

from boundcheck.studies.rotated.experiments.perceptron import Perceptron


@dataclass(frozen=True)
class Penalty:
    """floor + ½ Σᵢ stiffnessᵢ (θᵢ − anchorᵢ)²."""

    stiffness: Tensor
    anchor: Tensor
    floor: float = 0.0

    def __call__(self, parameters: Tensor) -> float:
        return self.floor + float((self.stiffness * (parameters - self.anchor) ** 2).sum()) / 2

    def __add__(self, other: "Penalty") -> "Penalty":
        """Complete the square, so that a step costs the same however many tasks came before."""
        stiffness = self.stiffness + other.stiffness
        anchor = self.anchor.lerp(other.anchor, torch.where(stiffness > 0, other.stiffness / stiffness, 0))
        return Penalty(stiffness, anchor, self(anchor) + other(anchor))


@dataclass
class PlainSgd:
    """Trains a network in place on one task, given the penalty that the earlier tasks left."""

    network: Perceptron
    penalty: Penalty | None
    rate: float

    def __post_init__(self) -> None:
        self._pull = None if self.penalty is None else self.rate * self.penalty.stiffness

    def step(self, images: Tensor, labels: Tensor) -> None:
        """One step down the batch's mean cross-entropy plus the penalty."""
        signals = self.network.signals(images, labels)
        self._descend_penalty(self.network.parameters)
        self.network.add_gradient(self.network.parameters, signals, scale=-self.rate)

    def next_penalty(self, images: Tensor) -> Penalty | None:
        """The penalty for the next task, given this task's images in random order."""
        return self.penalty

    def _descend_penalty(self, parameters: Tensor) -> None:
        if self.penalty is not None and self._pull is not None:
            parameters.lerp_(self.penalty.anchor, self._pull)


@dataclass
class ElasticWeightConsolidation(PlainSgd):
    """Kirkpatrick et al. (2017): each task adds (λ/2) Σᵢ Fᵢ (θᵢ − θᵢ*)², with F its Fisher diagonal."""

    strength: float
    sample: int

    def next_penalty(self, images: Tensor) -> Penalty:
        fisher = self.network.fisher_diagonal(images[: self.sample])
        added = Penalty(self.strength * fisher, self.network.parameters.clone())
        return added if self.penalty is None else self.penalty + added


@dataclass
class SynapticIntelligence(PlainSgd):
    """Zenke et al. (2017): the penalty is c Σᵢ Ωᵢ (θᵢ − θ̃ᵢ)², with θ̃ the end of the last task.

    Each task adds ωᵢ / (Δᵢ² + ξ) to Ωᵢ. Here Δ is how far it moved the parameters, and ω sums, over its
    steps, minus the gradient of the unpenalised loss times the step taken.
    """

    strength: float
    damping: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._start = self.network.parameters.clone()
        self._omega, self._gradient, self._retreat = torch.zeros(3, len(self._start), dtype=self._start.dtype)

    def step(self, images: Tensor, labels: Tensor) -> None:
        parameters = self.network.parameters
        self.network.add_gradient(self._gradient.zero_(), self.network.signals(images, labels))
        self._retreat.copy_(parameters)
        self._descend_penalty(parameters)
        parameters.sub_(self._gradient, alpha=self.rate)
        self._omega.addcmul_(self._gradient, self._retreat.sub_(parameters))

    def next_penalty(self, images: Tensor) -> Penalty:
        end = self.network.parameters.clone()
        stiffness = 2 * self.strength * self._omega / ((end - self._start) ** 2 + self.damping)
        return Penalty(stiffness if self.penalty is None else self.penalty.stiffness + stiffness, end)
