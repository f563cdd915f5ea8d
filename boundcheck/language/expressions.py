"""Syntax trees of expressions to terms."""

from __future__ import annotations

import inspect
import unicodedata
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Protocol

from lark import Token

from boundcheck.errors import suggestion
from boundcheck.language.functions import FOLD_OF, FUNCTIONS, MANY
from boundcheck.language.limits import MAX_DIGITS, limit_passed
from boundcheck.language.syntax import Node, PlacedShapeError, Source, subtrees, tokens
from boundcheck.symbolic.binders import index
from boundcheck.symbolic.build import as_vector, build, joined
from boundcheck.symbolic.indexing import extent, subscript
from boundcheck.symbolic.rewriting import fresh
from boundcheck.symbolic.sizes import tidy
from boundcheck.symbolic.sorts import Matrix, Operator, ShapeError
from boundcheck.symbolic.term import Term, number

_SIGNS = {
    "+": "add",
    "/": "div",
    "%": "mod",
    "^": "pow",
    "**": "pow",
    "==": "eq",
    "!=": "ne",
    "≠": "ne",
    **dict.fromkeys("-−–", "sub"),
    **dict.fromkeys("*@×·⋅∗", "mul"),
    **dict.fromkeys(["<=", *"≤⪯≼⩽"], "le"),
    **dict.fromkeys([">=", *"≥⪰≽⩾"], "ge"),
    **dict.fromkeys("<≺", "lt"),
    **dict.fromkeys(">≻", "gt"),
}
_CONSTANTS = {"pi": "pi", "π": "pi", "e": "e"}
Range = tuple[Term, Term, Term]


class Family(Protocol):
    """A name that has members but no value of its own."""

    @property
    def dimensions(self) -> int: ...

    def member(self, *keys: Term) -> Term: ...

    def as_list(self) -> Term: ...

    @property
    def starts_below_zero(self) -> bool:
        """Whether a clause defines `x[-1]` or the like, which then does not count from the end."""


Meaning = Term | Callable[..., Term] | Family


class Names(Protocol):
    """The declared names."""

    def lookup(self, name: str) -> Meaning | None: ...

    def is_function(self, name: str) -> bool: ...

    @property
    def known(self) -> Collection[str]: ...

    @property
    def indices(self) -> Collection[str]:
        """The names that some loop of the claim binds."""


