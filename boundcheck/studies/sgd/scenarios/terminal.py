"""A study, for a person at a terminal."""

import math
from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from boundcheck.studies.sgd.numerics.eigenpairs import SMALLEST
from boundcheck.studies.sgd.numerics.exact import Forgetting, digits_kept
from boundcheck.studies.sgd.numerics.repaired import Bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.stability import limit_text
from boundcheck.studies.sgd.scenarios.orders import Ranking
from boundcheck.studies.sgd.scenarios.study import Study
from boundcheck.support.errors import one_line

_MOST_COLUMNS = 5
_MOST_ROWS = 24
_LEARNERS = {"sgd": "SGD", "normalised": "the normalised step", "min-norm": "the minimum-norm fit"}


def show(study: Study) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    for part in _parts(study):
        console.print(part, soft_wrap=isinstance(part, str))


def _parts(study: Study) -> Iterator[RenderableType]:
    scenario, names = study.file.scenario, [one_line(name) for name in study.file.names]
    yield from (one_line(line) for line in _setting(study, names))
    yield from (one_line(note) for note in study.file.notes)
    yield ""
    summary = Table.grid(padding=(0, 2))
    summary.add_column(style="bold", no_wrap=True)
    for label, text in _summary(study, names):
        summary.add_row(label, text)
    yield summary
    if study.exact:
        yield from ("", "Expected excess risk of each task", _stages(study.exact, scenario, names))
    if study.ranking:
        yield from _ranking(study.ranking, names)
    if study.points:
        is_covered = not scenario.variants or any(
            point["repaired_upper"] is not None for point in study.points
        )
        sides = ("lower", "upper") if is_covered else ()
        headings = [*study.questions.axes, "forgetting", *(f"repaired {side}" for side in sides)]
        rows = [
            [f"{point[name]:.10g}" for name in study.questions.axes]
            + ["diverges" if point["diverges"] else _figure(point["excess"], min(point["digits"], 6))]
            + [
                "withheld" if point[key] is None else _figure(point[key])
                for key in (f"repaired_{side}" for side in sides)
            ]
            for point in study.points
        ]
        yield from ("", "Sweep", _table(headings, rows))
        if is_covered and any(point["repaired_reason"] for point in study.points):
            plain = " and one pass of plain SGD" if any(task.options for task in scenario.tasks) else ""
            yield f"The repaired bounds need eta ≤ 1/R²{plain}."


def _setting(study: Study, names: list[str]) -> Iterator[str]:
    """A line for what all tasks share, then one for each task that has more to say."""
    scenario = study.file.scenario
    options = [_options(scenario, index) for index in range(len(names))]
    shared = [option for option in options[0] if all(option in own for own in options)]
    parts = [f"{len(names)} task{'s' * (len(names) > 1)}", f"d = {scenario.d:,}", *shared]
    parts.append(f"sigma = {scenario.sigma:g}")
    if not scenario.is_single_pass:
        parts.append(f"visits = {scenario.visits:,} in {scenario.order} order")
    yield f"{study.file.path}: {', '.join(parts)}"
    for name, own in zip(names, options, strict=True):
        if particular := [option for option in own if option not in shared]:
            yield f"  task {name}: {', '.join(particular)}"


def _options(scenario: Scenario, index: int) -> list[str]:
    training, written = scenario.training[index], (scenario.options | scenario.tasks[index].options)["eta"]
    if len(training.etas) == 1:
        eta = f"{training.etas[0]:g}"
    elif isinstance(written, str):
        eta = written
    else:
        sizes = [f"{size:g}" for size in training.etas]
        eta = f"[{', '.join(sizes if len(sizes) <= 4 else [*sizes[:2], '…', sizes[-1]])}]"
    options = [f"N = {training.N:,}", f"eta = {eta}"]
    for key in training.variants:
        if key != "a schedule":
            options.append(f"{key} = {getattr(training, key):,.15g}")
    return options


def _summary(study: Study, names: list[str]) -> Iterator[tuple[str, Text]]:
    if exact := study.exact:
        for index, limit in exact.diverging.items():
            yield (
                "Diverges",
                Text(f"SGD diverges on task {names[index]}: it needs eta ≤ {limit_text(limit)}", "bold red"),
            )
        yield "Forgetting", Text(_measured(exact.excess, exact.error, 10), "bold") + _precision(exact)
        yield "  bias", Text(_measured(exact.bias, exact.bias_errors[-1].mean(), 10))
        yield "  variance", Text(_measured(exact.variance, exact.variance_errors[-1].mean(), 10))
    else:
        yield "Forgetting", Text(f"no exact value: {study.why_no_exact}")
    if study.file.scenario.variants:
        yield "Bounds", Text(f"withheld: {study.bounds['repaired'].reason}", "dim")
    else:
        yield "Repaired bounds", _interval(study.bounds["repaired"], exact)
        yield "Printed bounds", _interval(study.bounds["printed"], exact)
    if simulation := study.simulation:
        asked = study.questions
        epochs = f", {asked.epochs} epochs" if asked.epochs > 1 else ""
        how = f"{asked.runs:,} runs of {_LEARNERS[asked.learner]}{epochs}"
        yield "Simulated", Text(f"{_figure(simulation.mean)} ± {_figure(simulation.stderr, 2)} ({how})")
        if warning := study.simulation_warning:
            yield "", Text(f"Do not trust this standard error: {warning}.", "yellow")
        if exact and not asked.simulates_one_pass:
            learner = "SGD on fresh samples" if study.file.scenario.variants else "one pass of plain SGD"
            yield "", Text(f"The other figures are for {learner}.", "dim")
    if best := study.best:
        yield "Best step size", Text(f"eta = {best.eta:.6g}, with forgetting {_figure(best.excess)}")
        stable = f"SGD is stable up to {limit_text(best.critical)}"
        yield "", Text(f"{best.note}; " * bool(best.note) + stable, "dim")


