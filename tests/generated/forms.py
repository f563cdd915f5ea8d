"""Expressions. To add one, give its name, sort, text, the sorts of its parts, its meaning and a weight:

form("hypot", NUMBER, "hypot({}, {})", [NUMBER, NUMBER], lambda a, b: sqrt(a * a + b * b), 0.5)
"""

import math
import operator
from fractions import Fraction

import numpy as np

from tests.generated import arithmetic as exact
from tests.generated.arithmetic import (
    array,
    divide,
    entry,
    entrywise,
    floor,
    natural,
    sign,
    sqrt,
    squared_norm,
)
from tests.generated.growing import define, form, lazy, one_of, recipe, shallow
from tests.generated.interpreter import position
from tests.generated.trees import INTEGER, MATRIX, NUMBER, SEQUENCE, SIZE, SQUARE, TRUTH, VECTOR, Node, Sort

LITERAL = define("literal", "{}", lambda place, value: value)
RATIO = define("ratio", "({}/{})", lambda place, top, bottom: Fraction(top, bottom))
NEGATED = form("-a", NUMBER, "(-{})", [NUMBER], operator.neg)


def number(value: int | Fraction) -> Node:
    if value < 0:
        return NEGATED(number(-value))
    return LITERAL(int(value)) if value.denominator == 1 else RATIO(value.numerator, value.denominator)


def literal(*values: int | Fraction):
    return one_of(*map(number, values))


HALF = Fraction(1, 2)
INDEX = shallow(INTEGER)

# Numbers
recipe(INTEGER, [one_of(0, 0, 1, 1, 1, 2, 2, 3)], number, 2, is_leaf=True)
recipe(NUMBER, [one_of(0, 1, 2, 3, -1, HALF, -HALF, Fraction(2, 3))], number, 1.5, is_leaf=True)
recipe(NUMBER, [INTEGER], lambda whole: whole, 1, is_leaf=True)
PLUS = form("+", NUMBER, "({} + {})", [NUMBER, NUMBER], operator.add, 5)
MINUS = form("-", NUMBER, "({} - {})", [NUMBER, NUMBER], operator.sub, 5)
TIMES = form("*", NUMBER, "({}*{})", [NUMBER, NUMBER], operator.mul, 5)
OVER = form("/", NUMBER, "({}/{})", [NUMBER, NUMBER], divide, 2)
POWER = form("^", NUMBER, "({}^{})", [NUMBER, literal(2, 2, 2, 3, 0, -1, HALF)], exact.power, 4)
recipe(NUMBER, [NUMBER, INDEX], POWER, 0.7)
ABS = form("abs", NUMBER, "abs({})", [NUMBER], abs, 1.5)
form("sign", NUMBER, "sign({})", [NUMBER], sign, 0.4)
MIN = form("min", NUMBER, "min({}, {})", [NUMBER, NUMBER], min)
MAX = form("max", NUMBER, "max({}, {})", [NUMBER, NUMBER], max)
SQRT = form("sqrt", NUMBER, "sqrt({})", [NUMBER], sqrt)
LOG = form("log", NUMBER, "log({})", [NUMBER], exact.log, 0.4)
EXP = form("exp", NUMBER, "exp({})", [NUMBER], exact.transcendental(math.exp, 0, 1), 0.4)
form("sin", NUMBER, "sin({})", [NUMBER], exact.transcendental(math.sin, 0, 0), 0.1)
form("cos", NUMBER, "cos({})", [NUMBER], exact.transcendental(math.cos, 0, 1), 0.1)
form("tanh", NUMBER, "tanh({})", [NUMBER], exact.transcendental(math.tanh, 0, 0), 0.1)
form("pi", NUMBER, "pi", [], lambda: math.pi, 0.1)
form("e", NUMBER, "e", [], lambda: math.e, 0.1)
form("decimal", NUMBER, "{}", [one_of("0.1", "2.5e-1", "1.50")], Fraction, 0.3)
form("pasted signs", NUMBER, "(({})² − 2·{})", [NUMBER, NUMBER], lambda a, b: a * a - 2 * b, 0.2)
form("clip", NUMBER, "clip({}, -1, 2)", [NUMBER], lambda a: min(max(a, -1), 2), 0.3)