class Builder:
    """Builds the terms of one piece of text, given the names that loops and parameters have bound."""

    def __init__(self, source: Source, names: Names, local: Mapping[str, Term] | None = None) -> None:
        self.source, self.names, self.local = source, names, local or {}

    def term(self, node: Node) -> Term:
        try:
            term: Term = getattr(self, f"_{node.data}")(node, *subtrees(node))
        except PlacedShapeError:
            raise
        except ShapeError as error:
            raise self.source.shape_error(tokens(node)[0] if tokens(node) else node, error) from None
        if cause := limit_passed(term):
            raise self.source.error(node, cause)
        return term

    def end(self, node: Node) -> Term:
        """A term where `inf` may stand: the end of an interval, or the order of a norm."""
        if node.data == "name" and tokens(node)[0] in ("inf", "∞") and self._meaning(node) is None:
            return Term("inf")
        if node.data == "unary" and (inner := self.end(subtrees(node)[0])).op == "inf":
            return inner if tokens(node)[0] == "+" else -inner
        return self.term(node)

    def _meaning(self, node: Node) -> Meaning | None:
        name = str(tokens(node)[0])
        return self.local[name] if name in self.local else self.names.lookup(name)

    def _number(self, node: Node) -> Term:
        digits = tokens(node)[0].replace("−", "-")
        exponent = digits.lower().partition("e")[2]
        if len(digits) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
            raise self.source.error(node, f"a number may have at most {MAX_DIGITS:,} digits")
        return number(Fraction(digits))

    def _name(self, node: Node) -> Term:
        name, meaning = str(tokens(node)[0]), self._meaning(node)
        if isinstance(meaning, Term):
            return meaning
        if meaning is not None and not callable(meaning):
            return meaning.as_list()
        if meaning is None and name in _CONSTANTS:
            return Term(_CONSTANTS[name])
        if meaning is None and name in self.names.indices:
            raise ShapeError(f"the index {name} is free here: it is used outside the loop that binds it")
        if meaning is not None or name in FUNCTIONS:
            raise self.source.error(node, f"'{name}' is a function, and needs its arguments: {name}(...)")
        if name in ("inf", "∞"):
            raise self.source.error(
                node, "inf may stand only at the end of a domain or as the order of a norm"
            )
        known = [*self.local, *self.names.known, *_CONSTANTS]
        raise self.source.error(
            node, f"unknown name '{name}'{suggestion(name, known) or '; declare it with its domain'}"
        )

    def _binary(self, node: Node, left: Node, right: Node) -> Term:
        sign = tokens(node)[0]
        if sign == "//":
            return build("floor", self.term(left) / self.term(right))
        return build(_SIGNS[sign], self.term(left), self.term(right))

    def _unary(self, node: Node, operand: Node) -> Term:
        term = self.term(operand)
        return term if tokens(node)[0] == "+" else build("neg", term)

    def _superscript(self, node: Node, base: Node) -> Term:
        digits = unicodedata.normalize("NFKC", tokens(node)[0]).replace("−", "-")
        if len(digits) > MAX_DIGITS:
            raise self.source.error(node, f"a number may have at most {MAX_DIGITS:,} digits")
        return self.term(base) ** int(digits)

    def _transpose(self, node: Node, operand: Node) -> Term:
        return self.term(operand).T

    def _comparison(self, node: Node, *sides: Node) -> Term:
        pairs = pairwise(map(self.term, sides))
        return joined(
            "and", [build(_SIGNS[sign], *pair) for sign, pair in zip(tokens(node), pairs, strict=True)]
        )

    def _conjunction(self, node: Node, *parts: Node) -> Term:
        return Term("and", map(self.term, parts))

    def _disjunction(self, node: Node, *parts: Node) -> Term:
        return Term("or", map(self.term, parts))

    def _negate(self, node: Node, operand: Node) -> Term:
        return ~self.term(operand)

    def _conditional(self, node: Node, then: Node, condition: Node, otherwise: Node) -> Term:
        return build("if", *map(self.term, (condition, then, otherwise)))

    def _listed(self, node: Node, *entries: Node) -> Term:
        return self._as_array(Term("listed", map(self.term, entries)), entries[0])

    def _comprehension(self, node: Node, generator: Node) -> Term:
        return self._as_array(self._generator("tabulate", generator), subtrees(generator)[0])

    def _as_array(self, entries: Term, first: Node) -> Term:
        """Brackets inside brackets are the rows of a matrix."""
        are_rows = first.data in ("listed", "comprehension")
        return Term("stack", [entries]) if are_rows else as_vector(entries)

    def _subscript(self, node: Node, owner: Node, *places: Node) -> Term:
        while owner.data == "subscript" and self._is_partial(owner):
            owner, *earlier = subtrees(owner)
            places = (*earlier, *places)
        keys = [self._slice(place) if place.data == "slice" else self.term(place) for place in places]
        family = self._meaning(owner) if owner.data == "name" else None
        if family is None or callable(family):
            return subscript(self.term(owner), *keys)
        head = [key for key in keys[: family.dimensions] if isinstance(key, Term)]
        counts_back = not family.starts_below_zero and any((tidy(key).value or 0) < 0 for key in head)
        if len(head) < family.dimensions or counts_back:
            return subscript(family.as_list(), *keys)
        member, rest = family.member(*head), keys[family.dimensions :]
        return subscript(member, *rest) if rest else member

    def _is_partial(self, node: Node) -> bool:
        """Whether this is `a[i]` of a family with more indices, as in `a[i][j]`."""
        owner, *places = subtrees(node)
        family = self._meaning(owner) if owner.data == "name" else None
        return family is not None and not callable(family) and len(places) < family.dimensions

    def _slice(self, node: Node) -> slice:
        return slice(*(None if end is None else self.term(end) for end in node.children))  # type: ignore[arg-type]

    def _call(self, node: Node, *arguments: Node) -> Term:
        name = tokens(node)[0]
        if arguments and arguments[0].data == "generator":
            if name not in FOLD_OF:
                raise self.source.error(name, f"'for' may stand only inside {', '.join(FOLD_OF)} and [...]")
            return self._generator(FOLD_OF[name], arguments[0])
        counts, function = self._function(node)
        self.require_count(name, counts, arguments)
        return function(
            *(self.end(a) if name == "norm" and place else self.term(a) for place, a in enumerate(arguments))
        )

    def _function(self, node: Node) -> tuple[range, Callable[..., Term]]:
        name = str(tokens(node)[0])
        meaning = self._meaning(node) if name not in FUNCTIONS or self.names.is_function(name) else None
        if isinstance(meaning, Term) and isinstance(meaning.sort, Operator):
            return range(1, 2), meaning
        if callable(meaning) and not isinstance(meaning, Term):
            count = len(inspect.signature(meaning).parameters)
            return range(count, count + 1), meaning
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        if name in ("all", "any", "range"):
            raise self.source.error(node, f"{name} is used as in all(a[i] > 0 for i in range(n))")
        if meaning is not None:
            raise self.source.error(node, f"'{name}' is not a function; write {name}*(...) for a product")
        raise self.source.error(node, f"unknown function '{name}'{suggestion(name, [*FUNCTIONS, *FOLD_OF])}")

    def require_count(self, name: Token, counts: range, arguments: Collection[Node]) -> None:
        if len(arguments) not in counts:
            wanted = f"at least {counts[0]}" if counts.stop == MANY else " or ".join(map(str, counts))
            raise self.source.error(
                name, f"{name} takes {wanted} argument{'s' * (counts[-1] != 1)}, not {len(arguments)}"
            )

    def loop(self, node: Node) -> tuple[Builder, Range]:
        """A builder in which the loop's name is bound, and (index, start, stop)."""
        name, (over,) = str(tokens(node)[0]), subtrees(node)
        counter = fresh(index(name), (symbol for term in self.local.values() for symbol in term.free))
        if over.data == "call" and tokens(over)[0] == "range":
            self.require_count(tokens(over)[0], range(1, 4), subtrees(over))
            ends = [self.term(end) for end in subtrees(over)]
            start, stop, *step = ends if len(ends) > 1 else (number(0), *ends)
            value = counter
            if step and (stride := tidy(step[0]).value) != 1:
                if not stride or stride.denominator != 1:
                    raise self.source.error(over, "the step of a range must be a fixed integer other than 0")
                count = (
                    tidy((stop - start) * stride) if stride == -1 else build("ceil", (stop - start) / stride)
                )
                value, start, stop = tidy(start + counter * stride), number(0), count
        else:
            entries = self.term(over)
            value, (start, stop) = Term("item", [entries, counter]), extent(entries)
        return Builder(self.source, self.names, {**self.local, name: value}), (counter, start, stop)

    def _generator(self, op: str, node: Node) -> Term:
        body, *clauses = subtrees(node)
        if op == "tabulate" and len(clauses) > 1:
            raise self.source.error(clauses[1], "a list takes one 'for' and no 'if'")
        return self._nest(op, body, clauses)

    def _nest(self, op: str, body: Node, clauses: list[Node]) -> Term:
        if not clauses:
            return self.term(body)
        if clauses[0].data == "loop":
            inner, (counter, start, stop) = self.loop(clauses[0])
            term = inner._nest(op, body, clauses[1:])
            if op == "tabulate" and start.value != 0:  # a comprehension is indexed from 0, as in Python
                term, start, stop = term.subs(counter, tidy(counter + start)), number(0), tidy(stop - start)
            return Term(op, [term, counter, start, stop])
        condition, term = self.term(subtrees(clauses[0])[0]), self._nest(op, body, clauses[1:])
        if op in ("all", "any"):
            return ~condition | term if op == "all" else condition & term
        if op not in ("sum", "prod"):
            raise self.source.error(clauses[0], "min and max take no 'if'; narrow the range instead")
        one = Term("I", [term.sort.rows]) if isinstance(term.sort, Matrix) else 1
        return build("if", condition, term, 0 if op == "sum" else one)
