"""Subscripts on lists, vectors and matrices. Papers count a vector's entries from 1, and claims from 0."""

import re
from collections.abc import Sequence
from dataclasses import replace

from boundcheck.language.latex.context import Context, Entry, Loop
from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.latex.tree import Fenced, Node, Number, Run, Symbol, items_of, scripts, sign_of
from boundcheck.language.latex.values import Array, Level, Members, Shape, Value, made, shifted
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import REAL
from boundcheck.terms.term import Term


def axes(shape: Shape) -> list[str]:
    """For each subscript that it takes, the size or the stop."""
    match shape:
        case Members(element, _, stop):
            return [stop, *axes(element)]
        case Array(rows, cols):
            return [rows] if cols == "1" else [cols] if rows == "1" else [rows, cols]
    return []


def keys_of(context: Context, script: Node, shape: Shape) -> list[Node]:
    """`ij` is two subscripts where two are taken, and `2i` is one where one is."""
    script = context.chosen(script)
    room = len(axes(shape))
    match script:
        case Run(items) if 1 < len(items) <= room and all(
            isinstance(scripts(each)[0], Symbol | Number) for each in items
        ):
            may_multiply = isinstance(items[0], Number) and isinstance(shape, Members)
            if not may_multiply or context.ask(f"the subscript '{script}' may be one index or several"):
                return list(items)
        case Number(digits) if len(digits) == room == 2:
            if isinstance(shape, Array) or context.ask(f"the subscript '{script}' may be one index or two"):
                return [Number(digit, tokens=script.tokens) for digit in digits]
    return list(items_of(script))


def indexed(context: Context, owner: Value, keys: Sequence[Node], *, is_literal: bool = False) -> Value:
    """With `is_literal`, the keys were in square brackets, where they count as in a claim."""
    keys = list(keys)
    while keys:
        if isinstance(owner.shape, Members):
            owner = _member(context, owner, owner.shape, keys.pop(0))
        elif isinstance(owner.shape, Array) and len(keys) == len(axes(owner.shape)):
            return _entry(context, owner, owner.shape, keys, is_literal=is_literal)
        elif isinstance(owner.shape, Array):
            cause = f"{owner.text} takes {len(axes(owner.shape))} subscript(s), not {len(keys)}"
            raise keys[0].error(f"{cause}; for a row write A_{{i,:}}, and for another name declare it")
        else:
            raise keys[0].error(f"{owner.text} is a number, and takes no subscript '{keys[0]}'")
    return owner


def _key(context: Context, node: Node) -> tuple[Value, Loop | None]:
    """Its value, and the loop if it is just that loop's index."""
    if isinstance(node, Fenced) and node.opening == "(" and isinstance(node.inside, Symbol | Number):
        raise node.error(f"the subscript '{node}' may be a place in sorted order", "order statistics")
    key = context.value(node)
    if not key.is_number:
        raise node.error(f"the subscript '{node}' is not a number")
    for name in key.indices & context.loops.keys():
        context.loops[name].is_subscript = True
    if loop := context.loops.get(key.text):
        loop.other_uses -= 1
    return key, loop


def _member(context: Context, owner: Value, shape: Members, node: Node) -> Value:
    key, loop = _key(context, node)
    if re.fullmatch(r"-\w+", key.text) and shape.start in ("0", "1"):
        raise node.error(f"{owner.text} has no member {key.text}")
    if loop and shape.start:
        loop.list_ranges.add((shape.start, shape.stop))
    return made(f"{owner.at(Level.ATOM)}[{key.text}]", Level.ATOM, shape.element, owner, key)


