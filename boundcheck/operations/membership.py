"""Domains as statements: what must be true of a value of the right shape for it to lie in one."""

from boundcheck.operations.domains import MATRIX_DOMAINS
from boundcheck.terms.binders import over
from boundcheck.terms.build import build, joined
from boundcheck.terms.domains import brackets, is_infinite
from boundcheck.terms.term import Term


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

            def at(key: Term) -> list[Term]:
                return membership(Term("item", [value, key]), each)

            return [over("all", lambda k: joined("and", at(k)), start, stop)] if at(start) else []
    return MATRIX_DOMAINS[domain.op].conditions(value, *domain.args)
