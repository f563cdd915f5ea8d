"""A goal as a statement about a few quantities, whatever large terms those are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.generalise import Generalise
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.domains import everything, unbounded
from boundcheck.terms.parts import ZERO, is_scalar, parts_of
from boundcheck.terms.sorts import INTEGER, TRUTH, Matrix, Scalar
from boundcheck.terms.term import SYMBOLS, Term

_SMALL = 8  # parts: such a term is left as it is
_SMALL_FACT = 60
_ARITHMETIC = ("add", "sub", "neg", "mul", "div")


@lru_cache(maxsize=50_000)
def part_count(term: Term) -> int:
    return len(parts_of(term))


def abstractions(goal: Goal, lemmas: Sequence[Term]) -> Iterator[Generalise]:
    """The coarsest first. `lemmas` are the facts that were added for the sake of this goal."""
    seen = set()
    shared = set(parts_of(goal.conclusion, *lemmas))
    related = [
        fact
        for fact in goal.facts
        if fact in lemmas
        or part_count(fact) <= _SMALL_FACT
        or any(_is_large(p) and p in shared for p in parts_of(fact))
    ]
    statements = [goal.conclusion, *related]
    for values in (_repeated(goal, statements), _operands(goal, statements)):
        if values and frozenset(values) not in seen:
            seen.add(frozenset(values))
            named = ((f"u{count}", _domain(value, goal), value) for count, value in enumerate(values, 1))
            yield Generalise(tuple(named), tuple(related))


def _is_large(term: Term) -> bool:
    return term.size > _SMALL and isinstance(term.sort, Scalar | Matrix) and part_count(term) > _SMALL


def _may_be_named(term: Term, goal: Goal) -> bool:
    return _is_large(term) and term.free <= set(goal.symbols) and term in set(goal.evaluated())


def _repeated(goal: Goal, statements: list[Term]) -> list[Term]:
    """The largest terms that occur twice, or else cannot be taken apart by arithmetic.

    One that holds another of them is opened, since the two are then related.
    """
    opened: set[Term] = set()
    while True:
        values = _outermost(goal, statements, opened)
        holding = {
            value for value in values if value.op in _ARITHMETIC and not _leaves(value).isdisjoint(values)
        }
        if not holding:
            return values
        opened |= holding


def _outermost(goal: Goal, statements: list[Term], opened: set[Term]) -> list[Term]:
    counts = Counter[Term](statements)
    values = []
    for part in sorted(parts_of(*statements), key=lambda part: -part.depth):
        if not counts[part] or part.op in (*SYMBOLS, "system"):
            continue
        is_whole = part not in opened and (counts[part] > 1 or not _is_structure(part))
        if is_whole and _may_be_named(part, goal):
            values.append(part)
        else:
            counts.update(part.args)
    return values


def _is_structure(term: Term) -> bool:
    return term.op in _ARITHMETIC or term.sort == TRUTH or (not term.bound and term.op != "member")


@lru_cache(maxsize=10_000)
def _leaves(term: Term) -> frozenset[Term]:
    """What arithmetic reaches inside it."""
    return frozenset(term.args).union(*(_leaves(part) for part in term.args if part.op in _ARITHMETIC))


def _operands(goal: Goal, statements: list[Term]) -> list[Term]:
    """What is left once all the arithmetic of numbers, and the sums of matrices, are written out."""
    values, seen, waiting = [], set(), statements[::-1]
    while waiting:
        if (part := waiting.pop()) in seen or part.op in (*SYMBOLS, "system"):
            continue
        seen.add(part)
        is_linear = part.op in _ARITHMETIC and (part.op != "mul" or any(map(is_scalar, part.args)))
        if not is_linear and _may_be_named(part, goal):
            values.append(part)
        else:
            waiting += part.args[::-1]
    return values


def _domain(value: Term, goal: Goal) -> Term:
    """With the sign or the symmetry that the value has by its form."""
    if isinstance(value.sort, Matrix):
        return Term("sym", [value.sort.rows]) if is_symmetric(value) else everything(value.sort)
    kind = "int" if value.sort == INTEGER else "real"
    for bracket, sign in (("(", value > 0), ("[", value >= 0)):
        if goal.ranges.holds(sign):
            return Term(kind, [ZERO, Term("inf")], f"{bracket})")
    return unbounded(kind)
