"""Every proof method and every lemma."""

from boundcheck.kernel.goal import Goal
from boundcheck.prove import arithmetic, matrices, methods, probability
from boundcheck.prove.method import Method
from boundcheck.prove.obligations import defined
from boundcheck.prove.smt import number_lemmas

METHODS = tuple(
    sorted(
        (*arithmetic.METHODS, *methods.METHODS, *matrices.METHODS, *probability.METHODS),
        key=lambda each: each.rank,
    )
)
LEMMAS = (*number_lemmas.LEMMAS, *methods.LEMMAS, *matrices.LEMMAS, *probability.LEMMAS)


def methods_for(goal: Goal) -> tuple[Method, ...]:
    return METHODS if goal.defined else (defined,)
