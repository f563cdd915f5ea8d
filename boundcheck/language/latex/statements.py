"""Relations, and the words that join them."""

from itertools import pairwise

from boundcheck.language.latex.context import Context
from boundcheck.language.latex.ranges import integer_set, limits_of, looped, with_shared_bounds
from boundcheck.language.latex.spelling import name_of
from boundcheck.language.latex.tree import (
    Chain,
    Fenced,
    Listed,
    Logic,
    Node,
    Scripted,
    Sum,
    Symbol,
    conditions_of,
    indices_of,
    is_letter,
    scripts,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.values import (
    Array,
    Level,
    Value,
    call,
    conditional,
    connected,
    denied,
    implied,
    made,
)
from boundcheck.language.latex.vocabulary import LOEWNER, OTHER_RELATIONS, RELATIONS
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH


def statement(context: Context, node: Node) -> Value:
    value = context.value(node)
    if value.shape != TRUTH:
        raise node.error(f"'{node}' is not a statement")
    return value


def event(context: Context, node: Node) -> Value:
    """A statement in which commas mean `and`."""
    node = context.chosen(node)
    if isinstance(node, Listed):
        return connected("and", *_listed_statements(context, node))
    return statement(context, node)


def _listed_statements(context: Context, node: Listed) -> list[Value]:
    items = node.items
    if _shares_one_bound(node):
        items = tuple(with_shared_bounds(context, node))
    for first, second in pairwise(items):
        if not isinstance(first, Chain | Logic | Fenced) or not isinstance(second, Chain | Logic | Fenced):
            context.value(second if isinstance(first, Chain) else first)
            raise second.error(f"'{first}' and '{second}' are not both statements; write one at a time")
        if isinstance(first, Chain) and isinstance(second, Chain) and _may_share_bounds(first, second):
            raise second.error(f"in '{node}' the bounds may hold for both letters; write one at a time")
    return [statement(context, item) for item in items]


def _shares_one_bound(node: Listed) -> bool:
    """As in `a, b \\ge 0`."""
    commas = sum(token.text == "," for token in node.tokens[: -len(node.items[-1].tokens)])
    return all(map(is_letter, node.items[:-1])) and commas >= len(node.items) - 1


def _may_share_bounds(first: Chain, second: Chain) -> bool:
    """As in `0 \\le a, b \\le 1`."""
    are_letters = is_letter(first.sides[-1]) and is_letter(second.sides[0])
    return are_letters and not is_letter(first.sides[0]) and "=" not in (*first.signs, *second.signs)


def listed(context: Context, node: Listed) -> Value:
    first, *others = _listed_statements(context, node)
    question = f"what follows '{node.items[0]}' may be claimed too, or be its hypothesis"
    if not _shares_one_bound(node) and context.ask(question):
        return implied(connected("and", *others), first)
    return connected("and", first, *others)


def chain(context: Context, node: Chain) -> Value:
    if node.signs == (r"\in",):
        return _membership(context, node)
    for sign in node.signs:
        if sign in OTHER_RELATIONS:
            raise node.error(
                f"{sign} needs {OTHER_RELATIONS[sign]}, which the claim language lacks", OTHER_RELATIONS[sign]
            )
    sides = [context.value(side) for side in node.sides]
    if (
        any(side.is_vector for side in sides)
        and not {*node.signs} <= {"=", r"\ne"}
        and not context.allows_opaque
    ):
        context.guess("vectors are compared entry by entry")
        links = zip(node.signs, pairwise(sides), strict=True)
        return connected("and", *(_by_entries(context, sign, *pair) for sign, pair in links))
    texts = [_side(sides[0])]
    for sign, (left, right) in zip(node.signs, pairwise(sides), strict=True):
        if TRUTH in (left.shape, right.shape):
            raise node.error(f"a side of '{node}' is a statement")
        context.sizes.common(left, right)
        if sign not in ("=", r"\ne"):
            _note_order(context, node, sign, left if left.array else right)
        texts += [RELATIONS[sign], _side(right)]
    return made(" ".join(texts), Level.COMPARE, TRUTH, *sides)


def _by_entries(context: Context, sign: str, left: Value, right: Value) -> Value:
    relation = RELATIONS[sign]
    if relation in ("==", "!="):
        context.sizes.common(left, right)
    else:
        if left.array and right.array:
            left, right = context.sizes.added(left, "-", right), Value("0")
        extremes = ("max", "min") if "<" in relation else ("min", "max")
        left, right = (
            call(name, REAL, side) if side.array else side
            for name, side in zip(extremes, (left, right), strict=True)
        )
    return made(f"{_side(left)} {relation} {_side(right)}", Level.COMPARE, TRUTH, left, right)


def _side(side: Value) -> str:
    is_zero = side.text.startswith("zeros(?") and side.text.count("(") == 1 and side.level == Level.ATOM
    return "0" if is_zero and side.text.endswith(")") else side.at(Level.SUM)


def _note_order(context: Context, node: Node, sign: str, side: Value) -> None:
    if side.array and side.array.rows != side.array.cols and "?" not in side.array.rows + side.array.cols:
        raise node.lacks("the entrywise order")
    if side.is_matrix and sign not in LOEWNER:
        context.guess(f"{sign} between matrices is the Loewner order")
    if side.is_number and sign in LOEWNER:
        context.guess(f"{sign} between numbers is {RELATIONS[sign]}")


def _membership(context: Context, node: Chain) -> Value:
    member, members = node.sides
    match members:
        case Fenced("(" | "[" as opening, Listed((low, high)), closing):
            value = context.value(member)
        case _ if ends := integer_set(members):
            (low, high), opening, closing, value = ends, "[", "]", context.value(member)
            if value.shape != INTEGER:
                raise node.lacks("sets")
        case _:
            raise node.lacks("sets")
    if not value.is_number:
        raise node.lacks("sets")
    parts = [value.at(Level.SUM)]
    bounds = [value]
    if not (isinstance(low, Sum) and low.signs == ("-",) and sign_of(low.terms[0]) == r"\infty"):
        bounds.append(context.value(low))
        parts[:0] = [bounds[-1].at(Level.SUM), "<=" if opening == "[" else "<"]
    if r"\infty" not in map(
        sign_of, high.terms if isinstance(high, Sum) and high.signs == ("+",) else [high]
    ):
        bounds.append(context.value(high))
        parts += ["<=" if closing == "]" else "<", bounds[-1].at(Level.SUM)]
    if len(parts) == 1:
        raise node.lacks("sets")
    return made(" ".join(parts), Level.COMPARE, TRUTH, *bounds)


def logic(context: Context, node: Logic) -> Value:
    if node.word in ("all", "any"):
        return _quantified(context, node, is_claimed=context.depth == 1)
    if node.word == "and" and context.depth == 1:
        return connected("and", *(_claimed(context, part) for part in node.parts))
    if node.word == "provided":
        value, condition = context.value(node.parts[0]), event(context, node.parts[1])
        if value.shape == TRUTH:
            return implied(condition, value)
        undefined = made(f"[{value.text}][1]", Level.ATOM, value.shape, value)
        return conditional(condition, value, undefined)
    parts = [(event if node.word in ("implies", "iff") else statement)(context, part) for part in node.parts]
    if node.word == "not":
        return denied(parts[0])
    if node.word in ("and", "or"):
        return connected(node.word, *parts)
    steps = list(pairwise(parts))
    steps += [(second, first) for first, second in steps if node.word == "iff"]
    return connected("and", *(implied(*step) for step in steps))


def _claimed(context: Context, node: Node) -> Value:
    """One of the statements that make up the formula."""
    if isinstance(node, Logic) and node.word == "all":
        with context.deeper(node):
            return _quantified(context, node, is_claimed=True)
    return statement(context, node)


def _quantified(context: Context, node: Logic, *, is_claimed: bool) -> Value:
    """A claim is already about all values of its variables, so for those a range is a hypothesis."""
    body, *ranges = node.parts
    conditions = [condition for part in ranges for condition in conditions_of(context.chosen(part))]
    below = Listed(tuple(conditions), tokens=tokens_of(*ranges))
    letters = [name_of(*scripts(letter)[:2]) for letter in indices_of(below)]
    if node.word == "all" and (over_matrices := _for_all_matrices(context, body, conditions)):
        return over_matrices
    if node.word == "any" or not is_claimed or not all(map(context.declared, letters)):
        others = [each for each in conditions if each.free and each.free.isdisjoint(letters)]
        has_and = any(isinstance(part, Logic) for part in ranges)
        if has_and and (stray := [each for each in others if all(map(context.knows, each.free))]):
            raise node.error(f"'{stray[0]}' may be claimed too, or be a hypothesis; add brackets")
        return looped(
            context, node.word, limits_of(context, below, None, body), node, lambda: event(context, body)
        )
    for letter, after in pairwise(conditions):
        if is_letter(letter) and isinstance(after, Chain) and len(after.sides) > 2:
            raise after.error(f"it is unclear whether '{after}' is about '{letter}' too")
    hypotheses = []
    for condition in with_shared_bounds(context, below):
        if is_letter(condition):
            context.value(condition)
        elif _is_whole_space(condition):
            context.guess(f"'{condition}' is the declared domain")
        else:
            hypotheses.append(statement(context, condition))
    conclusion = event(context, body)
    return implied(connected("and", *hypotheses), conclusion) if hypotheses else conclusion


def _for_all_matrices(context: Context, body: Node, conditions: list[Node]) -> Value | None:
    """`\\forall S \\in \\mathbb{S}_+^d`, over the symmetric matrices or the semidefinite ones."""
    match conditions:
        case [Chain((r"\in",), (Symbol() as letter, Scripted(Symbol("S", "bb"), cone, Node() as above)))]:
            domain = "sym" if cone is None else "psd" if sign_of(cone) == "+" else ""
        case _:
            return None
    if not domain or context.knows(letter.stem):
        return None
    size = context.value(above)
    context.matrices[letter.stem] = Value(letter.stem, shape=Array(size.text, size.text))
    try:
        holds = event(context, body)
    finally:
        del context.matrices[letter.stem]
    return made(
        f"all({holds.text} for {letter.stem} in {domain}({size.text}))", Level.ATOM, TRUTH, holds, size
    )


def _is_whole_space(condition: Node) -> bool:
    if not (isinstance(condition, Chain) and condition.signs == (r"\in",) and is_letter(condition.sides[0])):
        return False
    base, below, above = scripts(condition.sides[1])
    return base == Symbol("R", "bb", tokens=()) and below is None and sign_of(above) != "+"
