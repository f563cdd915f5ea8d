"""What lemmas are written with. The language's parser is not, since replay would have to trust it."""

from collections.abc import Callable
from functools import partial

from boundcheck.terms.build import Operand, build
from boundcheck.terms.term import Term, as_term

INF = Term("inf")


def variable(name: str, domain: Term) -> Term:
    return Term("variable", [domain], name)


def real(name: str, low: Operand = -INF, high: Operand = INF, brackets: str = "[]") -> Term:
    return variable(name, _interval("real", low, high, brackets))


def positive(name: str) -> Term:
    return real(name, 0, brackets="()")


def integer(name: str, low: Operand = -INF, high: Operand = INF) -> Term:
    return variable(name, _interval("int", low, high, "[]"))


def function(op: str) -> Callable[..., Term]:
    return partial(build, op)


eq, ne = function("eq"), function("ne")


def _interval(op: str, low: Operand, high: Operand, brackets: str) -> Term:
    opening = "(" if low == -INF else brackets[0]
    closing = ")" if high == INF else brackets[1]
    return Term(op, [as_term(low), as_term(high)], opening + closing)
