"""Forms that bind a name: loops, `let` names and functions, recurrences, and means."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from tests.generated.arithmetic import Listed, array, counted, entry, greatest, identity, least
from tests.generated.forms import AT_MOST, INDEX, MINUS, PLUS, TIMES, literal
from tests.generated.growing import Scope, define, form, one_of, recipe, rule, shallow
from tests.generated.interpreter import call, each, indices, mean, member, position, present
from tests.generated.trees import (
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

LOCAL = define("local", "{}", lambda place, name: present(place.local[name]))


@rule(INTEGER, NUMBER, VECTOR, weight=12, is_leaf=True)
def _local(scope: Scope, sort: Sort) -> Node | None:
    fitting = [node for own, node in scope.local.values() if own == sort or (own, sort) == (INTEGER, NUMBER)]
    return scope.rng.choice(fitting) if fitting else None


def _with_local(scope: Scope, name: str, sort: Sort) -> Scope:
    return scope.binding(name, sort, LOCAL(name))


# Loops. There are few names, so that they often hide one another.
RANGE = Sort("range")
UP_TO = form("range(b)", RANGE, "range({})", [INDEX], lambda stop: counted(0, stop), 2)
recipe(RANGE, [SIZE], UP_TO, 2)
BETWEEN = form("range(a, b)", RANGE, "range({}, {})", [INDEX, INDEX], counted, 3)
form("range(a, b, step)", RANGE, "range({}, {}, {})", [INDEX, INDEX, one_of(2, 2, 3, -1, -1, -2)], counted, 2)
recipe(RANGE, [INTEGER, literal(1, 2)], lambda start, length: BETWEEN(start, PLUS(start, length)))


def _loop(name: str, sort: Sort, text: str, combine, weight: float, *, takes_guard: bool = True):
    def meaning(place, *parts):
        return combine(each(place, *parts))

    plain = define(name, text.format("{} for {} in {}"), meaning)
    guarded = takes_guard and define(f"{name} if", text.format("{} for {} in {} if {}"), meaning)

    @rule(sort, weight=weight)
    def grow(scope: Scope, _: Sort) -> Node:
        index = scope.rng.choice("ij")
        over, kind = (RANGE, INTEGER) if scope.chance(0.75) else (SEQUENCE, NUMBER)
        inner = _with_local(scope, index, kind)
        parts = inner.grow(NUMBER if sort == SEQUENCE else sort), index, scope.grow(over)
        return guarded(*parts, shallow(TRUTH)(inner)) if guarded and scope.chance(0.3) else plain(*parts)

    return plain


SUM_OVER = _loop("sum for", NUMBER, "sum({})", sum, 6)
_loop("prod for", NUMBER, "prod({})", math.prod, 1.5)
_loop("min for", NUMBER, "min({})", lambda values: least(list(values)), 0.7, takes_guard=False)
_loop("max for", NUMBER, "max({})", lambda values: greatest(list(values)), 0.7, takes_guard=False)
ALL = _loop("all", TRUTH, "all({})", all, 2)
_loop("any", TRUTH, "any({})", any, 1.5)
COMPREHENSION = _loop("[for]", SEQUENCE, "[{}]", array, 3, takes_guard=False)
_SUM_OVER_PAIRS = define(
    "sum for for",
    "sum({} for j in {} for i in {})",
    lambda place, body, outer, inner: place(SUM_OVER(SUM_OVER(body, "i", inner), "j", outer)),
)
_SUM_OF_VECTORS = define(
    "sum of vectors",
    "sum({1} for i in {2})",
    lambda place, size, body, over: sum(each(place, body, "i", over), array([0] * place(size))),
)
_PRODUCT_OF_MATRICES = define(
    "prod of matrices",
    "prod({1} for i in {2})",
    lambda place, size, body, over: reduce(
        lambda left, right: left @ right, each(place, body, "i", over), identity(place(size))
    ),
)


@rule(NUMBER)
def _sum_over_pairs(scope: Scope, _: Sort) -> Node:
    outer = _with_local(scope, "j", INTEGER)
    return _SUM_OVER_PAIRS(
        _with_local(outer, "i", INTEGER).grow(NUMBER), scope.grow(RANGE), outer.grow(RANGE)
    )


@rule(VECTOR, weight=1.5)
def _vector_by_entries(scope: Scope, sort: Sort) -> Node:
    return COMPREHENSION(_with_local(scope, "i", INTEGER).grow(NUMBER), "i", UP_TO(sort.sizes[0]))


@rule(VECTOR, SQUARE, weight=0.7)
def _loop_of_arrays(scope: Scope, sort: Sort) -> Node | None:
    if sort.sizes[0] != sort.sizes[-1]:
        return None
    loop = _SUM_OF_VECTORS if sort.kind == "vector" else _PRODUCT_OF_MATRICES
    return loop(sort.sizes[0], _with_local(scope, "i", INTEGER).grow(sort), scope.grow(RANGE))


# Means
def drawn(sort: Sort) -> Sort:
    return sort._replace(role="drawn")


MEAN, CHANCE = define("E", "E({})", mean), define("P", "P({})", mean)
recipe(NUMBER, [drawn(NUMBER)], MEAN, 7)
recipe(NUMBER, [drawn(TRUTH)], CHANCE, 5)
recipe(QUANTITY, [drawn(NUMBER)], MEAN, 1.5)
recipe(QUANTITY, [drawn(TRUTH)], CHANCE, 1)
recipe(VECTOR, [drawn(VECTOR)], MEAN, 0.7)
recipe(MATRIX, [drawn(MATRIX)], MEAN, 0.7)


# Names and functions
LET = define(
    "let", "{0}", lambda place, _, body: place.seeing({})(body), lambda name, body: [("let", name, str(body))]
)
FUNCTION = define(
    "function", "{0}", None, lambda name, parameters, body: [("let", f"{name}({parameters})", str(body))]
)
CALL, CALL_OF_TWO = define("f(a)", "{}({})", call), define("f(a, b)", "{}({}, {})", call)


@rule(NUMBER, weight=3)
@rule(INTEGER, TRUTH, SEQUENCE, VECTOR, MATRIX, weight=0.7)
def _let(scope: Scope, sort: Sort) -> Node:
    return scope.named("a", sort, lambda name: LET(name, scope.apart().grow(sort)), reuse=0.5)


@rule(NUMBER, weight=6)
def _call(scope: Scope, sort: Sort) -> Node:
    sorts = scope.rng.choice([(NUMBER,), (NUMBER,), (INTEGER,), (NUMBER, INTEGER)])
    names = ["u" if each == NUMBER else "i" for each in sorts]

    def declare(name: str) -> Node:
        inner = scope.apart()
        for parameter, each_sort in zip(names, sorts, strict=True):
            inner = _with_local(inner, parameter, each_sort)
        body = replace(inner, depth=max(inner.depth, 1)).grow(sort)
        if scope.chance(0.4):
            body = _mean_with(inner, LOCAL(names[0]))
        return FUNCTION(name, ", ".join(names), body)

    function = scope.named("f", Sort("function", sorts), declare, reuse=0.5)
    return (CALL if len(sorts) == 1 else CALL_OF_TWO)(function, *map(scope.grow, sorts))


def _draw(scope: Scope) -> Node:
    return replace(scope, in_mean=True, depth=0).grow(NUMBER)


def _mean_with(scope: Scope, given: Node) -> Node:
    """A mean in which something from outside meets a draw."""
    body = scope.rng.choice([PLUS, MINUS, TIMES])(_draw(scope), given)
    return MEAN(TIMES(body, body) if scope.chance(0.4) else body)


# Recurrences
def _clauses(name: str, first: Node, step: Node, start: int, length: Node, direction: int):
    if direction > 0:
        keys = f"{name}[{start}]", f"{name}[t + 1] for t in range({start}, {length} + {start})"
    else:
        keys = (
            f"{name}[{length} + {start}]",
            f"{name}[t - 1] for t in range({start + 1}, {length} + {start + 1})",
        )
    return [("let", keys[0], str(first)), ("let", keys[1], str(step))]


def _whole_family(place, *parts) -> Listed:
    family = RECURRENCE(*parts)
    return Listed(tuple(member(place, family, index) for index in indices(place, family)), family.parts[3])


def _member(place, family: Node, index: Node):
    numbering = Listed(indices(place, family).entries, family.parts[3])
    return member(place, family, position(place, numbering, index))


RECURRENCE = define("recurrence", "{0}", _whole_family, _clauses)
MEMBER = define("w[t]", "{}[{}]", _member)
PREVIOUS = define("previous", "{}[t]", lambda place, name: member(place, place.local[name], place.local["t"]))


def recurrence(scope: Scope, sort: Sort) -> Node:
    def declare(name: str) -> Node:
        outer, previous = replace(scope.apart(), depth=min(scope.depth, 1)), PREVIOUS(name)
        inner = _with_local(outer, "t", INTEGER).binding(name, sort, previous)
        change = inner.grow(sort)
        if sort == NUMBER and scope.chance(0.25):
            change = _mean_with(inner, previous)
        elif scope.chance(0.2):
            change = MEAN(previous)
        kept = previous if scope.chance(0.6) else TIMES(shallow(NUMBER)(inner), previous)
        step = scope.rng.choice([PLUS, MINUS])(kept, change)
        start, direction = scope.rng.choice([(0, 1), (0, 1), (0, 1), (1, 1), (0, -1)])
        return RECURRENCE(name, shallow(sort)(outer), step, start, scope.size(), direction)

    return scope.named("w", sort, declare)


@rule(NUMBER, weight=4)
@rule(VECTOR, weight=1)
def _some_member(scope: Scope, sort: Sort) -> Node:
    family = recurrence(scope, sort)
    return MEMBER(family, family.parts[4] if scope.chance(0.6) else INDEX(scope))


recipe(SEQUENCE, [lambda scope: recurrence(scope, NUMBER)], lambda family: family, 0.7)


def _coupled_clauses(name: str, first: Node, push: Node, length: Node):
    steps = f"[t + 1] for t in range({length})"
    return [
        ("let", f"{name}[0]", str(first)),
        ("let", f"{name}_speed[0]", "1"),
        ("let", f"{name}{steps}", f"{name}[t] + {name}_speed[t + 1]"),
        ("let", f"{name}_speed{steps}", f"{name}_speed[t]/2 - {name}[t] + {push}"),
    ]


def _coupled_member(place, family: Node, index: Node):
    _, first, push, length = family.parts
    numbering = Listed(counted(0, place(length) + 1).entries, 0)
    steps = entry(numbering, position(place, numbering, index))
    value, speed = place.seeing({})(first), Fraction(1)
    for t in range(int(steps)):
        speed = speed / 2 - value + place.seeing({"t": t})(push)
        value += speed
    return value


COUPLED = define("coupled recurrences", "{0}", None, _coupled_clauses)
COUPLED_MEMBER = define("coupled w[t]", "{}[{}]", _coupled_member)


@rule(NUMBER, weight=1.5)
def _member_with_momentum(scope: Scope, sort: Sort) -> Node:
    def declare(name: str) -> Node:
        outer = scope.apart()
        return COUPLED(
            name, shallow(sort)(outer), shallow(sort)(_with_local(outer, "t", INTEGER)), scope.size()
        )

    family = scope.named("y", sort, declare)
    return COUPLED_MEMBER(family, family.parts[3] if scope.chance(0.6) else INDEX(scope))


def _grid_clauses(name: str, edge: Node, length: Node):
    columns = f"for j in range({length} + 1)"
    before = f"({name}[t, j - 1] if j > 0 else t)"
    return [
        ("let", f"{name}[0, j] {columns}", str(edge)),
        ("let", f"{name}[t + 1, j] for t in range({length}) {columns}", f"{name}[t, j] + {before}"),
    ]


def _grid_member(place, family: Node, row: Node, column: Node):
    _, edge, length = family.parts

    def at(t: int, j: int):
        if t == 0:
            return place.seeing({"j": j})(edge)
        return at(t - 1, j) + (at(t - 1, j - 1) if j > 0 else t - 1)

    numbering = Listed(counted(0, place(length) + 1).entries, 0)
    return at(*(int(entry(numbering, place(index))) for index in (row, column)))


GRID = define("recurrence with two indices", "{0}", None, _grid_clauses)
GRID_MEMBER = define("w[t, j]", "{}[{}, {}]", _grid_member)


@rule(NUMBER)
def _member_of_a_grid(scope: Scope, sort: Sort) -> Node:
    def declare(name: str) -> Node:
        return GRID(name, shallow(sort)(_with_local(scope.apart(), "j", INTEGER)), scope.size())

    family = scope.named("q", sort, declare)
    return GRID_MEMBER(family, scope.size(), scope.rng.choice([literal(0, 1)(scope), family.parts[2]]))


def _formula(name: str, body: Node, start: int, length: Node):
    return [("let", f"{name}[t] for t in range({start}, {length} + {start})", str(body))]


FAMILY = define("family", "{0}", None, _formula)


def _family_member(place, family: Node, index: Node):
    _, body, start, length = family.parts
    numbering = Listed(counted(start, start + place(length)).entries, start)
    return place.seeing({"t": entry(numbering, position(place, numbering, index))})(body)


FAMILY_MEMBER = define("b[t]", "{}[{}]", _family_member)


@rule(NUMBER)
def _formula_member(scope: Scope, sort: Sort) -> Node:
    def declare(name: str) -> Node:
        body = _with_local(scope.apart(), "t", INTEGER).grow(sort)
        return FAMILY(name, body, scope.rng.choice([0, 1]), scope.size())

    return FAMILY_MEMBER(scope.named("b", sort, declare), INDEX(scope))


# A mean within a mean, where the inner one must leave some of the outer draws alone
@rule(NUMBER, weight=2)
@rule(QUANTITY, weight=1.2)
def _nested_means(scope: Scope, _: Sort) -> Node:
    outer = replace(scope, in_mean=True, depth=0)
    function = FUNCTION(f"f{next(scope.draft.numbers)}", "u", _mean_with(outer.apart(), LOCAL("u")))
    match scope.rng.choice(["argument", "argument", "function", "loop", "recurrence", "name"]):
        case "argument":
            inner = CALL(function, _draw(scope))
        case "function":
            middle = FUNCTION(
                f"f{next(scope.draft.numbers)}", "u", _mean_with(outer.apart(), CALL(function, LOCAL("u")))
            )
            inner = CALL(middle, _draw(scope))
        case "loop":
            inner = SUM_OVER(
                _mean_with(_with_local(outer, "i", NUMBER), LOCAL("i")), "i", outer.grow(SEQUENCE)
            )
        case "recurrence":
            name, first = f"w{next(scope.draft.numbers)}", _draw(outer.apart())
            previous = PREVIOUS(name)
            change = scope.rng.choice(
                [MEAN(previous), CALL(function, previous), MEAN(TIMES(previous, first))]
            )
            family = RECURRENCE(name, first, MINUS(previous, change), 0, scope.size(), 1)
            inner = MEMBER(family, family.parts[4])
        case "name":
            name = LET(f"a{next(scope.draft.numbers)}", _draw(outer.apart()))
            inner = MINUS(name, _mean_with(outer, name))
    if scope.chance(0.4):
        return CHANCE(AT_MOST(inner, outer.grow(NUMBER)))
    return MEAN(TIMES(inner, inner if scope.chance(0.6) else _draw(scope)))
