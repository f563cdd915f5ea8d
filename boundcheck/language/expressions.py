"""Syntax trees of expressions, with their loops and subscripts, to terms."""

from __future__ import annotations

import inspect
import unicodedata
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise

from lark import Token, Tree

from boundcheck.language import hints
from boundcheck.language.functions import FOLD_OF, FUNCTIONS, MANY, OF_EACH_ENTRY, on_entries
from boundcheck.language.limits import MAX_DIGITS, limit_passed
from boundcheck.language.names import Family, Meaning, Names, reads_members
from boundcheck.language.syntax import Node, PlacedShapeError, Source, Summands, subtrees, tokens
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.binders import index
from boundcheck.terms.build import as_vector, build, joined
from boundcheck.terms.definitions import applied, parameter_like, range_of
from boundcheck.terms.domains import element_domain
from boundcheck.terms.entrywise import acts_on_entries
from boundcheck.terms.guards import Range, guarded, literal, whole
from boundcheck.terms.indexing import subscript
from boundcheck.terms.numbering import RENUMBERED, Renumbered, is_renumbered
from boundcheck.terms.quantifiers import QUANTIFIED, for_every
from boundcheck.terms.requirements import requirements, span
from boundcheck.terms.rewriting import evaluated, expand, fresh, substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import Matrix, Operator, ShapeError
from boundcheck.terms.term import MEANS, Term, number

_SIGNS = {
    "+": "add",
    "/": "div",
    "%": "mod",
    "==": "eq",
    **dict.fromkeys(["^", "**"], "pow"),
    **dict.fromkeys(["!=", "≠"], "ne"),
    **dict.fromkeys("-−–", "sub"),
    **dict.fromkeys("*@×·⋅∗", "mul"),
    **dict.fromkeys(["<=", "=<", *"≤⪯≼⩽"], "le"),
    **dict.fromkeys([">=", *"≥⪰≽⩾"], "ge"),
    **dict.fromkeys("<≺", "lt"),
    **dict.fromkeys(">≻", "gt"),
}
_CONSTANTS = {"pi": "pi", "π": "pi", "e": "e"}
Keys = list[Term | slice]


class Builder:
    """Builds the terms of one piece of text, given the names that loops and parameters have bound."""

    def __init__(self, source: Source, names: Names, local: Mapping[str, Term] | None = None) -> None:
        self.source, self.names, self.local = source, names, local or {}

    def term(self, node: Node, *, entrywise: bool = False) -> Term:
        """With `entrywise`, the place is one where a number may be added to a vector."""
        is_sum = entrywise and node.data == "binary" and _SIGNS.get(tokens(node)[0]) in ("add", "sub")
        try:
            term: Term = getattr(self, "_entrywise" if is_sum else f"_{node.data}")(node, *subtrees(node))
        except PlacedShapeError:
            raise
        except ShapeError as error:
            place = self.source.place_of(tokens(node)[0] if tokens(node) else node)
            raise PlacedShapeError(f"{place}: {error}") from None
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
            cause = "inf may stand only at the end of a domain or as the order of a norm"
            raise self.source.error(node, cause)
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
        links = [build(_SIGNS[sign], *pair) for sign, pair in zip(tokens(node), pairs, strict=True)]
        return joined("and", links)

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
        return self._as_array(_generated(self, "tabulate", generator), subtrees(generator)[0])

    def _as_array(self, entries: Term, first: Node) -> Term:
        """Brackets inside brackets are the rows of a matrix."""
        are_rows = first.data in ("listed", "comprehension")
        return Term("stack", [entries]) if are_rows else as_vector(entries)

    def _subscript(self, node: Node, *parts: Node) -> Term:
        return _subscripted(self, node)

    def _application(self, node: Node, operator: Node, matrix: Node) -> Term:
        function = self.term(operator)
        if not isinstance(function.sort, Operator):
            bracket = self.source.text.index("(", operator.meta.end_pos)
            hint = hints.for_syntax(self.source.text, bracket, FUNCTIONS, may_multiply=True)
            raise self.source.error(bracket, f"unexpected '('{hint}")
        return self._applied(function, self.term(matrix))

    def _applied(self, operator: Term, matrix: Term) -> Term:
        """A `linear_map` is one of symmetric matrices. A parameter or a member has no form yet."""
        image = operator(matrix)
        is_declared = any(map(_is_linear_map, operator.free))
        is_pending = reads_members(matrix) or any(each in matrix.free for each in self._parameters())
        if not is_declared or is_pending or is_symmetric(expand(matrix)):
            return image
        return guarded("provided", image, [build("eq", matrix, matrix.T)])

    def _parameters(self) -> list[Term]:
        return [each for each in self.local.values() if each.op == "variable"]

    def _call(self, node: Node, *arguments: Node) -> Term:
        name = tokens(node)[0]
        if arguments and arguments[0].data == "generator":
            if name not in FOLD_OF:
                raise self.source.error(name, f"'for' may stand only inside {', '.join(FOLD_OF)} and [...]")
            return _generated(self, FOLD_OF[name], arguments[0])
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
            return range(1, 2), partial(self._applied, meaning)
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


def _is_linear_map(symbol: Term) -> bool:
    return symbol.op == "variable" and element_domain(symbol.args[0]).op == "linear_map"


def enter_loop(builder: Builder, node: Node) -> tuple[Builder, Range]:
    """A builder in which the loop's name is bound, and (index, start, stop)."""
    name, (over,) = str(tokens(node)[0]), subtrees(node)
    counter = fresh(index(name), (symbol for term in builder.local.values() for symbol in term.free))
    if over.data == "call" and tokens(over)[0] == "range":
        value, start, stop = _counted(builder, over, counter)
    else:
        entries = builder.term(over)
        value, (start, stop) = Term("item", [entries, counter]), range_of(entries, all_used=False)
    return Builder(builder.source, builder.names, {**builder.local, name: value}), (counter, start, stop)


