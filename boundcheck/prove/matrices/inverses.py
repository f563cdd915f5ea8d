"""Tactics that eliminate a matrix inverse, or show that what is inverted does not vanish."""

from collections.abc import Iterator

from boundcheck.algebra.products import factors, is_a, product, rows, transposed
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.matrices import INVERSES, INVERTIBLE, NONZERO, SOLUTION
from boundcheck.kernel.matrices.kinds import ORDERS, is_loewner
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.rules.equality import Rewrite
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Forget, Have
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.prove.matrices.reading import concerns_matrices
from boundcheck.prove.matrices.sides import arrangements
from boundcheck.prove.plans import Offer, in_turn
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.entrywise import is_vector
from boundcheck.terms.logic import compares_numbers, equal
from boundcheck.terms.parts import ONE, ZERO, is_scalar, replaced
from boundcheck.terms.rewriting import conjuncts, evaluated
from boundcheck.terms.term import Term


def inverses(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not concerns_matrices(goal):
        return
    conclusion = goal.conclusion
    if conclusion.op == "le" and is_loewner(conclusion):
        yield from _reversed(conclusion)
    elif conclusion.op in ORDERS:
        yield from _solved(goal)
    elif conclusion.op == "ne" and ZERO in conclusion.args:
        for side in conclusion.args:
            if side.op == "det" and not is_symmetric(matrix := side.args[0]):
                yield Offer(UseLemma(INVERTIBLE.name, (rows(matrix), matrix)))


def nonzero_vectors(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Neither vector of a product that is not 0 is the zero vector."""
    if not concerns_matrices(goal, ("lt", "ne")):
        return
    strict = (fact for fact in goal.facts if compares_numbers(fact, ("lt", "ne")))
    pairs = {part: pair for fact in strict for part in evaluated(fact) if (pair := _as_two_vectors(part))}
    if not pairs:
        return
    reader, uses = NormalForm(goal, meter), dict[Term, UseLemma]()
    for part, (u, v) in pairs.items():
        if reader.signs.is_taken_nonzero(reader.scalar(part)):
            whole = (*factors(u.T), *factors(v))
            for *rest, last in (whole, transposed(whole)):
                if last.free <= goal.conclusion.free and (build("norm", last) > 0) not in goal.facts:
                    uses.setdefault(last, UseLemma(NONZERO.name, (rows(last), product(rest).T, last)))
    if uses:
        yield Offer(in_turn(*uses.values()), cost=0)


def _as_two_vectors(part: Term) -> tuple[Term, Term] | None:
    match part:
        case Term("inner", (u, v)) if is_vector(v):
            return u, v
        case Term("mul", (row, v)) if is_scalar(part) and is_vector(v):
            return row.T, v
    return None


def _reversed(conclusion: Term) -> Iterator[Offer]:
    for order in arrangements(conclusion):
        larger, smaller = map(_as_inverse, order.args)
        if larger is not None and smaller is not None:
            yield Offer(UseLemma(INVERSES.name, (rows(smaller), smaller, larger)))


def _as_inverse(term: Term) -> Term | None:
    """The matrix of which this is plainly the inverse, wherever that matrix is defined."""
    match term.op, term.args:
        case "inv", (matrix,):
            return matrix
        case "pow", (matrix, exponent) if exponent == -ONE:
            return matrix
        case "div", (top, bottom):
            return None if (inner := _as_inverse(top)) is None else bottom * inner
        case "mul", (left, right) if is_scalar(left) or is_scalar(right):
            scale, rest = (left, right) if is_scalar(left) else (right, left)
            return None if (inner := _as_inverse(rest)) is None else inner / scale
    return None


def _solved(goal: Goal) -> Iterator[Offer]:
    """Name the solution of a linear system. A symmetric system is left to the eigenvalues."""
    for part in evaluated(goal.conclusion):
        match part:
            case Term("mul", (Term("inv", (matrix,)), Term("variable") as given)):
                if is_vector(given) and is_vector(part) and not is_symmetric(matrix):
                    values = (rows(given), matrix, given)
                    equations = conjuncts(SOLUTION.at(values, avoiding=goal.symbols).conclusion)
                    table = {each.args[0]: each.args[1] for each in equations}
                    length = [Have(equal(build("norm", given), ONE))] if is_a(given, "unit") else []
                    rewrite = Rewrite(tuple(table.items()), in_facts=True)
                    trivial = Forget(tuple(replaced(each, table) for each in equations))
                    yield Offer(in_turn(*length, UseLemma(SOLUTION.name, values), rewrite, trivial))
                    return
