"""The claim language's functions, for building terms in Python.

Arithmetic, comparisons, `abs`, `.T` and subscripts are Python's own. Statements join with `&`, `|` and
`~`. Ranges here include both ends, as a paper's do: `Sum(lambda m: a[m], 1, M)`.
"""

from collections.abc import Callable

from boundcheck.language.functions import FUNCTIONS
from boundcheck.terms import binders, definitions, quantifiers
from boundcheck.terms.build import Operand, build
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import Term, as_term

# fmt: off
__all__ = [  # noqa: RUF022
    "sqrt", "exp", "log", "sin", "cos", "tanh", "floor", "ceil", "factorial", "binomial", "minimum",
    "maximum", "clip", "I", "zeros", "diag", "tr", "det", "inv", "pinv", "rank", "inner",
    "norm", "opnorm", "eigmin", "eigmax", "sqrtm", "expm", "logm", "P", "E", "Sum", "Prod",
    "Min", "Max", "All", "Any", "ForAll", "pi", "e", "eq", "where", "operator", "let", "define",
]
# fmt: on


def _function(name: str) -> Callable[..., Term]:
    counts, function = FUNCTIONS[name]

    def on_operands(*operands: Operand) -> Term:
        if len(operands) not in counts:
            raise TypeError(f"{name} cannot take {len(operands)} arguments")
        return function(*map(as_term, operands))

    return on_operands


def _fold(op: str) -> Callable[[Callable[[Term], Operand], Operand, Operand], Term]:
    def fold(body: Callable[[Term], Operand], first: Operand, last: Operand) -> Term:
        return binders.over(op, body, as_term(first), tidy(as_term(last) + 1))

    return fold


sqrt, exp, log, sin, cos, tanh = map(_function, ("sqrt", "exp", "log", "sin", "cos", "tanh"))
floor, ceil, factorial, binomial = map(_function, ("floor", "ceil", "factorial", "binomial"))
minimum, maximum, clip = map(_function, ("min", "max", "clip"))
I, zeros, diag, tr, det, inv, pinv, rank = map(
    _function, ("I", "zeros", "diag", "tr", "det", "inv", "pinv", "rank")
)
inner, norm, opnorm, eigmin, eigmax = map(_function, ("inner", "norm", "opnorm", "eigmin", "eigmax"))
sqrtm, expm, logm, P, E = map(_function, ("sqrtm", "expm", "logm", "P", "E"))
Sum, Prod, Min, Max, All, Any = map(_fold, binders.FOLDS)
pi, e = Term("pi"), Term("e")


def ForAll(body: Callable[[Term], Term], like: Term) -> Term:
    """The statement about every matrix in the domain of the variable `like`, such as `psd(d)`."""
    if like.op != "variable" or like.args[0].op not in quantifiers.QUANTIFIED:
        raise TypeError(f"ForAll needs a variable in {' or '.join(quantifiers.QUANTIFIED)}, not {like}")
    return quantifiers.over_domain(body, like.args[0])


def eq(left: Operand, right: Operand) -> Term:
    """The statement that two values are equal. Python's `==` compares the trees instead."""
    return build("eq", left, right)


def where(condition: Term, then: Operand, otherwise: Operand) -> Term:
    """One value or the other. Only the one that is chosen need be defined."""
    return build("if", condition, then, otherwise)


def operator(action: Callable[[Term], Term], size: Operand) -> Term:
    """The linear operator with this action on square matrices. Apply it by calling it; `*` composes."""
    return definitions.linear_map(action, as_term(size))


def let(name: str, value: Operand, *, latex: str | None = None) -> Term:
    """A value that prints as a name."""
    return definitions.named(name, as_term(value), latex)


def define(name: str, function: Callable[..., Operand], *, latex: str | None = None) -> Callable[..., Term]:
    """A function whose calls print as its name. In `latex`, #1, #2, ... stand for the arguments."""
    return definitions.defined(name, function, latex)
