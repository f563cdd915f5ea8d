"""What brackets, bars and tables stand for."""

from boundcheck.language.latex.context import Context
from boundcheck.language.latex.entries import keys_of
from boundcheck.language.latex.ranges import limits_of, looped
from boundcheck.language.latex.spelling import name_of
from boundcheck.language.latex.symbols import is_transpose, raised, scripted
from boundcheck.language.latex.tree import (
    Chain,
    Fenced,
    Listed,
    Logic,
    Node,
    Number,
    Symbol,
    Table,
    items_of,
    scripts,
    sign_of,
)
from boundcheck.language.latex.values import (
    Array,
    Level,
    Members,
    Value,
    call,
    conditional,
    made,
    shifted,
    transposed,
    whole,
)
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH

_ROUNDINGS = {r"\lfloor": "floor", r"\lceil": "ceil"}
_OPPOSITES = [{"<", r"\ge"}, {">", r"\le"}, {"=", r"\ne"}]


def fenced(context: Context, node: Node) -> Value:
    """Anything but a letter, with its scripts."""
    base, below, above = scripts(node)
    below, above = (context.chosen(script) if script else None for script in (below, above))
    if isinstance(base, Fenced) and base.opening == r"\lVert":
        return _norm(context, base, below, above)
    if isinstance(base, Fenced) and base.opening == r"\langle":
        return raised(context, _inner(context, base, below), above)
    if isinstance(base, Fenced) and base.opening == "(" and isinstance(below, Chain):
        return raised(context, _tabulated(context, base.inside, below), above)
    value = _plain(context, base) if isinstance(base, Fenced) else context.value(base)
    if isinstance(base, Fenced) and isinstance(base.inside, Listed) and not below and _is_t(above):
        context.guess(f"{node} is a column")
        return value
    is_positive_part = sign_of(below) == "+" or (sign_of(above) == "+" and value.is_number)
    if isinstance(base, Fenced) and is_positive_part and (value.is_number or value.is_vector):
        value = call("max", value.array or REAL, value, whole(0))
        below, above = (None, above) if sign_of(below) == "+" else (below, None)
    if below and isinstance(base, Fenced) and base.opening == r"\lvert":
        raise node.error(f"'{node}' has single bars; write a norm with \\|")
    return scripted(context, value, keys_of(context, below, value.shape) if below else [], above)


def _is_t(above: Node | None) -> bool:
    return is_transpose(above) or above == Symbol("T", tokens=())


def _plain(context: Context, node: Fenced) -> Value:
    inside = context.chosen(node.inside)
    if node.opening + node.closing in ("(]", "[)") or (node.opening == r"\{" and ":" in str(node)):
        raise node.lacks("sets")
    if isinstance(inside, Listed) and node.opening in "([":
        return _listed(context, inside)
    if isinstance(inside, Listed) or (node.opening == r"\{" and isinstance(inside, Symbol | Number)):
        raise node.lacks("sets")
    if (
        node.opening == r"\lvert"
        and isinstance(letter := scripts(inside)[0], Symbol)
        and letter.font == "cal"
    ):
        raise node.lacks("sets")
    value = context.value(inside)
    if node.opening in _ROUNDINGS:
        return call(_ROUNDINGS[node.opening], value.array or INTEGER, value)
    if node.opening != r"\lvert":
        return value
    if value.is_matrix:
        raise node.error(f"'{node}' may be a determinant, a norm or absolute values; write \\det or \\|")
    if value.array and not context.ask(f"'{node}' may be a norm or the absolute values of the entries"):
        return call("norm", REAL, value)
    return call("abs", value.array or value.shape, value)


def _listed(context: Context, node: Listed) -> Value:
    entries = [context.value(item) for item in node.items]
    if not all(entry.is_number for entry in entries):
        raise node.error(
            f"'{node}' is a pair or a row of arrays; write an inner product with \\langle", "tuples"
        )
    return _bracketed(entries, Array(str(len(entries))))


def _bracketed(entries: list[Value], shape: Array) -> Value:
    return made(f"[{', '.join(entry.text for entry in entries)}]", Level.ATOM, shape, *entries)


def _tabulated(context: Context, body: Node, below: Node) -> Value:
    """`(x_i^2)_{1 \\le i \\le d}`. With two indices it is a matrix."""
    if any(isinstance(part, Logic) for part in below.walk()):
        raise below.lacks("lengths under a condition")
    limits = limits_of(context, below, None, body)
    if len(limits.loops) != 1 or limits.conditions:
        raise below.lacks("tuples")
    (loop,) = limits.loops
    loop.is_subscript = True
    entries: list[Value] = []

    def read() -> Value:
        entries.append(context.value(body))
        return entries[0]

    listed = looped(context, "", limits, below, read)
    length = shifted(loop.stop, -int(loop.start)) if loop.start.isdigit() else f"{loop.stop} - ({loop.start})"
    entry = entries[0]
    is_row = entry.text.startswith("[") and entry.array is not None
    shape = Array(length) if entry.is_number else Members(entry.shape, "0", length)
    return made(
        f"[{listed.text[1:-1]}]",
        Level.ATOM,
        Array(length, entry.array.rows) if is_row and entry.array else shape,
        listed,
    )


