"""Random expressions, each written twice: in the claim language, and in plain Python on fractions."""

import math
from fractions import Fraction
from functools import reduce
from itertools import permutations

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

import boundcheck

VARIABLES = boundcheck.variables(
    d="int[1, inf)",
    n="int",
    x="real",
    y="real",
    u="vector(d)",
    v="vector(d)",
    A="matrix(d, d)",
    B="matrix(d, d)",
    a="list(real, range(1, 4))",
)


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


class Singular(ZeroDivisionError):
    """Floats cannot be expected to notice."""


class Grid:
    """A matrix of fractions."""

    def __init__(self, rows):
        self.rows = [[Fraction(entry) for entry in row] for row in rows]

    @property
    def T(self):
        return Grid(zip(*self.rows, strict=True))

    def __add__(self, other):
        return Grid(map(sum, zip(*pair, strict=True)) for pair in zip(self.rows, other.rows, strict=True))

    def __rmul__(self, scale):
        return Grid([scale * entry for entry in row] for row in self.rows)

    def __matmul__(self, other):
        return Grid([dot(row, column) for column in other.T.rows] for row in self.rows)


def dot(left, right):
    return sum(p * q for p, q in zip(left, right, strict=True))


def det(rows):
    def sign(order):
        return (-1) ** sum(p > q for k, p in enumerate(order) for q in order[k:])

    orders = permutations(range(len(rows)))
    return sum(sign(order) * math.prod(rows[r][c] for r, c in enumerate(order)) for order in orders)


def inverse(matrix):
    rows, span = matrix.rows, range(len(matrix.rows))
    if det(rows) == 0:
        raise Singular

    def cofactor(r, c):
        return (-1) ** (r + c) * det([row[:c] + row[c + 1 :] for row in rows[:r] + rows[r + 1 :]])

    return Grid([cofactor(c, r) / det(rows) for c in span] for r in span)


def product(matrices, d):
    return reduce(Grid.__matmul__, matrices, Grid([r == c for c in range(d)] for r in range(d)))


def power(matrix, exponent):
    return product([inverse(matrix) if exponent < 0 else matrix] * abs(exponent), len(matrix.rows))


def at(entries, position, start=0):
    if not 0 <= position - start < len(entries):
        raise IndexError
    return entries[position - start]


def plain_value(python, point):
    """Raises `ZeroDivisionError`, `IndexError` or `ValueError` where it is undefined."""
    d = point["d"]
    names = {
        **point,
        **{name: Grid([point[name]]).T for name in "uv"},
        **{name: Grid(point[name]) for name in "AB"},
        **{function.__name__: function for function in (Grid, at, det, product, power, math.prod)},
        "F": Fraction,
        "floor": math.floor,
        "comb": lambda n, k: math.comb(n, k) if k >= 0 else 0 * math.factorial(n),
        "one": product([], d),
        "flat": lambda grid: [entry for row in grid.rows for entry in row],
    }
    value = eval(python, names)
    return value.rows if isinstance(value, Grid) else value


