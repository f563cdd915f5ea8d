"""Rules for recurrences, which are written out: each member once, when first needed, without recursion."""

from collections.abc import Iterator

from boundcheck.conversion.polynomials import multiplied_out
from boundcheck.conversion.scope import (
    Scope,
    Value,
    integer,
    is_explicit,
    positions,
    require_room,
    rule,
)
from boundcheck.evaluate.recurrences import family_name
from boundcheck.support.signals import Undefined
from boundcheck.terms.families import clauses
from boundcheck.terms.term import Term

Key = tuple[str, tuple[int, ...]]


class _NeededFirst(Exception):
    """Unwinds a conversion that has met a member that is not converted yet."""

    def __init__(self, family: "_Members", key: Key) -> None:
        self.family, self.key = family, key


class _Members:
    def __init__(self, system: Term, scope: Scope) -> None:
        self.values: dict[Key, Value] = {}
        self._definitions: dict[Key, list[tuple[Term, Scope]]] = {}
        for clause in clauses(system):
            for inner in _instances(clause.ranges, scope.bind(dict.fromkeys(system.bound, self))):
                key = clause.name, tuple(integer(inner(place)) for place in clause.target)
                self._definitions.setdefault(key, []).append((clause.value, inner))
                require_room(len(self._definitions))

    def require_defined(self, key: Key) -> None:
        if (count := len(self._definitions.get(key, ()))) != 1:
            raise Undefined(f"{key[0]}{list(key[1])}, which {count} clauses define,")

    def convert(self, wanted: Key) -> None:
        waiting = {wanted: None}  # a stack
        while waiting:
            key = next(reversed(waiting))
            ((definition, scope),) = self._definitions[key]
            try:
                value = scope(definition)
            except _NeededFirst as need:
                if need.family is not self:
                    raise
                if need.key in waiting:
                    raise Undefined(f"{key[0]}{list(key[1])}, which depends on itself,") from None
                waiting[need.key] = None
                continue
            # A member that uses the one before it twice would otherwise double in length at each step.
            if is_explicit(value):
                value = value.applyfunc(multiplied_out)
            self.values[key] = value if value.is_Matrix else multiplied_out(value)
            del waiting[key]


def _instances(ranges: tuple[tuple[Term, Term, Term], ...], scope: Scope) -> Iterator[Scope]:
    if not ranges:
        yield scope
        return
    index, start, stop = ranges[0]
    for at in positions(scope(start), scope(stop)):
        yield from _instances(ranges[1:], scope.bind({index: at}))


@rule("member", "own")
def _member(term: Term, scope: Scope) -> Value:
    owner, *subscripts = term.args
    family = scope(owner)
    key = family_name(term), tuple(integer(scope(s)) for s in subscripts)
    family.require_defined(key)
    if key not in family.values:
        if term.op == "own":
            raise _NeededFirst(family, key)
        family.convert(key)
    return family.values[key]


@rule("system")
def _system(term: Term, scope: Scope) -> _Members:
    return _Members(term, scope)
