"""The values of recurrences. Each member is computed once, when first needed, and without recursion."""

from collections.abc import Iterator

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value, described
from boundcheck.support.signals import TooLarge, Undefined
from boundcheck.terms.families import Clause, clauses
from boundcheck.terms.term import Term

MAX_MEMBERS = 1_000_000
Key = tuple[str, tuple[float, ...]]  # 2.0 and 2 are the same key


def describe(key: Key) -> str:
    return f"{key[0]}[{', '.join(described(int(place)) for place in key[1])}]"


def family_name(member: Term) -> str:
    return member.name if member.op == "member" else member.args[0].name


class _NeededFirst(Exception):
    """Unwinds an evaluation that has met members that are not computed yet."""

    def __init__(self, family: "Members", keys: list[Key]) -> None:
        self.family, self.keys = family, keys


class Members:
    """The values of one system of recurrences."""

    def __init__(self, system: Term, frame: Frame) -> None:
        self._frame = frame.bind(dict.fromkeys(system.bound, self))
        self.values: dict[Key, Value] = {}
        self.clause_of: dict[Key, tuple[Clause, dict[Term, Value]]] = {}
        self.defined_twice: set[Key] = set()
        for clause in clauses(system):
            for bindings in self._instances(clause.ranges, {}):
                inner = self.frame_for(bindings)
                key = clause.name, tuple(map(inner.integer, clause.target))
                if self.clause_of.setdefault(key, (clause, bindings))[1] is not bindings:
                    self.defined_twice.add(key)
                if len(self.clause_of) > MAX_MEMBERS:
                    raise TooLarge(f"a recurrence with more than {MAX_MEMBERS:,} members")

    def frame_for(self, bindings: dict[Term, Value]) -> Frame:
        return self._frame.bind(bindings)

    def _instances(
        self, ranges: tuple[tuple[Term, Term, Term], ...], bindings: dict[Term, Value]
    ) -> Iterator[dict[Term, Value]]:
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

    def values_at(self, reader: Term, keys: list[Key]) -> list[Value]:
        """For a `member` or an `own`, whose clause is abandoned until those that it needs are computed."""
        if missing := [key for key in keys if key not in self.values]:
            if reader.op == "own":
                raise _NeededFirst(self, missing)
            self.compute(missing)
        return [self.values[key] for key in keys]

    def is_defined(self, key: Key) -> bool:
        return key in self.clause_of and key not in self.defined_twice

    def compute(self, keys: list[Key]) -> None:
        stack, waiting = keys[::-1], set[Key]()
        while stack:
            key = stack[-1]
            if key in self.values:
                waiting.discard(stack.pop())
                continue
            clause, bindings = self.clause_of[key]
            waiting.add(key)
            try:
                self.values[key] = self.frame_for(bindings)(clause.value)
            except _NeededFirst as need:
                if need.family is not self:
                    raise
                if not waiting.isdisjoint(need.keys):
                    raise Undefined(f"{describe(key)}, which depends on itself,") from None
                stack += need.keys[::-1]
