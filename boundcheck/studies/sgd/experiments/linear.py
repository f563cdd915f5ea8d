"""Figure 1(a-f): linear regression, simulated for the paper's five epochs and exact for its theory's one."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from boundcheck.studies.bench import Arrays, Bench
from boundcheck.studies.experiment import Request
from boundcheck.studies.findings import Finding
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
)
from boundcheck.studies.sgd.numerics.exact import forgetting_grid
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.simulation import simulate
from boundcheck.studies.sgd.numerics.task import Task

# Small problems are cheap and noisy, so they get more runs. Averaged into equally many batches, the runs
# of different problems can still be paired.
BATCHES = {"default": 8, "full": 40}
_MOST_RUNS_IN_A_BATCH, _INPUTS_IN_A_BATCH = 16, 400_000


@dataclass(frozen=True)
class Training:
    d: int
    N: int
    batches: int
    seed: int

    @property
    def runs(self) -> int:
        return self.batches * max(1, min(_INPUTS_IN_A_BATCH // (self.d * self.N), _MOST_RUNS_IN_A_BATCH))


def run(request: Request, bench: Bench) -> Reproduction:
    exact = one_pass(SIZES)
    rows, findings = exact.rows(epochs=1), list(map(_for_one_pass, claims.linear_findings(exact)))
    exact_setup = "Exact expected forgetting from w₀ = 0 after one pass, as in the paper's theory"
    if request.size == "quick":
        setup = f"{exact_setup}; the quick run leaves out the {EPOCHS} epochs of its experiment."
        return Reproduction(setup, [_picture(exact, setup, suffix="-one-pass")], rows, findings)

    items = [Training(d, N, BATCHES[request.size], request.seed) for d, N in tasks.points(SIZES)]
    results = zip(items, bench.compute(measure, items), strict=True)
    simulated = Forgetting(SIZES, {(item.d, item.N): result["forgetting"] for item, result in results})
    setup = (
        f"{EPOCHS} shuffled epochs from w₀ = 0, an example a step; means and standard errors of "
        f"{items[0].runs} to {items[-1].runs} runs a point ({request.size} run)."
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
    seed = int(np.random.default_rng([training.seed, training.d, training.N]).integers(2**63))
    samples = [
        simulate(
            scenario.replace(eta=eta).reordered(order), runs=training.runs, epochs=EPOCHS, seed=seed
        ).samples
        for scenario, eta, order in product(_scenarios(training.d, training.N), STEP_SIZES, ORDERS)
    ]
    shape = (training.batches, -1, len(TARGETS), len(STEP_SIZES), len(ORDERS))
    return {"forgetting": np.transpose(samples).reshape(shape).mean(axis=1)}


def _scenarios(d: int, N: int) -> list[Scenario]:
    three = [Task(eigenvalues=spectrum) for spectrum in tasks.spectra(d)]
    return [Scenario(three, eta=STEP_SIZES[0], N=N, w_star=w, sigma=NOISE) for w in tasks.targets(d)]


def _for_one_pass(finding: Finding) -> Finding:
    return replace(finding, id=f"{finding.id}/one-pass", claim=f"{finding.claim} (One pass.)")


def _picture(forgetting: Forgetting, setup: str, *, suffix: str = "") -> Picture:
    title = f"Ding et al. (2024), Figure 1(a-f), for four choices of w*\n{setup}"
    caption = f"The linear model's forgetting in all six orders, with a row for each w*. {setup}"
    return Picture(panels.draw(forgetting, letters="abcdef", title=title), caption, suffix)
