"""Syntax trees of expressions to terms."""

from __future__ import annotations

import inspect
import unicodedata
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise

from lark import Token

from boundcheck.language import hints
from boundcheck.language.chains import Summands
from boundcheck.language.functions import FOLD_OF, FUNCTIONS, MANY, OF_EACH_ENTRY, on_entries
from boundcheck.language.limits import MAX_DIGITS, limit_passed
from boundcheck.language.loops import generated
from boundcheck.language.names import Meaning, Names, reads_members
from boundcheck.language.subscripts import subscripted
from boundcheck.language.syntax import Node, PlacedShapeError, Source, subtrees, tokens
from boundcheck.terms.binders import index
from boundcheck.terms.build import as_vector, build, joined
from boundcheck.terms.definitions import applied, parameter_like
from boundcheck.terms.entrywise import acts_on_entries
from boundcheck.terms.rewriting import fresh
from boundcheck.terms.sorts import Operator, ShapeError
from boundcheck.terms.term import MEANS, Term, number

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
    **dict.fromkeys(["<=", "=<", *"≤⪯≼⩽"], "le"),
    **dict.fromkeys([">=", *"≥⪰≽⩾"], "ge"),
    **dict.fromkeys("<≺", "lt"),
    **dict.fromkeys(">≻", "gt"),
}
_CONSTANTS = {"pi": "pi", "π": "pi", "e": "e"}


