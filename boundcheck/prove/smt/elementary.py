"""Facts about exp, log, powers and the other functions of the language, at the atoms of a goal.

Nothing here need be trusted but the lemmas: an instance carries its hypotheses, so a poor choice of terms
only wastes the solver's time.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, permutations

from boundcheck.prove.lemmas import Instance, Lemma
from boundcheck.prove.polynomials import Polynomial, is_reciprocal, normal, simplified
from boundcheck.prove.ranges import Ranges
from boundcheck.prove.smt.meanings import is_root
from boundcheck.prove.terms import ONE, ZERO
from boundcheck.symbolic.sorts import INTEGER
from boundcheck.symbolic.term import Term

_POSITIVE, _NONNEGATIVE, _NATURAL = "real(0, inf)", "real[0, inf)", "int[0, inf)"
_X, _XY = {"x": _POSITIVE}, {"x": _POSITIVE, "y": _POSITIVE}
_POWER = {"x": _NONNEGATIVE, "a": "real"}

LOG_MONOTONE = Lemma(
    "log-monotone",
    "x < y and log(x) < log(y) or x > y and log(x) > log(y) or x == y and log(x) == log(y)",
    _XY,
)
LOG_TANGENT = Lemma("log-tangent", "log(x) < log(y) + (x - y)/y or x == y and log(x) == log(y)", _XY)
LOG_PRODUCT = Lemma(
    "log-product",
    "(z > x*y or log(z) <= log(x) + log(y)) and (z < x*y or log(z) >= log(x) + log(y))",
    {**_XY, "z": _POSITIVE},
)
LOG_POWER = Lemma("log-power", "x^a > 0 and log(x^a) == a*log(x)", {**_X, "a": "real"})
LOG_PADE = Lemma("log-pade", "(x - 1)*(log(x) - 2*(x - 1)/(x + 1)) >= 0", _X)
EXP_QUADRATIC = Lemma("exp-quadratic", "log(x)*(x - 1 - log(x) - log(x)^2/2) >= 0", _X)
EXP_MULTIPLE = Lemma(
    "exp-multiple", "x^m == y^n", {**_XY, "m": "int[1, 6]", "n": "int[-6, 6]"}, ["m*log(x) == n*log(y)"]
)
POWER_VALUES = Lemma(
    "power-values",
    "(a != 0 or x^a == 1) and (a != 1 or x^a == x) and (x != 0 or a <= 0 or x^a == 0)",
    {"x": "real", "a": "real"},
)
POWER_SUM = Lemma(
    "power-sum",
    "x^c == x^a*x^b",
    {**_POWER, "b": "real", "c": "real"},
    ["a + b == c", "x > 0 or a >= 0 and b >= 0"],
)
POWER_STEP = Lemma("power-step", "x^(m + n) == x^m*x^n", {"x": "real", "m": _NATURAL, "n": _NATURAL})
POWER_EXPONENT = Lemma(
    "power-exponent",
    "(x < 1 or x^a <= x^b) and (x > 1 or x^a >= x^b)",
    {**_POWER, "b": "real[a, inf)"},
    ["x > 0 or a >= 0"],
)
POWER_BASE = Lemma("power-base", "x^a <= y^a", {"x": _NONNEGATIVE, "y": "real[x, inf)", "a": _NONNEGATIVE})
BERNOULLI = Lemma(
    "bernoulli",
    "(0 < a < 1 or x^a >= y^a*(1 + a*(x - y)/y)) and (a < 0 or a > 1 or x^a <= y^a*(1 + a*(x - y)/y))",
    {**_POWER, "y": _POSITIVE},
    ["x > 0 or a >= 0"],
)
CIRCLE = Lemma(
    "circle", "sin(x)^2 + cos(x)^2 == 1 and sin(x)^2 <= x^2 and cos(x) >= 1 - x^2/2", {"x": "real"}
)
CHORD = Lemma("chord", "(sin(x) - sin(y))^2 + (cos(x) - cos(y))^2 <= (x - y)^2", {"x": "real", "y": "real"})
TANH = Lemma("tanh", "tanh(x)*(exp(2*x) + 1) == exp(2*x) - 1", {"x": "real"})
FACTORIAL = Lemma("factorial", "factorial(n + 1) == (n + 1)*factorial(n)", {"n": _NATURAL})
BINOMIAL = Lemma(
    "binomial",
    "binomial(n, k)*factorial(k)*factorial(n - k) == factorial(n)",
    {"n": _NATURAL, "k": "int[0, n]"},
)
_RANGE = {"m": "int", "n": "int[m, inf)"}
GEOMETRIC = Lemma(
    "geometric-sum",
    "(1 - x^a)*sum(x^(a*k + b) for k in range(m, n)) == x^(a*m + b) - x^(a*n + b)",
    {**_POWER, "b": "real", **_RANGE},
    ["x > 0 or a >= 0 and a*m + b >= 0"],
)
GEOMETRIC_DOWN = Lemma(
    "geometric-sum-down",
    "(1 - x^a)*sum(x^(b - a*k) for k in range(m, n)) == x^(b - a*n + a) - x^(b - a*m + a)",
    {"x": _NONNEGATIVE, "a": _NONNEGATIVE, "b": "real", **_RANGE},
    ["x > 0 or b - a*n + a >= 0"],
)
POWER_SUMS = Lemma(
    "power-sums",
    "2*sum(k for k in range(m, n)) == (n - m)*(n + m - 1) and 6*sum(k^2 for k in range(m, n)) == n*(n - 1)*(2*n - 1) - m*(m - 1)*(2*m - 1)",
    _RANGE,
)
LEMMAS = (
    LOG_MONOTONE, LOG_TANGENT, LOG_PRODUCT, LOG_POWER, LOG_PADE, EXP_QUADRATIC, EXP_MULTIPLE, POWER_VALUES, POWER_SUM,
    POWER_STEP, POWER_EXPONENT, POWER_BASE, BERNOULLI, CIRCLE, CHORD, TANH, FACTORIAL, BINOMIAL,
    GEOMETRIC, GEOMETRIC_DOWN, POWER_SUMS,
)  # fmt: skip

_MAX_QUANTITIES = 8
_MAX_FOR_ALL_PRODUCTS = 5
_PRIME = 2**61 - 1


def definitions(atom: Term) -> Iterator[Instance]:
    """Instances that bring in other atoms, which the rest may then be about."""
    match atom:
        case Term("tanh", (angle,)):
            yield TANH(angle)
        case Term("binomial", (n, k)) if n.sort == k.sort == INTEGER:
            yield BINOMIAL(n, k)
        case Term("factorial", (n,)) if n.sort == INTEGER and normal(n).affine[2] > 0:
            yield FACTORIAL(simplified(n - 1))
        case Term("log", (Term("factorial", (n,)),)) if n.sort == INTEGER and normal(n).affine[2] > 0:
            yield LOG_PRODUCT(n, Term("factorial", [simplified(n - 1)]), atom.args[0])
        case Term("sum", (body, k, start, stop)) if start.sort == stop.sort == INTEGER:
            yield from _closed_forms(body, k, start, stop)


def _closed_forms(body: Term, k: Term, start: Term, stop: Term) -> Iterator[Instance]:
    if body in (k, k**2):
        yield POWER_SUMS(start, stop)
    if body.op in ("pow", "exp"):
        base = body.args[0] if body.op == "pow" else Term("e")
        by_power = normal(body.args[-1]).by_powers(k)
        a, b = (by_power.get(power, Polynomial()).as_term() for power in (1, 0))
        if k not in base.free | a.free | b.free and (a.value or 0) < 0:
            yield GEOMETRIC_DOWN(base, simplified(-a), b, start, stop)
        elif k not in base.free | a.free | b.free:
            yield GEOMETRIC(base, a, b, start, stop)


def instances(atoms: Sequence[Term], ranges: Ranges) -> Iterator[Instance]:
    """The most often useful come first."""
    powers = [atom for atom in atoms if atom.op == "pow"][:_MAX_QUANTITIES]
    quantities = _quantities(atoms)
    yield from _power_identities(powers, ranges)
    yield from _log_identities(quantities)
    yield from _power_bounds(powers)
    yield from _log_bounds(quantities)
    angles = list(dict.fromkeys(atom.args[0] for atom in atoms if atom.op in ("sin", "cos")))
    yield from map(CIRCLE, angles)
    yield from (CHORD(x, y) for x, y in combinations(angles, 2))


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


def _log_identities(quantities: list[Term]) -> Iterator[Instance]:
    for quantity in quantities:
        if quantity.op in ("pow", "sqrt"):
            yield LOG_POWER(quantity.args[0], quantity.args[1] if quantity.op == "pow" else ONE / 2)
    points = [*quantities, ONE] if quantities else []
    values, logs = ({point: mark(point) for point in points} for mark in (_fingerprint, _log_fingerprint))
    for x, y in combinations_with_replacement(quantities, 2):
        for z in points:
            if values[x] * values[y] % _PRIME == values[z] or (logs[x] + logs[y]) % _PRIME == logs[z]:
                yield LOG_PRODUCT(x, y, z)
    for x, y in permutations(quantities, 2):
        multiples = (
            (m, n) for m, n in ((1, 3), (1, 4), (2, 3), (1, -2)) if (m * logs[x] - n * logs[y]) % _PRIME == 0
        )
        yield from (EXP_MULTIPLE(x, y, simplified(ONE * m), simplified(ONE * n)) for m, n in multiples)
    yield from (LOG_MONOTONE(x, y) for x, y in combinations(points, 2))


def _log_bounds(quantities: list[Term]) -> Iterator[Instance]:
    varying = [quantity for quantity in quantities if quantity.free]
    for quantity in varying:
        yield LOG_TANGENT(quantity, ONE)
        yield LOG_TANGENT(ONE, quantity)
    yield from (LOG_TANGENT(x, y) for x, y in permutations(quantities, 2) if x.free or y.free)
    yield from (lemma(quantity) for lemma in (EXP_QUADRATIC, LOG_PADE) for quantity in varying)
    for x, y in combinations_with_replacement(quantities, 2):
        few = len(quantities) <= _MAX_FOR_ALL_PRODUCTS
        yield from (LOG_PRODUCT(x, y, z) for z in (*quantities, ONE) if few and z not in (x, y))


def _grouped(powers: list[Term], position: int) -> dict[Term, list[Term]]:
    """By base (0) or by exponent (1), the other argument of each power."""
    groups = defaultdict(list)
    for power in powers:
        groups[power.args[position]].append(power.args[1 - position])
    return groups


def _power_identities(powers: list[Term], ranges: Ranges) -> Iterator[Instance]:
    for base, exponents in _grouped(powers, 0).items():
        yield from (POWER_VALUES(base, exponent) for exponent in exponents if exponent.value is None)
        marks = {_fingerprint(exponent) for exponent in exponents}
        for a, c in permutations(exponents, 2):
            b = simplified(c - a)
            if (b.value or 0) > 0 or _fingerprint(b) in marks:
                may_be_negative = not ranges(base).nonnegative and a.sort == b.sort == INTEGER
                yield POWER_STEP(base, a, b) if may_be_negative else POWER_SUM(base, a, b, c)
        for a, b in combinations_with_replacement(exponents, 2):
            if (c := simplified(a + b)).value is not None:
                yield POWER_SUM(base, a, b, c)


def _power_bounds(powers: list[Term]) -> Iterator[Instance]:
    for base, exponents in _grouped(powers, 0).items():
        for a, b in permutations([*exponents, ZERO, ONE], 2):
            if {a, b} != {ZERO, ONE} and (normal(b - a).constant or 0) >= 0:
                yield POWER_EXPONENT(base, a, b)
    by_exponent = _grouped(powers, 1)
    for exponent, bases in by_exponent.items():
        yield from (POWER_BASE(x, y, exponent) for x, y in permutations(bases, 2))
    yield from (BERNOULLI(*power.args, ONE) for power in powers)
    for exponent, bases in by_exponent.items():
        yield from (BERNOULLI(x, exponent, y) for x, y in permutations(bases, 2))
