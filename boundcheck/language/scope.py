"""The names that a claim declares. Each is built when it is first used, so their order is free."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from boundcheck.language.declarations import DOMAINS, LAWS, declared, keywords
from boundcheck.language.expressions import Builder
from boundcheck.language.gaussians import shifted
from boundcheck.language.names import Meaning
from boundcheck.language.recurrences import FamilyView, Rule, plain_family, recursive_group
from boundcheck.language.syntax import Node, Source, names_in, parse, tokens
from boundcheck.language.systems import SystemBuilder
from boundcheck.support.errors import InputError
from boundcheck.terms.binders import index
from boundcheck.terms.definitions import named, parameter_like, standing_for
from boundcheck.terms.numbering import Renumbered, is_renumbered
from boundcheck.terms.rewriting import fresh
from boundcheck.terms.sorts import Law, ShapeError
from boundcheck.terms.term import Term, as_term, is_random

MAX_CHAIN = 40  # names whose building waits on one another
_ALLOWED = {"vars": DOMAINS, "exists": DOMAINS, "random": LAWS, "variable": DOMAINS | LAWS}


@dataclass
class Declarations:
    """What the text says about each name, parsed but not yet built."""

    given: dict[str, Meaning] = field(default_factory=dict)  # terms and functions from Python
    symbols: dict[str, tuple[str, Source, Node]] = field(default_factory=dict)
    rules: dict[str, list[Rule]] = field(default_factory=dict)
    indices: set[str] = field(default_factory=set)

    def expression(self, source: Source) -> Node:
        node = parse(source, "expression")
        self.indices.update(str(tokens(loop)[0]) for loop in node.find_data("loop"))
        return node

    def declare(self, table: str, name: str, domain: str) -> None:
        key = Source(name, f"{table}, the name '{name}'")
        if (node := parse(key, "key")).data != "plain_key" or name != name.strip():
            raise key.error(node, "this is not a name")
        self._claim_name(name, table)
        source = Source(domain, f"{table}.{name}")
        self.symbols[name] = table, source, parse(source, "domain")

    def define(self, key: str, value: object) -> None:
        key_source = Source(key, f"let, the key '{key}'")
        head = parse(key_source, "key")
        name = str(tokens(head)[0])
        is_family = name in self.rules and self.rules[name][0].head.data == "member_key"
        if not (is_family and head.data == "member_key"):
            self._claim_name(name, "let")
        if isinstance(value, str):
            source = Source(value, f"let.{name}" if head.data == "plain_key" else f"let '{key}'")
            self.rules.setdefault(name, []).append(Rule(key_source, head, source, self.expression(source)))
        elif head.data != "plain_key":
            raise InputError(f"let '{key}': a family or a function must be given as text")
        elif callable(value) and not isinstance(value, Term):
            self.given[name] = value
        else:
            term = as_term(value)
            self.given[name] = term if term.op in ("variable", "random", "call") else named(name, term)

    def _claim_name(self, name: str, table: str) -> None:
        if name in self.known:
            raise InputError(f"{table}.{name}: the name '{name}' is declared twice")

    @property
    def known(self) -> Collection[str]:
        return {*self.given, *self.symbols, *self.rules}

    def needs(self, name: str) -> set[str]:
        """The definitions that this one mentions. A call of any but a function is of a built-in."""
        bodies = [rule.body for rule in self.rules.get(name, ())]
        called = {other for body in bodies for other in names_in(body, "call") if self.is_function(other)}
        return called.union(*(names_in(body, "name") for body in bodies)) & self.rules.keys()

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Each name after those that it mentions, but for recurrences, so that few wait on one another."""
        ordered: dict[str, None] = {}
        entered, stack = set[str](), list(names)[::-1]
        while stack:
            if stack[-1] in entered:
                ordered.setdefault(stack.pop())
            else:
                entered.add(stack[-1])
                stack += sorted(self.needs(stack[-1]) - entered)
        return list(ordered)

    def is_function(self, name: str) -> bool:
        if name in self.rules:
            return self.rules[name][0].head.data == "function_key"
        return callable(given := self.given.get(name)) and not isinstance(given, Term)


