"""`boundcheck orthogonal`: the drop for rotated tasks, beside its bound."""

import dataclasses
import decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from boundcheck.support.options import Force, Jobs, Json, Scheduler, Seed, print_json
from boundcheck.support.writing import Outputs

if TYPE_CHECKING:
    from boundcheck.studies.rotated.estimate import DropEstimate, Setting


def _integer(text: str) -> int:
    """A whole number, which may be written 1e12."""
    try:
        number = decimal.Decimal(text)
        if number == number.to_integral_value() and abs(number) < 10**100:
            return int(number)
    except decimal.DecimalException:
        pass
    raise typer.BadParameter(f"{text!r} is not a whole number of a usable size, such as 2000 or 1e12")


def _count(name: str, description: str, **options: Any) -> Any:
    return typer.Option(name, parser=_integer, metavar="INTEGER", help=description, **options)


def orthogonal(
    d: Annotated[int, _count("--d", "Latent features, up to 10,000.")],
    n: Annotated[int, _count("--n", "Examples in each task.")],
    p: Annotated[int, _count("--p", "Observed features: more than n and d, up to 1e15.")],
    gamma: Annotated[float, typer.Option(help="Signal-to-noise ratio of the features.")] = 1,
    theta2: Annotated[float, typer.Option(help="Squared norm of theta, which is the null risk.")] = 1,
    trials: Annotated[
        int | None, _count("--trials", "Pairs of tasks to draw.", show_default="100,000; fewer if costly")
    ] = None,
    permutation: Annotated[
        bool, typer.Option("--permutation", help="Permute the features instead; this forms the data.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the drop against p (.png, .svg or .pdf).")
    ] = None,
    force: Force = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """How much a linear model forgets when it learns a rotated copy of its task."""
    from rich.console import Console
    from rich.progress import Progress

    from boundcheck.studies.rotated.estimate import Setting, estimate, sweep
    from boundcheck.support.parallel import Workers

    setting = Setting(d, n, p, gamma, theta2, permutation)
    outputs = Outputs(force=force)
    if plot:
        from boundcheck.studies.rotated.plot import plot_drop
        from boundcheck.support.plotting import image_format

        image_format(plot)
        plot = outputs.file(plot)
    console = Console(stderr=True)
    with (
        Workers(jobs, scheduler) as workers,
        Progress(console=console, transient=True, disable=not console.is_terminal) as progress,
    ):
        bar = progress.add_task("Drawing trials", total=None)

        def advance(done: int, total: int) -> None:
            progress.update(bar, completed=done, total=total)

        result = estimate(setting, workers, trials=trials, seed=seed, progress=advance)
        if plot:
            progress.add_task("Sweeping p", total=None)
            outputs.write({plot: plot_drop(plot, setting, result, sweep(setting, workers, seed=seed))})
    if as_json:
        means = {"drop": result.drop._asdict(), "risk_a": result.risk_a._asdict()}
        print_json(dataclasses.asdict(setting) | {"seed": seed} | dataclasses.asdict(result) | means)
    else:
        _show(setting, result)


def _show(setting: "Setting", result: "DropEstimate") -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table

    table = Table.grid(padding=(0, 3))
    table.add_column(no_wrap=True)
    table.add_row("Risk after task A", _with_error(*result.risk_a))
    table.add_row("Drop after task B", _with_error(*result.drop), style="bold")
    table.add_row("Largest drop", f"{result.largest_drop:.4g} in {result.trials:,} trials")
    table.add_row("Null risk", f"{setting.theta2:g}")
    if result.bound is None:
        table.add_row("Bound (Theorem 2.3)", f"withheld: {result.bound_reason}")
    else:
        remark = ", which is above the null risk and so says nothing" if result.bound > setting.theta2 else ""
        table.add_row("Bound (Theorem 2.3)", f"{result.bound:.4g}{remark}")
        table.add_row("Trials above it", f"{result.violations:,}")
    console = Console(markup=False, highlight=False)
    console.print(f"{setting.describe()}, p = {setting.p:,}", style="bold")
    console.print(Padding(table, (1, 2), expand=False))
    if result.warning:
        console.print(f"Warning: {result.warning}.", style="yellow")


def _with_error(mean: float, stderr: float) -> str:
    """The mean, down to about the second digit of its standard error."""
    known = decimal.Decimal(mean).adjusted() - decimal.Decimal(stderr).adjusted() + 2
    return f"{mean:#.{min(max(known, 2), 12)}g}".rstrip(".") + f" ± {stderr:.2g} (standard error)"
