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
from boundcheck.evaluate.recurrences import Key, OnDemand, describe, family_name
from boundcheck.support.signals import Undefined
from boundcheck.terms.families import clauses
from boundcheck.terms.guards import Range
from boundcheck.terms.term import Term


class _Members(OnDemand):
    def __init__(self, system: Term, scope: Scope) -> None:
        super().__init__(self._converted)
        self._definitions: dict[Key, list[tuple[Term, Scope]]] = {}
        for clause in clauses(system):
            for inner in _instances(clause.ranges, scope.bind(dict.fromkeys(system.bound, self))):
                key: Key = clause.name, tuple(integer(inner(place)) for place in clause.target)
                self._definitions.setdefault(key, []).append((clause.value, inner))
                require_room(len(self._definitions))

    def require_defined(self, key: Key) -> None:
        if (count := len(self._definitions.get(key, ()))) != 1:
            raise Undefined(f"{describe(key)}, which {count} clauses define,")

    def _converted(self, key: Key) -> Value:
        ((definition, scope),) = self._definitions[key]
        # A member that uses the one before it twice would otherwise double in length at each step.
        if is_explicit(value := scope(definition)):
            return value.applyfunc(multiplied_out)
        return value if value.is_Matrix else multiplied_out(value)


def _instances(ranges: tuple[Range, ...], scope: Scope) -> Iterator[Scope]:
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
    return family.values_at(term, [key])[0]


rule("system")(_Members)
