"""For each assumption, the variables that can be moved to meet it, where filtering would starve."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from boundcheck.evaluate.frame import Frame, instances
from boundcheck.operations.domains import has_coupled_entries
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sizes import extent, polynomial
from boundcheck.terms.sorts import List, Matrix, Scalar
from boundcheck.terms.term import Term

MOST_UNKNOWNS = 100  # entries of an array that is solved for
_MOST_ADJUSTABLES = 4


@dataclass(frozen=True)
class Adjustable:
    """A variable, or one entry of it, and how it is moved.

    value: a number is set. scale: an array is multiplied. shift: a matrix that is simply added to one
    side takes up the difference. linear: an array takes the least step that solves an equation.
    """

    place: Term
    kind: Literal["value", "scale", "shift", "linear"]
    sign: int = 0  # of the place in right − left, if it is simply added there

    @property
    def symbol(self) -> Term:
        return _root(self.place)

    def position(self, frame: Frame) -> tuple[int | slice, ...]:
        """Where the place is in the array of one value of its variable."""
        keys: list[int | slice] = []
        place = self.place
        while place.op != "variable":
            owner, *subscripts = place.args
            offsets = [frame.integer(key) - frame.integer(extent(owner)[0]) for key in subscripts]
            is_vector_entry = isinstance(owner.sort, Matrix) and len(offsets) == 1
            keys[:0] = [*offsets, 0] if is_vector_entry else offsets
            place = owner
        return tuple(keys)


@dataclass(frozen=True)
class Requirement:
    """One comparison among the assumptions, perhaps inside loops and behind guards."""

    condition: Term  # with its guards
    link: Term
    loops: tuple[Term, ...]
    adjustables: tuple[Adjustable, ...]

    def bindings(self, frame: Frame, depth: int = 0) -> Iterator[dict[Term, object]]:
        """The values of the loops' indices, in order."""
        if depth == len(self.loops):
            yield {loop.args[1]: frame(loop.args[1]) for loop in self.loops}
            return
        for inner in instances(self.loops[depth], frame):
            yield from self.bindings(inner, depth + 1)


def requirements(hypotheses: Sequence[Term], movable: Sequence[Term]) -> list[Requirement]:
    found: list[Requirement] = []
    comparisons = (part for hypothesis in hypotheses for part in _comparisons(hypothesis, ()))
    for condition, link, loops in comparisons:
        earlier = {symbol for requirement in found for symbol in requirement.link.free}
        if adjustables := _adjustables(link, loops, movable, earlier):
            found.append(Requirement(condition, link, loops, adjustables))
    return found


def _comparisons(statement: Term, loops: tuple[Term, ...]) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
    match statement:
        case Term("le" | "lt" | "eq"):
            yield statement, statement, loops
        case Term("and", parts):
            for part in parts:
                yield from _comparisons(part, loops)
        case Term("all", (body, *_)):
            yield from _comparisons(body, (*loops, statement))
        case Term("or", (*guards, last)):
            for condition, link, inner in _comparisons(last, loops):
                yield Term("or", [*guards, condition]), link, inner


def _root(place: Term) -> Term:
    return _root(place.args[0]) if place.op in ("item", "entry") else place


def _domain(place: Term) -> str:
    return element_domain(_root(place).args[0]).op


def _places(link: Term, fixed: set[Term]) -> Counter[Term]:
    """How often each variable, or entry at a subscript that is fixed for the batch, is used."""
    uses: Counter[Term] = Counter()
    for term in link.walk():
        for position, part in enumerate(term.args):
            is_owner = position == 0 and term.op in ("item", "entry") and _is_place(term, fixed)
            if _is_place(part, fixed) and not is_owner:
                uses[part] += 1
    return uses


def _is_place(term: Term, fixed: set[Term]) -> bool:
    if term.op in ("item", "entry"):
        return _is_place(term.args[0], fixed) and all(key.free <= fixed for key in term.args[1:])
    return term.op == "variable"


def _added(term: Term, sign: int = 1) -> Counter[Term]:
    """The summands of a sum, each with its net sign."""
    if term.op not in ("add", "sub", "neg"):
        return Counter({term: sign})
    total = _added(term.args[-1], sign if term.op == "add" else -sign)
    if term.op != "neg":
        total.update(_added(term.args[0], sign))
    return total


def _adjustables(
    link: Term, loops: tuple[Term, ...], movable: Sequence[Term], earlier: set[Term]
) -> tuple[Adjustable, ...]:
    counters = {loop.args[1] for loop in loops}
    fixed = {symbol for symbol in link.free if symbol not in movable}
    uses, summands = _places(link, fixed), _added(link.args[1] - link.args[0])
    places = [p for p in uses if _root(p) in movable and not has_coupled_entries(_domain(p))]

    def preference(place: Term) -> tuple[object, ...]:
        # In a loop the latest entry is set from those before it, so no step undoes an earlier one.
        subscript = polynomial(place.args[-1]) if place.op == "item" else {}
        lateness = (-subscript.get((), 0), -len(subscript))
        is_plain = abs(summands[place]) == 1 and uses[place] == 1
        in_loop = not counters.isdisjoint(place.free)
        order = -movable.index(_root(place))
        return not in_loop, in_loop and (order, lateness), not is_plain, _root(place) in earlier, order

    adjustables, seen = [], set()
    for place in sorted(places, key=preference):
        if not (loops and _root(place) in seen):
            seen.add(_root(place))
            adjustables += _ways(place, link, summands[place] if uses[place] == 1 else 0)
    return tuple(adjustables[: 2 if loops else _MOST_ADJUSTABLES])


def _ways(place: Term, link: Term, sign: int) -> list[Adjustable]:
    is_scalar_link = isinstance(link.args[0].sort, Scalar)
    is_one_number = is_scalar_link or link.op != "eq"  # an order of matrices goes by its least eigenvalue
    if isinstance(place.sort, Scalar):
        return [Adjustable(place, "value" if is_one_number else "linear", sign if is_scalar_link else 0)]
    if _domain(place) == "int":
        return []
    shift = [Adjustable(place, "shift", sign)] if abs(sign) == 1 and not isinstance(place.sort, List) else []
    linear = [Adjustable(place, "linear")] if link.op == "eq" and not shift else []
    scale = [Adjustable(place, "scale")] if is_one_number else []
    return shift + linear + scale
