"""Indexed families in `let`: plain ones become lists, and those defined by recursion become systems."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from boundcheck.language.expressions import Builder, enter_loop
from boundcheck.language.names import Names
from boundcheck.language.syntax import Node, Source, subtrees, tokens
from boundcheck.support.errors import InputError
from boundcheck.terms.binders import over
from boundcheck.terms.definitions import named
from boundcheck.terms.families import family_extent
from boundcheck.terms.guards import Range
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class Rule:
    """One entry of `let`, parsed."""

    key: Source
    head: Node
    source: Source
    body: Node

    @property
    def loops(self) -> list[Node]:
        return [part for part in subtrees(self.head) if part.data == "loop"]

    @property
    def targets(self) -> list[Node]:
        return [part for part in subtrees(self.head) if part.data != "loop"]

    def frame(self, names: Names) -> tuple[Builder, tuple[Term, ...], tuple[Range, ...]]:
        """A builder for the value, the target's subscripts, and the ranges of their indices."""
        builder, ranges = Builder(self.key, names), []
        for loop in self.loops:
            builder, index_range = enter_loop(builder, loop)
            ranges.append(index_range)
        target = tuple(map(builder.term, self.targets))
        return Builder(self.source, names, builder.local), target, tuple(ranges)


class ShapeUnknown(Exception):
    """A clause refers to a family whose shape no clause has given yet."""


@dataclass(frozen=True)
class FamilyView:
    """A family of a system. `owner` is the system from outside, and the family's symbol from inside."""

    name: str
    rules: Sequence[Rule]
    owner: Term | None
    like: Term | None = None  # stands for every member, in a trial that only looks for bad input

    @property
    def dimensions(self) -> int:
        return len(self.rules[0].targets)

    @property
    def starts_below_zero(self) -> bool:
        return any(rule.targets[0].data == "unary" for rule in self.rules)

    def member(self, *keys: Term) -> Term:
        if self.like is not None:
            return self.like
        if self.owner is None:
            raise ShapeUnknown
        if self.owner.op == "family":
            return Term("own", [self.owner, *keys])
        return Term("member", [self.owner, *keys], self.name)

    def as_list(self) -> Term:
        if self.owner is None or self.owner.op == "family" or self.dimensions > 1:
            raise InputError(f"the family '{self.name}' needs its {self.dimensions} subscript(s) here")
        return over("tabulate", lambda t: self.member(t), *family_extent(self.owner, self.name))


def recursive_group(
    name: str, rules: Mapping[str, Sequence[Rule]], needs: Callable[[str], set[str]]
) -> tuple[set[str], list[str]]:
    """The names defined together with this one, and those of them that need a system."""

    def reachable(start: str, through: Callable[[str], bool] = lambda _: True) -> set[str]:
        found: set[str] = set()
        frontier = [start]
        while frontier:
            fresh = {other for other in needs(frontier.pop()) if through(other)} - found
            found |= fresh
            frontier += fresh
        return found

    def is_simple(other: str) -> bool:
        (rule, *more) = rules[other]
        return not more and (rule.head.data != "member_key" or _is_table(rule))

    def needs_system(other: str) -> bool:
        is_family = rules[other][0].head.data == "member_key"
        return is_family and (not is_simple(other) or other in reachable(other, is_simple))

    group = {name} | {other for other in reachable(name) if name in reachable(other)}
    return group, [other for other in rules if other in group and needs_system(other)]


def _is_table(rule: Rule) -> bool:
    """Whether the key is `a[i] for i in range(...)`, which is just a list."""
    if len(rule.loops) != 1 or len(rule.targets) != 1:
        return False
    (loop,), (target,) = rule.loops, rule.targets
    over = subtrees(loop)[0]
    is_plain_range = over.data == "call" and tokens(over) == ["range"] and len(subtrees(over)) <= 2
    return is_plain_range and target.data == "name" and tokens(target) == tokens(loop)


def plain_family(name: str, rule: Rule, names: Names) -> Term:
    builder, _, (index_range,) = rule.frame(names)
    return named(name, Term("tabulate", [builder.term(rule.body), *index_range]))
