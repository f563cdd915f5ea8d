"""Figure 1(a-f): linear regression, simulated for the paper's five epochs and exact for its theory's one."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from boundcheck.studies.bench import Arrays, Bench
from boundcheck.studies.reproduction import Picture, Reproduction
from boundcheck.studies.sgd.experiments import claims, panels, tasks
from boundcheck.studies.sgd.experiments.tasks import (
    EPOCHS,
    NOISE,
    ORDERS,
    SIZES,
    STEP_SIZES,
    TARGETS,
    Forgetting,
    Training,
)
from boundcheck.studies.sgd.numerics.exact import forgetting_grid
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.simulation import simulate
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.study import Request

# Small problems are cheap and noisy, so they get more runs. Averaged into equally many batches, the runs
# of different problems can still be paired.
BATCHES = {"default": 8, "full": 40}
_MOST_RUNS_IN_A_BATCH, _INPUTS_IN_A_BATCH = 16, 400_000


def _runs(training: Training) -> int:
    batch = min(_INPUTS_IN_A_BATCH // (training.d * training.N), _MOST_RUNS_IN_A_BATCH)
    return training.repeats * max(1, batch)


def run(request: Request, bench: Bench) -> Reproduction:
    exact = one_pass(SIZES)
    rows, found = exact.rows(epochs=1), claims.linear_findings(exact)
    findings = [replace(each, id=f"{each.id}/one-pass", claim=f"{each.claim} (One pass.)") for each in found]
    exact_setup = "Exact expected forgetting from w₀ = 0 after one pass, as in the paper's theory"
    if request.size == "quick":
        setup = f"{exact_setup}; the quick run leaves out the {EPOCHS} epochs of its experiment."
        return Reproduction(setup, [_picture(exact, setup, suffix="-one-pass")], rows, findings)

    items = [Training(d, N, BATCHES[request.size], request.seed) for d, N in tasks.points(SIZES)]
    results = zip(items, bench.compute(measure, items), strict=True)
    simulated = Forgetting(SIZES, {(item.d, item.N): result["forgetting"] for item, result in results})
    setup = (
        f"{EPOCHS} shuffled epochs from w₀ = 0, an example a step; means and standard errors of "
        f"{_runs(items[0])} to {_runs(items[-1])} runs a point ({request.size} run)."
    )
    return Reproduction(
        f"{setup}\n{exact_setup}.",
        [_picture(simulated, setup), _picture(exact, f"{exact_setup}.", suffix="-one-pass")],
        simulated.rows(epochs=EPOCHS) + rows,
        claims.linear_findings(simulated) + findings,
    )


def one_pass(sizes: tuple[int, ...]) -> Forgetting:
    values = {}
    for d, N in tasks.points(sizes):
        grids = [forgetting_grid(one, etas=STEP_SIZES, Ns=[N], orders=ORDERS) for one in _scenarios(d, N)]
        values[d, N] = np.array([grids])[:, :, :, 0]
    return Forgetting(sizes, values)


def measure(training: Training) -> Arrays:
    """Forgetting by batch, target, step size and order. One seed serves all, so comparisons are paired."""
    sample = partial(simulate, runs=_runs(training), epochs=EPOCHS, seed=training.own_seed)
    settings = product(_scenarios(training.d, training.N), STEP_SIZES, ORDERS)
    samples = [sample(one.replace(eta=eta).reordered(order)).samples for one, eta, order in settings]
    shape = (training.repeats, -1, len(TARGETS), len(STEP_SIZES), len(ORDERS))
    return {"forgetting": np.transpose(samples).reshape(shape).mean(axis=1)}


def _scenarios(d: int, N: int) -> list[Scenario]:
    three = [Task(eigenvalues=spectrum) for spectrum in tasks.spectra(d)]
    return [Scenario(three, eta=STEP_SIZES[0], N=N, w_star=w, sigma=NOISE) for w in tasks.targets(d)]


def _picture(forgetting: Forgetting, setup: str, *, suffix: str = "") -> Picture:
    title = f"Ding et al. (2024), Figure 1(a-f), for four choices of w*\n{setup}"
    caption = f"The linear model's forgetting in all six orders, with a row for each w*. {setup}"
    return Picture(panels.draw(forgetting, letters="abcdef", title=title), caption, suffix)
