"""SymPy's assumptions and our domains, each in terms of the other."""

from typing import Any

import sympy

from boundcheck.support.errors import InputError
from boundcheck.terms.guards import is_evident
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

_INF, _ZERO = Term("inf"), number(0)
_SIGNS = {
    "zero": (_ZERO, _ZERO, "[]"),
    "positive": (_ZERO, _INF, "()"),
    "negative": (-_INF, _ZERO, "()"),
    "nonnegative": (_ZERO, _INF, "[)"),
    "nonpositive": (-_INF, _ZERO, "(]"),
}
_AS_ASSUMPTION = {"nonzero": "{} != 0", "even": "{} % 2 == 0", "odd": "{} % 2 == 1"}


def assumptions_of(value: Term) -> dict[str, bool]:
    """What its variables' domains say of a number, as the keywords of a `Symbol`."""
    kind = {"integer" if value.sort == INTEGER else "real": True}
    at_least, at_most = is_evident(value >= 0), is_evident(value <= 0)
    if at_least and at_most:
        return kind | {"zero": True}
    if at_least:
        sign = "positive" if is_evident(value > 0) else "nonnegative"
    elif at_most:
        sign = "negative" if is_evident(value < 0) else "nonpositive"
    else:
        return kind
    return {sign: True} | (kind if value.sort == INTEGER else {})


def domain_of(symbol: Any) -> Term:
    """The interval that a symbol's assumptions give. One that assumes nothing is real."""
    if symbol.assumptions0 != sympy.Symbol("plain").assumptions0 and not symbol.is_real:
        raise InputError(
            f"the symbol {symbol} may not be a real number; create it with real=True, or give its domain "
            "in vars"
        )
    signs = [ends for sign, ends in _SIGNS.items() if symbol.assumptions0.get(sign)]
    low, high, brackets = signs[0] if signs else (-_INF, _INF, "()")
    if symbol.is_integer and symbol.is_positive:
        return Term("int", [number(1), _INF], "[)")
    if symbol.is_integer and symbol.is_negative:
        return Term("int", [-_INF, -number(1)], "(]")
    return Term("int" if symbol.is_integer else "real", [low, high], brackets)


def require_assumptions(symbol: Any, value: Term) -> None:
    """SymPy has already simplified by a symbol's assumptions, so all of them must be true of its value."""
    known = sympy.Symbol("value", **assumptions_of(value)).assumptions0
    unmet = {fact: truth for fact, truth in symbol.assumptions0.items() if known.get(fact) != truth}
    if not unmet:
        return
    written = [fact for fact in symbol._assumptions_orig if fact in unmet]
    fact = (written or sorted(unmet))[0]
    example = f' such as "{_AS_ASSUMPTION[fact].format(symbol)}"' if fact in _AS_ASSUMPTION else ""
    domain = f", {value.args[0]}," if value.op == "variable" else ""
    raise InputError(
        f"the symbol {symbol} has {fact}={unmet[fact]}, which its domain{domain} does not ensure; narrow "
        f"the domain in vars, or drop {fact} and give the claim an assumption{example}"
    )
