"""Domains as statements: what must be true of a value of the right shape for it to lie in one."""

from boundcheck.symbolic.binders import over
from boundcheck.symbolic.build import build, joined
from boundcheck.symbolic.domains import brackets, is_infinite
from boundcheck.symbolic.sizes import extent
from boundcheck.symbolic.term import Term


def membership(value: Term, domain: Term) -> list[Term]:
    """The conditions for lying in a domain, in an order in which each is defined."""
    match domain:
        case Term("real" | "int", (low, high)):
            opening, closing = brackets(domain)
            whole = [build("eq", build("floor", value), value)] if domain.op == "int" else []
            above = [] if is_infinite(low) else [low <= value if opening == "[" else low < value]
            below = [] if is_infinite(high) else [value <= high if closing == "]" else value < high]
            return whole + above + below
        case Term("list", (each, start, stop)):
            if not membership(Term("item", [value, start]), each):
                return []
            return [
                over("all", lambda k: joined("and", membership(Term("item", [value, k]), each)), start, stop)
            ]
        case Term("unit"):
            return [build("eq", build("norm", value) ** 2, 1)]
        case Term("simplex"):
            total = over("sum", lambda k: value[k], *extent(value))
            return [over("all", lambda k: value[k] >= 0, *extent(value)), build("eq", total, 1)]
        case Term("orthogonal", (size,)):
            return [build("eq", value.T * value, Term("I", [size]))]
        case Term("sym" | "psd" | "pd" | "projection", (_, *rank)):
            symmetric = build("eq", value, value.T)
            if domain.op == "projection":
                ranked = [build("eq", build("tr", value), r) for r in rank]
                return [symmetric, build("eq", value * value, value), *ranked]
            return [symmetric] + {"sym": [], "psd": [value >= 0], "pd": [value > 0]}[domain.op]
    return []
