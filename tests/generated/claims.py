"""A seed to a claim. Most are true or nearly so, since only those reach the prover and the exact laws."""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from tests.generated.arithmetic import Undefined, Unknown
from tests.generated.binders import ALL, BETWEEN, CHANCE, LOCAL, MEAN, MEMBER, drawn, recurrence
from tests.generated.declarations import CONSTANT, INTEGERS, REALS, VARIABLE, integers, variable
from tests.generated.forms import (
    ABS,
    AND,
    AT_LEAST,
    AT_MOST,
    EQUAL,
    INNER,
    LENGTH,
    LESS,
    LOEWNER,
    LOG,
    MAX,
    MIN,
    MINUS,
    MORE,
    NOT,
    OR,
    OVER,
    PLUS,
    POWER,
    PRODUCT,
    SQRT,
    SQUARED_NORM,
    TIMES,
    TRANSPOSE,
    number,
)
from tests.generated.growing import Scope, recipe, shallow
from tests.generated.interpreter import Outcome, Place, outcome, points
from tests.generated.trees import (
    FACT,
    INTEGER,
    MATRIX,
    NUMBER,
    QUANTITY,
    SEQUENCE,
    SQUARE,
    TRUTH,
    VECTOR,
    Case,
    Node,
)

ZERO, ONE, TWO = map(number, range(3))
_NODES = range(8, 50)
_STEPS_AT_A_POINT, _STEPS_IN_ALL = 400, 1500


def _squared(value: Node) -> Node:
    return POWER(value, TWO)


recipe(QUANTITY, [NUMBER], lambda quantity: quantity, 7)
recipe(QUANTITY, [SEQUENCE], LENGTH, 0.5)

# True wherever they are defined, so they ask whether a proof shows that.
recipe(FACT, [NUMBER], lambda a: EQUAL(a, a), 2)
recipe(FACT, [SEQUENCE], lambda x: AT_LEAST(LENGTH(x), ZERO))
recipe(FACT, [NUMBER], lambda a: AT_LEAST(_squared(a), ZERO))
recipe(FACT, [NUMBER], lambda a: EQUAL(TIMES(ZERO, a), ZERO), 0.5)
recipe(FACT, [NUMBER, NUMBER], lambda a, b: AT_MOST(MIN(a, b), MAX(a, b)), 0.5)
recipe(FACT, [NUMBER, NUMBER], lambda a, b: AT_MOST(a, PLUS(a, ABS(b))), 0.5)
recipe(FACT, [TRUTH], lambda a: OR(a, NOT(a)))
recipe(FACT, [drawn(TRUTH)], lambda a: EQUAL(PLUS(CHANCE(a), CHANCE(NOT(a))), ONE))
recipe(FACT, [drawn(TRUTH)] * 2, lambda a, b: AT_MOST(CHANCE(AND(a, b)), CHANCE(a)), 0.5)
recipe(FACT, [drawn(NUMBER)], lambda a: AT_MOST(_squared(MEAN(a)), MEAN(_squared(a))))
recipe(FACT, [drawn(NUMBER)], lambda a: EQUAL(MEAN(MINUS(a, MEAN(a))), ZERO))
recipe(FACT, [VECTOR] * 2, lambda x, y: AT_MOST(_squared(INNER(x, y)), TIMES(*map(SQUARED_NORM, (x, y)))))
recipe(
    FACT, [MATRIX], lambda A: LOEWNER(TIMES(ZERO, PRODUCT(A, TRANSPOSE(A))), PRODUCT(A, TRANSPOSE(A))), 0.5
)
# True only of some parts.
recipe(FACT, [NUMBER], lambda a: AT_LEAST(a, ZERO), 2)
recipe(FACT, [NUMBER], lambda a: MORE(_squared(a), ZERO), 0.5)
recipe(FACT, [drawn(NUMBER)] * 2, lambda a, b: EQUAL(MEAN(TIMES(a, b)), TIMES(MEAN(a), MEAN(b))))
recipe(FACT, [SQUARE], lambda A: LOEWNER(A, TIMES(TWO, A)), 0.5)


