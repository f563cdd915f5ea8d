"""A letter with its scripts: a name, a member of a list, a power, a transpose or an inverse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from boundcheck.language.latex.context import Context
from boundcheck.language.latex.entries import axes, in_declared_order, indexed, keys_of
from boundcheck.language.latex.spelling import name_of
from boundcheck.language.latex.tree import (
    Command,
    Fenced,
    Fold,
    Listed,
    Node,
    Number,
    Run,
    Scripted,
    Sum,
    Symbol,
    items_of,
    scripts,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.values import (
    Array,
    Members,
    Shape,
    Value,
    call,
    power,
    shape_of,
    transposed,
)
from boundcheck.language.latex.vocabulary import GREEK, MINIMISERS, NAMED
from boundcheck.terms.binders import index
from boundcheck.terms.numbering import Renumbered
from boundcheck.terms.sorts import INTEGER, REAL, ShapeError
from boundcheck.terms.term import Term

_LABELS = {"+", "-", r"\dagger", r"\infty", r"\perp", r"\circ", r"\sharp", r"\natural"}


@dataclass(frozen=True)
class Match:
    """A declared name, and the scripts that are not part of it."""

    name: str
    keys: tuple[Node, ...]
    above: Node | None


def is_transpose(node: Node | None) -> bool:
    """Whether a superscript can be nothing else."""
    is_set_apart = isinstance(node, Symbol) and node.stem == "T" and node.font in ("upright", "sf")
    return is_set_apart or sign_of(node) == r"\top"


def is_label(node: Node | None) -> bool:
    """Whether a superscript is a word, or is in round brackets: then it is no exponent of a letter."""
    is_word = isinstance(node, Symbol) and node.font in ("upright", "sf", "cal") and not is_transpose(node)
    return is_word or sign_of(node) == "-" or (isinstance(node, Fenced) and _may_count(node))


def _may_count(node: Fenced) -> bool:
    """`(t + 1)` may count steps, but `(1 - \\alpha)` and `(n/2)` are exponents."""
    is_fraction = any(sign_of(part) == "/" or isinstance(part, Command) for part in node.walk())
    has_greek = not node.free.isdisjoint({*GREEK} - {"ell", "tau"})
    is_arithmetic = isinstance(node.inside, Sum | Run | Command)
    return node.opening == "(" and not (is_arithmetic and (is_fraction or has_greek))


def matches(context: Context, node: Node) -> Iterator[Match]:
    """The ways to see a declared name in a letter and its scripts, the longest name first."""
    base, below, above = scripts(node)
    below, above = (context.chosen(script) if script else None for script in (below, above))
    items = items_of(below)
    fonts = [f"_{base.font}", ""] if isinstance(base, Symbol) and base.font else [""]
    labels = [(above, None), (None, above)] if _may_name(above) else [(None, above)]
    for count in range(len(items), max(len(items) - 8, -1), -1):
        for label, rest in labels:
            parts = [*items[:count], label]
            if any(_bound_in(context, part) for part in parts):
                continue
            tails = dict.fromkeys([name_of(*parts), name_of(label, *items[:count])])
            for font, tail in product(fonts, tails):
                if name := context.declared("_".join(filter(None, [name_of(base) + font, tail]))):
                    yield Match(name, items[count:], rest)
    if above == Number("2", tokens=()) and (name := context.declared(name_of(base, below) + "_squared")):
        yield Match(name, (), None)


def _bound_in(context: Context, script: Node | None) -> list[str]:
    return sorted(script.free & context.loops.keys()) if script else []


def joined_name(context: Context, items: Sequence[Node]) -> tuple[Node, int] | None:
    """A declared name that the first letters spell, as `gap_n` or `\\Delta x`, and how many they are."""
    letters: list[Symbol] = []
    for count, item in enumerate(items, 1):
        base = scripts(item)[0]
        if not isinstance(base, Symbol) or (letters and (letters[-1].marks or base.font != letters[0].font)):
            break
        letters.append(base)
        joint = "_" if letters[0].letter == "Delta" else ""
        word = replace(base, letter=joint.join(each.letter for each in letters))
        node = replace(item, base=word) if isinstance(item, Scripted) else word
        node = replace(node, tokens=tokens_of(*items[:count]))
        if count > 1 and any(matches(context, node)):
            are_declared = all(
                any(matches(context, each)) or each.free <= context.loops.keys() for each in items[:count]
            )
            is_product = are_declared and context.ask(f"'{node}' may be one name or a product")
            return None if is_product else (node, count)
        if item is not base:
            break
    return None


def _may_name(above: Node | None) -> bool:
    if above is None or is_transpose(above):
        return False
    is_negative = isinstance(above, Sum) and above.signs[0] == "-"
    return not is_negative and (not isinstance(above, Number) or above.digits in ("0", "1"))


def declared_value(context: Context, name: str, node: Node) -> Value:
    try:
        meaning = context.names.lookup(name)
        if isinstance(meaning, Term):
            term, shape = meaning, shape_of(meaning.sort)
        elif meaning is None or callable(meaning):
            raise node.error(f"{name} is a function, and needs its arguments")
        elif meaning.dimensions == 1:
            term, shape = meaning.member(index("i")), shape_of(meaning.as_list().sort)
        else:
            term = meaning.member(*[index("i")] * meaning.dimensions)
            shape = shape_of(term.sort)
            for _ in range(meaning.dimensions):
                shape = Members(shape, "", "")
    except (ShapeError, Renumbered) as error:
        raise node.error(f"the definition of {name} is ill-posed: {error}") from None
    return Value(name, shape=shape, randoms=frozenset(each.name for each in term.free if each.op == "random"))


def symbol(context: Context, node: Node) -> Value:
    base, below, above = scripts(node)
    above = above and context.chosen(above)
    if isinstance(above, Run) and len(above.items) == 2 and _ends_in_transpose(context, node, *above.items):
        return transposed(symbol(context, Scripted(base, below, above.items[0], tokens=node.tokens)))
    is_plain = isinstance(base, Symbol) and base.font in ("", "var", "upright")
    if is_plain and (loop := context.loops.get(name_of(base, below))):
        loop.other_uses += 1
        return raised(context, Value(loop.name, shape=INTEGER, indices=frozenset([loop.name])), above)
    if matrix := context.matrices.get(name_of(base)):
        keys = keys_of(context, below, matrix.shape) if below else []
        return raised(context, indexed(context, matrix, keys), above)
    if base == Symbol("d", "upright", tokens=()):
        raise node.lacks("derivatives")
    if isinstance(base, Symbol) and base.letter in MINIMISERS:
        raise node.lacks("minimisers")
    if isinstance(base, Symbol) and base.stem == "e" and base.font == "upright" and not below:
        return _exponential(context, above)
    found = [match for match in matches(context, node) if _is_possible(context, match, node)]
    if found:
        return _matched(context, _preferred(context, found, node), node)
    if (constant := _constant(context, node)) is not None:
        return constant
    if isinstance(base, Symbol) and base.letter in NAMED:
        raise node.lacks(f"the function {base.letter}")
    label = above if is_label(above) else None
    if bound := _bound_in(context, below) or _bound_in(context, label):
        raise node.error(
            f"'{node}' depends on the index {bound[0]}, so {name_of(base)} must be declared as a list"
        )
    name = name_of(base, below, label)
    context.undeclared.setdefault(name, node)
    return raised(context, Value(name), None if label else above)


def _ends_in_transpose(context: Context, node: Node, first: Node, last: Node) -> bool:
    """As the superscript of `w^{(t)\\top}` or `w^{tT}` does, where w is a list of arrays."""
    if not is_transpose(last) and (last != Symbol("T", tokens=()) or isinstance(first, Number)):
        return False
    found = [match for match in matches(context, node) if not context.names.is_function(match.name)]
    shape = _after_keys(context, found[-1], node) if found else REAL
    if not (isinstance(shape, Members) and axes(shape.element)):
        return False
    is_certain = is_transpose(last) or isinstance(first, Fenced) or not context.knows("T")
    return is_certain or not context.ask(f"the T of '{node}' may be a transpose or a factor of the index")


def _is_possible(context: Context, match: Match, node: Node) -> bool:
    if context.names.is_function(match.name):
        return bool(match.keys)
    shape = declared_value(context, match.name, node).shape
    keys = [*match.keys, match.above] if is_label(match.above) else match.keys
    if keys and not axes(shape):
        return False
    is_one_key = len(keys) == 1 and isinstance(keys[0], Symbol | Sum | Fenced)
    if is_one_key and isinstance(shape, Array) and len(axes(shape)) == 2:
        return False
    return all(_is_known(context, key) for key in keys if key)


def _is_known(context: Context, node: Node) -> bool:
    """Whether a script may be an index or an exponent: it has no letter that means nothing."""
    base = scripts(node)[0]
    if isinstance(base, Symbol):
        return (
            context.knows(name_of(base, scripts(node)[1]))
            or context.knows(base.stem)
            or base.letter in NAMED[:4]
        )
    if isinstance(node, Run):
        return all(_is_known(context, item) for item in node.items if name_of(item) not in NAMED)
    return isinstance(node, Fold) or all(_is_known(context, child) for child in node.children)


def _preferred(context: Context, found: list[Match], node: Node) -> Match:
    """The longest name, unless its superscript is a plain power or a list has a member just like it."""
    first, *others = found
    above = scripts(node)[2]
    if above and not first.above and not is_label(above):
        powers = [match for match in others if match.above and _takes_power(context, match, node)]
        if powers and sign_of(above) not in _LABELS and _is_known(context, above):
            return powers[0]
    for other in others:
        if len(other.keys) > len(first.keys) and not context.names.is_function(other.name):
            shapes = (_after_keys(context, match, node) for match in (first, other))
            if len({type(shape) for shape in shapes}) == 1:
                question = f"'{node}' may be the variable {first.name} or a part of {other.name}"
                return (first, other)[context.ask(question)]
    return first


def _after_keys(context: Context, match: Match, node: Node) -> Shape:
    return _after(declared_value(context, match.name, node).shape, len(match.keys))


def _after(shape: Shape, keys: int) -> Shape:
    for _ in range(keys):
        shape = shape.element if isinstance(shape, Members) else REAL
    return shape


def _takes_power(context: Context, match: Match, node: Node) -> bool:
    shape = _after_keys(context, match, node)
    return not axes(shape) or (
        isinstance(shape, Array) and (shape.rows == shape.cols or str(match.above) == "T")
    )


def note_spelling(context: Context, match: Match, node: Node) -> None:
    """Refuses two symbols that differ on the page and come to the same name."""
    base, below, above = scripts(node)
    if match.name in context.loops:
        raise node.error(f"'{node}' and the index {match.name} would have one name; rename the index")
    if isinstance(base, Symbol) and len(base.letter) > 1 and base.font == "upright":
        base = replace(base, font="")
    named = items_of(below)[: len(items_of(below)) - len(match.keys)], None if match.above else above
    style = base, repr(named).replace("upright", "")
    count = len(match.keys) + is_label(match.above)
    earlier, other = context.written_as.setdefault((match.name, count), (style, node))
    if earlier != style:
        fonts = [each.font for each in (base, scripts(other)[0]) if isinstance(each, Symbol) and each.font]
        remedy = f"declare {name_of(base)}_{fonts[0]} for one, or " if fonts else ""
        raise node.error(f"'{other}' and '{node}' would both be {match.name}; {remedy}write them alike")


def _matched(context: Context, match: Match, node: Node) -> Value:
    note_spelling(context, match, node)
    if context.names.is_function(match.name):
        return raised(
            context, own_call(context, match.name, [context.value(key) for key in match.keys]), match.above
        )
    value, above = declared_value(context, match.name, node), match.above
    keys = keys_of(context, match.keys[0], value.shape) if len(match.keys) == 1 else list(match.keys)
    if above and _is_index(context, _after_keys(context, Match(match.name, tuple(keys), None), node), above):
        raised_keys = list(items_of(above.inside if isinstance(above, Fenced) else above))
        keys = in_declared_order(context, value.shape, keys, raised_keys, node) if keys else raised_keys
        above = None
    if context.allows_opaque and above and _may_be_a_step(indexed(context, value, keys), above):
        raise node.error(f"the superscript of '{node}' may count steps; declare {match.name} as a list if so")
    return scripted(context, value, keys, above)


def scripted(context: Context, owner: Value, keys: Sequence[Node], above: Node | None) -> Value:
    """With both its scripts. `A^\\top_{ij}` is an entry of the transpose, and `A^{-1}_{ij}` is asked."""
    is_entry = len(keys) == len(axes(owner.shape)) > 1 and not any(map(sign_of, keys))
    is_t = above == Symbol("T", tokens=())
    is_negative = isinstance(above, Sum) and above.signs[0] == "-"
    if is_entry and (is_transpose(above) or is_t or is_negative):
        matrix = _after(owner.shape, len(keys) - 2)
        question = f"the superscript '{above}' may be of the matrix or of its entry"
        is_certain = is_transpose(above) or (is_t and not context.knows("T"))
        if isinstance(matrix, Array) and len(axes(matrix)) == 2 and (is_certain or not context.ask(question)):
            whole = indexed(context, owner, keys[:-2])
            return indexed(context, transposed(whole) if is_t else raised(context, whole, above), keys[-2:])
    return raised(context, indexed(context, owner, keys), above)


def _may_be_a_step(value: Value, above: Node) -> bool:
    """Where sorts are only guessed, a power 0, or a vector's power by a letter, is likelier an iterate."""
    is_lettered = bool(above.free - {"T"}) and value.is_vector
    return is_lettered or above == Number("0", tokens=())


