"""The answers, for a person at a terminal."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from boundcheck.studies.sgd.numerics.eigenpairs import SMALLEST
from boundcheck.studies.sgd.numerics.exact import Forgetting, digits_kept
from boundcheck.studies.sgd.numerics.repaired import Bounds
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.stability import limit_text
from boundcheck.studies.sgd.scenarios.answers import Answers
from boundcheck.studies.sgd.scenarios.orders import Ranking
from boundcheck.studies.sgd.scenarios.sweeps import Point
from boundcheck.support.errors import one_line

_MOST_COLUMNS = 5
_MOST_ROWS = 24
_LEARNERS = {"sgd": "SGD", "normalised": "the normalised step", "min-norm": "the minimum-norm fit"}


def show(answers: Answers) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    for part in _parts(answers):
        console.print(part, soft_wrap=isinstance(part, str))


def _parts(answers: Answers) -> Iterator[RenderableType]:
    scenario, names = answers.file.scenario, [one_line(name) for name in answers.file.names]
    yield from (one_line(line) for line in _setting(answers, names))
    yield from (one_line(note) for note in answers.file.notes)
    yield ""
    summary = Table.grid(padding=(0, 2))
    summary.add_column(style="bold", no_wrap=True)
    for label, text in _summary(answers, names):
        summary.add_row(label, text)
    yield summary
    if answers.exact:
        yield from ("", "Expected excess risk of each task", _stages(answers.exact, scenario, names))
    if answers.ranking:
        yield from _ranking(answers.ranking, names)
    if answers.points:
        yield from _sweep(answers.points, list(answers.questions.axes), scenario)


def _sweep(points: list[Point], swept: list[str], scenario: Scenario) -> Iterator[RenderableType]:
    has_bounds = not scenario.variants or any(point["repaired_upper"] is not None for point in points)
    headings, rows = [*swept, "forgetting"], []
    if has_bounds:
        headings += ["repaired lower", "repaired upper"]
    for point in points:
        row = [f"{point[name]:.10g}" for name in swept]
        row.append("diverges" if point["diverges"] else _figure(point["excess"], min(point["digits"], 6)))
        if has_bounds:
            bounds = point["repaired_lower"], point["repaired_upper"]
            row += ["withheld" if bound is None else _figure(bound) for bound in bounds]
        rows.append(row)
    yield from ("", "Sweep", _table(headings, rows))
    if has_bounds and any(point["repaired_reason"] for point in points):
        plain = " and one pass of plain SGD" if any(task.options for task in scenario.tasks) else ""
        yield f"The repaired bounds need eta ≤ 1/R²{plain}."


def _setting(answers: Answers, names: list[str]) -> Iterator[str]:
    """A line for what all tasks share, then one for each task that has more to say."""
    scenario = answers.file.scenario
    options = [_options(scenario, index) for index in range(len(names))]
    shared = [option for option in options[0] if all(option in own for own in options)]
    parts = ["1 task" if len(names) == 1 else f"{len(names)} tasks", f"d = {scenario.d:,}", *shared]
    parts.append(f"sigma = {scenario.sigma:g}")
    if not scenario.is_single_pass:
        parts.append(f"visits = {scenario.visits:,} in {scenario.order} order")
    yield f"{answers.file.path}: {', '.join(parts)}"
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
    others = [f"{key} = {getattr(training, key):,.15g}" for key in training.variants if key != "a schedule"]
    return [f"N = {training.N:,}", f"eta = {eta}", *others]


def _summary(answers: Answers, names: list[str]) -> Iterator[tuple[str, Text]]:
    if exact := answers.exact:
        for index, limit in exact.diverging.items():
            warning = f"SGD diverges on task {names[index]}: it needs eta ≤ {limit_text(limit)}"
            yield "Diverges", Text(warning, "bold red")
        yield "Forgetting", Text(_measured(exact.excess, exact.error, 10), "bold") + _precision(exact)
        yield "  bias", Text(_measured(exact.bias, exact.bias_errors[-1].mean(), 10))
        yield "  variance", Text(_measured(exact.variance, exact.variance_errors[-1].mean(), 10))
    else:
        yield "Forgetting", Text(f"no exact value: {answers.why_no_exact}")
    if answers.file.scenario.variants:
        yield "Bounds", Text(f"withheld: {answers.bounds['repaired'].reason}", "dim")
    else:
        yield "Repaired bounds", _interval(answers.bounds["repaired"], exact)
        yield "Printed bounds", _interval(answers.bounds["printed"], exact)
    if simulation := answers.simulation:
        asked = answers.questions
        epochs = f", {asked.epochs} epochs" if asked.epochs > 1 else ""
        how = f"{asked.runs:,} runs of {_LEARNERS[asked.learner]}{epochs}"
        yield "Simulated", Text(f"{_figure(simulation.mean)} ± {_figure(simulation.stderr, 2)} ({how})")
        if doubt := answers.simulation_warning:
            yield "", Text(f"Do not trust this standard error: {doubt}.", "yellow")
        if exact and not asked.simulates_one_pass:
            learner = "SGD on fresh samples" if answers.file.scenario.variants else "one pass of plain SGD"
            yield "", Text(f"The other figures are for {learner}.", "dim")
    if best := answers.best:
        yield "Best step size", Text(f"eta = {best.eta:.6g}, with forgetting {_figure(best.excess)}")
        stable = f"SGD is stable up to {limit_text(best.critical)}"
        yield "", Text(f"{best.note}; {stable}" if best.note else stable, "dim")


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
        rows = [
            [name, *(_measured(table[when[k], k], errors[when[k], k], 4) for when in stages.values())]
            for k, name in enumerate(names)
        ]
        return _table(["task", *stages], rows)
    labels = ["at the start", *(_after(scenario, visit, names) for visit in range(scenario.visits))]
    table, errors = (np.column_stack([part, part.mean(axis=1)]) for part in (table, errors))
    rows = [
        [label, *(_measured(value, error, 4) for value, error in zip(table[m], errors[m], strict=True))]
        for m, label in enumerate(labels)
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
    rows, own = [], [order for order, _ in ranking.orders].index(given)
    for place, (order, excess) in enumerate(ranking.orders):
        listed = ", ".join(names[index] for index in order)
        rows.append([f"{place + 1:,}", listed, _figure(excess), "as given" if place == own else ""])
    yield _table(["rank", "order", "forgetting", ""], rows, keep=own)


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
        table.add_row(*map(Text, rows[place]))
        previous = place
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