class Builder:
    """Builds the terms of one piece of text, given the names that loops and parameters have bound."""

    def __init__(self, source: Source, names: Names, local: Mapping[str, Term] | None = None) -> None:
        self.source, self.names, self.local = source, names, local or {}

    def binding(self, name: str, value: Term) -> Builder:
        return Builder(self.source, self.names, {**self.local, name: value})

    def term(self, node: Node, *, entrywise: bool = False) -> Term:
        """With `entrywise`, the place is one where a number may be added to a vector."""
        is_sum = entrywise and node.data == "binary" and _SIGNS.get(tokens(node)[0]) in ("add", "sub")
        try:
            term: Term = getattr(self, "_entrywise" if is_sum else f"_{node.data}")(node, *subtrees(node))
        except PlacedShapeError:
            raise
        except ShapeError as error:
            raise self.source.shape_error(tokens(node)[0] if tokens(node) else node, error) from None
        if cause := limit_passed(term):
            raise self.source.error(node, cause)
        return term

    def end(self, node: Node) -> Term:
        """A term where `inf` may stand: the end of an interval, or the order of a norm."""
        if node.data == "name" and tokens(node)[0] in ("inf", "∞") and self.meaning(node) is None:
            return Term("inf")
        if node.data == "unary" and (inner := self.end(subtrees(node)[0])).op == "inf":
            return inner if tokens(node)[0] == "+" else -inner
        return self.term(node)

    def meaning(self, node: Node) -> Meaning | None:
        name = str(tokens(node)[0])
        return self.local[name] if name in self.local else self.names.lookup(name)

    def _number(self, node: Node) -> Term:
        digits = tokens(node)[0].replace("−", "-")
        exponent = digits.lower().partition("e")[2]
        if len(digits) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
            raise self.source.error(node, f"a number may have at most {MAX_DIGITS:,} digits")
        return number(Fraction(digits))

    def _name(self, node: Node) -> Term:
        name, meaning = str(tokens(node)[0]), self.meaning(node)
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
        raise self.source.error(node, f"unknown name '{name}'{hints.for_name(name, known)}")

    def _binary(self, node: Node, left: Node, right: Node) -> Term:
        sign = tokens(node)[0]
        if sign == "//":
            return build("floor", self.term(left) / self.term(right))
        if sign == "⊙":
            return on_entries("mul", self.term(left), self.term(right))
        op = _SIGNS[sign]
        if op == "pow" and right.data == "name" and tokens(right) == ["T"] and self.meaning(right) is None:
            raise self.source.error(right, "unknown name 'T'; write .T for a transpose")
        first = self.term(left, entrywise=op == "pow")
        by_entries = op == "div" or (isinstance(right, Summands) and acts_on_entries(op, [first]))
        return build(op, first, self.term(right, entrywise=by_entries))

    def _entrywise(self, node: Node, left: Node, right: Node) -> Term:
        operands = self.term(left, entrywise=True), self.term(right, entrywise=isinstance(right, Summands))
        return on_entries(_SIGNS[tokens(node)[0]], *operands)

    def _unary(self, node: Node, operand: Node) -> Term:
        term = self.term(operand)
        return term if tokens(node)[0] == "+" else build("neg", term)

    def _superscript(self, node: Node, base: Node) -> Term:
        digits = unicodedata.normalize("NFKC", tokens(node)[0]).replace("−", "-")
        if len(digits) > MAX_DIGITS:
            raise self.source.error(node, f"a number may have at most {MAX_DIGITS:,} digits")
        return self.term(base, entrywise=True) ** int(digits)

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
        return self._as_array(generated(self, "tabulate", generator), subtrees(generator)[0])

    def _as_array(self, entries: Term, first: Node) -> Term:
        """Brackets inside brackets are the rows of a matrix."""
        are_rows = first.data in ("listed", "comprehension")
        return Term("stack", [entries]) if are_rows else as_vector(entries)

    def _subscript(self, node: Node, *parts: Node) -> Term:
        return subscripted(self, node)

    def _call(self, node: Node, *arguments: Node) -> Term:
        name = tokens(node)[0]
        if arguments and arguments[0].data == "generator":
            if name not in FOLD_OF:
                raise self.source.error(name, f"'for' may stand only inside {', '.join(FOLD_OF)} and [...]")
            return generated(self, FOLD_OF[name], arguments[0])
        counts, function = self._function(node)
        self.require_count(name, counts, arguments)
        if name in MEANS and not self.names.is_function(name):
            return self._mean(function, arguments[0])
        if name == "norm":
            return function(self.term(arguments[0]), *map(self.end, arguments[1:]))
        return function(*(self.term(argument, entrywise=name in OF_EACH_ENTRY) for argument in arguments))

    def _mean(self, function: Callable[[Term], Term], body: Node) -> Term:
        """A loop's name is bound outside the mean, so a random value that it stands for is held fixed."""

        def with_values(*values: Term) -> Term:
            local = dict(zip(self.local, values, strict=True))
            return function(Builder(self.source, self.names, local).term(body))

        values = list(self.local.values())
        members = {name: value for name, value in self.local.items() if reads_members(value)}
        if not members:
            return applied(with_values, *values)
        # A mean averages the members that are written inside it, so these must arrive as arguments.
        taken = [index(name) for name in self.names.known] + [s for value in values for s in value.free]
        parameters = {name: fresh(parameter_like(value.sort, name), taken) for name, value in members.items()}
        mean = applied(with_values, *{**self.local, **parameters}.values())
        return Term("call", [Term("define", [mean, *parameters.values()], ("mean",)), *members.values()])

    def _function(self, node: Node) -> tuple[range, Callable[..., Term]]:
        name = str(tokens(node)[0])
        meaning = self.meaning(node) if name not in FUNCTIONS or self.names.is_function(name) else None
        if isinstance(meaning, Term) and isinstance(meaning.sort, Operator):
            return range(1, 2), meaning
        if callable(meaning) and not isinstance(meaning, Term):
            count = len(inspect.signature(meaning).parameters)
            return range(count, count + 1), partial(applied, meaning)
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        if name in ("all", "any", "range"):
            raise self.source.error(node, f"{name} is used as in all(a[i] > 0 for i in range(n))")
        if meaning is not None:
            raise self.source.error(node, f"'{name}' is not a function; write {name}*(...) for a product")
        own = [other for other in self.names.known if self.names.is_function(other)]
        hint = hints.for_function(name, [*FUNCTIONS, *FOLD_OF, *own], [*self.local, *self.names.known])
        raise self.source.error(node, f"unknown function '{name}'{hint}")

    def require_count(self, name: Token, counts: range, arguments: Collection[Node]) -> None:
        if len(arguments) not in counts:
            wanted = f"at least {counts[0]}" if counts.stop == MANY else " or ".join(map(str, counts))
            noun = "argument" if counts[-1] == 1 else "arguments"
            raise self.source.error(name, f"{name} takes {wanted} {noun}, not {len(arguments)}")