def _is_index(context: Context, shape: Shape, above: Node) -> bool:
    """Whether a superscript is an index of what is left once the subscripts are used."""
    if is_transpose(above) or sign_of(above) or not axes(shape):
        return _refuse_label(above)
    is_t = above == Symbol("T", tokens=())
    if isinstance(shape, Members):
        if is_t and not axes(shape.element):
            return context.knows("T") and bool(
                context.ask("^T on a list of numbers may be a transpose or an index")
            )
        if isinstance(above, Number) and above.digits not in ("0", "1") and not axes(shape.element):
            return not context.ask(f"^{above} on a list of numbers may be an index or a power")
        return True
    if len(axes(shape)) == 2 or is_t:
        return isinstance(above, Listed) or _refuse_label(above)
    if is_label(above):
        return True
    is_whole = bool(above.free) and context.value(above).shape == INTEGER
    return is_whole and not context.ask(f"the superscript '{above}' on a vector may be an index or a power")


def _refuse_label(above: Node) -> bool:
    if is_label(above):
        raise above.error(f"the superscript '{above}' is an index or a label, and its letter takes none")
    return False


def own_call(context: Context, name: str, arguments: list[Value]) -> Value:
    """A call of a function that `let` defines."""
    value = call(name, REAL, *arguments)
    if (term := context.term(value.text)) is None:
        return value
    randoms = frozenset(each.name for each in term.free if each.op == "random")
    return Value(value.text, shape=shape_of(term.sort), indices=value.indices, randoms=randoms)


