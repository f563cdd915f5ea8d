"""What remains to be shown, and what may be used."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from boundcheck.algebra.ranges import Ranges, ranges_where
from boundcheck.kernel.definedness import conditions
from boundcheck.terms.binders import index
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import TRUE, both
from boundcheck.terms.parts import parts_of
from boundcheck.terms.rewriting import conjuncts, evaluated, fresh, substitute, unprovided
from boundcheck.terms.term import Term

_RESERVED = "#°"  # marks the names of the kernel's own symbols, which no goal and no certificate may hold


@dataclass(frozen=True)
class Goal:
    """Wherever every fact is defined and true, the conclusion is defined and true.

    A variable ranges over the domain that it carries, and a free index over the integers.
    Every member of a recurrence in a goal is already known to be defined.
    """

    facts: tuple[Term, ...]
    conclusion: Term
    defined: bool = False  # the facts are already known to make the conclusion defined

    def showing(self, conclusion: Term, *facts: Term, defined: bool = False) -> Goal:
        links = (link for fact in facts for link in conjuncts(fact) if link != TRUE)
        return Goal(tuple(dict.fromkeys((*self.facts, *links))), conclusion, defined)

    def assuming(self, *facts: Term) -> Goal:
        return self.showing(self.conclusion, *facts, defined=self.defined)

    def needing(self, statements: Iterable[Term], *, values: Iterable[Term] = ()) -> tuple[Goal, ...]:
        """The subgoals that make some values defined and some statements true. There may be none."""
        unknown = [value for value in values if value not in self.evaluated()]
        groups = (self.conditions(conditions(*unknown), unknown), True), (list(statements), False)
        return tuple(self.showing(both(group), defined=defined) for group, defined in groups if group)

    def conditions(self, needed: Iterable[Term], about: Iterable[Term] = ()) -> list[Term]:
        """The links of conditions for being defined. A symbol that stands for any value gets a new name."""
        links = list(dict.fromkeys(link for each in needed for link in conjuncts(unprovided(each))))
        symbols = _in_order(symbol for term in (*links, *about) for symbol in term.free)
        renamed: dict[Term, Term] = {}
        for symbol in filter(is_reserved, symbols):
            plain = Term(symbol.op, substitute(symbol, renamed).args, _plain(symbol.name))
            renamed[symbol] = fresh(plain, [*self.symbols, *symbols, *renamed.values()])
        return [substitute(link, renamed) for link in links] if renamed else links

    @cached_property
    def symbols(self) -> tuple[Term, ...]:
        """The free symbols, each after those that its domain mentions."""
        return _in_order(self.conclusion.free.union(*(fact.free for fact in self.facts)))

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        return tuple(parts_of(self.conclusion, *self.facts))

    def mentions(self, part: Term) -> bool:
        """Anywhere, even in a domain or a recurrence."""
        return part in self.parts or any(part in each.walk() for each in (self.conclusion, *self.facts))

    @property
    def ranges(self) -> Ranges:
        return ranges_where(self.facts, self.symbols)

    def evaluated(self) -> tuple[Term, ...]:
        """The parts that are certain to be defined: those under no binder and no guard."""
        return self._evaluated

    @cached_property
    def _evaluated(self) -> tuple[Term, ...]:
        statements = (self.conclusion, *self.facts) if self.defined else self.facts
        return tuple(dict.fromkeys(part for statement in statements for part in evaluated(statement)))

    def fresh_index(self, name: str) -> Term:
        return fresh(index(_plain(name)), self.symbols)

    def fresh_variable(self, name: str, domain: Term | None = None) -> Term:
        return fresh(Term("variable", [domain or unbounded("real")], _plain(name)), self.symbols)


def is_reserved(symbol: Term) -> bool:
    return symbol.name != _plain(symbol.name)


def _plain(name: str) -> str:
    return "".join(letter for letter in name if letter not in _RESERVED)


def _in_order(symbols: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(sorted(set(symbols), key=lambda symbol: (symbol.depth, symbol.name, symbol.digest)))
