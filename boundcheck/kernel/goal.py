"""What remains to be shown, and what may be used."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from boundcheck.algebra.ranges import Ranges, ranges_where
from boundcheck.terms.binders import index
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import TRUE
from boundcheck.terms.parts import parts_of
from boundcheck.terms.rewriting import conjuncts, evaluated, fresh
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class Goal:
    """Wherever every fact is defined and true, the conclusion is defined and true.

    A variable ranges over the domain that it carries, and a free index over the integers.
    """

    facts: tuple[Term, ...]
    conclusion: Term
    defined: bool = False  # the facts are already known to make the conclusion defined

    def showing(self, conclusion: Term, *facts: Term, defined: bool = False) -> Goal:
        links = (link for fact in facts for link in conjuncts(fact) if link != TRUE)
        return Goal(tuple(dict.fromkeys((*self.facts, *links))), conclusion, defined)

    def assuming(self, *facts: Term) -> Goal:
        return self.showing(self.conclusion, *facts, defined=self.defined)

    @cached_property
    def symbols(self) -> tuple[Term, ...]:
        """The free symbols, each after those that its domain mentions."""
        free = self.conclusion.free.union(*(fact.free for fact in self.facts))
        return tuple(sorted(free, key=lambda symbol: (symbol.depth, symbol.name, symbol.digest)))

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        return tuple(parts_of(self.conclusion, *self.facts))

    @property
    def ranges(self) -> Ranges:
        return ranges_where(self.facts, self.symbols)

    def evaluated(self) -> tuple[Term, ...]:
        """The parts that are certain to be defined: those under no binder and no guard."""
        statements = (self.conclusion, *self.facts) if self.defined else self.facts
        return tuple(dict.fromkeys(part for statement in statements for part in evaluated(statement)))

    def fresh_index(self, name: str) -> Term:
        return fresh(index(name), self.symbols)

    def fresh_variable(self, name: str, domain: Term | None = None) -> Term:
        return fresh(Term("variable", [domain or unbounded("real")], name), self.symbols)
