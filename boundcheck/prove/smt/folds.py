"""Which schemas about sums, products, extremes, quantifiers and recurrences are worth offering.

Some may not apply, and the kernel's own check weeds those out.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.algebra.ranges import Ranges
from boundcheck.kernel.recurrences import equations_for
from boundcheck.kernel.smt import schemas
from boundcheck.kernel.smt.schemas import EXTREMES, MAX_SHIFT, SchemaAt, is_shifted
from boundcheck.terms.logic import equal, negation, within
from boundcheck.terms.matching import matching_keys
from boundcheck.terms.parts import ZERO
from boundcheck.terms.term import Term, number

_MAX_KEYS = 6
_NEARBY = [number(shift) for shift in sorted(range(-MAX_SHIFT, MAX_SHIFT + 1), key=abs)]


def alone(fold: Term, new_index: Term) -> list[SchemaAt]:
    if fold.op in ("sum", "prod"):
        return [schemas.empty(fold), schemas.equal_factors(fold)]
    return [schemas.witness(fold, new_index)]


def at_keys(
    fold: Term, entries: Sequence[Term], indices: Sequence[Term], ranges: Ranges
) -> Iterator[SchemaAt]:
    """What a fold says of its terms at the subscripts that occur elsewhere."""
    _, _, start, stop = fold.args
    keys = matching_keys(fold, entries)
    if not keys and fold.op != "sum":
        keys = [*indices, simplified(stop - 1), start]
    for key in keys[:_MAX_KEYS]:
        if all(ranges.decides(bound) is not False for bound in within(key, start, stop)):
            yield schemas.one_term(fold, key)


def in_pairs(folds: Sequence[Term]) -> Iterator[SchemaAt]:
    """Relations between folds of the same terms."""
    for one, other in combinations(folds, 2):
        if one.op == other.op and (shift := _shift(other, one)) is not None:
            if one.op not in EXTREMES and _is_near(other, one, shift):
                yield schemas.nearby_ranges(other, one, shift)
            else:
                yield schemas.nested_ranges(other, one, shift)
                yield schemas.nested_ranges(one, other, simplified(-shift))
    sums = [fold for fold in folds if fold.op == "sum"]
    yield from (schemas.mean(total, fold) for total in sums for fold in folds if fold.op in EXTREMES)
    for whole in sums:
        alike = [part for part in sums if part != whole and is_shifted(part, whole, ZERO)]
        yield from (schemas.adjacent_ranges(whole, head, tail) for head, tail in permutations(alike, 2))


def _shift(fold: Term, other: Term) -> Term | None:
    """An s for which the first one's term at k is the other's at k + s."""
    (_, _, start, _), (_, _, other_start, _) = fold.args, other.args
    return next((s for s in (*_NEARBY, simplified(other_start - start)) if is_shifted(fold, other, s)), None)


def _is_near(fold: Term, other: Term, shift: Term) -> bool:
    pairs = zip(fold.args[2:], other.args[2:], strict=True)
    gaps = [normal(end + shift - other_end).constant for end, other_end in pairs]
    return all(gap is not None and abs(gap) <= MAX_SHIFT for gap in gaps)


def unfolded(member: Term, ranges: Ranges, *, surely: bool) -> Iterator[SchemaAt]:
    """The clauses that may define a member of a recurrence, or with `surely` the one that is known to."""
    for equation in equations_for(member):
        covered = equation.covers(*member.args[1:])
        if ranges.holds(covered) or not (surely or ranges.holds(negation(covered))):
            yield schemas.clause(member, covered)


def at_equal_subscripts(atoms: Sequence[Term], ranges: Ranges) -> Iterator[SchemaAt]:
    entries = [atom for atom in atoms if atom.op in ("item", "member", "factorial")]
    for one, other in combinations(entries, 2):
        is_alike = (one.op, one.data, one.args[:-1]) == (other.op, other.data, other.args[:-1])
        if is_alike and ranges.decides(equal(one.args[-1], other.args[-1])) is not False:
            yield schemas.equal_subscripts(one, other)


def of_vector(symbol: Term) -> Iterator[Term]:
    """The equation that puts a vector on the simplex or the sphere, as `schemas.unit_total` states it."""
    if symbol.op == "variable" and symbol.args[0].op in ("simplex", "unit"):
        yield schemas.unit_total(symbol).statement(Ranges(()))
