"""The limits of sums, products, extremes and quantifiers, as loops."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from boundcheck.language.latex.context import Context, Loop
from boundcheck.language.latex.spelling import name_of
from boundcheck.language.latex.tree import (
    Chain,
    Command,
    Fenced,
    Listed,
    Node,
    Number,
    Run,
    Symbol,
    Unparsed,
    conditions_of,
    indices_of,
    is_letter,
    items_of,
    scripts,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.values import Level, Value, made, shifted
from boundcheck.terms.guards import is_evident
from boundcheck.terms.sorts import INTEGER, TRUTH

INDEX_LETTERS = (*"ijklmn", "ell")
_ASCENDING, _DESCENDING = {"<", r"\le"}, {">", r"\ge"}


@dataclass
class Limits:
    """What the limits say of each index, and the conditions that are left."""

    loops: list[Loop]
    ends: list[Value] = field(default_factory=list)
    conditions: list[Node] = field(default_factory=list)
    may_be_real: set[str] = field(default_factory=set)  # those that only inequalities bound


def listed_range(items: Sequence[Node]) -> tuple[Node, Node] | None:
    """The ends of `1, \\dots, n` or `0, 1, \\dots, n`."""
    if len(items) < 3 or sign_of(items[-2]) != r"\dots":
        return None
    first = items[:-2]
    numbers = [int(item.digits) for item in first if isinstance(item, Number) and item.digits.isdigit()]
    is_in_ones = len(numbers) == len(first) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return (items[0], items[-1]) if len(first) == 1 or is_in_ones else None


def integer_set(node: Node) -> tuple[Node, Node] | None:
    """The ends of `[n]` or `\\{1, \\dots, n\\}`."""
    match node:
        case Fenced("[", inside, "]") if not isinstance(inside, Listed | Unparsed) and ":" not in str(inside):
            return Number("1", tokens=node.tokens), inside
        case Fenced(r"\{" | "[", inside):
            return listed_range(items_of(inside))
    return None


def written_ranges(
    below: Node | None, above: Node | None
) -> tuple[dict[str, tuple[Node, Node | None]], list[Node]]:
    """By index, the ends that `i = 1` or `i \\in [n]` gives. Then the other conditions."""
    ranges: dict[str, tuple[Node, Node | None]] = {}
    others: list[Node] = []
    waiting: list[Node] = []  # letters that share the range of the next one, as in `i, j = 1`
    conditions = conditions_of(below)[::-1]
    while conditions:
        condition = conditions.pop()
        ends: tuple[Node, Node | None] | None = None
        match condition:
            case Chain(("=",), (letter, first)) if is_letter(letter) and _name(letter) not in ranges:
                ends = first, above
                dots = [at for at, item in enumerate(conditions[:-5:-1]) if sign_of(item) == r"\dots"]
                if dots and len(conditions) > dots[0] + 1:
                    ends = listed_range([first, *(conditions.pop() for _ in range(dots[0] + 2))])
                    if ends is None:
                        raise condition.lacks("ranges with a step")
            case Chain((r"\in",), (letter, members)) if is_letter(letter):
                ends = integer_set(members)
            case _ if is_letter(condition):
                waiting.append(condition)
                continue
        if ends is None:
            others.append(condition)
        else:
            ranges.update(dict.fromkeys(map(_name, [*waiting, condition.children[0]]), ends))
        waiting = []
    return ranges, others


def _name(letter: Node) -> str:
    return name_of(*scripts(letter)[:2])


def with_shared_bounds(context: Context, limits: Node | None) -> list[Node]:
    """Their conditions, with the bounds of `i, j \\le n` or `1 \\le i, j \\le n` written for each letter."""
    conditions = conditions_of(limits)
    colons = [part for part in items_of(limits) if isinstance(part, Command) and part.name == ":"]
    has_dots = r"\dots" in map(sign_of, conditions)
    result: list[Node] = []
    for condition in conditions:
        match condition:
            case Chain((low, r"\ne", high), (start, first, second, end)):
                result += [
                    Chain((low, high), (start, first, end), tokens=condition.tokens),
                    Chain((low, high), (start, second, end), tokens=condition.tokens),
                    Chain((r"\ne",), (first, second), tokens=condition.tokens),
                ]
                continue
        result.append(condition)
        if not (isinstance(condition, Chain) and len(condition.sides) == 2 and is_letter(condition.sides[0])):
            continue
        if any(condition is colon.arguments[-1] for colon in colons) or (has_dots and "=" in condition.signs):
            continue
        last, bound = condition.sides
        at = len(result) - 1
        while at and is_letter(result[at - 1]) and sign_of(result[max(at - 2, 0)]) != r"\dots":
            at -= 1
        letters, lower = result[at:-1], result[at - 1] if at else None
        if isinstance(lower, Chain) and _is_lower_half(context, lower, condition):
            at, letters = at - 1, [lower.sides[1], *letters]
            signs, before = (*lower.signs, *condition.signs), lower.sides[:1]
        else:
            signs, before = condition.signs, ()
        if letters and not any(letter.free <= condition.free for letter in letters):
            tokens = tokens_of(*result[at:])
            result[at:] = [Chain(signs, (*before, each, bound), tokens=tokens) for each in (*letters, last)]
    return result


def _is_lower_half(context: Context, first: Chain, second: Chain) -> bool:
    """Whether they are as the two in `1 \\le i, j \\le n`, and not as those in `i \\le m, j \\le n`."""
    signs = {*first.signs, *second.signs}
    if len(first.sides) != 2 or not (signs <= _ASCENDING or signs <= _DESCENDING):
        return False
    bound, letter = first.sides
    if not is_letter(letter) or not is_letter(bound):
        return is_letter(letter) and (not bound.free or not context.knows(_name(letter)))
    return context.knows(_name(bound)) and not context.knows(_name(letter))


def limits_of(context: Context, below: Node | None, above: Node | None, body: Node) -> Limits:
    if below and len(conditions := with_shared_bounds(context, below)) > 1:
        below = Listed(tuple(conditions), tokens=below.tokens)
    ranges, others = written_ranges(below, above)
    if isinstance(below, Number) or below is None:
        name = _implicit_index(context, body)
        ranges, others = ({name: (below, above)} if below else {}), []
        names = [name]
    else:
        sides = [
            side
            for other in others
            if isinstance(other, Chain)
            for side in other.sides
            if isinstance(side, Symbol)
        ]
        new = [side.stem for side in sides if not context.knows(side.stem) and side.letter in INDEX_LETTERS]
        bound = [_name(letter) for letter in indices_of(below)]
        written = [name for name in bound if name in ranges or not _is_an_end(context, name, others)]
        names = list(dict.fromkeys([*written, *new]))
    if not names:
        raise (below or body).lacks("sets")
    limits = Limits([Loop(name) for name in names])
    for condition in others:
        if isinstance(condition, Chain) and r"\in" in condition.signs:
            raise condition.lacks("sets")
    is_used = {id(condition): False for condition in others}
    for at, loop in enumerate(limits.loops):
        with context.binding(limits.loops[:at]):
            first, last = ranges.get(loop.name, (None, above))
            loop.start = _end(context, limits, first, 0) if first else ""
            loop.stop = _end(context, limits, last, 1) if last else ""
            if first and not last:
                raise first.error(f"the range of {loop.name} has no end")
            for condition in others:
                if not first and _bound_by(context, limits, at, condition):
                    is_used[id(condition)] = True
    if above and not any(last is above for _, last in (ranges.get(name, (None, above)) for name in names)):
        raise above.error(f"it is unclear which index ends at '{above}'")
    limits.conditions = [each for each in others if not is_used[id(each)] and not _only_names(each, names)]
    return limits


def _is_an_end(context: Context, name: str, conditions: list[Node]) -> bool:
    """Whether a known letter only bounds a new one, as `k` does in `k < j`."""
    pairs = [each.sides for each in conditions if isinstance(each, Chain) and len(each.sides) == 2]
    letters = [[_name(side) for side in sides if is_letter(side)] for sides in pairs]
    return context.knows(name) and any(name in pair and not all(map(context.knows, pair)) for pair in letters)


def _only_names(condition: Node, indices: list[str]) -> bool:
    """As `ij` does."""
    return isinstance(condition, Run) and all(
        is_letter(item) and _name(item) in indices for item in condition.items
    )


def _implicit_index(context: Context, body: Node) -> str:
    subscripts = [(base, below) for base, below, _ in map(scripts, body.walk()) if below]
    letters = {
        letter
        for base, below in subscripts
        if not context.knows(name_of(base, below))
        for letter in below.free & body.free
        if not context.knows(letter)
    }
    if len(letters) != 1:
        raise body.error(f"the sum or product of '{body}' names no index")
    return letters.pop()


def _end(context: Context, limits: Limits, node: Node, step: int) -> str:
    if any(sign_of(part) == r"\infty" for part in node.walk()):
        raise node.lacks("infinite series")
    end = context.value(node)
    if not end.is_number:
        raise node.error(f"the limit '{node}' is not a number")
    limits.ends.append(end)
    return shifted(end.at(Level.SUM), step)


def _bound_by(context: Context, limits: Limits, at: int, condition: Node) -> bool:
    """Takes an index's ends from a chain such as `1 \\le i < j \\le n`. Whether that uses the chain up."""
    if not isinstance(condition, Chain) or not (
        {*condition.signs} <= _ASCENDING or {*condition.signs} <= _DESCENDING
    ):
        return False
    step = 1 if condition.signs[0] in _ASCENDING else -1
    signs, sides = condition.signs[::step], condition.sides[::step]
    loop, later = limits.loops[at], {each.name for each in limits.loops[at:]}
    names = [_name(side) if is_letter(side) else "" for side in sides]
    is_fixed = [not side.free & later and name not in later for side, name in zip(sides, names, strict=True)]
    is_simple = all(name in {each.name for each in limits.loops} for name in names[1:-1])
    if (
        names.count(loop.name) != 1
        or not is_simple
        or not all(f or name for f, name in zip(is_fixed, names, strict=True))
    ):
        return False
    place = names.index(loop.name)
    before = [other for other in range(place) if is_fixed[other]][-1:]
    after = [other for other in range(place + 1, len(sides)) if is_fixed[other]][:1]
    if (before and loop.start) or (after and loop.stop):
        return False
    for other in before:
        loop.start = _integer_end(context, limits, sides[other], int(signs[other] in "<>"))
    for other in after:
        loop.stop = _integer_end(context, limits, sides[other], int(signs[other - 1] not in "<>"))
    limits.may_be_real.add(loop.name)
    return not later.intersection(names) - {loop.name}


