"""Long products of matrices or of operators."""

from collections.abc import Iterator
from itertools import product

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.products import FirstFactor, tails
from boundcheck.prove.matrices.reading import concerns_matrices
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.spelling import meaning


def first_factor(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Where one product in the conclusion is another without its first factor."""
    if not concerns_matrices(goal):
        return
    products = [part for part in evaluated(goal.conclusion) if part.op == "prod" and not is_scalar(part)]
    for longer, shorter in product(products, repeat=2):
        if longer != shorter and meaning(shorter) in map(meaning, tails(longer, goal)):
            yield Offer(FirstFactor(longer, shorter), cost=0)
            return
