"""Variables with their domains, and random variables with their laws."""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product

import numpy as np

from tests.generated import arithmetic as exact
from tests.generated.arithmetic import Listed, Unknown, array, counted, identity, require, squared_norm
from tests.generated.binders import MEAN
from tests.generated.forms import (
    ENTRY,
    EQUAL,
    HALF,
    IF,
    INDEX,
    INNER,
    MINUS,
    PLUS,
    SLICE,
    SQUARED_NORM,
    SUM,
    TIMES,
    literal,
    number,
)
from tests.generated.growing import Scope, define, form, one_of, recipe, rule, shallow
from tests.generated.interpreter import Domain, present
from tests.generated.trees import (
    COUNT,
    INTEGER,
    MATRIX,
    NUMBER,
    QUANTITY,
    SEQUENCE,
    SIZE,
    SQUARE,
    TRUTH,
    VECTOR,
    Node,
    Sort,
)


def _declared_in(table: str) -> Callable:
    return lambda name, domain: [(table, name, str(domain))]


VARIABLE = define("variable", "{0}", lambda place, name, _: place.point[name], _declared_in("vars"))
CONSTANT = define("constant", "{0}", lambda place, name, _: place.point[name], _declared_in("exists"))
RANDOM = define("random", "{0}", lambda place, name, _: present(place.draws[name]), _declared_in("random"))


def domain(sort: Sort) -> Sort:
    return sort._replace(role="domain")


def law(sort: Sort) -> Sort:
    return sort._replace(role="law")


def _declaring(scope: Scope) -> Scope:
    return replace(scope.apart(), in_mean=False, depth=0)


# Numbers
def _interval(low, high, opening: str, closing: str, *, is_whole: bool) -> Domain:
    def read(value):
        is_above = low < value or (low == value and opening == "[")
        is_below = value < high or (value == high and closing == "]")
        return value if is_above and is_below and (value.denominator == 1 or not is_whole) else None

    is_bounded = math.inf not in (-low, high)
    if is_whole and is_bounded:
        grid = counted(math.floor(low), math.ceil(high) + 1)
    elif is_bounded:
        grid = sorted({low + (high - low) * Fraction(part, 12) for part in (0, 1, 4, 6, 9, 12)})
    elif low == -math.inf:
        grid = [-7, -2, -1, -HALF, 0, Fraction(1, 3), 1, 2, 10]
    else:
        grid = [low + step for step in (0, Fraction(1, 10), HALF, 1, 2, 3, 4, 9)]
    members = [value for value in grid if read(value) is not None]
    return Domain(members, is_bounded and (is_whole or low >= high), read)


def _intervals(name: str):
    def meaning(place, opening: str, low: Node, high: Node | str, closing: str) -> Domain:
        top = math.inf if high == "inf" else place(high)
        return _interval(place(low), top, opening, closing, is_whole=name == "int")

    return define(name, name + "{}{}, {}{}", meaning)


INTEGERS, REALS = _intervals("int"), _intervals("real")
EVERY_REAL = define(
    "any real", "real", lambda place: _interval(-math.inf, math.inf, "(", ")", is_whole=False)
)


def integers(low: int, high: int) -> Node:
    return INTEGERS("[", number(low), number(high), "]")


@rule(domain(INTEGER))
def _integers(scope: Scope, _: Sort) -> Node:
    low = scope.rng.choice([0, 0, 0, 0, 1, 1, -1])
    if scope.chance(0.2):
        return INTEGERS("[", number(low), scope.size(), scope.rng.choice("])"))
    if not scope.is_finite and scope.chance(0.2):
        return INTEGERS("[", number(low), "inf", ")")
    return integers(low, low + scope.rng.choice([1, 2, 2, 3]))


@rule(domain(NUMBER))
def _reals(scope: Scope, _: Sort) -> Node:
    if scope.is_finite:
        return integers(*scope.rng.choice([(-1, 1), (0, 1), (1, 2)]))
    low, opening = scope.rng.choice([0, 0, 1, -1, HALF]), scope.rng.choice("[[(")
    bounded = REALS(opening, number(low), number(low + scope.rng.choice([1, 2])), scope.rng.choice("]])"))
    return scope.rng.choice([bounded] * 4 + [EVERY_REAL(), REALS(opening, number(low), "inf", ")")])


@rule(COUNT)
def _count(scope: Scope, _: Sort) -> Node:
    if scope.chance(0.4):
        return number(scope.rng.choice([2, 2, 3]))
    return scope.named("d", COUNT, lambda name: VARIABLE(name, integers(*scope.rng.choice(_SIZES))), reuse=0)


