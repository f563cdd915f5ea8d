"""Figure 1(g-l): the three tasks learnt by a network with ten hidden units."""

import numpy as np
import torch
from torch import Tensor

from boundcheck.studies.bench import Arrays, Bench
from boundcheck.studies.reproduction import Picture, Reproduction
from boundcheck.studies.sgd.experiments import claims, panels, tasks
from boundcheck.studies.sgd.experiments.ensemble import Ensemble
from boundcheck.studies.sgd.experiments.tasks import EPOCHS, NOISE, ORDERS, STEP_SIZES, TARGETS, Training
from boundcheck.studies.study import Request

HIDDEN = 10
TEST_EXAMPLES = 1000  # for each task, in each run
RUNS = {"quick": 4, "default": 12, "full": 24}
QUICK_SIZES = (100, 200, 500, 950)


def run(request: Request, bench: Bench) -> Reproduction:
    sizes, runs = QUICK_SIZES if request.size == "quick" else tasks.SIZES, RUNS[request.size]
    points = tasks.points(sizes)
    results = bench.compute(measure, [Training(d, N, runs, request.seed) for d, N in points])
    values = {point: result["forgetting"] for point, result in zip(points, results, strict=True)}
    forgetting = tasks.Forgetting(sizes, values)
    setup = (
        f"{HIDDEN} hidden ReLU units with PyTorch's initialisation; {EPOCHS} shuffled epochs, an example a "
        f"step; {runs} runs, each tested on {TEST_EXAMPLES:,} fresh examples a task ({request.size} run)."
    )
    title = f"Ding et al. (2024), Figure 1(g-l), for four choices of w*, with standard errors\n{setup}"
    figure = panels.draw(forgetting, letters="ijklgh", title=title)
    picture = Picture(figure, "The network's forgetting in all six orders, with a row for each w*.")
    return Reproduction(setup, [picture], forgetting.rows(epochs=EPOCHS), claims.network_findings(forgetting))


def measure(training: Training) -> Arrays:
    """Forgetting by run, target, step size and order. Within a run all share data and initial weights."""
    d, N, runs = training.d, training.N, training.repeats
    generator = torch.Generator().manual_seed(training.own_seed)
    # A group is a run and an order, and a member is a target and a step size.
    networks = Ensemble.random(generator, groups=runs, inputs=d, hidden=HIDDEN)
    networks = networks.copies(groups=len(ORDERS), members=len(TARGETS) * len(STEP_SIZES))
    step_sizes = torch.tensor(STEP_SIZES).repeat(len(TARGETS))

    inputs, labels = _examples(generator, training, count=N)
    labels += NOISE * torch.randn(*labels.shape[:-1], 1, generator=generator)
    for current in torch.tensor(ORDERS).T:
        for _ in range(EPOCHS):
            chosen = (slice(None), current[:, None], torch.randperm(N, generator=generator))
            networks.train(inputs[chosen].flatten(0, 1), labels[chosen].flatten(0, 1), step_sizes)

    risk = _excess_risk(networks, *_examples(generator, training, count=TEST_EXAMPLES))
    by_order = risk.view(runs, len(ORDERS), len(TARGETS), len(STEP_SIZES)).double().numpy()
    return {"forgetting": np.moveaxis(by_order, 1, -1)}


def _examples(generator: torch.Generator, training: Training, *, count: int) -> tuple[Tensor, Tensor]:
    """Inputs by run, task and example, and their noiseless labels for each member."""
    scales = torch.tensor(tasks.spectra(training.d)).float().sqrt()
    targets = torch.tensor(tasks.targets(training.d)).float().repeat_interleave(len(STEP_SIZES), 0)
    inputs = torch.randn(training.repeats, len(scales), count, training.d, generator=generator)
    return inputs.mul_(scales[:, None]), inputs @ targets.T


def _excess_risk(networks: Ensemble, inputs: Tensor, labels: Tensor) -> Tensor:
    risks = []
    for task in range(inputs.shape[1]):
        x, y = (part[:, task].repeat_interleave(len(ORDERS), 0) for part in (inputs, labels))
        risks.append(((networks.predict(x) - y) ** 2).mean(dim=1) / 2)
    return torch.stack(risks).mean(dim=0)
