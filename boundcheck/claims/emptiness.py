"""When a domain that depends on other variables has any member at all."""

from fractions import Fraction

from boundcheck.operations.domains import MATRIX_DOMAINS
from boundcheck.operations.preconditions import preconditions
from boundcheck.terms.build import build, joined
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sizes import polynomial
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term


def conditions_for_members(domain: Term) -> list[Term]:
    """Each is defined where those before it hold. Those that are plainly true are left out."""
    if not domain.free:
        return []  # an empty one was refused when it was declared
    parameters = domain.args[1:] if domain.op == "list" else domain.args
    ends = [end for end in parameters if not is_infinite(end)]
    needed = [condition for end in ends for condition in preconditions(end >= 0, domain.free)]
    match domain:
        case Term("real" | "int", (low, high)):
            if len(ends) == 2:
                low, high = integer_ends(domain) if domain.op == "int" else (low, high)
                needed.append(low <= high if domain.op == "int" or domain.data == "[]" else low < high)
        case Term("list", (each, start, stop)):
            needed += _whole(ends)
            if inner := conditions_for_members(each):
                needed.append((stop <= start) | joined("and", inner))
        case Term(op, (size, *others)):
            record = MATRIX_DOMAINS[op]
            needed += [*_whole(ends), size >= record.least_size]
            needed += [other >= 0 for other in others]
            needed += [rank <= size for rank in others if record.takes_rank]
    return [condition for condition in dict.fromkeys(needed) if not _is_plain(expand(condition))]


def _whole(sizes: list[Term]) -> list[Term]:
    return [build("eq", build("floor", size), size) for size in sizes if size.sort != INTEGER]


def _is_plain(condition: Term) -> bool:
    """Whether an inequality follows from the lower ends of its variables' domains."""
    if condition.op not in ("le", "lt"):
        return False
    small, large = condition.args
    least = _least(large - small)
    return least is not None and (least > 0 or (least == 0 and condition.op == "le"))


def _least(term: Term) -> Fraction | None:
    """A lower bound for a sum of variables with positive weights."""
    total = Fraction(0)
    for monomial, weight in polynomial(term).items():
        match monomial:
            case ():
                total += weight
            case (Term("variable", (Term("real" | "int") as domain,)),) if weight > 0:
                low = integer_ends(domain)[0] if domain.op == "int" else domain.args[0]
                if (least := _least(low)) is None:
                    return None
                total += weight * least
            case _:
                return None
    return total
