"""Shifting, reversing, splitting, regrouping or swapping a sum, so that it matches another in the goal."""

from collections.abc import Iterator
from itertools import permutations

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import is_comparison
from boundcheck.kernel.rules.rearranging import Rearrange
from boundcheck.kernel.smt.schemas import is_fold
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import at, is_scalar, parts_of, subscripted
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sizes import polynomial, tidy
from boundcheck.terms.term import Term

_MAX_SUMS = 4


def rearrange(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not is_comparison(goal.conclusion):
        return
    sums = [part for part in evaluated(goal.conclusion) if is_fold(part, ["sum"])][:_MAX_SUMS]
    done = {side for fact in goal.facts if fact.op == "eq" and fact.args[0].op == "sum" for side in fact.args}
    key = goal.fresh_index("i")
    pairs = (pair for pair in permutations(sums, 2) if pair[0] not in done)
    yield from map(Offer, dict.fromkeys(rule for pair in pairs for rule in _to_match(*pair, key)))


def _to_match(total: Term, other: Term, key: Term) -> Iterator[Rearrange]:
    (body, index, start, stop), (other_body, other_index, first, end) = total.args, other.args
    if tidy(stop - start) == tidy(end - first):
        if _slopes(total, key) != _slopes(other, key) and _owners(total) == _owners(other):
            yield Rearrange(total, "reverse")
        if tidy(start) != tidy(first):
            yield Rearrange(total, "shift", (first,))
    elif tidy(start) == tidy(first) and at(total, key) == at(other, key) and not is_scalar(total):
        yield Rearrange(total, "split", (end,))  # arithmetic splits sums of numbers by itself
    if other_body.op != "sum":
        return
    size = tidy(other_body.args[3] - other_body.args[2])
    if other_index not in size.free and tidy((end - first) * size) == tidy(stop - start):
        yield Rearrange(total, "regroup", (tidy(end - first), size))
    if body.op == "sum" and tidy(body.args[2]) == tidy(first):
        if index in body.args[3].free:
            yield Rearrange(total, "swap", (end,))
        elif tidy(body.args[3]) == tidy(end):
            yield Rearrange(total, "swap")


def _owners(total: Term) -> set[Term]:
    return {entry.args[0] for entry in subscripted(total)}


def _slopes(total: Term, key: Term) -> set[tuple[Term, bool]]:
    """Which way each subscript and exponent runs."""
    parts = (part for part in parts_of(at(total, key)) if part.op in ("item", "member", "pow"))
    slopes = ((part.args[0], polynomial(part.args[-1]).get((key,), 0)) for part in parts)
    return {(owner, slope > 0) for owner, slope in slopes if slope}