def _integer_end(context: Context, limits: Limits, node: Node, step: int) -> str:
    """The start or the stop that a bound gives. A strict one is rounded the other way."""
    text = _end(context, limits, node, 0)
    if limits.ends[-1].shape == INTEGER:
        return shifted(text, step)
    return f"floor({text}) + 1" if step else f"ceil({text})"


def looped(context: Context, function: str, limits: Limits, node: Node, read: Callable[[], Value]) -> Value:
    """The fold of a body, which is read with the indices bound."""
    with context.binding(limits.loops):
        conditions = [context.value(condition) for condition in limits.conditions]
        body = read()
    if any(condition.shape != TRUTH for condition in conditions):
        raise node.lacks("sets")
    if conditions and function in ("min", "max"):
        raise node.lacks("extremes under a condition")
    for loop in limits.loops:
        is_integer = (
            loop.is_subscript or loop.name.split("_")[0] in INDEX_LETTERS or function in ("sum", "prod")
        )
        if not is_integer and (loop.name in limits.may_be_real or not loop.start):
            raise node.lacks(
                "extremes over real sets" if function in ("min", "max") else "quantifiers over real sets"
            )
        if function not in ("sum", "prod", "") and loop.name in limits.may_be_real and not loop.is_subscript:
            context.guess(f"{loop.name} is an integer")
        _complete(context, loop, node)
    implied = context.sizes.filled(" ".join(re.findall(r"\?\d+\?", body.text)))
    _refuse_capture(node, implied, [loop.name for loop in limits.loops])
    clauses = [f"for {loop.name} in {_range(context, loop, limits, function)}" for loop in limits.loops]
    clauses += [f"if {condition.at(Level.OR)}" for condition in conditions]
    inner = made(
        f"{function}({body.text} {' '.join(clauses)})",
        Level.ATOM,
        body.array or body.shape,
        body,
        *conditions,
    )
    own = {loop.name for loop in limits.loops}
    outer = {name for end in limits.ends for name in end.indices if name not in own or name in context.loops}
    return replace(
        made(inner.text, Level.ATOM, inner.shape, inner, *limits.ends), indices=inner.indices - own | outer
    )