def _norm(context: Context, node: Fenced, below: Node | None, above: Node | None) -> Value:
    value = context.value(node.inside)
    if isinstance(below, Fenced) or name_of(below).startswith("minus"):
        raise node.lacks("this norm")
    kind = name_of(below) if below is None or not context.knows(name_of(below)) else "declared"
    if value.is_number:
        if kind not in ("", "2") or (value.randoms and not context.means):
            raise node.lacks("norms of functions and of random variables")
        return raised(context, call("norm", REAL, value), above)
    if value.array is None:
        raise node.error(f"'{node.inside}' is a list, and has no norm")
    if value.is_matrix:
        is_frobenius = name_of(below) in ("F", "Fr", "Fro", "fro", "Frob", "HS")
        return raised(
            context, _matrix_norm(context, node, value, "F" if is_frobenius else name_of(below)), above
        )
    if below is None or kind in ("2", "F", "op", "ell_2"):
        return raised(context, call("norm", REAL, value), above)
    if kind in ("1", "inf", "ell_1", "ell_inf"):
        return raised(context, call("norm", REAL, _column(value), Value(kind.removeprefix("ell_"))), above)
    if kind == "0":
        count = made(f"sum(1 if _ != 0 else 0 for _ in {_column(value).text})", Level.ATOM, INTEGER, value)
        return raised(context, count, above)
    if kind == "star":
        raise node.lacks("this norm")
    weight = context.value(below)
    if weight.is_number and not {letter[0] for letter in below.free} <= {*"pqr"}:
        raise node.lacks("this norm")  # such as the empirical one, with the subscript n
    if weight.is_number:
        return raised(context, call("norm", REAL, _column(value), weight), above)
    square = context.sizes.product(transposed(value), weight, value)
    return square if above == Number("2", tokens=()) else raised(context, call("sqrt", REAL, square), above)


def _column(vector: Value) -> Value:
    return vector if vector.is_vector else transposed(vector)


def _matrix_norm(context: Context, node: Node, matrix: Value, kind: str) -> Value:
    if not kind:
        context.guess(f"{node} is the operator norm")
    if kind in ("", "2", "op", "sp", "spec", "2_to_2"):
        return call("opnorm", REAL, matrix)
    if kind == "F":
        return call("norm", REAL, matrix)
    if kind in ("star", "nuc", "tr"):
        return call("tr", REAL, call("sqrtm", REAL, context.sizes.product(transposed(matrix), matrix)))
    raise node.lacks("this norm")


def _inner(context: Context, node: Fenced, below: Node | None) -> Value:
    items = items_of(context.chosen(node.inside))
    if len(items) != 2:
        context.value(node.inside)
        raise node.error(f"'{node}' is not an inner product of two things")
    left, right = map(context.value, items)
    context.sizes.common(left, right)
    if below is None or (
        name_of(below) in ("2", "F") and not (left.is_vector and context.knows(name_of(below)))
    ):
        return call("inner", REAL, left, right)
    weight = context.value(below)
    if not (weight.is_matrix and left.is_vector):
        raise node.lacks("this inner product")
    return context.sizes.product(transposed(left), weight, right)


def table(context: Context, node: Table) -> Value:
    if not node.rows:
        raise node.error("the table is empty")
    if node.environment == "cases":
        return _cases(context, node)
    if not all(cell.tokens for row in node.rows for cell in row):
        raise node.error("an entry of the matrix is blank; write 0 if that is meant")
    rows = [[context.value(cell) for cell in row] for row in node.rows]
    if not all(cell.is_number for row in rows for cell in row):
        raise node.lacks("block matrices")
    if len({len(row) for row in rows}) > 1:
        raise node.error("the rows of the matrix differ in length")
    shape = Array(str(len(rows)), str(len(rows[0])))
    return _bracketed([row[0] if shape.cols == "1" else _bracketed(row, shape) for row in rows], shape)


def _cases(context: Context, node: Table) -> Value:
    """The first case that applies counts. Where none does, the value is undefined."""
    rows = [[cell for cell in row if cell.tokens] for row in node.rows]
    if any(len(row) != 2 for row in rows):
        raise node.error("each case needs a value, an & and a condition")
    *cases, (last, condition) = rows
    if sign_of(condition) == r"\otherwise" or (len(cases) == 1 and _are_opposite(cases[0][1], condition)):
        value = context.value(last)
    else:
        cases, value = rows, Value("1/0", Level.QUOTIENT)
    for then, condition in reversed(cases):
        holds, branch = context.value(condition), context.value(then)
        if holds.shape != TRUTH:
            raise condition.error(f"the condition '{condition}' is not a statement")
        context.sizes.common(branch, value)
        value = conditional(holds, branch, value)
    return value


def _are_opposite(first: Node, second: Node) -> bool:
    if not (isinstance(first, Chain) and isinstance(second, Chain)):
        return False
    return (
        len(first.signs) == 1
        and repr(first.sides) == repr(second.sides)
        and {*first.signs, *second.signs} in _OPPOSITES
    )
