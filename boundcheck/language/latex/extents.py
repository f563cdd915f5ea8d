"""Where the argument of a function, a mean or a big operator ends, and when that must be asked."""

import re
from collections.abc import Sequence

from boundcheck.language.latex.context import Context
from boundcheck.language.latex.functions import function_named
from boundcheck.language.latex.multiplying import Factor
from boundcheck.language.latex.symbols import is_transpose
from boundcheck.language.latex.tree import (
    Command,
    Fenced,
    Fold,
    Node,
    Number,
    Run,
    Scripted,
    Sum,
    Symbol,
    scripts,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.values import Value
from boundcheck.terms.guards import is_evident

_ARGUMENT_BRACKETS = ("(", "[", r"\{", "{")


def brackets(node: Node | None) -> Fenced | None:
    """The brackets of an argument, if the node is a pair of them with or without scripts."""
    base = scripts(node)[0] if node else None
    while isinstance(base, Fenced) and base.opening == "{" and isinstance(base.inside, Fenced):
        base = base.inside if base.inside.opening in _ARGUMENT_BRACKETS else None
    return base if isinstance(base, Fenced) and base.opening in _ARGUMENT_BRACKETS else None


def script_is_inside(context: Context, name: str, head: Node, holder: Node, arguments: list[Value]) -> bool:
    """`\\log(x)^2` is the square of the logarithm, but `\\log(1 + x)^2` may be the logarithm of a square."""
    fence, above = brackets(holder), scripts(holder)[2]
    if fence is None or not isinstance(holder, Scripted) or len(arguments) > 1 or is_transpose(above):
        return False
    if holder.below:
        return name not in ("diag", "exp", "sign", "clip")
    is_one_item = isinstance(fence.inside, Symbol | Number | Scripted)
    if is_one_item or name not in ("log", "sin", "cos", "tan", "tr") or scripts(head)[2]:
        return False
    return bool(context.ask(f"the power in '{head}{holder}' may be of the function or of its argument"))


def argument_length(context: Context, name: str, head: Node, factors: list[Factor]) -> int:
    """How many factors a function with no brackets takes: those side by side, up to the next function."""
    first, count, is_doubtful = factors[0], 1, False
    if isinstance(first.node, Fold) and len(factors) > 1:
        question = f"'{head}' may end before '{factors[1].node}' or take it in"
        return 1 if context.ask(question) else len(factors)
    sure = 1
    for factor in factors[1:]:
        is_of_another_sort = (
            first.value.is_number and not factor.value.is_number and name not in ("tr", "det")
        )
        if factor.sign or factor.is_function or is_of_another_sort or first.is_function:
            break
        is_factorial = isinstance(factor.node, Command) and factor.node.name == "!"
        is_plain = is_factorial or isinstance(scripts(factor.node)[0], Symbol | Number)
        is_doubtful = (
            is_doubtful
            or factor.is_spaced
            or not is_plain
            or isinstance(scripts(first.node)[0], Command | Fenced)
        )
        count += 1
        sure = sure if is_doubtful else count
    written = Run((), tokens=tokens_of(head, *(factor.node for factor in factors[:count])))
    if sure < count and not context.ask(f"in '{written}' the argument may end in two places"):
        return sure
    over = factors[count : count + 1]
    if over and over[0].sign == "/" and not over[0].is_function and name != "tr" and not brackets(first.node):
        rest = [factor.sign or factor.is_function for factor in factors[count + 1 :]]
        length = next((at for at, ends in enumerate(rest) if ends), len(rest))
        if context.ask(f"in '{written}/{over[0].node}' the function may end before the / or after it"):
            return count + 1 + length
    return count


def ends_early(context: Context, node: Fold, rest: list[Factor]) -> bool:
    if node.operator == "prod" and rest[0].sign != "/":
        context.guess(f"the product in '{node}' ends before '{rest[0].node}', which lacks its index")
        return True
    if node.operator != "prod" and all(_is_nonnegative(context, factor.value) for factor in rest):
        return True
    return node.operator == "sum" or not context.ask(
        f"'{node}' may end before '{rest[0].node}' or take it in"
    )


def _is_nonnegative(context: Context, value: Value) -> bool:
    term = context.term(value.text) if value.is_number else None
    if term is None:
        return False
    return (
        term.op in ("norm", "opnorm", "abs", "sqrt", "exp")
        or bool(re.fullmatch(r"norm\([^()]*\)(\^\d)?", value.text))
        or is_evident(term >= 0)
    )


def mean_ends_after(context: Context, holder: Node, rest: Sequence[Node]) -> bool:
    """`E(X)^2` is the square of the mean, but `E(X - m)^2` may be the mean of a square."""
    fence = brackets(holder)
    is_of_one_letter = (
        fence is not None and fence.opening == "(" and isinstance(scripts(fence.inside)[0], Symbol)
    )
    if isinstance(holder, Scripted) and not is_of_one_letter:
        return bool(context.ask(f"the script of '{holder}' may be inside its expectation or outside"))
    is_juxtaposed = bool(rest) and not sign_of(rest[0]) and not function_named(rest[0])
    if (
        is_juxtaposed
        and fence
        and isinstance(fence.inside, Sum)
        and (brackets(rest[0]) or not context.allows_opaque)
    ):
        return bool(context.ask(f"the expectation of '{holder}' may take in '{rest[0]}' too"))
    return True