def _refuse_capture(node: Node, sizes: str, indices: Collection[str]) -> None:
    """A size that the formula leaves unwritten is about the declared variables."""
    if captured := [name for name in re.findall(r"\w+", sizes) if name in indices]:
        raise node.error(f"the index {captured[0]} has the name of a size that '{node}' needs; rename it")


def _range(context: Context, loop: Loop, limits: Limits, function: str) -> str:
    """A product of matrices from `T` to `1` counts down, and is not meant to be empty."""
    last = shifted(loop.stop, -1)
    if function in ("sum", "prod") and loop.start != last and loop.name not in limits.may_be_real:
        is_reversed = context.term(f"{loop.start} >= {last}")
        question = f"the range from {loop.start} to {last} may count down or be empty"
        if is_reversed is not None and is_evident(is_reversed) and not context.ask(question):
            return f"range({loop.start}, {shifted(last, -1)}, -1)"
    return f"range({loop.start}, {loop.stop})"


def _complete(context: Context, loop: Loop, node: Node) -> None:
    """An end that is not written is that of the lists, or else of the vectors, that the index runs over."""
    if loop.start and loop.stop:
        return
    first = context.first_literal if loop.is_literal else context.first_entry
    loop.other_uses += bool(loop.stop)  # how many entries come before a written end depends on the start
    ranges = loop.list_ranges or {(str(first), shifted(size, first)) for size in loop.array_sizes}
    completed = sorted({(loop.start or start, loop.stop or stop) for start, stop in ranges})
    if not completed:
        raise node.error(f"the range of {loop.name} is not written, and no declared list gives it")
    _refuse_capture(
        node, "" if loop.stop else " ".join(stop for _, stop in ranges), context.loops.keys() & context.known
    )
    loop.counts_entries = not loop.list_ranges and not loop.start
    question = f"the range of {loop.name} is not written, and the lists that it indexes differ"
    loop.start, loop.stop = completed[context.ask(question, len(completed)) if len(completed) > 1 else 0]
    context.guess(f"{loop.name} runs from {loop.start} to {shifted(loop.stop, -1)}")
