"""`boundcheck forgetting`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from boundcheck.support.errors import InputError
from boundcheck.support.options import Force, Jobs, Json, Scheduler, Seed, print_json
from boundcheck.support.writing import Outputs

_SWEEP_HELP = (
    "Vary eta, N or d: N=100,200,500, or eta=1e-4:0.1:20 for 20 values in equal ratios. May be repeated."
)


def forgetting(
    scenario: Annotated[Path, typer.Argument(metavar="SCENARIO.toml", help="The tasks, and how SGD is run.")],
    simulate: Annotated[int | None, typer.Option(metavar="RUNS", help="Also train this many times.")] = None,
    learner: Annotated[str, typer.Option(help="What to simulate: sgd, normalised or min-norm.")] = "sgd",
    epochs: Annotated[int, typer.Option(help="Simulated passes over each task's N samples.")] = 1,
    orders: Annotated[bool, typer.Option("--orders", help="Rank the orders of the tasks.")] = False,
    best_eta: Annotated[
        bool, typer.Option("--best-eta", help="Find the step size that forgets least.")
    ] = False,
    sweep: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUES", help=_SWEEP_HELP)] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the sweep, or each task's risks.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw them, as .png, .svg or .pdf.")
    ] = None,
    force: Force = False,
    json: Json = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Exact forgetting of SGD on a sequence of tasks, and its bounds."""
    from boundcheck.studies.sgd.scenarios import answers, terminal
    from boundcheck.studies.sgd.scenarios.reader import read_scenario
    from boundcheck.studies.sgd.scenarios.sweeps import parse_axes
    from boundcheck.support.parallel import Workers

    axes = parse_axes(sweep or [])
    questions = answers.Questions(simulate, learner, epochs, seed, orders, best_eta, axes, bool(csv or plot))
    if simulate is None and not questions.simulates_one_pass:
        raise InputError("--learner and --epochs choose what is simulated; add --simulate RUNS")
    if plot:
        from boundcheck.studies.sgd.scenarios.plots import as_image
        from boundcheck.support.plotting import image_format

        image_format(plot)
        if csv and os.path.realpath(csv) == os.path.realpath(plot):
            raise InputError(f"{plot}: is given to both --csv and --plot")
    try:
        file = read_scenario(scenario)
        outputs = Outputs(force=force, inputs=file.inputs)
        csv, plot = (path and outputs.file(path) for path in (csv, plot))
        with Workers(jobs, scheduler) as workers:
            result = answers.answer(file, questions, workers)
    except MemoryError:
        remedy = "lower d, or use fewer tasks or rows"
        raise InputError(f"{scenario}: needs more memory than this machine allows; {remedy}") from None
    contents: dict[Path, str | bytes] = {csv: answers.as_csv(result)} if csv else {}
    if plot:
        contents[plot] = as_image(result, plot)
    outputs.write(contents)
    if json:
        print_json(answers.as_json(result))
    else:
        terminal.show(result)
