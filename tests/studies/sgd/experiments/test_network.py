import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from boundcheck.studies.sgd.experiments import network, tasks
from boundcheck.studies.sgd.experiments.ensemble import Ensemble
from boundcheck.studies.study import Request
from tests.studies.benches import bench_in


def as_a_module(ensemble, group, member):
    model = torch.nn.Sequential(torch.nn.Linear(6, 4), torch.nn.ReLU(), torch.nn.Linear(4, 1))
    rest = (ensemble.first_bias, ensemble.second, ensemble.second_bias)
    parts = [ensemble.first[group, :, member].T, *(part[group, member] for part in rest)]
    torch.nn.utils.vector_to_parameters(torch.cat([part.flatten() for part in parts]), model.parameters())
    return model


@pytest.mark.parametrize(("group", "member"), [(0, 0), (1, 1), (3, 0)])
def test_a_member_trains_as_it_would_alone_an_example_at_a_time(group, member):
    generator = torch.Generator().manual_seed(0)
    ensemble = Ensemble.random(generator, groups=2, inputs=6, hidden=4).copies(groups=2, members=2)
    inputs, labels = torch.randn(4, 60, 6, generator=generator), torch.randn(4, 60, 2, generator=generator)
    step_sizes = torch.tensor([0.05, 0.01])
    alone = as_a_module(ensemble, group, member)
    for x, y in zip(inputs[group], labels[group, :, member], strict=True):
        gradients = torch.autograd.grad((alone(x) - y).square().sum() / 2, list(alone.parameters()))
        for parameter, gradient in zip(alone.parameters(), gradients, strict=True):
            parameter.data -= step_sizes[member] * gradient
    ensemble.train(inputs, labels, step_sizes)
    torch.testing.assert_close(ensemble.predict(inputs)[group, :, member], alone(inputs[group])[:, 0])


def test_results_are_laid_out_by_run_target_step_size_and_order():
    found = network.measure(network.Training(d=10, N=60, repeats=3, seed=0))["forgetting"]
    assert found.shape == (3, 4, 2, 6)
    zero, flat, ones, _ = found.mean(axis=0)
    assert (zero < flat).all()
    assert (flat < ones).all()
    assert (ones[0] < ones[1]).all()
    # Sixty small steps leave the network near zero, whose excess risk is half the mean trace.
    assert ones[1] == pytest.approx(np.full(6, tasks.spectra(10).sum() / 6), rel=0.4)


@pytest.mark.acceptance
def test_the_quick_run_covers_every_panel(tmp_path):
    result = network.run(Request(size="quick"), bench_in(tmp_path, jobs=2))
    assert len(result.rows) == len(tasks.points(network.QUICK_SIZES)) * 4 * 2 * 6
    assert all(0 < row["forgetting"] < 2 for row in result.rows)
