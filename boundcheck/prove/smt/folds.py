"""What the solver is told of sums, products, extremes, quantifiers and recurrences.

These follow from the definitions alone. Ranges are half-open, and empty if reversed, so each has its guards.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, product
from operator import add, mul

from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.algebra.ranges import Ranges
from boundcheck.kernel.recurrences import rules_for
from boundcheck.terms.binders import index
from boundcheck.terms.logic import both, equal, implies, negation, within
from boundcheck.terms.matching import matching_keys
from boundcheck.terms.parts import ONE, ZERO, at
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_PROBE = index("#probe")
_MAX_SHIFT = 3
_MAX_KEYS = 6


def is_fold(atom: Term, ops: Sequence[str] = ("sum", "prod", "minimum", "maximum", "all")) -> bool:
    return atom.op in ops and atom.args[2].sort == atom.args[3].sort == INTEGER


def alone(atom: Term, witness: Term) -> Iterator[Term]:
    """What holds of one fold. The witness is a new index, for a term that is known only to exist."""
    body, counter, start, stop = atom.args
    there = both(within(witness, start, stop))
    match atom.op:
        case "sum" | "prod":
            yield (start < stop) | equal(atom, ZERO if atom.op == "sum" else ONE)
            if atom.op == "prod" and counter not in body.free:
                yield implies([start <= stop], equal(atom, body ** (stop - start)))
        case "minimum" | "maximum":
            yield implies([start < stop], there & equal(atom, at(atom, witness)))
        case "all":
            yield atom | there & negation(at(atom, witness))


def at_keys(atom: Term, entries: Sequence[Term], indices: Sequence[Term], ranges: Ranges) -> Iterator[Term]:
    """What a fold says of its terms at the subscripts that occur elsewhere."""
    _, _, start, stop = atom.args
    keys = matching_keys(atom, entries)
    if atom.op in ("sum", "prod"):
        inner, body = ranges.inside(atom)
        keys = keys if atom.op == "sum" and inner(body).nonnegative else []
    elif not keys:
        keys = [*indices, simplified(stop - 1), start]
    for key in keys[:_MAX_KEYS]:
        in_range, term = within(key, start, stop), at(atom, key)
        if all(ranges.decides(bound) is not False for bound in in_range):
            said = (
                ~atom | term if atom.op == "all" else atom <= term if atom.op == "minimum" else term <= atom
            )
            yield implies(in_range, said)


def in_pairs(atoms: Sequence[Term], ranges: Ranges) -> Iterator[Term]:
    """Relations between folds of the same terms over different ranges."""
    for one, other in combinations(atoms, 2):
        if one.op == other.op and (shift := _shift(one, other)) is not None:
            start, stop = (simplified(end + shift) for end in other.args[2:])
            yield from _same_terms(one, other, start, stop, ranges)
    for total, extreme in product(atoms, repeat=2):
        is_pair = (
            total.op == "sum" and extreme.op in ("minimum", "maximum") and total.args[2:] == extreme.args[2:]
        )
        if is_pair and _shift(total, extreme) == 0:
            count = total.args[3] - total.args[2]
            yield implies(
                [count > 0], count * extreme <= total if extreme.op == "minimum" else total <= count * extreme
            )
    for whole in atoms:
        alike = [
            atom
            for atom in atoms
            if atom.op == whole.op == "sum" and atom != whole and _shift(atom, whole) == 0
        ]
        for head, tail in ((a, b) for a in alike for b in alike if a.args[3] == b.args[2]):
            if (head.args[2], tail.args[3]) == whole.args[2:]:
                yield implies(
                    [part.args[2] <= part.args[3] for part in (head, tail)], equal(whole, head + tail)
                )


def _shift(one: Term, other: Term) -> Term | int | None:
    """An s for which the other's term at k is the first one's at k + s."""
    target = normal(at(other, _PROBE))
    nearby = sorted(range(-_MAX_SHIFT, _MAX_SHIFT + 1), key=abs)
    shifts: list[Term | int] = [*nearby, simplified(one.args[2] - other.args[2])]
    return next((shift for shift in shifts if normal(at(one, _PROBE + shift)) == target), None)


def _same_terms(one: Term, other: Term, start: Term, stop: Term, ranges: Ranges) -> Iterator[Term]:
    """The other fold runs over the first one's terms from `start` to `stop`."""
    _, _, low, high = one.args
    gaps = [normal(start - low).constant, normal(high - stop).constant]
    if one.op in ("sum", "prod") and all(gap is not None and abs(gap) <= _MAX_SHIFT for gap in gaps):
        before, after = (int(gap or 0) for gap in gaps)
        ours = [*(low + k for k in range(before)), *(stop + k for k in range(after))]
        theirs = [*(start + k for k in range(-before)), *(high + k for k in range(-after))]
        combine = add if one.op == "sum" else mul
        left, right = (
            reduce(combine, [at(one, key) for key in keys], fold)
            for fold, keys in ((one, theirs), (other, ours))
        )
        yield implies([low <= high, start <= stop], equal(left, right))
        return
    for small, large, inside in (
        (other, one, [low <= start, stop <= high]),
        (one, other, [start <= low, high <= stop]),
    ):
        inner, body = ranges.inside(large)
        if one.op == "sum" and inner(body).nonnegative:
            yield implies(inside, small <= large)
        elif one.op in ("minimum", "maximum"):
            nonempty = small.args[2] < small.args[3]
            yield implies([nonempty, *inside], small <= large if one.op == "maximum" else large <= small)


def unfolded(member: Term, ranges: Ranges, *, surely: bool) -> Iterator[Term]:
    """The clauses that may define a member of a recurrence, or with `surely` the one that is known to."""
    key = member.args[1]
    for rule in rules_for(member):
        covers = rule.covers(key)
        if ranges.holds(covers) or not (surely or ranges.holds(negation(covers))):
            yield implies([covers], equal(member, rule.value_at(key)))


def of_vector(symbol: Term) -> Iterator[Term]:
    """The equation that puts a vector on the simplex or the sphere."""
    if symbol.op == "variable" and (domain := symbol.args[0]).op in ("simplex", "unit"):
        entry = Term("item", [symbol, _PROBE])
        total = Term("sum", [entry if domain.op == "simplex" else entry**2, _PROBE, ZERO, domain.args[0]])
        yield equal(simplified(total), ONE)
