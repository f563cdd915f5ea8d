"""How tight a bound is, or by what factor it fails: the ratio of its smaller side to its larger."""

import math
from fractions import Fraction

from boundcheck.certify.examination import frame_at
from boundcheck.claims.complements import complemented
from boundcheck.claims.points import Point
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.probability.divergence import DivergenceAwareBalls
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.build import build
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term, number

BEYOND = 1e12  # stands for a ratio that no factor reaches
GREATEST_FACTOR = 10**300


def side_ratio(statement: Term) -> Term | None:
    """The greatest ratio among a statement's inequalities, which is undefined where signs spoil it."""
    match statement:
        case Term("le" | "lt", (small, large)):
            if any(side.value == 0 or side.op == "zeros" for side in (small, large)):
                return None
            if isinstance(large.sort, Matrix):
                floor = build("norm", small) / Fraction(BEYOND) * Term("I", [large.sort.rows])
                root = build("inv", build("sqrtm", large + floor))
                return build("eigmax", root * small * root)
            undefined = number(0) / 0
            vanishing = build("if", large >= 0, build("if", small > 0, BEYOND, 0), undefined)
            return build("if", large > 0, small / large, vanishing)
        case Term("and", parts):
            ratios = [ratio for ratio in map(side_ratio, parts) if ratio is not None]
            return Term("max", ratios) if ratios else None
        case Term("all", (body, *span)):
            ratio = side_ratio(body)
            return None if ratio is None else Term("maximum", [ratio, *span])
    return None


def ratio_at(statement: Statement, point: Point, meter: Meter) -> float:
    """The factor that a point needs: infinite if it is past `GREATEST_FACTOR`, and NaN if it is not known."""
    conclusion, numbers = complemented(statement.expanded.conclusion), DivergenceAwareBalls(meter=meter)
    if (ratio := side_ratio(conclusion)) is None:
        return math.nan
    try:
        with numbers.active():
            frame = frame_at(numbers, point)
            value = frame(ratio)
            if value > math.isqrt(int(BEYOND)) and frame(_scaled(conclusion, GREATEST_FACTOR)) is False:
                return math.inf
            return float(value)
    except (NoValue, OverflowError):
        return math.nan


def covering(ratio: float) -> float:
    """A ratio above 1, rounded up in its fourth digit past 1."""
    if math.isinf(ratio):
        return ratio
    unit = 10.0 ** (math.floor(math.log10(ratio - 1)) - 3)
    whole = 1 if unit < 1 else 0
    rounded = float(f"{whole + math.ceil((ratio - whole) / unit - 1e-9) * unit:.15g}")
    return rounded if rounded > ratio * (1 - 1e-12) and ratio > 1 + 1e-10 else math.nextafter(ratio, math.inf)


def _scaled(statement: Term, factor: int) -> Term:
    """The inequalities that have a ratio, each with this factor on its larger side."""
    match statement:
        case Term("and", parts):
            return Term("and", [_scaled(part, factor) for part in parts if side_ratio(part) is not None])
        case Term("all", (body, *span)):
            return Term("all", [_scaled(body, factor), *span])
    small, large = statement.args
    return Term("le", [small, factor * large])