# Z is a small integer, S a number, V a vector, M a matrix and T a statement. D is a number that floats
# hold exactly, so that they agree about ties and zeros. A part marked @ may use the index {i}.
RULES = {
    "Z": [
        ("({0} + {1})", "({0} + {1})", "ZZ"),
        ("({0} - {1})", "({0} - {1})", "ZZ"),
        ("min({0}, {1})", "min({0}, {1})", "ZZ"),
        ("({0} % 3)", "({0} % 3)", "Z"),
        ("({0} // 2)", "({0} // 2)", "Z"),
    ],
    "D": [
        ("({0} - {1})", "({0} - {1})", "DD"),
        ("({0}*{1})", "({0}*{1})", "DD"),
        ("{0}", "F({0})", "Z"),
        ("u[{0}]", "at(flat(u), {0})", ["index"]),
        ("a[{0}]", "at(a, {0}, 1)", ["index"]),
    ],
    "S": [
        ("sum({0} for {i} in range({1}, {2}))", "sum({0} for {i} in range({1}, {2}))", ["@S", "Z", "Z"]),
        ("sum({0} for {i} in range({1}))", "sum({0} for {i} in range({1}))", ["@S", "Z"]),
        ("prod({0} for {i} in range({1}, {2}))", "prod({0} for {i} in range({1}, {2}))", ["@D", "Z", "Z"]),
        ("max({0} for {i} in range({1}, {2}))", "max({0} for {i} in range({1}, {2}))", ["@S", "Z", "Z"]),
        ("min({0} for {i} in range({1}, -1, -1))", "min({0} for {i} in range({1}, -1, -1))", ["@S", "Z"]),
        ("sum({0} for {i} in range({1}, 4, 2))", "sum({0} for {i} in range({1}, 4, 2))", ["@S", "Z"]),
        ("sum({0} for {i} in range(3) if {1})", "sum({0} for {i} in range(3) if {1})", ["@S", "@T"]),
        ("({0} + {1})", "({0} + {1})", "SS"),
        ("({0}*{1})", "({0}*{1})", "SS"),
        ("({0}/{1})", "({0}/{1})", "SD"),
        ("({0}^{1})", "({0}**{1})", "DZ"),
        ("(-{0}^2)", "(-{0}**2)", "S"),
        ("abs({0})", "abs({0})", "S"),
        ("floor({0})", "F(floor({0}))", "D"),
        ("({0} % {1})", "({0} % {1})", "DD"),
        ("binomial({0}, {1})", "F(comb({0}, {1}))", "ZZ"),
        ("({0} if {1} else {2})", "({0} if {1} else {2})", "STS"),
        ("({0}.T*{1})", "flat({0}.T @ {1})[0]", "VV"),
        ("(norm({0})^2)", "sum(p*p for p in flat({0}))", "M"),
        ("norm({0}, inf)", "max(map(abs, flat({0})))", "V"),
        ("sum({0}[1:])", "sum(flat({0})[1:], F(0))", "V"),
        ("{0}[-1]", "flat({0})[-1]", "V"),
        ("{0}[{1}, {2}]", "at(at({0}.rows, {1}), {2})", ["M", "index", "index"]),
        ("tr({0})", "sum(flat({0})[::d + 1])", "M"),
        ("det({0})", "det({0}.rows)", "M"),
    ],
    "V": [
        ("({0}*{1})", "({0} @ {1})", "MV"),
        ("({0} - {1}*{2})", "({0} + (-{1})*{2})", "VSV"),
        ("[{0} for {i} in range(d)]", "Grid([{0}] for {i} in range(d))", ["@S"]),
        ("diag({0})", "Grid([flat({0})[::d + 1]]).T", "M"),
        ("{0}[:, 0]", "Grid([flat({0})[::d]]).T", "M"),
        ("({0}^2 + {1})", "(lambda w, s: Grid([p*p + s] for p in flat(w)))({0}, {1})", "VS"),
        ("({0} ⊙ {1})", "Grid([p*q] for p, q in zip(flat({0}), flat({1})))", "VV"),
    ],
    "M": [
        ("({0}*{1})", "({0} @ {1})", "MM"),
        ("({0} + {1}.T)", "({0} + {1}.T)", "MM"),
        ("({0}*{1}.T)", "({0} @ {1}.T)", "VV"),
        ("({0}/{1})", "(1/{1}*{0})", "MD"),
        ("(A^{0})", "power(A, {0})", "Z"),
        ("sum({0} for {i} in range({1}))", "sum(({0} for {i} in range({1})), 0*one)", ["@M", "Z"]),
        (
            "prod(A + {0}*B for {i} in range({1}, {2}))",
            "product([A + {0}*B for {i} in range({1}, {2})], d)",
            ["@D", "Z", "Z"],
        ),
        ("({0} if {1} else 0)", "({0} if {1} else 0*one)", "MT"),
    ],
    "T": [
        ("({0} <= {1})", "({0} <= {1})", "DD"),
        ("({0} > {1})", "({0} > {1})", "DD"),
        ("({0} == {1})", "({0} == {1})", "DD"),
        ("({0} != {1} < {2})", "({0} != {1} < {2})", "DDD"),
        ("({0} and {1})", "({0} and {1})", "TT"),
        ("({0} or not {1})", "({0} or not {1})", "TT"),
        ("all({0} < {1} for {i} in range({2}))", "all({0} < {1} for {i} in range({2}))", ["@Z", "@Z", "Z"]),
        ("any({0} == {1} for {i} in range({2}))", "any({0} == {1} for {i} in range({2}))", ["@Z", "@Z", "Z"]),
    ],
}
_NUMBERS = [("x", "x"), ("y", "y"), ("0.5", "F(1, 2)"), ("0", "F(0)")]
_LEAVES = {
    "D": _NUMBERS,
    "S": _NUMBERS,
    "V": [("u", "u"), ("v", "v")],
    "M": [("A", "A"), ("B", "B"), ("I(d)", "one")],
    "T": [("(x < y)", "(x < y)"), ("(n >= 2)", "(n >= 2)")],
}


def _grow(choose, kind, depth, indices):
    if kind == "index":  # never a negative literal, which would count from the end
        return choose([(name, name) for name in ("0", "1", "n", "(n - 1)", *indices)])
    if depth <= 0 or choose(range(6)) == 0:
        if kind == "Z":
            return choose([(name, name) for name in ("0", "1", "2", "n", "d", *indices, *indices)])
        return choose(_LEAVES[kind] + [(name, f"F({name})") for name in indices if kind in "DS"])
    text, python, parts = choose(RULES[kind])
    index = choose("ij")  # few names, so that loops often shadow one another
    children = []
    for part in parts:
        levels = min(depth - 1, 1) if "Z" in part else depth - 1
        children.append(
            _grow(choose, part.lstrip("@"), levels, (*indices, index) if "@" in part else indices)
        )
    texts, pythons = zip(*children, strict=True)
    python = python.format(*pythons, i=index)
    return text.format(*texts, i=index), f"F({python})" if kind == "S" else python


def expressions(kind):
    """(text, Python)."""
    return st.randoms(use_true_random=True).map(lambda random: _grow(random.choice, kind, 3, ()))


@st.composite
def batches(draw):
    """Points that share d, and differ in everything else, the ends of ranges included."""
    d, random = draw(st.integers(1, 3)), draw(st.randoms(use_true_random=True))

    def values(*shape):
        return [values(*shape[1:]) for _ in range(shape[0])] if shape else Fraction(random.randint(-4, 4), 2)

    shapes = {"x": (), "y": (), "u": (d,), "v": (d,), "A": (d, d), "B": (d, d), "a": (3,)}
    return [{"d": d, "n": n} | {name: values(*shape) for name, shape in shapes.items()} for n in (0, 3, 1, 2)]