def _precision(exact: Forgetting) -> Text:
    if exact.excess < SMALLEST:
        return Text(f"  (or below {SMALLEST:g})", "dim")
    if exact.digits < 9 and math.isfinite(exact.excess):
        return Text(f"  (rounding leaves {exact.digits} reliable digits at this size)", "yellow")
    return Text()


def _interval(bounds: Bounds, exact: Forgetting | None) -> Text:
    if bounds.upper is None or bounds.digits is None or exact is None:
        return Text(f"withheld: {bounds.reason}", "dim")
    if bounds.lower is None:
        text = Text(f"at most {_figure(bounds.upper)}").append(f"  ({bounds.reason})", "dim")
    else:
        text = Text(f"{_figure(bounds.lower)} to {_figure(bounds.upper)}")
    if bounds.digits < 6:
        text.append(f"  (to {bounds.digits} digits)", "yellow")
    slack = exact.error + 10.0 ** -min(bounds.digits, 9) * exact.excess + SMALLEST
    if (bounds.lower or 0) > 2 * (exact.excess + slack):
        text.append("  the lower bound fails here", "red")
    elif (bounds.lower or 0) > exact.excess + slack:
        text.append("  the lower bound holds only for twice the forgetting", "yellow")
    if bounds.upper < exact.excess - slack:
        text.append("  the upper bound fails here", "red")
    return text


def _stages(exact: Forgetting, scenario: Scenario, names: list[str]) -> Table:
    table, errors = exact.table, exact.bias_errors + exact.variance_errors
    if len(names) > _MOST_COLUMNS:
        stages = {"at the start": [0] * len(names)}
        if scenario.order == "cyclic" and scenario.visits >= len(names):
            stages["once trained"] = list(range(1, len(names) + 1))
        stages["at the end"] = [-1] * len(names)
        places = [[(rows[index], index) for rows in stages.values()] for index in range(len(names))]
        rows = [
            [name, *(_measured(table[place], errors[place], 4) for place in own)]
            for name, own in zip(names, places, strict=True)
        ]
        return _table(["task", *stages], rows)
    labels = ["at the start", *(_after(scenario, visit, names) for visit in range(scenario.visits))]
    rows = [
        [
            label,
            *(_measured(*pair, 4) for pair in [*zip(row, error, strict=True), (row.mean(), error.mean())]),
        ]
        for label, row, error in zip(labels, table, errors, strict=True)
    ]
    return _table(["", *(f"task {name}" if name.isdigit() else name for name in names), "mean"], rows)


def _after(scenario: Scenario, visit: int, names: list[str]) -> str:
    if scenario.order == "random":
        return f"after visit {visit + 1:,}"
    cycle, index = divmod(visit, len(names))
    return f"after {names[index]}" + (f", cycle {cycle + 1:,}" if scenario.visits > len(names) else "")


def _ranking(ranking: Ranking, names: list[str]) -> Iterator[RenderableType]:
    count, given = len(ranking.orders), tuple(range(len(names)))
    yield ""
    if ranking.exhaustive:
        yield f"All {count:,} orders, least forgetting first"
    else:
        yield f"Heuristic: too many orders to rank. A local search tried {count:,}; a better one may exist."
    rows = [
        [
            f"{rank:,}",
            ", ".join(names[index] for index in order),
            _figure(excess),
            "as given" * (order == given),
        ]
        for rank, (order, excess) in enumerate(ranking.orders, 1)
    ]
    yield _table(
        ["rank", "order", "forgetting", ""], rows, keep=[order for order, _ in ranking.orders].index(given)
    )


def _table(headings: Iterable[str], rows: list[list[str]], *, keep: int = 0) -> Table:
    """A long table shows its ends, and the row to `keep`."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        table.add_column(Text(heading), justify="right", overflow="fold")
    shown = [place for place in range(len(rows)) if min(place, len(rows) - 1 - place) < _MOST_ROWS // 2]
    previous = -1
    for place in sorted({*shown, keep}):
        if place > previous + 1:
            table.add_row("…")
        table.add_row(*map(Text, rows[previous := place]))
    if len(rows) > _MOST_ROWS:
        table.caption = "--json gives every row."
    return table


def _measured(value: float, error: float, digits: int) -> str:
    """A number with no more digits than it has."""
    kept = digits_kept(value, error)
    if not kept and math.isfinite(value):
        return f"< {2 * (value + error):.0e}"
    return _figure(value, min(digits, kept))


def _figure(value: float, digits: int = 6) -> str:
    if not math.isfinite(value):
        return "overflows"
    return f"{value:.{digits}g}" if digits else "lost to rounding"
