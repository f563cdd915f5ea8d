"""Tactics that trade a norm, an extreme eigenvalue or an equation for something that algebra can reach."""

from collections.abc import Iterator

from boundcheck.algebra.products import cols
from boundcheck.algebra.words import UNIT
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas import matrices as lemmas
from boundcheck.kernel.lemmas.logarithms import LOG_ORDER
from boundcheck.kernel.matrices.kinds import ORDERS, has_matrices, is_loewner, mentions
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.equality import Rewrite
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Cases, Forget, Have
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.prove.matrices.reading import concerns_matrices
from boundcheck.prove.matrices.sides import arrangements, by_way_of, is_zero, obstacles
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import negation
from boundcheck.terms.parts import ONE, ZERO, is_scalar, parts_of
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import Term


def attained(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """An extreme that is to be bounded is the value at some unit vector, or one of a few numbers."""
    if not concerns_matrices(goal, ORDERS):
        return
    for part in obstacles(goal.conclusion, "abs", "max", "min", "opnorm", "eigmin", "eigmax")[:2]:
        if is_scalar(part.args[0]):
            yield Offer(_by_cases(part))
            continue
        (matrix,) = part.args
        if part.op == "opnorm":
            yield Offer(_at_witness(goal, lemmas.NORM_ATTAINED, *sizes(matrix.sort), matrix))
        if cols(matrix) != UNIT and (part.op != "opnorm" or is_symmetric(matrix)):
            yield Offer(_at_witness(goal, lemmas.AT_EIGENVECTOR[part.op], cols(matrix), matrix))


def _by_cases(part: Term) -> Plan:
    first, *rest = part.args
    if part.op == "abs":
        test, other = first >= 0, -first
    else:
        other = part.rebuilt(*rest) if rest[1:] else part.args[-1]
        test = first <= other if part.op == "min" else first >= other
    cases = (first, test), (other, negation(test))
    return then(Cases(test), *(in_turn(Rewrite(((part, value),)), Forget((case,))) for value, case in cases))


def _at_witness(goal: Goal, lemma: Lemma, *values: Term) -> Plan:
    equation = lemma.at(values, avoiding=goal.symbols).conclusion
    extreme, value = equation.args
    return in_turn(UseLemma(lemma.name, values), Rewrite(((extreme, value),)), Forget((equation,)))


def squaring(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not concerns_matrices(goal, ORDERS) or (order := _freed_of_roots(goal, meter)) is None:
        return
    if is_loewner(order):
        rule = UseLemma(lemmas.MATRIX_SQUARES.name, (cols(order.args[0]), *order.args))
    else:
        rule = UseLemma((lemmas.SQUARES if order.op == "le" else lemmas.STRICT_SQUARES).name, order.args)
    # With a matrix between the vectors, the squares are quadratic forms, which is plainly a gain.
    has_matrix = any(
        isinstance(part.sort, Matrix) and UNIT not in sizes(part.sort) for part in parts_of(order)
    )
    yield Offer(by_way_of(order, goal, rule), cost=0 if has_matrix else 1)


def _freed_of_roots(goal: Goal, meter: Meter) -> Term | None:
    """An arrangement in which squaring leaves the smaller side without roots, and the whole with fewer."""
    orders = [each for each in arrangements(goal.conclusion) if not any(map(is_zero, each.args))]
    if is_loewner(goal.conclusion):
        with_root = (each for each in orders if any(side.op == "sqrtm" for side in each.args))
        return next(with_root, None) if goal.conclusion.op == "le" else None
    if not orders or not mentions(goal.conclusion, "norm", "abs", "sqrt"):
        return None
    reader = NormalForm(goal, meter)

    def roots(*sides: Term) -> int:
        values = (reader.flattened(reader.scalar(side)) for side in sides)
        return sum(atom in reader.squares and has_matrices(atom) for value in values for atom in value.atoms)

    def is_freed(left: Term, right: Term) -> bool:
        return not roots(left**2) and roots(right**2) <= roots(right) and roots(left, right) > roots(right**2)

    return next((each for each in orders if is_freed(*each.args)), None)


def logarithms(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Determinants are compared by their logarithms, unless the smaller side is not even positive."""
    conclusion = goal.conclusion
    if not concerns_matrices(goal, ("le",)) or is_loewner(conclusion):
        return
    if not mentions(conclusion, "det") or mentions(conclusion, "log"):
        return
    if (
        order := next((each for each in arrangements(conclusion) if ZERO not in each.args), None)
    ) is not None:
        left, right = order.args
        otherwise = Combination(((ONE, negation(left > 0)), (ONE, right >= 0)))
        plan = then(Cases(left > 0), UseLemma(LOG_ORDER.name, order.args), otherwise)
        yield Offer(by_way_of(order, goal, plan))


def both_ways(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not concerns_matrices(goal, ("eq", "ne")) or not is_scalar(goal.conclusion.args[0]):
        return
    left, right = sorted(goal.conclusion.args, key=is_zero)
    if goal.conclusion.op == "ne" and left.op == "det" and right == ZERO:
        yield Offer(Have(left.args[0] > 0))
    elif goal.conclusion.op == "ne":
        yield Offer(Have(left > right))
    elif mentions(goal.conclusion, "opnorm", "eigmin", "eigmax", "norm"):
        yield Offer(UseLemma(lemmas.BOTH_WAYS.name, goal.conclusion.args))