# Integers, and what is written in their place without being one
for operation, weight in ((PLUS, 4), (MINUS, 4), (TIMES, 1), (MIN, 0.5), (MAX, 0.5)):
    recipe(INTEGER, [INTEGER, INTEGER], operation, weight)
recipe(INTEGER, [INTEGER], NEGATED, 0.5)
recipe(INTEGER, [INTEGER, INDEX], OVER, 0.7)
form("%", INTEGER, "({} % {})", [INTEGER, INDEX], lambda a, b: a - b * floor(divide(a, b)))
form("//", INTEGER, "({} // {})", [INTEGER, INDEX], lambda a, b: floor(divide(a, b)))
form("floor", INTEGER, "floor({})", [NUMBER], floor, 0.5)
form("ceil", INTEGER, "ceil({})", [NUMBER], lambda a: -floor(-a), 0.5)
form("factorial", INTEGER, "factorial({})", [INDEX], lambda n: math.factorial(natural(n)), 0.7)
form("choose", INTEGER, "binomial({}, {})", [INDEX, INDEX], lambda *both: math.comb(*map(natural, both)), 0.2)


# Statements
def _comparison(text: str, holds, weight: float):
    result = define(text, f"({{}} {text} {{}})", lambda place, a, b: holds(sign(place(a) - place(b)), 0))
    recipe(TRUTH, [NUMBER, NUMBER], result, weight, is_leaf=True)
    recipe(TRUTH, [NUMBER, shallow(NUMBER)], result, 2 * weight)
    return result


LESS, AT_MOST = _comparison("<", operator.lt, 1), _comparison("<=", operator.le, 1)
MORE, AT_LEAST = _comparison(">", operator.gt, 1), _comparison(">=", operator.ge, 1)
EQUAL, UNEQUAL = _comparison("==", operator.eq, 0.5), _comparison("!=", operator.ne, 0.5)
AND = lazy("and", TRUTH, "({} and {})", [TRUTH, TRUTH], lambda at, a, b: at(a) and at(b), 1.5)
OR = lazy("or", TRUTH, "({} or {})", [TRUTH, TRUTH], lambda at, a, b: at(a) or at(b), 1.5)
NOT = form("not", TRUTH, "(not {})", [TRUTH], operator.not_)
CHAIN = lazy(
    "chain", TRUTH, "({} <= {} < {})", [NUMBER] * 3, lambda at, a, b, c: at(AT_MOST(a, b)) and at(LESS(b, c))
)
IF = define("if", "({} if {} else {})", lambda at, a, condition, b: at(a) if at(condition) else at(b))
for sort, weight in ((NUMBER, 3), (INTEGER, 1), (VECTOR, 0.5), (MATRIX, 0.3)):
    recipe(sort, [sort, TRUTH, sort], IF, weight)
recipe(NUMBER, [TRUTH], lambda event: IF(number(1), event, number(0)))
recipe(NUMBER, [NUMBER, NUMBER], lambda a, b: IF(OVER(a, b), UNEQUAL(b, number(0)), a), 0.5)


# Entries and slices
def _entry(place, owner: Node, index: Node):
    sequence = place(owner)
    return entry(sequence, position(place, sequence, index))


def _slice(place, owner: Node, low: Node | str, high: Node | str):
    sequence = place(owner)
    start, stop = exact.extent(sequence)
    ends = (position(place, sequence, end) if end else limit for end, limit in ((low, start), (high, stop)))
    return exact.sliced(sequence, *ends)