_SIZES = [(1, 2), (1, 2), (1, 3), (2, 3), (0, 2)]
recipe(INTEGER, [SIZE], lambda size: size, 1, is_leaf=True)


@rule(INTEGER, NUMBER, VECTOR, MATRIX, weight=3, is_leaf=True)
@rule(SEQUENCE, weight=2, is_leaf=True)
def variable(scope: Scope, sort: Sort) -> Node:
    def declare(name: str) -> Node:
        sizes = {size: _respelled(scope, size) for size in sort.sizes}
        return VARIABLE(
            name, _declaring(scope).grow(domain(sort._replace(sizes=tuple(map(sizes.get, sort.sizes)))))
        )

    letter = {"integer": "n", "number": "x", "vector": "v", "matrix": "A", "sequence": "g"}[sort.kind]
    node = scope.named(letter, sort, declare, reuse=0.85)
    # A list becomes a vector only through arithmetic.
    return TIMES(number(1), node) if node.parts[1].form == _LIST_AS_VECTOR else node


def _respelled(scope: Scope, size: Node) -> Node:
    """Now and then, another way to write a size: the same polynomial, or one that is assumed equal."""
    if size.form != VARIABLE or scope.chance(0.8):
        return size
    if scope.chance(0.4):
        return MINUS(TIMES(size, PLUS(size, number(1))), TIMES(size, size))
    twin = VARIABLE(f"m{next(scope.draft.numbers)}", size.parts[1])
    scope.draft.assume.append(EQUAL(*scope.rng.sample([size, twin], 2)))
    return twin


# Lists
def _lists(of: Domain, length: int, start: int = 0, *, build: Callable = Listed) -> Domain:
    def read(values):
        members = list(map(of.read, values))
        return (
            build(tuple(members), start)
            if len(members) == length and all(m is not None for m in members)
            else None
        )

    is_listed = of.is_listed and len(of.members) ** length <= 27
    if is_listed or not of.members:
        rows = list(product(of.members, repeat=length))
    else:
        rng = random.Random(length)
        rows = [tuple(rng.choices(of.members, k=length)) for _ in range(5)]
    return Domain([build(row, start) for row in rows], is_listed, read)


_FROM = "list({0}, range({2}, {1} + {2}))"
form("list", domain(SEQUENCE), "list({}, {})", [domain(NUMBER), SIZE], _lists)
LIST_FROM = form("list from", domain(SEQUENCE), _FROM, [domain(NUMBER), SIZE, one_of(1, 1, 2)], _lists)
_LIST_AS_VECTOR = define(
    "list as a vector",
    "list({}, {})",
    lambda place, of, size: _lists(place(of), place(size), build=lambda entries, _: array(entries)),
)


@rule(domain(VECTOR), weight=100)
def _finite_vectors(scope: Scope, sort: Sort) -> Node | None:
    return _LIST_AS_VECTOR(scope.grow(domain(NUMBER)), sort.sizes[0]) if scope.is_finite else None


@rule(VECTOR, weight=0.7)
def _member_of_a_list(scope: Scope, sort: Sort) -> Node:
    def declare(name: str) -> Node:
        return VARIABLE(name, LIST_FROM(_VECTORS(sort.sizes[0]), scope.size(), scope.rng.choice([0, 1])))

    return ENTRY(scope.named("G", sort, declare), INDEX(scope))


# A list from 1 keeps its numbering or is refused, wherever it is used whole.
recipe(NUMBER, [partial(variable, sort=SEQUENCE), TRUTH, INDEX], lambda g, c, i: ENTRY(IF(g, c, g), i), 0.3)
form(
    "diag(list)[i, i]",
    NUMBER,
    "diag({0})[{1}, {1}]",
    [partial(variable, sort=SEQUENCE), literal(1, 2)],
    exact.entry,
    0.2,
)


# Vectors and matrices
def _arrays(is_member: Callable = lambda _: True, made_from: Callable = lambda raw: raw) -> Callable:
    @cache
    def meaning(*shape: int) -> Domain:
        def read(values):
            given = array(values)
            if given.shape != shape and (given.size or math.prod(shape) or len(given) != shape[0]):
                return None
            return given.reshape(shape) if is_member(given.reshape(shape)) else None

        rng, size = random.Random(0), math.prod(shape)
        raws = [[0] * size, *(rng.choices([-2, -1, 0, HALF, 1, 1, 3], k=size) for _ in range(5))]
        members = (made_from(array(raw, *shape)) for raw in raws)
        return Domain([member for member in members if is_member(member)], False, read)

    return meaning


