"""The evaluator for P and E, which takes the best method that applies."""

import numpy as np

from boundcheck.evaluate.draws import NeedsSampling
from boundcheck.evaluate.frame import Frame, evaluates
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.cells import probability_by_cells
from boundcheck.evaluate.probability.confidence import enclosure
from boundcheck.evaluate.probability.divergence import require_value
from boundcheck.evaluate.probability.enumeration import enumerated
from boundcheck.evaluate.probability.forms import FormDoesNotApply, Unmet, admit
from boundcheck.evaluate.probability.monte_carlo import sample_mean
from boundcheck.evaluate.probability.outcomes import outcome_value
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.evaluate.structure import lifted
from boundcheck.moments.exact import exact_form
from boundcheck.operations.laws import law_conditions
from boundcheck.support.signals import NoValue
from boundcheck.terms.means import frozen
from boundcheck.terms.requirements import whatever_is_drawn
from boundcheck.terms.sorts import rank
from boundcheck.terms.term import Term, is_random, randoms
from boundcheck.terms.text import Place


@evaluates("P", "E")
def _average(term: Term, frame: Frame) -> Value:
    if not term.bound:
        return outcome_value(term, frame)
    if is_random(term):
        closed, draws = frozen(term, randoms(term))
        return frame.bind({variable: frame(symbol) for variable, symbol in draws.items()})(closed)
    valid = admit([each for symbol in term.bound for each in law_conditions(symbol.args[0])], frame)
    if not np.any(valid):
        return np.full(frame.shape(term.sort), np.nan)
    value = _by_best_method(term, frame)
    return value if np.all(valid) else np.where(lifted(valid, rank(term.sort)), value, np.nan)


def _by_best_method(term: Term, frame: Frame) -> Value:
    if (form := exact_form(term)) is not None:
        try:
            return frame(form)
        except FormDoesNotApply:
            pass
        except NoValue as failure:
            # A reader knows the term as it was written, and not the parts of its exact form.
            if failure.place not in map(Place, term.walk()):
                failure.place = Place(term)
            raise
    for method in (probability_by_cells, enumerated):
        if (value := method(term, frame)) is not None:
            return value
    numbers = frame.numbers
    if isinstance(numbers, Balls):  # a sample shows such a fault only as a point that floats cannot decide
        admit(whatever_is_drawn(term.args[0]), frame, failure=Unmet)
        require_value(term, frame)
    if numbers.draws is None or not (numbers.batched or isinstance(numbers, Balls)):
        raise NeedsSampling("a sample, since no exact law is known,")
    numbers.draws.used = True
    return (sample_mean if numbers.batched else enclosure)(term, frame, numbers.draws)
