"""Indexed families in `let`: plain ones become lists, and those defined by recursion become systems."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from boundcheck.errors import InputError
from boundcheck.language.expressions import Builder, Meaning, Names, Range
from boundcheck.language.recurrence_checks import require_well_founded
from boundcheck.language.syntax import Node, Source, subtrees, tokens
from boundcheck.symbolic.binders import named, over
from boundcheck.symbolic.domains import everything
from boundcheck.symbolic.families import Clause, family_extent
from boundcheck.symbolic.sizes import tidy
from boundcheck.symbolic.sorts import ShapeError
from boundcheck.symbolic.term import Term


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
            builder, index_range = builder.loop(loop)
            ranges.append(index_range)
        return (
            Builder(self.source, names, builder.local),
            tuple(map(builder.term, self.targets)),
            tuple(ranges),
        )


class _ShapeUnknown(Exception):
    """A clause refers to a family whose shape no clause has settled yet."""


@dataclass(frozen=True)
class FamilyView:
    """A family of a system. `owner` is the system from outside, and the family's symbol from inside."""

    name: str
    rules: Sequence[Rule]
    owner: Term | None

    @property
    def dimensions(self) -> int:
        return len(self.rules[0].targets)

    @property
    def starts_below_zero(self) -> bool:
        return any(rule.targets[0].data == "unary" for rule in self.rules)

    def member(self, *keys: Term) -> Term:
        if self.owner is None:
            raise _ShapeUnknown
        is_inside = self.owner.op == "family"
        return (
            Term("own", [self.owner, *keys]) if is_inside else Term("member", [self.owner, *keys], self.name)
        )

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


def build_system(
    families: Mapping[str, Sequence[Rule]], scope: Callable[[Mapping[str, Meaning]], Names]
) -> Term:
    """Build the clauses, those that settle a family's shape first."""
    symbols: dict[str, Term] = {}
    order = [(name, rule) for name, rules in families.items() for rule in rules]
    built: dict[int, Clause] = {}
    while len(built) < len(order):
        before = len(built)
        for position, (name, rule) in enumerate(order):
            names = scope(
                {other: FamilyView(other, rules, symbols.get(other)) for other, rules in families.items()}
            )
            if position not in built and (clause := _clause(name, rule, names)):
                symbols.setdefault(name, Term("family", [everything(clause.value.sort)], name))
                _require_same_form(clause, rule, families[name][0], symbols[name])
                built[position] = clause
        if len(built) == before:
            name, rule = next(entry for position, entry in enumerate(order) if position not in built)
            raise rule.source.error(
                0, f"the recurrence '{name}' is circular: no clause gives it a first value"
            )
    body = Term("clauses", [built[position].as_term() for position in range(len(order))])
    system = Term("system", [body, *(symbols[name] for name in families)])
    require_well_founded(system)
    return system


def _clause(name: str, rule: Rule, names: Names) -> Clause | None:
    try:
        builder, target, ranges = rule.frame(names)
        if any(
            symbol.op == "family"
            for part in (*target, *(end for r in ranges for end in r))
            for symbol in part.free
        ):
            raise rule.key.error(
                0, f"the range of the recurrence '{name}' is circular: it depends on its own values"
            )
        return Clause(name, tuple(map(tidy, target)), builder.term(rule.body), ranges)
    except _ShapeUnknown:
        return None
    except ShapeError as error:
        raise InputError(f"the recurrence '{name}' changes shape, or its shapes disagree: {error}") from None


def _require_same_form(clause: Clause, rule: Rule, first: Rule, symbol: Term) -> None:
    if len(rule.targets) != len(first.targets):
        raise rule.key.error(0, f"the family '{clause.name}' has {len(first.targets)} subscript(s) elsewhere")
    if everything(clause.value.sort) != symbol.args[0]:
        cause = f"it is {symbol.sort} elsewhere and {clause.value.sort} here"
        raise rule.source.error(0, f"the recurrence '{clause.name}' changes shape: {cause}")
