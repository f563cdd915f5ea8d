"""The values of recurrences. Each member is computed once, when first needed, and without recursion."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value, described
from boundcheck.support.signals import TooLarge, Undefined
from boundcheck.terms.families import Clause, clauses
from boundcheck.terms.guards import Range
from boundcheck.terms.term import Term

MAX_MEMBERS = 1_000_000
Bindings = dict[Term, Value]
Key = tuple[str, tuple[float, ...]]  # 2.0 and 2 are the same key


def describe(key: Key) -> str:
    return f"{key[0]}[{', '.join(described(int(place)) for place in key[1])}]"


def family_name(member: Term) -> str:
    return member.name if member.op == "member" else member.args[0].name


@dataclass(eq=False)
class _NeededFirst(Exception):
    """Unwinds an evaluation that has met members that are not computed yet."""

    family: "OnDemand"
    keys: list[Key]


class OnDemand:
    """Members that are computed from one another, by a function of the key."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute, self._values = compute, dict[Key, Value]()

    def values_at(self, reader: Term, keys: list[Key]) -> list[Value]:
        """For a `member` or an `own`, whose clause is abandoned until those that it needs are computed."""
        missing = [key for key in keys if key not in self._values]
        if missing and reader.op == "own":
            raise _NeededFirst(self, missing)
        stack, waiting = missing[::-1], set[Key]()
        while stack:
            key = stack[-1]
            if key in self._values:
                waiting.discard(stack.pop())
                continue
            waiting.add(key)
            try:
                self._values[key] = self._compute(key)
            except _NeededFirst as need:
                if need.family is not self:
                    raise
                if not waiting.isdisjoint(need.keys):
                    raise Undefined(f"{describe(key)}, which depends on itself,") from None
                stack += need.keys[::-1]
        return [self._values[key] for key in keys]


class Members(OnDemand):
    """The values of one system of recurrences."""

    def __init__(self, system: Term, frame: Frame) -> None:
        super().__init__(self._value_of)
        self._frame = frame.bind(dict.fromkeys(system.bound, self))
        self.clause_of: dict[Key, tuple[Clause, Bindings]] = {}
        self.defined_twice: set[Key] = set()
        for clause in clauses(system):
            for bindings in self._instances(clause.ranges, {}):
                inner = self.frame_for(bindings)
                key = clause.name, tuple(map(inner.integer, clause.target))
                if self.clause_of.setdefault(key, (clause, bindings))[1] is not bindings:
                    self.defined_twice.add(key)
                if len(self.clause_of) > MAX_MEMBERS:
                    raise TooLarge(f"a recurrence with more than {MAX_MEMBERS:,} members")

    def frame_for(self, bindings: Bindings) -> Frame:
        return self._frame.bind(bindings)

    def _instances(self, ranges: tuple[Range, ...], bindings: Bindings) -> Iterator[Bindings]:
        if not ranges:
            yield bindings
            return
        (index, start, stop), inner = ranges[0], self.frame_for(bindings)
        for at in range(inner.integer(start), inner.integer(stop)):
            inner.numbers.meter.charge(5)
            yield from self._instances(ranges[1:], {**bindings, index: inner.numbers.number(at)})

    def require_defined(self, key: Key) -> None:
        if not self.is_defined(key):
            count = "two clauses define" if key in self.defined_twice else "no clause defines"
            raise Undefined(f"{describe(key)}, which {count},")

    def is_defined(self, key: Key) -> bool:
        return key in self.clause_of and key not in self.defined_twice

    def _value_of(self, key: Key) -> Value:
        clause, bindings = self.clause_of[key]
        return self.frame_for(bindings)(clause.value)
