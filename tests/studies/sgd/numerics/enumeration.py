"""Every possible run of a variant of SGD on tiny data sets, in fractions.

No moment is used: the weights are followed through each draw of task, source, row and label noise ±σ.
"""

from collections import defaultdict
from fractions import Fraction
from itertools import product

import numpy as np

from tests.studies.sgd.numerics.rational import exact


def risks(tasks, *, w0, sigma=0, order="cyclic", visits=None, **shared):
    """Entry [v, k] is the expected risk of task k after v visits. A task is a dict of its arguments."""
    tasks = [{"batch": 1, "l2": 0, "average_last": 1, "replay": 0} | shared | task for task in tasks]
    outcomes = {((), tuple(exact(w0))): Fraction(1)}
    table = [_risks(tasks, outcomes)]
    for visit in range(visits or len(tasks)):
        choices = range(len(tasks)) if order == "random" else [visit % len(tasks)]
        after = defaultdict(Fraction)
        for ((history, w), chance), index in product(outcomes.items(), choices):
            for end, share in _visit(tasks, index, history, np.array(w), exact(sigma)):
                after[(*history, index), end] += chance * share / len(choices)
        outcomes = after
        table.append(_risks(tasks, outcomes))
    return np.array(table)


def _visit(tasks, index, history, start, sigma):
    task = tasks[index]
    replay = exact(task["replay"]) if history else 0
    samples = [
        (
            x,
            x @ exact(tasks[source]["w_star"]) + noise,
            share / len(tasks[source]["data"]) / len({sigma, -sigma}),
        )
        for source, share in [
            (index, Fraction(1) - replay),
            *((past, replay / len(history)) for past in history),
        ]
        for x in exact(tasks[source]["data"])
        for noise in {sigma, -sigma}
        if share
    ]
    paths = [([start], Fraction(1))]
    for eta in np.broadcast_to(exact(task["eta"]), task["N"]):
        longer = []
        for (path, chance), batch in product(paths, product(samples, repeat=task["batch"])):
            w = path[-1]
            gradient = sum(x * (x @ w - y) for x, y, _ in batch) / len(batch) + exact(task["l2"]) * (
                w - start
            )
            longer.append(([*path, w - eta * gradient], chance * np.prod([share for *_, share in batch])))
        paths = longer
    tail = task["average_last"]
    return [(tuple(sum(path[-tail:]) / tail), chance) for path, chance in paths]


def _risks(tasks, outcomes):
    weights, chances = np.array([w for _, w in outcomes]), np.array(list(outcomes.values()))
    residuals = [(weights - exact(task["w_star"])) @ exact(task["data"]).T for task in tasks]
    return [chances @ (residual**2).sum(axis=1) / residual.shape[1] / 2 for residual in residuals]