def _exponential(context: Context, above: Node | None) -> Value:
    if above is None:
        return Value("exp(1)" if context.knows("e") else "e")
    exponent = context.value(above)
    return call("expm" if exponent.is_matrix else "exp", exponent.array or REAL, exponent)


def _constant(context: Context, node: Node) -> Value | None:
    base, below, above = scripts(node)
    if not isinstance(base, Symbol) or base.marks:
        return None
    if base.letter == "e" and not below and not base.font:
        return _exponential(context, above and context.chosen(above))
    if base.letter == "pi" and not below and not base.font:
        return raised(context, Value("pi"), above)
    if (
        base.letter not in ("I", "Id", "0", "1")
        or base.font == "cal"
        or (below and not _is_known(context, below))
    ):
        return None
    sizes = _sizes(context, below)
    if base.letter == "0":
        rows, cols = (*sizes, "1")[:2] if sizes else (context.sizes.unknown(), context.sizes.unknown())
        return raised(context, Value(f"zeros({rows}, {cols})", shape=Array(rows, cols)), above)
    size = sizes[0] if sizes else context.sizes.unknown()
    if len({*sizes}) > 1:
        raise node.error(f"'{node}' has two sizes")
    if base.letter == "1":
        if below and not below.free <= {*"dkmnprDKMNT"}:
            raise node.lacks("indicator vectors")
        return raised(context, Value(f"[1 for _ in range({size})]", shape=Array(size)), above)
    return raised(context, Value(f"I({size})", shape=Array(size, size)), above)