def _onto(vector: np.ndarray) -> np.ndarray:
    return np.outer(vector, vector) * Fraction(1, squared_norm(vector) or 1)


def _reflection(vector: np.ndarray) -> np.ndarray:
    return identity(len(vector)) - 2 * _onto(vector)


def _squares(name: str, is_member: Callable, made_from: Callable, weight: float = 1) -> None:
    meaning = _arrays(is_member, made_from)
    form(name, domain(SQUARE), name + "({})", [SIZE], lambda n: meaning(n, n), weight)


_VECTORS = form("vector", domain(VECTOR), "vector({})", [SIZE], _arrays(), 4)
_on_sphere = _arrays(lambda x: squared_norm(x) == 1, lambda x: _reflection(x)[:1].reshape(-1))
form("unit", domain(VECTOR), "unit({})", [SIZE], _on_sphere)
_on_simplex = _arrays(lambda x: sum(x) == 1 and min(x) >= 0, lambda x: np.diag(_onto(x)))
form("simplex", domain(VECTOR), "simplex({})", [SIZE], _on_simplex)
form("matrix", domain(MATRIX), "matrix({}, {})", [SIZE, Sort("size", ("m",))], _arrays(), 2)
_squares("sym", exact.is_symmetric, lambda A: A + A.T, 2)
_squares("psd", exact.is_psd, lambda A: A @ A.T, 2)
_squares("pd", exact.is_pd, lambda A: A @ A.T + identity(len(A)))
_squares("orthogonal", lambda A: np.array_equal(A.T @ A, identity(len(A))), lambda A: _reflection(np.diag(A)))
_squares("projection", lambda A: np.array_equal(A.T @ A, A), lambda A: _onto(np.diag(A)))


# Discrete laws, as pairs of a value and its chance
def _randint(low, high) -> list:
    values = counted(low, high + 1)
    require(len(values) > 0)
    return [(value, Fraction(1, len(values))) for value in values]


def _binomial(trials, p) -> list:
    require(exact.integer(trials) >= 0 and 0 <= p <= 1)
    if trials > 20:
        raise Unknown
    return [
        (k, math.comb(int(trials), k) * p**k * (1 - p) ** int(trials - k)) for k in range(int(trials) + 1)
    ]


def _independent(outcomes: list, length: int, start: int = 0) -> list:
    return [
        (Listed(tuple(value for value, _ in row), start), math.prod(chance for _, chance in row))
        for row in product(outcomes, repeat=length)
    ]


def _signs(size: int) -> list:
    return [(array(row), Fraction(1, 2**size)) for row in product([-1, 1], repeat=size)]


def _bias(scope: Scope) -> Node:
    if scope.is_finite or scope.chance(0.5):
        return literal(HALF, HALF, Fraction(1, 3), Fraction(3, 4), 0, 1)(scope)
    return scope.named("p", NUMBER, lambda name: VARIABLE(name, REALS("[", number(0), number(1), "]")))


COIN = Sort("coin")  # a law with few outcomes, of which there may be a list
RANDINT = form("randint", law(INTEGER), "randint({}, {})", [literal(0, 0, 1, -1), literal(1, 2)], _randint, 2)
# A law that is impossible as written is refused, so only a variable may empty its range.
recipe(
    law(INTEGER),
    [literal(0, 1), INTEGER],
    lambda low, high: RANDINT(high if high == number(0) else low, high),
)
BINOMIAL = form("binomial", law(INTEGER), "binomial({}, {})", [SIZE, _bias], _binomial, 2)
recipe(law(COIN), [literal(0, 1)], lambda low: RANDINT(low, number(low.parts[0] + 1)))
recipe(law(COIN), [_bias], partial(BINOMIAL, number(1)))
form("rademacher", law(VECTOR), "rademacher({})", [SIZE], _signs)
form("list of draws", law(SEQUENCE), "list({}, {})", [law(COIN), SIZE], _independent, 2)
form("list of draws from", law(SEQUENCE), _FROM, [law(COIN), SIZE, one_of(1)], _independent)


def _draw(scope: Scope, sort: Sort) -> Node:
    letter = {"integer": "k", "vector": "s", "sequence": "X"}.get(sort.kind, "z")
    inside = replace(scope, in_mean=True)
    return inside.named(letter, sort, lambda name: RANDOM(name, _declaring(scope).grow(law(sort))), reuse=0.9)