def _entry(context: Context, owner: Value, shape: Array, nodes: list[Node], *, is_literal: bool) -> Value:
    keys, kept = [], []
    for node, size in zip(nodes, axes(shape), strict=True):
        if sign_of(node) in (":", r"\cdot"):
            keys.append(Value(":"))
            kept.append(size)
            continue
        key, loop = _key(context, node)
        if re.fullmatch(r"-\w+", key.text) and not is_literal:
            raise node.error(f"{owner.text} has no entry {key.text}")
        if loop:
            loop.array_sizes.add(size)
            loop.is_literal |= is_literal
        context.entries.append(Entry(key, size, tuple(context.loops.values()), is_literal))
        first = context.first_literal if is_literal else context.first_entry
        keys.append(replace(key, text=shifted(key.text, -first)) if first else key)
    if len(kept) == len(keys):
        return owner
    texts = ["0", keys[0].text] if shape.rows == "1" != shape.cols else [key.text for key in keys]
    text = f"{owner.at(Level.ATOM)}[{', '.join(texts)}]"
    line = context.term(text) if kept else None
    is_row = line is not None and str(getattr(line.sort, "rows", "")) == "1"
    part = (Array("1", *kept) if is_row else Array(*kept)) if kept else REAL
    return made(text, Level.ATOM, part, owner, *keys)


def in_declared_order(
    context: Context, shape: Shape, below: list[Node], above: list[Node], node: Node
) -> list[Node]:
    """Subscripts come first, as in `\\lambda_m^i`, unless the indices' ranges fit better the other way."""
    orders = [*below, *above], [*above, *below]
    first, second = (sum(map(_fits, [context] * len(keys), keys, axes(shape))) for keys in orders)
    if first != second:
        return orders[first < second]
    if isinstance(scripts(node)[2], Fenced):
        return orders[1 - context.ask(f"either script of '{node}' may be its first index")]
    return orders[0]


def _fits(context: Context, key: Node, stop: str) -> bool:
    """Whether the key's range ends at a size that the axis ends at."""
    ends = set(key.free)
    for letter in key.free:
        if letter in context.loops:
            ends.update(re.findall(r"\w+", context.loops[letter].stop))
        elif (variable := context.term(letter)) is not None and variable.op == "variable":
            ends.update(symbol.name for symbol in variable.args[0].free)
    return any(not word.isdigit() and word in ends for word in re.findall(r"\w+", stop))


def first_entries(context: Context) -> tuple[int, int]:
    """Where subscripts start, and where keys in square brackets do, by those that a pass met.

    Subscripts start at 1 unless one is 0. Square brackets start at 0, but one from 1 to the size is asked.
    """
    entries = dict.fromkeys(context.entries)
    starts = {_start(context, entry) for entry in entries if not entry.is_literal}
    first = int(1 in starts and 0 not in starts)
    from_one = [
        entry
        for entry in entries
        if (entry.is_literal or 0 in starts) and _runs_from_one_to_size(context, entry)
    ]
    if not all(entry.is_literal for entry in from_one):
        raise Unreadable("some subscripts of vectors or matrices count from 0, and others from 1")
    if from_one and not context.ask("keys in square brackets may count from 1, or from 0 as in a claim"):
        return int(0 not in starts), 1
    return first, 0


def _start(context: Context, entry: Entry) -> int | None:
    """Nothing, if the subscript only runs over all entries, wherever they start."""
    loops = [loop for loop in entry.loops if loop.name in entry.key.indices and loop.counts_entries]
    if loops:
        return 1 if any(loop.other_uses for loop in loops) else None
    size = context.term(entry.size, {})
    ends = [] if size is None else [_end(context, entry, side, size) for side in (0, 1)]
    return 0 if any(end is not None and end.value == 0 for end in ends) else 1


def _runs_from_one_to_size(context: Context, entry: Entry) -> bool:
    size = context.term(entry.size, {}) if entry.key.text in entry.key.indices else None
    if size is None:
        return False
    first, last = (_end(context, entry, side, size) for side in (0, 1))
    return first is not None and last is not None and first.value == 1 and tidy(last - size).value == 0


def _end(context: Context, entry: Entry, side: int, size: Term) -> Term | None:
    """The key with every index at its first value, or at its last."""
    local: dict[str, Term] = {}
    for loop in entry.loops:
        if (end := context.term(shifted(loop.stop, -1) if side else loop.start, local)) is not None:
            local[loop.name] = end
    if (key := context.term(entry.key.text, local)) is None:
        return None
    integers = [
        symbol for symbol in key.free - size.free if symbol.op == "variable" and symbol.args[0].op == "int"
    ]
    ends = {symbol: integer_ends(symbol.args[0])[side] for symbol in integers}
    return tidy(substitute(key, {symbol: end for symbol, end in ends.items() if not is_infinite(end)}))