def _sizes(context: Context, below: Node | None) -> list[str]:
    match below:
        case Run((rows, times, cols)) if sign_of(times) == r"\times":
            parts: tuple[Node, ...] = (rows, cols)
        case _:
            parts = items_of(below)
    sizes = [context.value(part) for part in parts]
    if below and (len(sizes) > 2 or any(size.shape != INTEGER for size in sizes)):
        raise below.error(f"the subscript '{below}' is not a size")
    return [size.text for size in sizes]


def raised(context: Context, base: Value, above: Node | None) -> Value:
    """A value with a superscript that is no index and no part of a name."""
    if above is None:
        return base
    above = context.chosen(above)
    if is_transpose(above) or (above == Symbol("T", tokens=()) and _t_transposes(context, base)):
        return transposed(base)
    match above:
        case Sum(("-",), (term,)) if base.is_matrix and (
            is_transpose(term) or term == Symbol("T", tokens=())
        ):
            if is_transpose(term) or _t_transposes(context, base):
                return transposed(call("inv", base.shape, base))
        case Sum(("-",), (Number("1"),)) if base.is_matrix:
            return call("inv", base.shape, base)
        case Run((mark, *rest)) if sign_of(mark) in (r"\dagger", r"\odot", r"\circ") and len(rest) == 1:
            if sign_of(mark) == r"\dagger":
                return raised(context, raised(context, base, mark), rest[0])
            if not base.is_matrix:
                return power(base, context.value(rest[0]))
    if base.is_matrix and [token.text for token in above.tokens] in (["+", "/", "2"], [r"\dagger", "/", "2"]):
        return call("sqrtm", base.shape, call("pinv", base.shape, base))
    if sign_of(above) == "+" and base.is_vector:
        raise above.error("^+ on a vector has several meanings; write (x)_+ or x^\\dagger, or declare x_plus")
    if sign_of(above) in ("+", r"\dagger") and base.array:
        return call("pinv", Array(base.array.cols, base.array.rows), base)
    if sign_of(above) == r"\prime":
        raise above.error(
            "a prime on a bracket may be a derivative or a transpose; write ^\\top for the second"
        )
    return power(base, context.value(above))


def _t_transposes(context: Context, base: Value) -> bool:
    if base.array is None and ".T" not in base.text:
        return False
    if not context.knows("T") or (base.array and base.array.rows != base.array.cols):
        return True
    return not context.ask("^T may be a transpose or a power, since T is declared")
