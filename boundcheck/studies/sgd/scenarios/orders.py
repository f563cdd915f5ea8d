"""Which order of the tasks forgets least?"""

import math
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby, permutations

from boundcheck.studies.sgd.numerics.exact import excess_of_orders
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.variants import cost
from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Workers, gather

Order = tuple[int, ...]

MAX_RANKED_TASKS = 8
# About two minutes of one core, in the unit of `_cost_of_a_task`.
_BUDGET = 120.0


@dataclass(frozen=True)
class Ranking:
    """Orders of the task indices with their F, least first. Unless `exhaustive`, only those tried."""

    orders: list[tuple[Order, float]]
    exhaustive: bool


def rank_orders(scenario: Scenario, workers: Workers) -> Ranking:
    """Every order where that is affordable, and otherwise those on the way of a local search."""
    check_rankable(scenario)
    count = len(scenario.tasks)
    affordable = _BUDGET / _cost_of_a_task(scenario)
    # Plain orders share their beginnings, so all of them together train fewer than e·M! tasks.
    each = count if scenario.variants else math.e
    exhaustive = count <= 3 or (count <= MAX_RANKED_TASKS and each * math.factorial(count) <= affordable)
    if exhaustive:
        results = _evaluate(scenario, list(permutations(range(count))), workers)
    else:
        results = _search(scenario, int(affordable / 4 / count), workers)
    return Ranking(sorted(results.items(), key=lambda item: (item[1], item[0])), exhaustive)


def check_rankable(scenario: Scenario) -> None:
    if scenario.order == "random":
        raise InputError('--orders: with order = "random", every order of the tasks is the same scenario')
    if scenario.variants:
        least_tried = math.factorial(min(len(scenario.tasks), 3))
        cost.check_total("--orders", least_tried * cost.least_seconds(scenario))


def _cost_of_a_task(scenario: Scenario) -> float:
    """Roughly the seconds that training on one task takes. A formula, so that every machine agrees."""
    if scenario.variants:
        return cost.least_seconds(scenario) / len(scenario.tasks)
    return cost.closed_form_visit(scenario)


def _evaluate(scenario: Scenario, orders: list[Order], workers: Workers) -> dict[Order, float]:
    orders = sorted(orders)
    is_quick = len(orders) * len(scenario.tasks) * _cost_of_a_task(scenario) < 2
    by_first = (list(share) for _, share in groupby(orders, key=lambda order: order[0]))
    shares = [orders] if is_quick else list(by_first)
    values = chain.from_iterable(gather(partial(excess_of_orders, scenario), shares, workers))
    return dict(zip(orders, map(float, values), strict=True))


def _search(scenario: Scenario, allowance: int, workers: Workers) -> dict[Order, float]:
    """From the given order and those by trace, move one task at a time for as long as that helps."""
    given = tuple(range(len(scenario.tasks)))
    by_trace = tuple(sorted(given, key=lambda index: scenario.tasks[index].trace))
    results = _evaluate(scenario, list({given, by_trace, by_trace[::-1]}), workers)
    # The last places matter most, so they are filled first.
    places, unchanged = given[::-1], 0
    while unchanged < len(given) and len(results) < allowance:
        best = min(results, key=results.__getitem__)
        untried = [order for order in _moves_to(best, places[0]) if order not in results]
        if untried:
            results |= _evaluate(scenario, untried[: allowance - len(results)], workers)
        unchanged = unchanged + 1 if min(results.values()) == results[best] else 0
        places = (*places[1:], places[0])
    return results


def _moves_to(order: Order, place: int) -> list[Order]:
    """The orders made by moving one task to this place, or by exchanging it with the task there."""
    moves = set()
    for origin in range(len(order)):
        moved, exchanged = list(order), list(order)
        moved.insert(place, moved.pop(origin))
        exchanged[place], exchanged[origin] = order[origin], order[place]
        moves |= {tuple(moved), tuple(exchanged)}
    return sorted(moves)
