"""Real arithmetic, by Z3. Whatever is not polynomial is an unknown, of which it is told some facts."""

from collections.abc import Iterator
from functools import partial

from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Certificate, Method, Reduction
from boundcheck.prove.old_lemmas import Instance
from boundcheck.prove.smt.problem import Hypothesis, Problem
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import ZERO

_STEPS = 100_000
_LONG_STEPS = 800_000
_REPLAY_STEPS = 10 * _LONG_STEPS  # another version of Z3 may take another path


def entails(goal: Goal, meter: Meter) -> bool:
    """Whether a short try shows that the conclusion holds wherever it is defined."""
    try:
        return Problem(goal, meter).refute(_STEPS) is not None
    except TooLarge:
        return False


def is_contradictory(goal: Goal, meter: Meter) -> bool:
    """Whether a short try shows that the facts and the domains of the goal's variables cannot all hold."""
    return entails(Goal(goal.facts, ZERO < ZERO), meter)


def _reduction(used: list[Hypothesis]) -> Reduction:
    # Sorted, so that a stored step does not depend on the order in which the lemmas are offered.
    sources = (hypothesis.source for hypothesis in sorted(used, key=lambda hypothesis: hypothesis.label))
    instances = [source for source in sources if isinstance(source, Instance)]
    given = f", given {'; '.join(instance.label for instance in instances)}" if instances else ""
    return Reduction(
        f"Real arithmetic (Z3){given}.",
        lemmas=tuple(dict.fromkeys(instance.lemma.name for instance in instances)),
        certificate={"using": sorted({hypothesis.label for hypothesis in used})},
    )


def _recheck(goal: Goal, certificate: Certificate, meter: Meter) -> Reduction | None:
    used = Problem(goal, meter).refute(_REPLAY_STEPS, frozenset(certificate["using"]))
    return None if used is None else _reduction(used)


def _refutations(goal: Goal, meter: Meter, steps: int) -> Iterator[Reduction]:
    if compares_numbers(goal.conclusion) or goal.conclusion.op in ("or", "any"):
        problem = Problem(goal, meter)
        if (used := problem.refute(steps)) is not None:
            yield _reduction(problem.named({hypothesis.label for hypothesis in used}))


arithmetic = Method("arithmetic", 20, partial(_refutations, steps=_STEPS), _recheck)
long_arithmetic = Method("long-arithmetic", 95, partial(_refutations, steps=_LONG_STEPS), _recheck)
