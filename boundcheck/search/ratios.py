"""How tight a bound is, or by what factor it fails: the ratio of its smaller side to its larger."""

from fractions import Fraction

from boundcheck.symbolic.build import build
from boundcheck.symbolic.sorts import Matrix
from boundcheck.symbolic.term import Term, number

BEYOND = 1e12  # stands for a ratio that no factor reaches
_UNDEFINED = number(0) / 0


def side_ratio(statement: Term) -> Term | None:
    """The greatest ratio among a statement's inequalities, which is undefined where signs spoil it."""
    match statement:
        case Term("le" | "lt", (small, large)) if not any(
            s.value == 0 or s.op == "zeros" for s in (small, large)
        ):
            if isinstance(large.sort, Matrix):
                floor = build("norm", small) / Fraction(BEYOND) * Term("I", [large.sort.rows])
                root = build("inv", build("sqrtm", large + floor))
                return build("eigmax", root * small * root)
            vanishing = build("if", large >= 0, build("if", small > 0, BEYOND, 0), _UNDEFINED)
            return build("if", large > 0, small / large, vanishing)
        case Term("and", parts):
            ratios = [ratio for ratio in map(side_ratio, parts) if ratio is not None]
            return Term("max", ratios) if ratios else None
        case Term("all", (body, *span)):
            ratio = side_ratio(body)
            return None if ratio is None else Term("maximum", [ratio, *span])
    return None
