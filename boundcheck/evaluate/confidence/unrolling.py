"""Short recurrences and folds written out, so that rules for plain terms apply to them."""

from functools import reduce

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.recurrences import Key, Members
from boundcheck.moments.exact import exact_form
from boundcheck.support.signals import NoValue, TooLarge, Unsupported
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import MEANS, SYMBOLS, Term, is_random, number

_MOST_MEMBERS = 40
_DEEPEST = 150
_MOST_TERMS = 12
_JOINED_BY = {"sum": "add", "minimum": "min", "maximum": "max", "all": "and", "any": "or"}


def unrolled(body: Term, frame: Frame, known: frozenset[Term]) -> Term:
    """The body with the members that it names written out, or as it is if they are too many or not known."""
    members = [part for part in body.walk() if part.op == "member" and is_random(part)]
    if not members or any(symbol.op != "random" for part in members for symbol in part.free - known):
        return body
    try:
        systems = {system: _System(system, frame, known) for system in {part.args[0] for part in members}}
        values = {part: systems[part.args[0]].member(part.name, part.args[1:]) for part in members}
    except NoValue:
        return body
    written = substitute(body, values)
    return written if written.depth <= _DEEPEST else body


def with_means_apart(term: Term, frame: Frame, known: frozenset[Term]) -> Term:
    """Write out each short fold whose index a sampled mean depends on, so that each can be enclosed."""
    if term.op in (*MEANS, *SYMBOLS) or not any(map(_is_sampled, term.walk())):
        return term
    if not term.bound:
        return term.rebuilt(*(with_means_apart(part, frame, known) for part in term.args))
    if term.op not in _JOINED_BY:
        return term
    body, index, start, stop = term.args
    if not (stop - start).free <= known or not any(_is_sampled(p) and index in p.free for p in body.walk()):
        return term
    try:
        span = range(frame.integer(start), frame.integer(stop))
    except NoValue:  # a guard may keep it from being reached
        return term
    if not 0 < len(span) <= _MOST_TERMS:
        return term
    terms = (with_means_apart(substitute(body, {index: number(at)}), frame, known) for at in span)
    return reduce(lambda total, part: Term(_JOINED_BY[term.op], [total, part]), terms)


def _is_sampled(term: Term) -> bool:
    return term.op in MEANS and not is_random(term) and exact_form(term) is None


class _System:
    def __init__(self, system: Term, frame: Frame, known: frozenset[Term]) -> None:
        if any(part.op in MEANS and not part.free.isdisjoint(system.bound) for part in system.walk()):
            raise Unsupported("a mean of a member")
        self._frame, self._known = frame, known
        self._families, self._members = system.bound, Members(system, frame)
        self._values: dict[Key, Term] = {}
        self._visited = 0

    def member(self, name: str, subscripts: tuple[Term, ...]) -> Term:
        if not all(subscript.free <= self._known for subscript in subscripts):
            raise Unsupported("a subscript that is not known")
        key: Key = name, tuple(map(self._frame.integer, subscripts))
        if key not in self._values:
            self._members.require_defined(key)
            self._visited += 1
            if self._visited > _MOST_MEMBERS:
                raise TooLarge("a long recurrence")
            clause, indices = self._members.clause_of[key]
            step = substitute(clause.value, {index: number(int(at)) for index, at in indices.items()})
            self._frame.numbers.meter.charge(10 * step.size)
            earlier = [part for part in step.walk() if part.op == "own" and part.args[0] in self._families]
            values = {part: self.member(part.args[0].name, part.args[1:]) for part in earlier}
            self._values[key] = substitute(step, values)
        return self._values[key]
