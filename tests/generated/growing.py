"""The table of forms, and how a random tree is grown from it."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

from tests.generated.interpreter import draws_in
from tests.generated.trees import COUNT, QUANTITY, Form, Node, Sort


class Rule(NamedTuple):
    sort: Sort
    grow: Callable[[Scope, Sort], Node | None]  # None where it does not apply
    weight: float
    is_leaf: bool


FORMS: dict[str, Form] = {}
_RULES: dict[tuple[str, str], list[Rule]] = defaultdict(list)


def rule(*sorts: Sort, weight: float = 1, is_leaf: bool = False) -> Callable:
    """Registers a function of a scope and the sort that is wanted, which grows a tree."""

    def register(grow: Callable) -> Callable:
        for sort in sorts:
            _RULES[sort.kind, sort.role].append(Rule(sort, grow, weight, is_leaf))
        return grow

    return register


def recipe(sort: Sort, holes: list, build: Callable[..., Node], weight: float = 1, is_leaf=False) -> None:
    """A way to grow a tree from parts. A hole is a sort, or a function of the scope."""

    @rule(sort, weight=weight, is_leaf=is_leaf)
    def grow(scope: Scope, wanted: Sort) -> Node | None:
        sizes = defaultdict(scope.size, zip(sort.sizes, wanted.sizes, strict=True))
        if tuple(sizes[letter] for letter in sort.sizes) != wanted.sizes:
            return None

        def filled(hole: Any) -> Any:
            if not isinstance(hole, Sort):
                return hole(scope)
            return scope.grow(hole._replace(sizes=tuple(sizes[letter] for letter in hole.sizes)))

        return build(*map(filled, holes))


def define(name: str, text: str, meaning: Callable, declares: Callable | None = None) -> Form:
    """A form whose meaning takes a place and its parts as trees, and which some other rule grows."""
    assert name not in FORMS, f"two forms are named {name}"
    FORMS[name] = Form(name, text, meaning, declares)
    return FORMS[name]


def lazy(name: str, sort: Sort, text: str, holes: list, meaning: Callable, weight: float = 1) -> Form:
    """A form that chooses which of its parts to evaluate."""
    recipe(sort, holes, define(name, text, meaning), weight)
    return FORMS[name]


def form(name: str, sort: Sort, text: str, holes: list, meaning: Callable, weight: float = 1) -> Form:
    """A form whose meaning is a function of the values of its parts."""

    def strictly(place: Callable, *parts: Any) -> Any:
        return meaning(*[place(part) if isinstance(part, Node) else part for part in parts])

    return lazy(name, sort, text, holes, strictly, weight)


def one_of(*choices: Any) -> Callable[[Scope], Any]:
    return lambda scope: scope.rng.choice(choices)


def shallow(sort: Sort) -> Callable[[Scope], Node]:
    return lambda scope: replace(scope, depth=min(scope.depth, scope.rng.choice([0, 0, 1]))).grow(sort)


@dataclass
class Draft:
    """What a claim has declared so far."""

    declared: dict[tuple[str, Sort], list[Node]] = field(default_factory=lambda: defaultdict(list))
    sizes: list[Node] = field(default_factory=list)
    assume: list[Node] = field(default_factory=list)
    numbers: count = field(default_factory=lambda: count(1))


@dataclass(frozen=True)
class Scope:
    rng: random.Random
    depth: int
    is_finite: bool  # every domain must be
    draft: Draft = field(default_factory=Draft)
    local: dict[str, tuple[Sort, Node]] = field(default_factory=dict)
    in_mean: bool = False

    def grow(self, sort: Sort) -> Node:
        if sort.kind == "size":
            return sort.sizes[0]
        if sort.role == "drawn":
            return self._drawn(sort._replace(role="value"))
        rules = _RULES[sort.kind, sort.role]
        leaves = [each for each in rules if each.is_leaf]
        if leaves and (self.depth <= 0 or self.chance(0.15)):
            rules = leaves
        elif leaves:
            rules = [each for each in rules if not each.is_leaf] or leaves
        inner = self if sort == QUANTITY else replace(self, depth=self.depth - 1)
        weights = [each.weight for each in rules]
        while (node := self.rng.choices(rules, weights)[0].grow(inner, sort)) is None:
            pass
        return node

    def _drawn(self, sort: Sort) -> Node:
        inner = replace(self, in_mean=True, depth=max(self.depth, 1))
        node = inner.grow(sort)
        return node if draws_in(node) else inner.grow(sort)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def binding(self, name: str, sort: Sort, node: Node) -> Scope:
        return replace(self, local=self.local | {name: (sort, node)})

    def apart(self) -> Scope:
        """The scope of a declaration, which sees no loop."""
        return replace(self, local={})

    def size(self) -> Node:
        """Most sizes in a claim are the same, so that its arrays meet."""
        if not self.draft.sizes or (len(self.draft.sizes) == 1 and self.chance(0.15)):
            self.draft.sizes.append(self.grow(COUNT))
        return self.rng.choice(self.draft.sizes)

    def named(self, letter: str, sort: Sort, declare: Callable[[str], Node], reuse: float = 0.75) -> Node:
        """Something of this sort that is already declared, or else a new one."""
        known = [node for node in self.draft.declared[letter, sort] if self.in_mean or not draws_in(node)]
        if known and self.chance(reuse):
            return self.rng.choice(known)
        node = declare(f"{letter}{next(self.draft.numbers)}")
        self.draft.declared[letter, sort].append(node)
        return node
