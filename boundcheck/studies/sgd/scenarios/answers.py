"""Everything that `boundcheck forgetting` was asked about one scenario, and its JSON and CSV forms."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from boundcheck.studies.arguments import located
from boundcheck.studies.formats import csv_text, with_nulls
from boundcheck.studies.sgd.numerics.exact import Forgetting, digits_kept, exact_forgetting
from boundcheck.studies.sgd.numerics.repaired import Bounds, repaired_bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.simulation import Simulation, simulate
from boundcheck.studies.sgd.numerics.variants import cost
from boundcheck.studies.sgd.printed import printed_bounds
from boundcheck.studies.sgd.scenarios.orders import Ranking, check_rankable, rank_orders
from boundcheck.studies.sgd.scenarios.reader import ScenarioFile
from boundcheck.studies.sgd.scenarios.step_size import BestStep, best_step, check_tunable
from boundcheck.studies.sgd.scenarios.sweeps import Axes, Point, check_sweep, sweep
from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Workers, gather


@dataclass(frozen=True)
class Questions:
    runs: int | None
    learner: str
    epochs: int
    seed: int
    orders: bool
    best_eta: bool
    axes: Axes
    saves_table: bool

    @property
    def needs_exact(self) -> bool:
        return self.saves_table or self.orders or self.best_eta or bool(self.axes)

    @property
    def simulates_one_pass(self) -> bool:
        return self.learner == "sgd" and self.epochs == 1


@dataclass(frozen=True)
class Answers:
    """An answer is None where it was not asked for. `exact` is None where only simulating is affordable."""

    file: ScenarioFile
    questions: Questions
    exact: Forgetting | None
    why_no_exact: str | None
    bounds: dict[str, Bounds]
    simulation: Simulation | None
    ranking: Ranking | None
    best: BestStep | None
    points: list[Point] | None

    @property
    def simulation_warning(self) -> str | None:
        """The simulator's own doubt or, failing that, its distance from the exact value."""
        simulation, exact = self.simulation, self.exact
        if simulation is None:
            return None
        if simulation.trusted and exact and self.questions.simulates_one_pass:
            allowed = 5 * simulation.stderr + 1e-9 * exact.excess + exact.error
            if abs(simulation.mean - exact.excess) > allowed:
                return "it is over 5 standard errors from the exact value, so these runs missed rare events"
        return simulation.warning


def answer(file: ScenarioFile, asked: Questions, workers: Workers) -> Answers:
    scenario, simulation = file.scenario, None
    if asked.axes:
        check_sweep(file, asked.axes)
    with located(file.path):
        why_no_exact = _check(scenario, asked)
        if asked.runs is not None:
            in_parallel = partial(simulate, seed=asked.seed, mapper=partial(gather, workers=workers))
            simulation = in_parallel(scenario, runs=asked.runs, learner=asked.learner, epochs=asked.epochs)
        exact = None if why_no_exact else exact_forgetting(scenario)
        ranking = rank_orders(scenario, workers) if asked.orders else None
        best = best_step(scenario, workers) if asked.best_eta else None
    bounds = {"printed": printed_bounds(scenario), "repaired": repaired_bounds(scenario)}
    points = sweep(file, asked.axes, workers) if asked.axes else None
    return Answers(file, asked, exact, why_no_exact, bounds, simulation, ranking, best, points)


def _check(scenario: Scenario, questions: Questions) -> str | None:
    """Refuse early what cannot be answered. If only a simulation can go on, say why."""
    try:
        if scenario.variants:
            cost.check_affordable(scenario)
    except InputError as error:
        if questions.runs is None or questions.needs_exact:
            raise
        return str(error)
    if questions.orders:
        check_rankable(scenario)
    if questions.best_eta:
        check_tunable(scenario)
    return None


def as_json(answers: Answers) -> Any:
    """Tasks are numbered from 1, as in the file. A number too large for a float is null."""
    scenario = answers.file.scenario
    document: dict[str, Any] = {"schema": 1, "eta": scenario.common("eta"), "N": scenario.common("N")}
    document |= {"d": scenario.d, "sigma": scenario.sigma, "R2": scenario.R2}
    document |= {"variants": list(scenario.variants), "order": scenario.order, "visits": scenario.visits}
    document |= _exact_fields(answers)
    document["bounds"] = {}
    for name, bounds in answers.bounds.items():
        given = {"lower": bounds.lower, "upper": bounds.upper, "digits": bounds.digits}
        document["bounds"] |= {name: None if bounds.upper is None else given, f"{name}_reason": bounds.reason}
    if answers.simulation:
        document["simulated"] = {
            "mean": answers.simulation.mean,
            "stderr": answers.simulation.stderr,
            "trusted": answers.simulation_warning is None,
            "warning": answers.simulation_warning,
            **{key: getattr(answers.questions, key) for key in ("runs", "learner", "epochs", "seed")},
        }
    if ranking := answers.ranking:
        ranked = [{"order": [index + 1 for index in order], "excess": F} for order, F in ranking.orders]
        document["orders"] = {"method": "exhaustive" if ranking.exhaustive else "heuristic", "ranked": ranked}
    if answers.best:
        document["best_eta"] = asdict(answers.best)
    if answers.points:
        document["sweep"] = answers.points
    return with_nulls(document | {"notes": answers.file.notes})


def as_csv(answers: Answers) -> str:
    """The sweep or, without one, the risk of each task after each visit."""
    rows = answers.points or []
    if not rows and (exact := answers.exact):
        tables = {"excess": exact.table, "bias": exact.bias_table, "variance": exact.variance_table}
        rows = [
            {"after": m, "task": k + 1} | {name: float(table[m, k]) for name, table in tables.items()}
            for m, k in np.ndindex(exact.bias_table.shape)
        ]
    return csv_text(rows)


def _exact_fields(answers: Answers) -> dict[str, Any]:
    exact, scenario = answers.exact, answers.file.scenario
    if exact is None:
        return dict.fromkeys(("excess", "bias", "variance")) | {"reason": answers.why_no_exact}
    table, errors = exact.table, exact.bias_errors + exact.variance_errors
    tasks = [
        {"name": name, "law": task.law, "alpha": task.alpha, "beta": task.beta}
        | vars(scenario.training[index])
        | {"excess": table[-1, index], "digits": digits_kept(table[-1, index], errors[-1, index])}
        | {"bias": exact.bias_table[-1, index], "variance": exact.variance_table[-1, index]}
        for index, (name, task) in enumerate(zip(answers.file.names, scenario.tasks, strict=True))
    ]
    return {
        "excess": exact.excess,
        "bias": exact.bias,
        "variance": exact.variance,
        "digits": exact.digits,
        "bias_digits": digits_kept(exact.bias, exact.bias_errors[-1].mean()),
        "variance_digits": digits_kept(exact.variance, exact.variance_errors[-1].mean()),
        "diverges": bool(exact.diverging),
        "diverging": [{"task": index + 1, "critical": limit} for index, limit in exact.diverging.items()],
        "tasks": tasks,
        "after": [{"excess": row.mean(), "tasks": row.tolist()} for row in table],
    }