def _values(scope: Scope, quantity: Node) -> list[tuple[dict, Fraction | float]]:
    """At the admissible points where the interpreter finds one."""
    case, found = Case("", quantity, tuple(scope.draft.assume)), []
    for point in points(case.having("variable"), {})[0]:
        place = Place.at(point)
        try:
            if all(map(place, case.assume)):
                found.append((point, place(quantity)))
        except (Undefined, Unknown, OverflowError):
            continue
    return found


def _bounded(scope: Scope, quantity: Node, over: Node | None = None) -> Node:
    """A bound that is tight, or just misses. With `over`, it is that tree's values that it must cover."""
    side = scope.rng.choice([1, -1])
    limit = max((side * value for _, value in _values(scope, over or quantity)), default=0)
    if isinstance(limit, float) or limit.denominator > 10**6:
        limit = Fraction(math.ceil(limit * 100), 100)
    slack = scope.rng.choice([0, 0, 0, 0, 0, 1, Fraction(1, 10), Fraction(-1, 100)])
    weak, strict = (AT_MOST, LESS) if side > 0 else (AT_LEAST, MORE)
    return (strict if scope.chance(0.15) else weak)(quantity, number(side * (limit + slack)))


def _bound(scope: Scope) -> Case:
    return Case("", _bounded(scope, scope.grow(QUANTITY)))


def _value(scope: Scope) -> Case:
    """An equation that gives the value at one point, and at the others too if they agree."""
    quantity = scope.grow(QUANTITY)
    found = [pair for pair in _values(scope, quantity) if not isinstance(pair[1], float)]
    point, value = scope.rng.choice(found) if found else ({}, 0)
    show = (EQUAL if scope.chance(0.85) else LESS)(quantity, number(value))
    if all(value == other for _, other in found):
        return Case("", show)
    scalars = [
        node for node in Case("", show).having("variable") if isinstance(point[node.parts[0]], int | Fraction)
    ]
    return Case("", show, tuple(EQUAL(node, number(point[node.parts[0]])) for node in scalars))


def _fact(scope: Scope) -> Case:
    return Case("", scope.grow(FACT))


def _statement(scope: Scope) -> Case:
    return Case("", scope.grow(TRUTH))


def _constant(scope: Scope) -> Node:
    domains = [integers(0, 3), integers(1, 6), REALS("(", ZERO, "inf", ")"), REALS("[", ZERO, TWO, "]")]
    return CONSTANT("C", scope.rng.choice(domains))


def _with_constant(scope: Scope) -> Case:
    constant, quantity = _constant(scope), replace(scope, depth=1).grow(NUMBER)
    shows = [
        AT_MOST(quantity, constant),
        AT_MOST(quantity, TIMES(constant, variable(scope, NUMBER))),
        AT_MOST(constant, quantity),
        AT_LEAST(SQRT(MINUS(constant, quantity)), ZERO),
        AT_LEAST(LOG(MINUS(TIMES(constant, TWO), quantity)), ZERO),
        AT_MOST(OVER(quantity, MINUS(constant, ONE)), ONE),
        replace(scope, depth=2).binding("C", NUMBER, constant).grow(TRUTH),
    ]
    return Case("", scope.rng.choice(shows))


def _for_all_large(scope: Scope) -> Case:
    constant = CONSTANT("C", integers(0, 3))
    large = VARIABLE("N", INTEGERS("[", constant, *scope.rng.choice([(number(4), "]"), ("inf", ")")])))
    quantity = replace(scope, depth=1).binding("N", INTEGER, large).grow(NUMBER)
    return Case("", scope.rng.choice([AT_MOST, AT_LEAST])(quantity, large))


def _two_readings(scope: Scope) -> Case:
    quantity = replace(scope, depth=1).grow(NUMBER)
    return Case("", _bounded(scope, quantity), other_reading=_bounded(scope, quantity))