def _guarded(owner: Node, index: Node) -> Node:
    return IF(ENTRY(owner, index), CHAIN(number(0), index, LENGTH(owner)), number(0))


def _end(scope) -> Node | str:
    return scope.rng.choice([INDEX] * 6 + [one_of(""), literal(-1)])(scope)


ENTRY = lazy("x[i]", NUMBER, "{}[{}]", [SEQUENCE, INDEX], _entry, 4)
recipe(NUMBER, [SEQUENCE, literal(-1, -1, -2)], ENTRY, 0.7)
recipe(NUMBER, [SEQUENCE, INDEX], _guarded, 1.5)
SLICE = lazy("x[a:b]", SEQUENCE, "{}[{}:{}]", [SEQUENCE, _end, _end], _slice, 5)
recipe(SEQUENCE, [VECTOR], lambda vector: vector, 3, is_leaf=True)
recipe(SEQUENCE, [VECTOR], lambda vector: vector, 2)
form("[a, b]", SEQUENCE, "[{}, {}]", [NUMBER, NUMBER], lambda *entries: array(entries))
LENGTH = form("len", INTEGER, "len({})", [SEQUENCE], len, 2)
recipe(NUMBER, [SEQUENCE], LENGTH, 1)
SUM = form("sum(x)", NUMBER, "sum({})", [SEQUENCE], sum, 3)
form("prod(x)", NUMBER, "prod({})", [SEQUENCE], math.prod, 0.7)
form("min(x)", NUMBER, "min({})", [SEQUENCE], exact.least, 0.5)
form("max(x)", NUMBER, "max({})", [SEQUENCE], exact.greatest, 0.5)
SQUARED_NORM = form("norm^2", NUMBER, "(norm({})^2)", [SEQUENCE], squared_norm, 2)
NORM = form("norm", NUMBER, "norm({})", [VECTOR], lambda x: sqrt(squared_norm(x)), 0.5)
form("norm(x, 1)", NUMBER, "norm({}, 1)", [SEQUENCE], lambda x: sum(map(abs, x)), 0.4)
form("norm(x, inf)", NUMBER, "norm({}, inf)", [VECTOR], lambda x: exact.greatest(abs(x)), 0.3)


# Vectors
def _clipped(vector, limit):
    length = sqrt(squared_norm(vector))
    return vector if sign(length - limit) <= 0 else vector * divide(limit, length)


for sort in (VECTOR, MATRIX):
    recipe(sort, [sort, sort], PLUS, 2)
    recipe(sort, [sort, sort], MINUS, 2)
    recipe(sort, [shallow(NUMBER), sort], TIMES, 2)
INNER = form("inner", NUMBER, "inner({}, {})", [VECTOR, VECTOR], lambda x, y: sum(x * y), 2)
form("x.T*A*y", NUMBER, "({}.T*{}*{})", [VECTOR, SQUARE, VECTOR], lambda x, A, y: sum(x * (A @ y)), 0.5)
form("zeros", VECTOR, "zeros({})", [SIZE], lambda n: array([0] * n), 0.3)
form("abs(x)", VECTOR, "abs({})", [VECTOR], entrywise(abs), 0.5)
form("x^2", VECTOR, "({}^2)", [VECTOR], entrywise(lambda a: a * a), 0.5)
form("x/y", VECTOR, "({}/{})", [VECTOR, VECTOR], entrywise(divide), 0.3)
form("x ⊙ y", VECTOR, "({} ⊙ {})", [VECTOR, VECTOR], operator.mul, 0.5)
form("max(x, y)", VECTOR, "max({}, {})", [VECTOR, VECTOR], entrywise(max), 0.5)
form("sqrt(x + 1)", VECTOR, "sqrt({} + 1)", [VECTOR], entrywise(lambda a: sqrt(a + 1)), 0.2)
form("clip(x, c)", VECTOR, "clip({}, {})", [VECTOR, literal(1, 2)], _clipped, 0.2)