@rule(INTEGER, weight=3, is_leaf=True)
@rule(VECTOR, SEQUENCE, weight=12, is_leaf=True)
def _random(scope: Scope, sort: Sort) -> Node | None:
    return _draw(scope, sort) if scope.in_mean else None


@rule(NUMBER, weight=12, is_leaf=True)
def _random_number(scope: Scope, _: Sort) -> Node | None:
    if not scope.in_mean:
        return None
    if scope.chance(0.6):
        return _draw(scope, INTEGER)
    draws = _draw(scope, scope.rng.choice([SEQUENCE, Sort("vector", (scope.size(),))]))
    return SUM(draws) if scope.chance(0.4) else ENTRY(draws, INDEX(scope))


# Continuous laws appear only in polynomials of degree 4 or less. There a few points with the same moments,
# some of negative weight, give the same mean.
def _matching(moments: list) -> list:
    """Weights on 0..4, from the coefficients of Lagrange's polynomials."""
    outcomes = []
    for node in range(5):
        basis = array([1])
        for other in {0, 1, 2, 3, 4} - {node}:
            basis = np.convolve(basis, array([-other, 1])) * Fraction(1, node - other)
        outcomes.append((node, sum(basis * array(moments))))
    return outcomes


@cache
def _uniform(low, high) -> list:
    return _matching([Fraction(high ** (k + 1) - low ** (k + 1), (k + 1) * (high - low)) for k in range(5)])


@cache
def _chi2(degrees: int) -> list:
    return _matching([math.prod(range(degrees, degrees + 2 * k, 2)) for k in range(5)])


@cache
def _normals(size: int) -> list:
    axes, weights = identity(size), {1: Fraction(1, 6) - Fraction(size - 1, 2), 2: Fraction(1, 12)}
    outcomes = [(side * step * axis, weights[step]) for axis in axes for step in weights for side in (1, -1)]
    for first, second in combinations(axes, 2):
        outcomes += [(a * first + b * second, Fraction(1, 4)) for a, b in product([1, -1], repeat=2)]
    return [*outcomes, (array([0] * size), 1 - sum(weight for _, weight in outcomes))]


CONTINUOUS, GAUSSIAN = Sort("continuous"), Sort("gaussian", ("n",))
AFFINE, QUADRATIC = Sort("affine"), Sort("quadratic")
form("normal()", law(CONTINUOUS), "normal()", [], cache(lambda: _matching([1, 0, 1, 0, 3])))
form("uniform", law(CONTINUOUS), "uniform({}, {})", [literal(0, -1), literal(1, 2)], _uniform)
form("chi2", law(CONTINUOUS), "chi2({})", [literal(1, 2, 3)], _chi2)
form("normal(d)", law(GAUSSIAN), "normal({})", [SIZE], _normals)
rule(CONTINUOUS, GAUSSIAN)(_draw)


def _fixed(sort: Sort) -> Callable:
    return lambda scope: shallow(sort)(replace(scope, in_mean=False))


@rule(AFFINE, is_leaf=True)
def _along(scope: Scope, _: Sort) -> Node:
    sizes = (scope.size(),)
    return INNER(_fixed(Sort("vector", sizes))(scope), scope.grow(Sort("gaussian", sizes)))


_PART = [GAUSSIAN, _fixed(INTEGER), _fixed(INTEGER)]
recipe(AFFINE, [CONTINUOUS], lambda draw: draw, 2, is_leaf=True)
recipe(AFFINE, [GAUSSIAN, _fixed(INTEGER)], ENTRY, is_leaf=True)
recipe(AFFINE, _PART, lambda *parts: SUM(SLICE(*parts)), is_leaf=True)
recipe(AFFINE, [AFFINE, _fixed(NUMBER)], MINUS)
recipe(AFFINE, [AFFINE, _fixed(NUMBER)], TIMES)
recipe(AFFINE, [AFFINE, AFFINE], PLUS)
recipe(QUADRATIC, [AFFINE], lambda a: TIMES(a, a))
recipe(QUADRATIC, [AFFINE, AFFINE], TIMES)
recipe(QUADRATIC, _PART, lambda *parts: SQUARED_NORM(SLICE(*parts)))
for sort in (NUMBER, QUANTITY):
    recipe(sort, [QUADRATIC], MEAN, 0.5)
    recipe(sort, [QUADRATIC], lambda a: MEAN(TIMES(a, a)), 0.3)