class Scope:
    """Looks names up. Inside a system of recurrences, `inside` gives the meanings of its own families."""

    def __init__(
        self,
        declarations: Declarations,
        outer: Scope | None = None,
        inside: Mapping[str, Meaning] | None = None,
        group: Collection[str] = (),
    ) -> None:
        self.declarations, self._outer, self._group = declarations, outer, group
        self._built: dict[str, Meaning] = {**declarations.given, **(inside or {})}
        self._building: list[str] = []

    @property
    def known(self) -> Collection[str]:
        return self.declarations.known

    @property
    def indices(self) -> Collection[str]:
        return self.declarations.indices

    def is_function(self, name: str) -> bool:
        return self.declarations.is_function(name)

    def lookup(self, name: str) -> Meaning | None:
        if name in self._built:
            return self._built[name]
        if self._outer is not None and name not in self._group:
            return self._outer.lookup(name)
        if name not in self.known:
            return None
        self._built[name] = self._guarded(name, lambda: self._build(name))
        return self._built[name]

    def _guarded(self, name: str, build: Callable[[], Meaning]) -> Meaning:
        if name in self._building:
            cycle = " -> ".join([*self._building[self._building.index(name) :], name])
            raise InputError(f"the definition of '{name}' is circular: {cycle}")
        if len(self._building) > MAX_CHAIN:
            cause = f"more than the limit of {MAX_CHAIN} functions or domains wait on one another"
            raise InputError(f"'{name}': {cause}")
        self._building.append(name)
        try:
            return build()
        finally:
            self._building.pop()

    def symbol(self, name: str) -> Term:
        meaning = self.lookup(name)
        if not isinstance(meaning, Term):
            raise InputError(f"'{name}' is not a variable")
        return meaning

    def build_all(self, names: Iterable[str]) -> None:
        """Surface bad input in definitions. One whose shapes disagree matters only where it is used."""
        for name in self.declarations.in_order(names):
            with suppress(ShapeError, Renumbered):
                self.lookup(name)

    def _build(self, name: str) -> Meaning:
        if name in self.declarations.symbols:
            table, source, node = self.declarations.symbols[name]
            domain = declared(Builder(source, self), node, _ALLOWED[table])
            parameters = keywords(Builder(source, self), node)
            if any(map(is_random, [domain, *parameters.values()])):
                raise source.error(node, "a domain or a law cannot depend on a random variable")
            if parameters:
                try:
                    return shifted(name, domain, parameters)
                except ShapeError as error:
                    raise source.error(node, str(error)) from None
            return Term("random" if isinstance(domain.sort, Law) else "variable", [domain], name)
        rules = self.declarations.rules[name]
        if rules[0].head.data == "plain_key":
            return named(name, Builder(rules[0].source, self).term(rules[0].body))
        if rules[0].head.data == "function_key":
            return self._function(name, rules[0])
        group, families = recursive_group(name, self.declarations.rules, self.declarations.needs)
        if name not in families:
            return plain_family(name, rules[0], self)
        clauses = {family: self.declarations.rules[family] for family in families}
        builder = SystemBuilder(clauses, lambda inside: Scope(self.declarations, self, inside, group))
        system = builder.system(self._variables)
        self._built.update({family: FamilyView(family, clauses[family], system) for family in families})
        return self._built[name]

    def _variables(self) -> list[Term]:
        """Those that can be built now: a domain may be waiting for the very name that is being built."""
        variables = [meaning for meaning in self.declarations.given.values() if isinstance(meaning, Term)]
        for name in self.declarations.symbols:
            with suppress(InputError):
                variables.append(self.symbol(name))
        return variables

    def _function(self, name: str, rule: Rule) -> Callable[..., Term]:
        names = [str(token) for token in tokens(rule.head)[1:]]
        if len(set(names)) < len(names):
            raise rule.key.error(0, "two of its parameters have the same name")

        def body_at(values: Iterable[Term]) -> Term:
            builder = Builder(rule.source, self, dict(zip(names, values, strict=True)))
            return as_term(self._guarded(name, lambda: builder.term(rule.body)))

        def function(*arguments: Term) -> Term:
            taken = [index(other) for other in self.known]
            parameters = [
                standing_for(given, fresh(parameter_like(given.sort, own), taken))
                for own, given in zip(names, arguments, strict=True)
            ]
            if any(map(is_renumbered, arguments)):
                body_at(arguments)  # refuses a subscript on one of them
            return Term("call", [Term("define", [body_at(parameters), *parameters], (name,)), *arguments])

        kind = inspect.Parameter.POSITIONAL_ONLY
        signature = inspect.Signature([inspect.Parameter(f"_{k}", kind) for k in range(len(names))])
        vars(function)["__signature__"] = signature
        return function
