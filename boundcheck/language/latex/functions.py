"""Named functions, expectations and probabilities, once their arguments are known."""

import re
from collections.abc import Sequence
from dataclasses import replace

from boundcheck.language.functions import FUNCTIONS, OF_EACH_ENTRY
from boundcheck.language.latex.context import Context
from boundcheck.language.latex.spelling import name_of
from boundcheck.language.latex.tree import Chain, Command, Node, Symbol, items_of, scripts
from boundcheck.language.latex.values import Array, Value, call, power, quotient, whole
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH, Scalar

MEANS = ("E", "P", "Var")
_SPELLINGS = {
    "ln": "log",
    "Tr": "tr",
    "trace": "tr",
    "Trace": "tr",
    "sgn": "sign",
    "Diag": "diag",
    "Rank": "rank",
}
_SPELLINGS |= {"sup": "max", "inf": "min", "Pr": "P", "Prob": "P", "var": "Var", "Det": "det"}
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh"}
_EXTREMES = {"lambda_min": "eigmin", "lambda_max": "eigmax", "sigma_max": "opnorm", "sigma_min": "sigma_min"}
_OF_MATRICES = {"exp": "expm", "log": "logm"}
_NOT_WORDS = {"sum", "prod", "I", "eye", "zeros", "len", "dot"}


def function_named(node: Node) -> str:
    """The built-in function that a letter or a word with its subscript stands for, unless it is declared."""
    base, below, _ = scripts(node)
    if not isinstance(base, Symbol) or base.marks:
        return ""
    if base.letter in ("E", "P"):
        return base.letter if base.font != "cal" else ""
    if base.letter in ("1", "I") and base.font == "bb":
        return "indicator"
    name = _SPELLINGS.get(base.letter, base.letter)
    if name in (*FUNCTIONS, *_RECIPROCALS, "Var") and name not in _NOT_WORDS:
        return name
    return _EXTREMES.get(name_of(base, below), "")


def applied(context: Context, name: str, head: Node, arguments: list[Value]) -> Value:
    below = scripts(head)[1] if name not in _EXTREMES.values() else None
    first = arguments[0]
    if name == "sigma_min":
        raise head.lacks("singular values")
    if name in _RECIPROCALS and len(arguments) == 1 and not below:
        if name == "cot":
            return quotient(call("cos", first.shape, first), call("sin", first.shape, first))
        return quotient(whole(1), call(_RECIPROCALS[name], first.shape, first))
    if name not in FUNCTIONS or len(arguments) not in FUNCTIONS[name][0]:
        raise head.error(f"'{head}' does not take {len(arguments)} argument(s)")
    if below and name == "log":
        return _logarithm(context, first, below)
    if below:
        raise head.error(f"the subscript of '{head}' cannot be read")
    if name in ("min", "max"):
        if len(arguments) == 1 and first.is_number:
            raise head.error(f"'{head}' has one number to choose from, and no index")
        arrays = [each.array for each in arguments if each.array and len(arguments) > 1]
        return call(
            name,
            arrays[0] if arrays else Scalar(all(each.shape == INTEGER for each in arguments)),
            *arguments,
        )
    if name == "diag" and first.array:
        size = first.array.rows
        return call(name, Array(size, size) if first.is_vector else Array(size), first)
    if first.is_matrix and name in _OF_MATRICES:
        return call(_OF_MATRICES[name], first.shape, first)
    keeps_shape = name in (*OF_EACH_ENTRY, "clip", "inv", "sqrtm", "expm", "logm")
    return call(name, INTEGER if name == "rank" else (keeps_shape and first.array) or REAL, *arguments)


def _logarithm(context: Context, argument: Value, below: Node) -> Value:
    base, shape = context.value(below), argument.array or REAL
    if base.text in ("2", "10", "e"):
        return call("log" + base.text.strip("e"), shape, argument)
    return quotient(call("log", shape, argument), call("log", REAL, base))


def conditioned(inside: Node) -> tuple[Node, Sequence[Node]]:
    """What is averaged, and what stands after its bar."""
    match inside:
        case Command("|", (body, given)):
            return body, items_of(given)
    return inside, ()


def mean(context: Context, name: str, head: Node, body: Value, given: Sequence[Node]) -> Value:
    """Only declared random variables can be averaged, or held fixed. They are independent."""
    fixed = _random_names(context, head, given) & body.randoms
    if (body.shape == TRUTH) != (name == "P"):
        raise head.error(f"'{head}' cannot be taken of {body.text}", "unspecified laws")
    if not body.randoms and (context.allows_opaque or not _has_randoms(context)):
        raise head.error(f"nothing under '{head}' is declared as random", "unspecified laws")
    if not body.randoms:
        context.guess(f"nothing is random in {name}({body.text})")
    if below := scripts(head)[1]:
        items = items_of(context.chosen(below))
        drawn = [
            item.sides[0] if isinstance(item, Chain) and item.signs == (r"\sim",) else item for item in items
        ]
        if body.randoms - _random_names(context, head, drawn) - fixed:
            raise head.error(f"'{head}' averages only some of what is random", "conditioning")
        if drawn != list(items):
            context.guess(f"the law under '{head}' is the declared one")
    if name == "Var":
        if not body.is_number:
            raise head.lacks("covariance matrices")
        body = power(context.sizes.added(body, "-", call("E", REAL, body)), whole(2))
    value = call("P" if name == "P" else "E", body.array or REAL, body)
    if fixed and any(
        _is_defined_by(context, word, fixed) for word in set(re.findall(r"\w+", body.text)) - fixed
    ):
        raise head.lacks("conditioning")
    # A mean holds the name of a loop fixed, and this loop has one value.
    loops = "".join(f" for {each} in [{each} for _ in range(1)]" for each in sorted(fixed))
    return replace(value, text=f"sum({value.text}{loops})" if fixed else value.text, randoms=frozenset(fixed))


def _random_names(context: Context, head: Node, letters: Sequence[Node]) -> set[str]:
    names = {context.declared(name_of(letter)) or "" for letter in letters}
    terms = [context.term(name, {}) if name else None for name in names]
    if not all(term is not None and term.op == "random" for term in terms):
        raise head.error(
            f"'{head}' is given, or averages, what is no declared random variable", "conditioning"
        )
    return names


def _is_defined_by(context: Context, name: str, randoms: set[str]) -> bool:
    """Whether a definition may bring one of these in, where a loop could not hold it fixed."""
    if name not in context.known:
        return False
    term = context.term(name, {})
    return term is None or any(symbol.name in randoms for symbol in term.free)


def _has_randoms(context: Context) -> bool:
    terms = (context.term(name, {}) for name in context.known)
    return any(symbol.op == "random" for term in terms if term is not None for symbol in term.free)