def _inference(scope: Scope) -> Case:
    """A premise, and a claim that follows from it or from a careless reading of it."""
    quantity = replace(scope, depth=1).grow(NUMBER)
    premise = Case("", _bounded(scope, quantity))
    show = _bounded(scope, quantity) if scope.chance(0.5) else premise.show.form(quantity, ONE)
    match scope.rng.choice(["plain", "constant", "empty", "readings"]):
        case "constant":
            constant = _constant(scope)
            premise = Case("", AT_MOST(quantity, constant))
            show = AND(AT_MOST(quantity, constant), AT_MOST(constant, scope.rng.choice([ONE, TWO])))
            show = scope.rng.choice([show, AT_MOST(TIMES(TWO, quantity), PLUS(constant, ONE))])
        case "empty":
            count = variable(scope, INTEGER)
            show = AT_LEAST(count, ONE)
            premise = Case("", show, unused=(VARIABLE("r", INTEGERS("[", ONE, count, "]")),))
        case "readings":
            premise = Case("", show, other_reading=premise.show)
    return Case("", show, premise=premise)


def _induction(scope: Scope) -> Case:
    family, index = recurrence(replace(scope, depth=1, in_mean=False), NUMBER), LOCAL("t")
    _, _, _, start, length, _ = family.parts
    first, last = number(start), PLUS(length, number(start))
    bound = _bounded(scope, MEMBER(family, index), over=MEMBER(family, scope.rng.choice([first, last])))
    show = ALL(bound, "t", BETWEEN(first, PLUS(last, ONE)))
    if scope.chance(0.5):
        return Case("", show, induction="t")
    change = MINUS(MEMBER(family, PLUS(index, ONE)), MEMBER(family, index))
    step = ALL(bound.form(change, ZERO), "t", BETWEEN(first, last))
    show = ALL(bound.form(MEMBER(family, index), MEMBER(family, first)), "t", show.parts[2])
    return Case("", show, premise=Case("", step), induction="t")


KINDS: dict[Callable[[Scope], Case], float] = {
    _bound: 34,
    _value: 24,
    _fact: 22,
    _statement: 7,
    _with_constant: 4,
    _for_all_large: 1.5,
    _two_readings: 1,
    _inference: 3,
    _induction: 1.5,
}


def generate(seed: int) -> Case:
    rng = random.Random(seed)
    (kind,) = rng.choices(list(KINDS), list(KINDS.values()))
    may_be_undefined = rng.random() < 0.25
    while True:
        scope = Scope(rng, depth=rng.choice([2, 2, 3]), is_finite=rng.random() < 0.65)
        if scope.chance(0.15):
            scope.draft.assume.append(shallow(TRUTH)(scope))
        case = kind(scope)
        # Sizes are made equal first, since another assumption may need that.
        assume = (*sorted(scope.draft.assume, key=lambda part: not _equates_sizes(part)), *case.assume)
        premise = case.premise and replace(case.premise, id=f"premise-{seed}", assume=assume)
        case = replace(case, id=f"seed-{seed}", assume=assume, premise=premise)
        if len(case.nodes) in _NODES and _is_worth_checking(case, may_be_undefined):
            return case


def _equates_sizes(assumption: Node) -> bool:
    return assumption.form == EQUAL and any(
        str(side).startswith("m") for side in assumption.parts if side.form == VARIABLE
    )


def _is_worth_checking(case: Case, may_be_undefined: bool) -> bool:
    """It is cheap, and the interpreter can decide it."""
    found, _ = points([*case.having("constant"), *case.having("variable")], {})
    steps = min(_STEPS_AT_A_POINT, _STEPS_IN_ALL // max(len(found), 1))
    outcomes = {outcome(case, point, steps) for point in found[:: -1 - len(found) // 6]} - {Outcome.EXCLUDED}
    if Outcome.UNKNOWN in outcomes:
        return False
    if Outcome.UNDEFINED in outcomes:
        return may_be_undefined or bool(case.having("constant"))
    return bool(outcomes)
