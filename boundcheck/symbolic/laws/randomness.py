"""Which random variables a term depends on, and when their laws exist."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from boundcheck.symbolic.build import build, joined
from boundcheck.symbolic.sizes import polynomial
from boundcheck.symbolic.sorts import INTEGER, Scalar
from boundcheck.symbolic.term import MEANS, Term, number
from boundcheck.symbolic.term import is_random as is_random
from boundcheck.symbolic.term import randoms as randoms

ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))
_TOTAL = (
    "add",
    "sub",
    "neg",
    "mul",
    "transpose",
    "tr",
    "inner",
    "norm",
    "abs",
    "exp",
    "I",
    "zeros",
    "pi",
    "e",
    "min",
    "max",
)


class NoExactForm(Exception):
    """The rules do not cover this term."""


def standard(op: str, *parameters: Term, name: str = "ξ") -> Term:
    """A random variable with this law. The prime keeps it apart from any that a claim can declare."""
    return Term("random", [Term(op, parameters)], f"{name}'")


def law_conditions(law: Term) -> list[Term]:
    """What the parameters of a law must satisfy."""
    match law:
        case Term("list", (each, start, stop)):
            return [*_whole(start, stop), *law_conditions(each)]
        case Term("normal" | "rademacher", sizes):
            return [*_whole(*sizes), *(size >= 0 for size in sizes)]
        case Term("sphere" | "haar", (size,)):
            return [*_whole(size), size >= 1]
        case Term("chi2" | "beta_law", shapes):
            return [shape > 0 for shape in shapes]
        case Term("uniform", (low, high)):
            return [low < high]
        case Term("randint", (low, high)):
            return [*_whole(low, high), low <= high]
        case Term("binomial_law", (count, chance)):
            return [*_whole(count), count >= 0, chance >= 0, chance <= 1]
    return []


def _whole(*values: Term) -> list[Term]:
    return [build("eq", Term("floor", [value]), value) for value in values if value.sort != INTEGER]


def guarded(op: str, value: Term, conditions: Iterable[Term]) -> Term:
    """The value under `provided` or `known_if`, leaving out the conditions that are evident."""
    needed = [condition for condition in dict.fromkeys(conditions) if not is_evident(condition)]
    return Term(op, [value, joined("and", needed)]) if needed else value


def is_evident(condition: Term) -> bool:
    """Whether a linear comparison holds even with each variable at the worse end of its domain."""
    if condition.op not in ("le", "lt") or not isinstance(condition.args[0].sort, Scalar):
        return False
    if not all(map(is_total, condition.args)):
        return False
    gap, may_touch = condition.args[1] - condition.args[0], condition.op == "le"
    while True:
        weights = polynomial(gap)
        least = weights.pop((), Fraction(0))
        if not weights:
            return least > 0 or (least == 0 and may_touch)
        if any(others or symbol.op != "variable" for symbol, *others in weights):
            return False
        # A domain mentions only variables of less depth, so this ends.
        (symbol,) = max(weights, key=lambda monomial: (monomial[0].depth, monomial[0].digest))
        weight, domain = weights[symbol,], symbol.args[0]
        may_touch |= str(domain.data)[weight < 0] in "()"
        gap += weight * (domain.args[weight < 0] - symbol)


def literal(term: Term) -> Fraction | None:
    """The value of a number as it is usually written: 2, -1 or -3/2."""
    match term:
        case Term("neg", (operand,)) if (value := literal(operand)) is not None:
            return -value
        case Term("div", (top, bottom)) if (value := literal(top)) is not None and bottom.value:
            return value / bottom.value
    return term.value


def is_total(term: Term) -> bool:
    """Whether a term is defined at every point, by its form."""
    if term.op == "pow":
        exponent = term.args[1].value
        return exponent is not None and exponent.denominator == 1 and exponent >= 0 and is_total(term.args[0])
    if term.op == "div":
        return bool(term.args[1].value) and is_total(term.args[0])
    return term.op in ("number", "variable", "index") or (term.op in _TOTAL and all(map(is_total, term.args)))


def is_defined(term: Term) -> Term:
    """A condition that holds wherever the term has a value."""
    return Term("eq", [term, term])


def random_parts(term: Term) -> list[Term]:
    """Every distinct random part, arguments first."""
    found: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in found and is_random(part):
            for arg in part.args if part.op != "random" else ():
                visit(arg)
            found[part] = None

    visit(term)
    return list(found)


def fixed_parts(term: Term) -> Iterator[Term]:
    """The largest parts of a random term that depend on no draw and on no index bound inside it."""
    outside = term.free.difference(randoms(term))
    seen, stack = {term}, [term]
    while stack:
        part = stack.pop()
        if part.free <= outside and part.op not in ("clauses", "clause", "each", "system"):
            yield part
            continue
        inside = [] if part.op in ("random", "family", "variable", *MEANS) else list(part.args)
        outside -= set(part.bound)
        stack += [arg for arg in inside if arg not in seen]
        seen.update(inside)
