"""Facts about exp, log, powers and the other functions of the language, at the atoms of a goal.

An instance of a lemma carries its hypotheses, so a poor choice of terms only wastes the solver's time.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, combinations_with_replacement, permutations

from boundcheck.algebra.polynomials import Polynomial, is_reciprocal, normal, simplified
from boundcheck.algebra.ranges import Ranges
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.functions import BINOMIAL, CHORD, CIRCLE, FACTORIAL, IDENTITIES
from boundcheck.kernel.lemmas.logarithms import (
    EXP_MULTIPLE,
    EXP_QUADRATIC,
    LOG_MONOTONE,
    LOG_PADE,
    LOG_POWER,
    LOG_PRODUCT,
    LOG_RATIO,
    LOG_TANGENT,
)
from boundcheck.kernel.lemmas.powers import (
    BERNOULLI,
    GEOMETRIC,
    GEOMETRIC_DOWN,
    POWER_BASE,
    POWER_EXPONENT,
    POWER_STEP,
    POWER_SUM,
    POWER_SUMS,
    POWER_VALUES,
)
from boundcheck.kernel.rules.arithmetic import LemmaAt
from boundcheck.kernel.smt.schemas import is_root
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import ONE, ZERO
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

_MAX_QUANTITIES = 8
_MAX_FOR_ALL_PRODUCTS = 5
_PRIME = 2**61 - 1


def _at(lemma: Lemma, *values: Term) -> LemmaAt:
    return LemmaAt(lemma.name, values)


def definitions(atom: Term) -> Iterator[LemmaAt]:
    """Instances that bring in other atoms, which the rest may then be about."""
    match atom:
        case Term(op, (operand,)) if op in IDENTITIES:
            yield _at(IDENTITIES[op], operand)
        case Term("binomial", (n, k)) if n.sort == k.sort == INTEGER:
            yield _at(BINOMIAL, n, k)
        case Term("factorial", (n,)) if n.sort == INTEGER and normal(n).affine[2] > 0:
            yield _at(FACTORIAL, simplified(n - 1))
        case Term("log", (Term("factorial", (n,)),)) if n.sort == INTEGER and normal(n).affine[2] > 0:
            yield _at(LOG_PRODUCT, n, Term("factorial", [simplified(n - 1)]), atom.args[0])
        case Term("sum", (body, k, start, stop)) if start.sort == stop.sort == INTEGER:
            yield from _closed_forms(body, k, start, stop)


def _closed_forms(body: Term, k: Term, start: Term, stop: Term) -> Iterator[LemmaAt]:
    if body in (k, k**2):
        yield _at(POWER_SUMS, start, stop)
    if body.op in ("pow", "exp"):
        base = body.args[0] if body.op == "pow" else Term("e")
        by_power = normal(body.args[-1]).by_powers(k)
        a, b = (by_power.get(power, Polynomial()).as_term() for power in (1, 0))
        if k not in base.free | a.free | b.free and (a.value or 0) < 0:
            yield _at(GEOMETRIC_DOWN, base, simplified(-a), b, start, stop)
        elif k not in base.free | a.free | b.free:
            yield _at(GEOMETRIC, base, a, b, start, stop)


def instances(atoms: Sequence[Term], goal: Goal) -> Iterator[LemmaAt]:
    """The most often useful come first."""
    powers = [atom for atom in atoms if atom.op == "pow"][:_MAX_QUANTITIES]
    quantities = _quantities(atoms)
    *given, wanted = (
        s.args[1] - s.args[0] if compares_numbers(s) else ZERO for s in (*goal.facts, goal.conclusion)
    )
    yield from _power_identities(powers, goal.ranges)
    compared = {_fingerprint(gap) for gap in given} if quantities else set()
    of_logs = chain(_log_identities(quantities, compared), _log_ratios(wanted, quantities))
    if any(part.op in ("exp", "log") for part in goal.parts):
        yield from chain(of_logs, _power_bounds(powers))
    else:
        yield from chain(_power_bounds(powers), of_logs)
    yield from _log_bounds(quantities)
    angles = list(dict.fromkeys(atom.args[0] for atom in atoms if atom.op in ("sin", "cos")))
    yield from (_at(CIRCLE, angle) for angle in angles)
    yield from (_at(CHORD, x, y) for x, y in combinations(angles, 2))


def _quantities(atoms: Sequence[Term]) -> list[Term]:
    """The terms whose logarithms matter."""
    found = [atom.args[0] for atom in atoms if atom.op == "log"]
    found += [atom for atom in atoms if atom.op == "exp"]
    powers = [atom for atom in atoms if atom.op == "pow" and (found or not is_root(atom))]
    powers += [atom for atom in atoms if atom.op == "sqrt" and atom in found]
    found += [term for power in powers for term in (power, power.args[0])]
    return list(dict.fromkeys(found))[:_MAX_QUANTITIES]


def _fingerprint(term: Term) -> int:
    """The value at a fixed point, modulo a prime: terms that are equal as fractions have the same."""
    total = 0
    for monomial, coefficient in normal(term).items():
        value = coefficient.numerator * pow(coefficient.denominator, _PRIME - 2, _PRIME)
        for atom, power in monomial:
            if is_reciprocal(atom):
                value *= pow(_fingerprint(atom.args[1]), (_PRIME - 2) * power, _PRIME)
            else:
                value *= pow(int.from_bytes(atom.digest), power, _PRIME)
        total += value
    return total % _PRIME


def _log_fingerprint(quantity: Term) -> int:
    if quantity.op == "pow" and normal(quantity).atoms == (quantity,):
        return _fingerprint(quantity.args[1]) * _log_fingerprint(quantity.args[0]) % _PRIME
    return _fingerprint(Term("log", [quantity]))


def _log_identities(quantities: list[Term], compared: set[int]) -> Iterator[LemmaAt]:
    """`compared` has the fingerprints of the differences that facts speak of."""
    for quantity in quantities:
        if quantity.op in ("pow", "sqrt"):
            yield _at(LOG_POWER, quantity.args[0], quantity.args[1] if quantity.op == "pow" else ONE / 2)
    points = [*quantities, ONE] if quantities else []
    values, logs = ({point: mark(point) for point in points} for mark in (_fingerprint, _log_fingerprint))
    for x, y in combinations_with_replacement(quantities, 2):
        for z in points:
            excess = (values[x] * values[y] - values[z]) % _PRIME
            if not excess or {excess, _PRIME - excess} & compared or (logs[x] + logs[y]) % _PRIME == logs[z]:
                yield _at(LOG_PRODUCT, x, y, z)
    for x, y in permutations(quantities, 2):
        multiples = (
            (m, n) for m, n in ((1, 3), (1, 4), (2, 3), (1, -2)) if (m * logs[x] - n * logs[y]) % _PRIME == 0
        )
        yield from (_at(EXP_MULTIPLE, x, y, number(m), number(n)) for m, n in multiples)
    yield from (_at(LOG_MONOTONE, x, y) for x, y in combinations(points, 2))


def _log_ratios(gap: Term, quantities: list[Term]) -> Iterator[LemmaAt]:
    """Logarithms with the same coefficient, up to sign, are one logarithm, which has its own tangent."""
    groups: dict[Polynomial, tuple[list[Term], list[Term]]] = defaultdict(lambda: ([], []))
    for atom in (atom for atom in normal(gap).atoms if atom.op == "log"):
        coefficient = normal(gap).by_powers(atom).get(1, Polynomial.of(1))
        is_below = next(iter(coefficient.items()))[1] < 0
        groups[coefficient.scaled(-1) if is_below else coefficient][is_below].append(atom.args[0])
    constants = [quantity for quantity in quantities if not quantity.free and quantity.op == "exp"]
    for above, below in groups.values():
        for top in (above, *([*above, constant] for constant in constants)):
            if len(top) + len(below) > 1 and max(len(top), len(below)) <= 3:
                one, other = ([*side, ONE, ONE, ONE][:3] for side in (top, below))
                yield from (_at(LOG_RATIO, *one, *other), _at(LOG_RATIO, *other, *one))


def _log_bounds(quantities: list[Term]) -> Iterator[LemmaAt]:
    varying = [quantity for quantity in quantities if quantity.free]
    for quantity in varying:
        yield _at(LOG_TANGENT, quantity, ONE)
        yield _at(LOG_TANGENT, ONE, quantity)
    yield from (_at(LOG_TANGENT, x, y) for x, y in permutations(quantities, 2) if x.free or y.free)
    yield from (_at(lemma, quantity) for lemma in (EXP_QUADRATIC, LOG_PADE) for quantity in varying)
    if len(quantities) <= _MAX_FOR_ALL_PRODUCTS:
        for x, y in combinations_with_replacement(quantities, 2):
            yield from (_at(LOG_PRODUCT, x, y, z) for z in (*quantities, ONE) if z not in (x, y))


def _grouped(powers: list[Term], position: int) -> dict[Term, list[Term]]:
    """By base (0) or by exponent (1), the other argument of each power."""
    groups = defaultdict(list)
    for power in powers:
        groups[power.args[position]].append(power.args[1 - position])
    return groups


def _power_identities(powers: list[Term], ranges: Ranges) -> Iterator[LemmaAt]:
    for base, exponents in _grouped(powers, 0).items():
        yield from (_at(POWER_VALUES, base, exponent) for exponent in exponents if exponent.value is None)
        marks = {_fingerprint(exponent) for exponent in exponents}
        for a, c in permutations(exponents, 2):
            b = simplified(c - a)
            if (b.value or 0) > 0 or _fingerprint(b) in marks:
                may_be_negative = not ranges(base).nonnegative and a.sort == b.sort == INTEGER
                yield _at(POWER_STEP, base, a, b) if may_be_negative else _at(POWER_SUM, base, a, b, c)
        for a, b in combinations_with_replacement(exponents, 2):
            if (c := simplified(a + b)).value is not None:
                yield _at(POWER_SUM, base, a, b, c)


def _power_bounds(powers: list[Term]) -> Iterator[LemmaAt]:
    for base, exponents in _grouped(powers, 0).items():
        for a, b in permutations([*exponents, ZERO, ONE], 2):
            if {a, b} != {ZERO, ONE} and (normal(b - a).constant or 0) >= 0:
                yield _at(POWER_EXPONENT, base, a, b)
    by_exponent = _grouped(powers, 1)
    for exponent, bases in by_exponent.items():
        yield from (_at(POWER_BASE, x, y, exponent) for x, y in permutations(bases, 2))
    yield from (_at(BERNOULLI, *power.args, ONE) for power in powers)
    for exponent, bases in by_exponent.items():
        yield from (_at(BERNOULLI, x, exponent, y) for x, y in permutations(bases, 2))
