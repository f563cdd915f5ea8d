"""The hand calculations use one input and two classes. The parameters are (w₀, w₁, b₀, b₁)."""

import math

import pytest

pytest.importorskip("torch")

import torch
from torch.nn.functional import cross_entropy

from boundcheck.studies.rotated.experiments.learners import (
    ElasticWeightConsolidation,
    Penalty,
    PlainSgd,
    SynapticIntelligence,
)
from boundcheck.studies.rotated.experiments.perceptron import Perceptron


def tensor(*values):
    return torch.tensor(values, dtype=torch.float64)


def tiny(*parameters):
    return Perceptron((1, 2), tensor(*parameters))


def ewc(network, penalty=None):
    return ElasticWeightConsolidation(network, penalty, rate=0.01, strength=150, sample=2)


def si(network, penalty=None):
    return SynapticIntelligence(network, penalty, rate=0.1, strength=0.1, damping=0.1)


def test_the_ewc_penalty_by_hand():
    # The classes have probabilities 3/4 and 1/4, so F is 3/16 for a bias, and for a weight 3/16 times
    # the mean of x² over the sample of two, which is 5.
    network = tiny(0, 0, math.log(3), 0)
    penalty = ewc(network).next_penalty(tensor([1], [3], [100]))
    assert penalty(network.parameters) == 0
    assert penalty(network.parameters + tensor(1, 0, 0, 2)) == pytest.approx(75 * (15 / 16 + 4 * 3 / 16))


def test_ewc_keeps_a_term_for_each_task_by_hand():
    # The classes are equally likely, so F is (x², x², 1, 1)/4.
    first = ewc(tiny(0, 0, 0, 0)).next_penalty(tensor([2]))
    both = ewc(tiny(1, 1, 1, 1), first).next_penalty(tensor([4]))
    assert both(tensor(2, 0, 0, 1)) == pytest.approx(75 * ((4 + 1 / 4) + (4 + 4 + 1 / 4)))


def test_the_si_penalty_by_hand_over_two_tasks():
    # The gradient is (−1, 1, −1/2, 1/2), so Ω is 0.1/(0.01 + 0.1) for a weight and
    # 0.025/(0.0025 + 0.1) for a bias.
    network = tiny(0, 0, 0, 0)
    learner = si(network)
    learner.step(tensor([2]), torch.tensor([0]))
    first = learner.next_penalty(tensor([2]))
    assert network.parameters.tolist() == pytest.approx([0.1, -0.1, 0.05, -0.05])
    assert first(network.parameters + tensor(1, 0, 0, 2)) == pytest.approx(0.1 * (10 / 11 + 4 * 10 / 41))

    # At x = −1/2 the logits are 0 again. The gradient is ±1/4 for a weight and ±1/2 for a bias.
    learner = si(network, first)
    learner.step(tensor([-0.5]), torch.tensor([0]))
    both = learner.next_penalty(tensor([-0.5]))
    assert network.parameters.tolist() == pytest.approx([0.075, -0.075, 0.1, -0.1])
    expected = 0.1 * ((10 / 11 + 10 / 161) + 4 * (10 / 41 + 10 / 41))
    assert both(network.parameters + tensor(1, 0, 0, 2)) == pytest.approx(expected)


@pytest.fixture
def problem():
    generator = torch.Generator().manual_seed(0)
    network = Perceptron((3, 5, 4, 3), Perceptron.random((3, 5, 4, 3), generator).parameters.double())
    images, labels = torch.randn(6, 3, generator=generator).double(), torch.tensor([0, 1, 2, 2, 1, 0])
    stiffness, anchor = torch.rand(2, len(network.parameters), generator=generator).double()
    return network, images, labels, Penalty(stiffness, anchor)


def textbook(parameters, images, labels):
    """The same network from PyTorch's own layers: its logits, and its gradient by autograd."""
    nn = torch.nn
    model = nn.Sequential(nn.Linear(3, 5), nn.ReLU(), nn.Linear(5, 4), nn.ReLU(), nn.Linear(4, 3)).double()
    nn.utils.vector_to_parameters(parameters.clone(), model.parameters())
    logits = model(images)
    gradients = torch.autograd.grad(cross_entropy(logits, labels), list(model.parameters()))
    return logits.detach(), nn.utils.parameters_to_vector(gradients)


@pytest.mark.parametrize("make", [lambda *parts: PlainSgd(*parts, rate=0.3), ewc, si])
def test_a_step_descends_the_loss_plus_the_penalty(problem, make):
    network, images, labels, penalty = problem
    learner, start = make(network, penalty), network.parameters.clone()
    gradient = textbook(start, images, labels)[1] + penalty.stiffness * (start - penalty.anchor)
    learner.step(images, labels)
    torch.testing.assert_close(network.parameters, start - learner.rate * gradient)


def test_si_integrates_the_unpenalised_gradient_along_the_penalised_path(problem):
    network, images, labels, penalty = problem
    learner, start, omega = si(network, penalty), network.parameters.clone(), 0
    for _ in range(3):
        before = network.parameters.clone()
        learner.step(images, labels)
        omega -= textbook(before, images, labels)[1] * (network.parameters - before)
    added = 2 * 0.1 * omega / ((network.parameters - start) ** 2 + 0.1)
    torch.testing.assert_close(learner.next_penalty(images).stiffness, penalty.stiffness + added)


def test_the_fisher_diagonal_is_the_mean_over_single_examples_and_labels(problem):
    network, images, _, _ = problem
    expected = 0
    for image in images:
        for label in range(3):
            logits, gradient = textbook(network.parameters, image[None], torch.tensor([label]))
            expected += logits.softmax(dim=1)[0, label] * gradient**2 / len(images)
    torch.testing.assert_close(network.fisher_diagonal(images), expected)
