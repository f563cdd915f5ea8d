"""What must be true of some variables for a statement to be both defined and true."""

from collections.abc import Iterator, Set

from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.binders import FOLDS
from boundcheck.terms.build import build, joined
from boundcheck.terms.rewriting import expand, substitute
from boundcheck.terms.sorts import INTEGER, Scalar
from boundcheck.terms.term import Term


def preconditions(statement: Term, variables: Set[Term]) -> list[Term]:
    """Conditions that a true statement implies, innermost first. What a guard may skip is left out."""
    return list(dict.fromkeys(_conditions(expand(statement), set(map(expand, variables)), is_true=True)))


def _conditions(term: Term, variables: Set[Term], *, is_true: bool = False) -> Iterator[Term]:
    if term.free.isdisjoint(variables):
        return
    match term:
        case Term("and", parts) if is_true:
            for part in parts:
                yield from _conditions(part, variables, is_true=True)
        case Term("or", (Term("not", (guard,)), consequence)) if is_true:
            yield from _conditions(guard, variables)
            yield from (~guard | needed for needed in _conditions(consequence, variables, is_true=True))
        case Term("if" | "and" | "or", (first, *_)):
            yield from _conditions(first, variables)
        case Term("item", (Term("tabulate", (body, index, *_)), key)):
            yield from _conditions(substitute(body, {index: key}), variables)
        case Term(op) if op in ("any", "P", "E", "member", "variable") or (op == "all" and not is_true):
            pass
        case Term(op, (body, *span)) if op in (*FOLDS, "tabulate"):
            if each := list(dict.fromkeys(_conditions(body, variables, is_true=is_true))):
                yield Term("all", [joined("and", each), *span])
        case _ if not term.bound:
            for part in term.args:
                yield from _conditions(part, variables)
            yield from (needed for needed in _own(term) if not needed.free.isdisjoint(variables))


def _own(term: Term) -> list[Term]:
    match term:
        case Term("div" | "mod", (_, bottom)):
            return [build("ne", bottom, 0)]
        case Term(op, (operand,)) if op in REAL_FUNCTIONS:
            return REAL_FUNCTIONS[op].defined_on.conditions(operand)
        case Term("pow", (base, exponent)) if isinstance(base.sort, Scalar):
            is_whole = build("eq", build("floor", exponent), exponent)
            real = [] if exponent.sort == INTEGER else [(base >= 0) | is_whole]
            return real + ([] if (exponent.value or -1) > 0 else [(exponent >= 0) | build("ne", base, 0)])
        case Term("inv", (matrix,)):
            return [build("ne", build("det", matrix), 0)]
        case Term("sqrtm" | "logm", (matrix,)):
            return [build("eq", matrix, matrix.T), matrix >= 0 if term.op == "sqrtm" else matrix > 0]
        case Term("le" | "lt", sides) if not isinstance(sides[0].sort, Scalar):
            return [build("eq", side, side.T) for side in sides if not is_symmetric(side)]
    return []
