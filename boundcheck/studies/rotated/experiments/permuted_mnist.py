"""Permuted MNIST at the settings of Goldfarb and Hand's Table 1.

A run's state passes from task to task as plain arrays, so it can be stored or sent to another machine.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from boundcheck.studies.bench import Arrays, Bench
from boundcheck.studies.rotated.experiments.digits import CLASSES, Digits, Examples
from boundcheck.studies.rotated.experiments.learners import (
    ElasticWeightConsolidation,
    Penalty,
    PlainSgd,
    SynapticIntelligence,
)
from boundcheck.studies.rotated.experiments.perceptron import Perceptron


@dataclass(frozen=True)
class Method:
    learner: Callable[[Perceptron, Penalty | None], PlainSgd]
    batch: int
    epochs: int


TABLE_1 = {
    "SGD": Method(partial(PlainSgd, rate=0.1), batch=64, epochs=5),
    "EWC": Method(partial(ElasticWeightConsolidation, rate=0.01, strength=150, sample=1000), 128, 20),
    "SI": Method(partial(SynapticIntelligence, rate=0.1, strength=0.1, damping=0.1), batch=64, epochs=5),
}


@dataclass(frozen=True)
class Run:
    method: str
    hidden: int  # units in each of the two hidden layers
    repeat: int
    seed: int

    def random(self, task: int, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.repeat, self.hidden, task, purpose])


_WEIGHTS, _PIXELS, _BATCHES = range(3)


def train(runs: Sequence[Run], digits: Digits, bench: Bench, *, tasks: int) -> list[Arrays]:
    """Each run's `accuracy` and `penalty`. Runs advance a task at a time, with a checkpoint after each."""
    fingerprint = digits.fingerprint()
    keys = [(run, tasks, fingerprint) for run in runs]
    states = [bench.checkpoints.load(key) for key in keys]
    bench.progress(sum(map(_tasks_done, states)), tasks * len(runs))
    for task in range(tasks):
        due = [position for position, state in enumerate(states) if _tasks_done(state) == task]
        items = [(runs[position], states[position]) for position in due]
        for index, state in bench.as_finished(lambda item: learn_next_task(item[0], digits, item[1]), items):
            if task == tasks - 1:
                state = {name: state[name] for name in ("accuracy", "penalty")}
            states[due[index]] = state
            bench.checkpoints.store(keys[due[index]], state)
            bench.progress(sum(map(_tasks_done, states)), tasks * len(runs))
    return states


def learn_next_task(run: Run, digits: Digits, state: Arrays) -> Arrays:
    """The state after one more task. An empty state is a new network.

    `accuracy[t, s]` is the test accuracy on task s after task t, and `penalty[t]` the penalty then in force.
    """
    method, task = TABLE_1[run.method], _tasks_done(state)
    network, penalty = _restore(run, (digits.train.images.shape[1], run.hidden, run.hidden, CLASSES), state)
    learner = method.learner(network, penalty)
    images, labels = _permuted(digits.train, run, task)
    shuffler = run.random(task, _BATCHES)
    for _ in range(method.epochs):
        for batch in torch.from_numpy(shuffler.permutation(len(labels))).split(method.batch):  # type: ignore[no-untyped-call]
            learner.step(images[batch], labels[batch])

    accuracy = np.full((task + 1, task + 1), np.nan)
    accuracy[:task, :task] = state.get("accuracy", np.nan)
    accuracy[task] = [_accuracy(network, *_permuted(digits.test, run, seen)) for seen in range(task + 1)]
    paid = np.append(state.get("penalty", []), 0.0 if penalty is None else penalty(network.parameters))
    state = {"parameters": network.parameters.numpy(), "accuracy": accuracy, "penalty": paid}
    if (left := learner.next_penalty(images[shuffler.permutation(len(labels))])) is not None:
        state |= {"stiffness": left.stiffness.numpy(), "anchor": left.anchor.numpy()}
        state |= {"floor": np.array(left.floor)}
    return state


def _tasks_done(state: Arrays) -> int:
    return len(state.get("accuracy", ()))


def _restore(run: Run, sizes: tuple[int, ...], state: Arrays) -> tuple[Perceptron, Penalty | None]:
    if not state:
        generator = torch.Generator().manual_seed(int(run.random(0, _WEIGHTS).integers(2**63)))
        return Perceptron.random(sizes, generator), None
    network = Perceptron(sizes, torch.tensor(state["parameters"]))
    if "stiffness" not in state:
        return network, None
    stiffness, anchor = torch.tensor(state["stiffness"]), torch.tensor(state["anchor"])
    return network, Penalty(stiffness, anchor, float(state["floor"]))


def _permuted(examples: Examples, run: Run, task: int) -> tuple[Tensor, Tensor]:
    pixels = run.random(task, _PIXELS).permutation(examples.images.shape[1])
    images = examples.images.take(pixels, axis=1).astype(np.float32) / 255
    return torch.from_numpy(images), torch.from_numpy(examples.labels.astype(np.int64))


def _accuracy(network: Perceptron, images: Tensor, labels: Tensor) -> float:
    logits = network.logits(images).detach()
    if not logits.isfinite().all():
        return math.nan  # a diverged network must not pass for one that has merely forgotten
    return int((logits.argmax(dim=1) == labels).sum()) / len(labels)
