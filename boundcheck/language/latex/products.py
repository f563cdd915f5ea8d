"""Items side by side. Only their sorts tell a product from a call or an index, and where an argument ends."""

import re
from collections.abc import Sequence
from dataclasses import replace

from boundcheck.language.latex.atoms import OPERATORS, split
from boundcheck.language.latex.context import Context
from boundcheck.language.latex.entries import axes, indexed
from boundcheck.language.latex.extents import (
    argument_length,
    brackets,
    ends_early,
    mean_ends_after,
    script_is_inside,
)
from boundcheck.language.latex.fences import fenced
from boundcheck.language.latex.functions import MEANS, applied, conditioned, function_named, mean
from boundcheck.language.latex.grammar import structured
from boundcheck.language.latex.groups import ungrouped
from boundcheck.language.latex.multiplying import Factor, multiplied
from boundcheck.language.latex.opaque import opaque
from boundcheck.language.latex.ranges import limits_of, looped
from boundcheck.language.latex.spelling import name_of
from boundcheck.language.latex.statements import event
from boundcheck.language.latex.symbols import (
    declared_value,
    is_transpose,
    joined_name,
    matches,
    note_spelling,
    own_call,
    raised,
    symbol,
)
from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.latex.tree import (
    Chain,
    Fenced,
    Fold,
    Listed,
    Logic,
    Node,
    Number,
    Run,
    Scripted,
    Sum,
    Symbol,
    Unparsed,
    is_letter,
    items_of,
    scripts,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.values import Array, Members, Shape, Value, call, conditional, negative, whole
from boundcheck.language.latex.vocabulary import CONCEPTS, NAMED, ORDERS, PRODUCTS
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH, Operator

_WORD_LENGTH = 10


def product(context: Context, node: Node) -> Value:
    return multiplied(context, _Items(context, node).factors())


def is_indicator(node: Node, following: Node | None) -> bool:
    base, below, _ = scripts(node)
    is_one = base == Number("1", tokens=()) or (isinstance(base, Symbol) and base.stem in ("1", "I"))
    inside = below or following
    while fence := brackets(inside):
        inside = fence.inside
    return is_one and isinstance(inside, Chain | Logic) and bool(below or brackets(following))


class _Items:
    def __init__(self, context: Context, node: Node) -> None:
        self.context, self.at = context, 0
        self.items: Sequence[Node] = node.items if isinstance(node, Run) else (node,)
        self.spaced = node.spaced if isinstance(node, Run) else frozenset()

    def peek(self) -> Node | None:
        return self.items[self.at] if self.at < len(self.items) else None

    def next(self) -> Node:
        if self.at == len(self.items):
            raise self.items[-1].error(f"nothing stands after '{self.items[-1]}'")
        self.at += 1
        return self.items[self.at - 1]

    def _next_word(self) -> Node:
        """The next item, or the declared name that it and those after it spell."""
        ends = [at for at in range(self.at + 1, self.at + _WORD_LENGTH) if at in self.spaced]
        if word := joined_name(self.context, self.items[self.at : min(ends, default=self.at + _WORD_LENGTH)]):
            node, count = word
            self.at += count
            return node
        return self.next()

    def factors(self, *, is_argument: bool = False) -> list[Factor]:
        """All that are left. A function with no brackets reads the rest, and gives back what it leaves."""
        factors: list[Factor] = []
        while self.peek():
            sign = sign_of(self.next()) if factors and sign_of(self.peek()) in PRODUCTS else ""
            is_spaced, is_negative = self.at in self.spaced, False
            while sign_of(self.peek()) in ("+", "-") and len(self.items) > 1:
                is_negative ^= sign_of(self.next()) == "-"
            first, *others = self._factors(is_argument=is_argument or sign == "/")
            value = first.value if others else self._entries(first.value)
            value = negative(value) if is_negative else value
            factors += [replace(first, value=value, sign=sign, is_spaced=is_spaced), *others]
        return factors

    def _factors(self, *, is_argument: bool) -> list[Factor]:
        context, node = self.context, self._next_word()
        base, below, above = scripts(node)
        if isinstance(node, Fold):
            return _fold(context, node, is_argument=is_argument)
        if is_indicator(node, self.peek()) or self._indicates_name(node):
            holder = below or self.next()
            value = conditional(event(context, _inside(holder)), whole(1), whole(0))
            return [
                Factor(
                    raised(context, raised(context, value, above), None if below else scripts(holder)[2]),
                    node,
                )
            ]
        if sign_of(base) == r"\nabla":
            return [Factor(self._gradient(node), node)]
        if sign_of(base):
            raise _unknown(base)
        if not isinstance(base, Symbol):
            is_plain = not isinstance(node, Scripted | Fenced)
            return [Factor(context.value(node) if is_plain else fenced(context, node), node)]
        if name := self._function(node, base):
            return self._mean(name, node) if name in MEANS else self._application(name, node)
        return [Factor(self._letter(node, base), node)]

    def _indicates_name(self, node: Node) -> bool:
        """`\\mathbf{1}[A]`, where `let` defines A as a statement."""
        fence = brackets(self.peek()) if isinstance(node, Symbol) and node.letter == "1" else None
        return (
            fence is not None
            and is_letter(fence.inside)
            and _shape_if_readable(self.context, fence.inside) == TRUTH
        )

    def _function(self, node: Node, base: Symbol) -> str:
        context, name = self.context, function_named(node)
        if name == "indicator":
            if brackets(self.peek()) or scripts(node)[1]:
                raise node.lacks("sets")
            return ""
        is_declared = any(matches(context, node)) or base.stem in context.loops
        if base.letter in ("E", "P"):
            if base.font in ("bb", "upright"):
                return name
            is_called = brackets(self.peek()) or (base.letter == "E" and base.font and self.peek())
            return name if is_called and not is_declared else ""
        if not name or base.letter not in ("lambda", "sigma"):
            is_hidden = is_declared and (base.letter not in NAMED or context.names.is_function(base.letter))
            return (
                ""
                if is_hidden and (not brackets(self.peek()) or context.names.is_function(base.letter))
                else name
            )
        if not brackets(self.peek()):
            return ""
        if not context.declared(name_of(base, scripts(node)[1])):
            return name
        is_of_matrix = any(_is_matrix(context, part) for part in self.items[self.at].walk())
        return (
            name
            if is_of_matrix and not context.ask(f"'{node}' before a matrix may be a function or a factor")
            else ""
        )

    def _letter(self, node: Node, base: Symbol) -> Value:
        """A letter, with the brackets after it if they are its arguments or its index."""
        context, following = self.context, self.peek()
        fence = brackets(following)
        if following is None or fence is None:
            return self._operated(symbol(context, node))
        found = list(matches(context, node))
        if found and context.names.is_function(found[0].name) and not found[0].keys:
            if found[0].above and not isinstance(found[0].above, Number):
                raise node.lacks("inverse and iterated functions")
            note_spelling(context, found[0], node)
            arguments = [context.value(item) for item in _arguments(context.chosen(fence.inside))]
            value = raised(context, own_call(context, found[0].name, arguments), found[0].above)
            return self._scripted(value, self.next())
        is_constant = base.stem in ("e", "pi", "I", "1", "0") and not isinstance(fence.inside, Listed)
        is_known = (
            bool(found)
            or is_constant
            or base.stem in context.matrices
            or name_of(base, scripts(node)[1]) in context.loops
        )
        if base.letter in ORDERS and (not is_known or (context.allows_opaque and base.letter == "O")):
            raise Run((), tokens=tokens_of(node, following)).lacks("asymptotic notation")
        is_round = fence.opening == "("
        if not is_known and (context.allows_opaque or base.font in ("upright", "bb")):
            return self._scripted(opaque(context, [node, fence], "unknown functions"), self.next())
        if not is_known and is_round:
            context.undeclared_calls[name_of(base, scripts(node)[1])] = None
        value = symbol(context, node)
        if self._is_index(value, fence):
            keys = items_of(context.chosen(fence.inside))
            return self._scripted(indexed(context, value, keys, is_literal=fence.opening == "["), self.next())
        if isinstance(value.shape, Operator):
            return self._scripted(_operated(context, value, context.value(fence.inside)), self.next())
        if isinstance(fence.inside, Listed | Unparsed) and is_round and self.at not in self.spaced:
            return self._scripted(opaque(context, [node, fence], "unknown functions"), self.next())
        if value.is_number and is_round and self._is_like_a_call(node, following):
            if context.allows_opaque:
                return opaque(context, [node, self.next()], "unknown functions")
            context.guess(f"{node}{following} is a product")
        return value

    def _is_like_a_call(self, node: Node, following: Node) -> bool:
        """A factor that is one letter needs no brackets, so `L(h)` is seldom a product."""
        if (
            not isinstance(following, Fenced)
            or self.at in self.spaced
            or isinstance(scripts(node)[2], Number)
        ):
            return False
        letter, _, above = scripts(following.inside)
        return isinstance(letter, Symbol | Number) and not isinstance(above, Number | Sum | Run)

    def _is_index(self, value: Value, fence: Fenced) -> bool:
        context, inside = self.context, fence.inside
        if not axes(value.shape) or fence.opening not in ("(", "[") or self.at in self.spaced:
            return False
        if isinstance(value.shape, Members) or isinstance(inside, Listed):
            return isinstance(value.shape, Members) or len(items_of(inside)) == len(axes(value.shape))
        if len(axes(value.shape)) != 1 or (value.text.endswith(".T") and fence.opening == "("):
            return False
        if not _is_integer(context, inside):
            return False
        is_plain = isinstance(inside, Symbol | Number) or fence.opening == "["
        return is_plain or not context.ask(f"'{fence}' after a vector may be an index or a factor")

    def _entries(self, value: Value) -> Value:
        """With the indices in square brackets that come next, as in `(A x)[0]`."""
        while (fence := brackets(self.peek())) and fence.opening == "[" and self._is_index(value, fence):
            with self.context.deeper(fence):
                keys = items_of(self.context.chosen(fence.inside))
                value = self._scripted(indexed(self.context, value, keys, is_literal=True), self.next())
        return value

    def _operated(self, value: Value) -> Value:
        """`M \\circ A`, where M is a linear map."""
        if not isinstance(value.shape, Operator) or sign_of(self.peek()) != r"\circ":
            return value
        self.next()
        node = self.next()
        with self.context.deeper(node):
            is_letter = isinstance(scripts(node)[0], Symbol)
            operand = self._operated(symbol(self.context, node)) if is_letter else self.context.value(node)
        return _operated(self.context, value, operand)

    def _scripted(self, value: Value, holder: Node) -> Value:
        """A value with the scripts that stand on the brackets of its arguments."""
        _, below, above = scripts(holder)
        return raised(self.context, indexed(self.context, value, items_of(below)), above)

    def _gradient(self, node: Node) -> Value:
        context, rest = self.context, self.items[self.at : self.at + 2]
        fence = brackets(rest[1]) if len(rest) == 2 else None
        if fence is None or not isinstance(scripts(rest[0])[0], Symbol) or not context.allows_opaque:
            raise node.lacks("gradients")
        self.at += 2
        _, below, above = scripts(node)
        point = _shape_if_readable(context, below or items_of(fence.inside)[0])
        is_second = above == Number("2", tokens=())
        if above and not is_second:
            raise node.lacks("gradients")
        shape = Array(point.rows, point.rows) if is_second and isinstance(point, Array) else point
        return self._scripted(opaque(context, [node, rest[0], fence], "gradients", shape), rest[1])

    def _application(self, name: str, head: Node) -> list[Factor]:
        context, following, above = self.context, self.peek(), scripts(head)[2]
        if isinstance(above, Sum) and above.signs[0] == "-":
            raise head.error(f"'{head}' may be an inverse function or a reciprocal", "inverse functions")
        if isinstance(above, Fenced) or sign_of(above):
            raise head.lacks("iterated functions")
        if following is None or sign_of(following) in PRODUCTS:
            raise head.error(f"'{head}' needs an argument")
        fence = brackets(following)
        is_bare = fence is None or (fence.opening == "{" and not isinstance(fence.inside, Listed))
        if fence is None or is_bare or self._begins_argument(name, head, fence):
            with context.deeper(head):
                factors = self.factors(is_argument=True)
            count = argument_length(context, name, head, factors)
            value = applied(context, name, head, [multiplied(context, factors[:count])])
            return [Factor(raised(context, value, above), head, is_function=True), *factors[count:]]
        holder, inside = self.next(), context.chosen(fence.inside)
        arguments = [context.value(item) for item in items_of(inside)]
        if script_is_inside(context, name, head, holder, arguments):
            value = raised(
                context, applied(context, name, head, [self._scripted(arguments[0], holder)]), above
            )
        else:
            value = self._scripted(raised(context, applied(context, name, head, arguments), above), holder)
        return [Factor(value, head, is_function=True)]

    def _begins_argument(self, name: str, head: Node, fence: Fenced) -> bool:
        """Whether the brackets are only its first factor, as in `\\tr (A + B)^\\top C`."""
        context, holder, rest = self.context, self.items[self.at], self.items[self.at + 1 : self.at + 2]
        if name not in ("tr", "det") or not rest or self.at + 1 in self.spaced or function_named(rest[0]):
            return False
        if not any(_is_matrix(context, part) for part in rest[0].walk()):
            return False
        if is_transpose(above := scripts(holder)[2]):
            return True
        question = f"'{head}{holder}' may take in '{rest[0]}' too"
        return bool(above or isinstance(fence.inside, Sum)) and not context.ask(question)

    def _mean(self, name: str, head: Node) -> list[Factor]:
        context, start, fence = self.context, self.at, brackets(self.peek())
        if self.peek() is None or sign_of(self.peek()) in PRODUCTS:
            raise head.error(f"'{head}' needs an argument", "unspecified laws")
        is_closed = fence is not None and (
            name != "E"
            or fence.opening not in "({"
            or mean_ends_after(context, self.items[start], self.items[start + 1 : start + 2])
        )
        if name == "P" and not is_closed:
            raise head.lacks("unspecified laws")
        holder = self.next() if is_closed else None
        read: list[Factor] = []
        given: Sequence[Node] = ()
        try:
            with context.averaging(), context.deeper(head), context.on_trial():
                if fence and holder:
                    inside, given = conditioned(context.chosen(fence.inside))
                    body = event(context, inside) if name == "P" else context.value(inside)
                    read = [Factor(body, fence)]
                else:
                    read = self.factors(is_argument=True)
                count = max((at + 1 for at, factor in enumerate(read) if factor.value.randoms), default=1)
                value = mean(context, name, head, multiplied(context, read[:count]), given)
        except Unreadable as error:
            if not context.allows_opaque or context.means:
                raise
            self.at = self.at if holder else len(self.items)
            nodes = [head, fence] if fence and holder else [head, *self.items[start:]]
            shape = multiplied(context, read).array if read else None
            domain = {"P": "real[0, 1]", "Var": "real[0, inf)"}.get(name, "real")
            needs = "conditioning" if error.needs == "conditioning" else "unspecified laws"
            value = opaque(context, nodes, needs, shape or REAL, domain)
            return [Factor(self._scripted(value, holder) if holder else value, head, is_function=True)]
        value = raised(context, value, scripts(head)[2])
        if holder:
            return [Factor(self._scripted(value, holder), head, is_function=True)]
        return [Factor(value, head, is_function=True), *read[count:]]


def _arguments(inside: Node) -> Sequence[Node]:
    """Commas part them, or the double bar of `D(p \\| q)`."""
    if isinstance(inside, Unparsed):
        parts, bars = split(ungrouped(inside.atoms), ["|", r"\|"])
        if "".join(map(sign_of, bars)) in ("||", r"\|") and not any(parts[1:-1]) and parts[0] and parts[-1]:
            return structured(parts[0]), structured(parts[-1])
    return items_of(inside)


def _inside(node: Node) -> Node:
    while fence := brackets(node):
        node = fence.inside
    return node


def _unknown(node: Node) -> Unreadable:
    if concept := CONCEPTS.get(sign_of(node)):
        return node.lacks(concept)
    if sign_of(node).startswith("\\text "):
        return node.error(f"the words '{sign_of(node)[6:]}' are not a formula")
    if sign_of(node)[1:].isalpha() and sign_of(node) not in (*OPERATORS, r"\top", r"\dagger", r"\prime"):
        return node.error(f"unknown command {sign_of(node)}; if it is a macro, give its definition")
    return node.error(f"'{node}' cannot be read here")


def _is_matrix(context: Context, node: Node) -> bool:
    names = [match.name for match in matches(context, node)] if isinstance(scripts(node)[0], Symbol) else []
    return any(
        len(axes(declared_value(context, name, node).shape)) > 1
        for name in names[:1]
        if not context.names.is_function(name)
    )


def _is_integer(context: Context, node: Node) -> bool:
    is_small = len(node.tokens) < 200 and node.depth < 12  # it is read twice, and so is each bracket in it
    return is_small and _shape_if_readable(context, node) == INTEGER


def _shape_if_readable(context: Context, node: Node) -> Shape:
    trial = replace(context, asked={}, guesses={}, opaque={}, undeclared={}, entries=[], allows_opaque=False)
    try:
        value = trial.value(node)
    except Unreadable:
        return REAL
    return value.array or value.shape


def _operated(context: Context, operator: Value, operand: Value) -> Value:
    if not re.fullmatch(r"\w+(\[.*])?", operator.text) or not operand.array:
        raise Unreadable(f"{operator.text} cannot be applied to {operand.text}", needs="sums of linear maps")
    return call(operator.text, operand.shape, operand)


def _fold(context: Context, node: Fold, *, is_argument: bool) -> list[Factor]:
    """Factors after the last that uses the index are outside. For a sum that seldom matters."""
    limits, outside = limits_of(context, node.below, node.above, node.body), list[Factor]()
    own = {loop.name for loop in limits.loops}
    for condition in limits.conditions:
        if isinstance(condition, Chain) and condition.free.isdisjoint(own):
            raise condition.error(f"'{condition}' is about no index; if it brings one in, give it a new name")

    def body() -> Value:
        inner = context.chosen(node.body)
        if not isinstance(inner, Run) or (node.operator == "sum" and not is_argument):
            return context.value(inner)
        with context.deeper(node):
            factors = _Items(context, inner).factors()
        count = max(
            (at + 1 for at, each in enumerate(factors) if each.value.indices & own), default=len(factors)
        )
        if count < len(factors) and ends_early(context, node, factors[count:]):
            outside.extend(factors[count:])
            return multiplied(context, factors[:count])
        return multiplied(context, factors)

    return [Factor(looped(context, node.operator, limits, node, body), node, is_function=True), *outside]