def _counted(builder: Builder, node: Node, counter: Term) -> Range:
    """The loop's value in terms of a counter that goes up in ones, and that counter's start and stop."""
    builder.require_count(tokens(node)[0], range(1, 4), subtrees(node))
    ends = [builder.term(end) for end in subtrees(node)]
    start, stop, *step = ends if len(ends) > 1 else (number(0), *ends)
    stride = tidy(step[0]).value if step else 1
    if not stride or stride.denominator != 1 or (step and requirements(step[0])):
        raise builder.source.error(node, "the step of a range must be a fixed integer other than 0")
    if stride == 1:
        return counter, start, stop
    if stride == -1:
        count = span(stop, start)
    else:
        count = guarded("provided", build("ceil", (stop - start) / stride), whole(start, stop))
    return tidy(start + counter * stride), number(0), count


def _generated(builder: Builder, op: str, node: Node) -> Term:
    """The fold or the list that a generator expression stands for."""
    body, *clauses = subtrees(node)
    if op == "tabulate" and len(clauses) > 1:
        raise builder.source.error(clauses[1], "a list takes one 'for' and no 'if'")
    return _nested(builder, op, body, clauses)


def _nested(builder: Builder, op: str, body: Node, clauses: list[Node]) -> Term:
    if not clauses:
        return builder.term(body)
    if clauses[0].data == "loop" and (domain := _domain_of(builder, clauses[0])) is not None:
        if op != "all":
            raise builder.source.error(clauses[0], f"only all(...) can run over {domain}")
        name = str(tokens(clauses[0])[0])
        member = _new_variable(builder, name, domain)
        inner = Builder(builder.source, builder.names, {**builder.local, name: member})
        return for_every(member, _nested(inner, op, body, clauses[1:]))
    if clauses[0].data == "loop":
        inner, (counter, start, stop) = enter_loop(builder, clauses[0])
        term = _nested(inner, op, body, clauses[1:])
        entry = inner.local[str(tokens(clauses[0])[0])]
        if entry.op == "item" and expand(entry) in evaluated(expand(term)):
            start, stop = range_of(entry.args[0], all_used=True)
        if op == "tabulate" and start.value != 0:  # a comprehension is indexed from 0, as in Python
            term = substitute(term, {counter: tidy(counter + start)})
            start, stop = number(0), span(start, stop)
        return Term(op, [term, counter, start, stop])
    condition, term = builder.term(subtrees(clauses[0])[0]), _nested(builder, op, body, clauses[1:])
    if op in ("all", "any"):
        return ~condition | term if op == "all" else condition & term
    if op not in ("sum", "prod"):
        raise builder.source.error(clauses[0], "min and max take no 'if'; narrow the range instead")
    one = Term("I", [term.sort.rows]) if isinstance(term.sort, Matrix) else 1
    return build("if", condition, term, 0 if op == "sum" else one)


def _domain_of(builder: Builder, loop: Node) -> Term | None:
    """What `for S in psd(d)` runs over. A declared name hides a domain."""
    (over,) = subtrees(loop)
    if over.data != "call" or tokens(over)[0] not in QUANTIFIED or builder.meaning(over) is not None:
        return None
    builder.require_count(tokens(over)[0], range(1, 2), subtrees(over))
    return Term(str(tokens(over)[0]), map(builder.term, subtrees(over)))


def _new_variable(builder: Builder, name: str, domain: Term) -> Term:
    """A definition may mention a declared variable of the same name, which must not be captured."""
    taken = {*builder.names.known, *(symbol.name for term in builder.local.values() for symbol in term.free)}
    while name in taken:
        name += "_"
    return Term("variable", [domain], name)


def _subscripted(builder: Builder, node: Node) -> Term:
    """A run of subscripts. `a[i][j]` is `a[i, j]` for a matrix, or for a family with two indices."""
    groups: list[Keys] = []
    while node.data == "subscript":
        node, *places = subtrees(node)
        groups.insert(0, [_key(builder, place) for place in places])
    meaning = builder.meaning(node) if node.data == "name" else None
    term = builder.term(node) if meaning is None or callable(meaning) else _member(meaning, groups)
    while groups:
        if isinstance(term.sort, Matrix) and is_renumbered(term):
            raise Renumbered(f"{builder.source.place_of(node)}: {RENUMBERED}")
        is_matrix = isinstance(term.sort, Matrix) and not term.sort.is_column
        term = subscript(term, *_next_keys(groups, 2 if is_matrix else 1))
    return term


def _next_keys(groups: list[Keys], wanted: int) -> Keys:
    keys = groups.pop(0)
    while groups and len(keys) < wanted and all(isinstance(key, Term) for key in keys):
        keys += groups.pop(0)
    return keys


def _member(family: Family, groups: list[Keys]) -> Term:
    """The member that the first subscripts name. The others are left in `groups`."""
    keys = _next_keys(groups, family.dimensions)
    head = [key for key in keys[: family.dimensions] if isinstance(key, Term)]
    counts_back = not family.starts_below_zero and any((literal(key) or 0) < 0 for key in head)
    if len(head) < family.dimensions or counts_back:
        groups.insert(0, keys)
        return family.as_list()
    if rest := keys[family.dimensions :]:
        groups.insert(0, rest)
    return family.member(*head)


def _key(builder: Builder, place: Node) -> Term | slice:
    if place.data != "slice":
        return builder.term(place)
    return slice(*(builder.term(end) if isinstance(end, Tree) else None for end in place.children))
