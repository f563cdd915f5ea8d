"""Comparing averages by comparing what is averaged, and Jensen's inequality."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.moments.exact import exact_form
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.probability.outcomes import surely
from boundcheck.prove.probability.sides import has_average
from boundcheck.support.meter import Meter
from boundcheck.terms.guards import literal
from boundcheck.terms.means import average
from boundcheck.terms.parts import ONE, ZERO, is_scalar, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term, is_random

_LINEAR = ("add", "sub", "neg", "tr", "transpose")


@method("pointwise", rank=35)
def pointwise(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """What holds for every outcome holds on average."""
    if goal.conclusion.op in ("le", "eq") and has_average(goal.conclusion):
        left, right = map(_unaveraged, goal.conclusion.args)
        if left is not None and right is not None:
            sure = surely(goal, goal.conclusion.rebuilt(left, right))
            yield Reduction("It holds for every outcome.", (sure,))


def _unaveraged(term: Term) -> Term | None:
    """A random term whose mean this is, if this is linear in its P and E."""
    if term.op in ("P", "E"):
        return term.args[0] if term.op == "E" else Term("if", [term.args[0], ONE, ZERO])
    varying = [at for at, arg in enumerate(term.args) if has_average(arg)]
    if not varying:
        return term
    is_scaled = (
        varying == [0] if term.op in ("div", "sum") else term.op in ("mul", "inner") and len(varying) == 1
    )
    if not (is_scaled or term.op in _LINEAR):
        return None
    parts = [part for arg in term.args if (part := _unaveraged(arg)) is not None]
    return term.rebuilt(*parts) if len(parts) == len(term.args) else None


@method("jensen", rank=36)
def jensen(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    means = [part for part in evaluated(goal.conclusion) if part.op == "E" and is_random(part.args[0])]
    for position, mean in enumerate(
        mean for mean in means if is_scalar(mean) and mean.args[0].op != "random"
    ):
        meter.charge(5_000)
        for name, fact in _jensen_facts(mean):
            # A number stands for the mean, so that only the inequality is left to speak of it.
            as_number = {mean: goal.fresh_variable("mean")}
            given = replaced(~fact | goal.conclusion, as_number)
            yield Reduction(
                f"By Jensen's inequality, {fact}.", (goal.showing(given),), certificate={name: position}
            )


def _jensen_facts(mean: Term) -> Iterator[tuple[str, Term]]:
    body = mean.args[0]
    square = body.args[0] if body.op == "sqrt" else body**2
    # Left to itself, this would square its own result again and again.
    is_squared_twice = body.op == "pow" and body.args[0].op == "pow"
    if not is_squared_twice and exact_form(average("E", square)) is not None:
        yield "square", mean**2 <= average("E", square)
    is_even_power = body.op == "pow" and is_scalar(body.args[0]) and literal(body.args[1]) in (2, 4)
    if body.op in ("exp", "abs", "norm", "opnorm") or is_even_power:
        yield "convex", body.rebuilt(average("E", body.args[0]), *body.args[1:]) <= mean
