"""A statement without variables. It is evaluated rigorously, or sampled if it has no exact law."""

import math

from boundcheck.evaluate.floats.logic import TIE
from boundcheck.search.exact.judging import CERTIFYING, Counterexample, Judge
from boundcheck.search.sample.explorer import Explorer
from boundcheck.search.sample.tally import Standing
from boundcheck.support.signals import NoValue

_SAMPLING_WORK = 400_000
_PILOT_DRAWS, _MOST_DRAWS = 500, 1_000_000
_STANDARD_ERRORS = 4
_FAR_APART = 0.2  # estimates that cross by this margin are no tie


def decide_closed(explorer: Explorer, judge: Judge) -> Counterexample | None:
    point = dict(judge.problem.constants)
    found = judge.decide(point, 4 * CERTIFYING)
    if found or judge.confirmed or judge.undecided or judge.undefined is not None:
        return found
    try:
        return _by_sampling(explorer, judge)
    except NoValue as failure:
        judge.obstacle = f"it needs {failure}"
    return None


def _by_sampling(explorer: Explorer, judge: Judge) -> Counterexample | None:
    point, meter = dict(judge.problem.constants), judge.meter
    before = meter.spent
    (pilot,) = judge.estimates([point], draws=_PILOT_DRAWS)
    cost = (1 + meter.spent - before) / _PILOT_DRAWS
    if pilot < 0 and (found := judge.by_sampling(point)):
        return found
    landscape = explorer.landscape({})
    affordable = min(_MOST_DRAWS, max(_PILOT_DRAWS, _SAMPLING_WORK / cost))
    unit = 10 ** int(math.log10(affordable))
    draws = landscape.draws.count = int(affordable // unit * unit)
    batch = landscape.assess(landscape.propose(1), checks_noise=False)
    margin = float(batch.margin[0])
    if -TIE < margin < 0 and not judge.doubt and (found := judge.by_sampling(point, seen_in=draws)):
        return found
    is_tied = margin < _STANDARD_ERRORS / math.sqrt(draws) or margin == TIE
    if math.isnan(margin):
        judge.obstacle = "a mean or a probability in it could not be estimated"
        judge.ledger.refusal = landscape.draws.refusal
    elif judge.problem.is_strict and is_tied and margin != TIE:
        judge.open_tie = f"{draws:,} draws cannot tell its sides apart, and it is false if they are equal"
    elif -TIE < margin < -_FAR_APART:
        judge.open_tie = f"{draws:,} draws find it false, but they are too few to refute it"
    elif not judge.doubt:
        rows = {Standing.HELD: batch.admissible & (not is_tied), Standing.TIED: batch.admissible & is_tied}
        judge.ledger.count(batch.frame, batch.margin, rows, is_random=False)
    return None