# Matrices
def _matrix_entry(place, owner: Node, row: Node, column: Node):
    matrix = place(owner)
    entries = entry(matrix, position(place, matrix, row))
    return entry(entries, position(place, entries, column))


def _opnorm(matrix):
    return sqrt(max(exact.eigenvalues(matrix @ matrix.T)))


def _extreme_eigenvalue(choose):
    return lambda matrix: choose(exact.eigenvalues(matrix + matrix.T))


TRANSPOSE = form("A.T", MATRIX, "{}.T", [Sort("matrix", ("m", "n"))], np.transpose)
PRODUCT = form(
    "A*B", MATRIX, "({}*{})", [Sort("matrix", ("n", "k")), Sort("matrix", ("k", "m"))], operator.matmul, 2
)
recipe(VECTOR, [MATRIX, Sort("vector", ("m",))], PRODUCT, 1.5)
form("x*y.T", MATRIX, "({}*{}.T)", [VECTOR, Sort("vector", ("m",))], np.outer)
form("I", SQUARE, "I({})", [SIZE], exact.identity)
form("diag(x)", SQUARE, "diag({})", [VECTOR], lambda x: np.diag(array(x)))
form("diag(A)", VECTOR, "diag({})", [SQUARE], np.diag, 0.3)
form("inv", SQUARE, "inv({})", [SQUARE], exact.inv, 0.7)
form("pinv", MATRIX, "pinv({})", [Sort("matrix", ("m", "n"))], exact.pinv, 0.3)
form("A^2", SQUARE, "({}^2)", [SQUARE], lambda A: A @ A, 0.5)
lazy("A[i, j]", NUMBER, "{}[{}, {}]", [MATRIX, INDEX, INDEX], _matrix_entry, 0.7)
lazy("A[:, j]", VECTOR, "{}[:, {}]", [MATRIX, INDEX], lambda at, A, j: _entry(at, TRANSPOSE(A), j), 0.3)
lazy("A[i, :]", NUMBER, "sum({}[{}, :].T)", [MATRIX, INDEX], lambda at, A, i: sum(_entry(at, A, i)), 0.2)
form("[[a, b], [c, d]]", NUMBER, "det([[{}, {}], [{}, 1]])", [NUMBER] * 3, lambda a, b, c: a - b * c, 0.2)
TRACE = form("tr", NUMBER, "tr({})", [SQUARE], lambda A: sum(np.diag(A)), 1.5)
form("det", NUMBER, "det({})", [SQUARE], exact.det, 0.4)
form("rank", NUMBER, "rank({})", [MATRIX], exact.rank, 0.3)
form("norm(A)^2", NUMBER, "(norm({})^2)", [MATRIX], squared_norm, 0.3)
form("opnorm", NUMBER, "opnorm({})", [SQUARE], _opnorm, 0.1)
form("eigmin", NUMBER, "eigmin({0} + {0}.T)", [SQUARE], _extreme_eigenvalue(min), 0.1)
form("eigmax", NUMBER, "eigmax({0} + {0}.T)", [SQUARE], _extreme_eigenvalue(max), 0.1)
form("sqrtm", NUMBER, "tr(sqrtm({}))", [SQUARE], exact.trace_of(sqrt, exact.is_psd), 0.1)
form("logm", NUMBER, "tr(logm({}))", [SQUARE], exact.trace_of(exact.log, exact.is_pd), 0.2)
_trace_of_exp = exact.trace_of(math.exp, exact.is_symmetric)
form("expm", NUMBER, "tr(expm({0} + {0}.T))", [SQUARE], lambda A: _trace_of_exp(A + A.T), 0.05)
LOEWNER = form("A <= B", TRUTH, "({} <= {})", [SQUARE, SQUARE], exact.loewner(exact.is_psd), 0.4)
form("A < B", TRUTH, "({} < {})", [SQUARE, SQUARE], exact.loewner(exact.is_pd), 0.2)
