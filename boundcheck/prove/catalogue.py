"""Every proof method and every lemma."""

from boundcheck.prove import matrices, methods, probability
from boundcheck.prove.arithmetic import arithmetic
from boundcheck.prove.goal import Goal
from boundcheck.prove.method import Method
from boundcheck.prove.obligations import defined
from boundcheck.prove.smt import elementary

METHODS = tuple(
    sorted(
        (arithmetic, *methods.METHODS, *matrices.METHODS, *probability.METHODS), key=lambda each: each.rank
    )
)
LEMMAS = (*elementary.LEMMAS, *methods.LEMMAS, *matrices.LEMMAS, *probability.LEMMAS)


def methods_for(goal: Goal) -> tuple[Method, ...]:
    return METHODS if goal.defined else (defined,)
