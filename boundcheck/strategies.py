"""Domains, claims, scenarios and rotated settings as Hypothesis strategies, for your own property tests.

The values of a domain or a claim are NumPy arrays and floats, with flat vectors. With `exact=True` their
entries are `Fraction`s that lie in the domain exactly. They shrink towards small sizes, zero and the
identity.
"""

import math
from itertools import count
from typing import Any

import numpy as np
from hypothesis import assume, target
from hypothesis import strategies as st

from boundcheck.certify.outcomes import Outside, Unknown
from boundcheck.claims.claim import Claim
from boundcheck.claims.statement import Statement
from boundcheck.language.claims import claim as make_claim
from boundcheck.search.exact.judging import Judge
from boundcheck.search.problem import Problem
from boundcheck.search.sample.charts import EDGE, Kind
from boundcheck.search.sample.landscape import Landscape, Suspect
from boundcheck.search.sizes.choices import SizeChoices
from boundcheck.studies.rotated.probes.cases import rotated_settings
from boundcheck.studies.sgd.probes.cases import scenarios
from boundcheck.support.errors import InputError
from boundcheck.support.meter import Meter
from boundcheck.terms.layout import ends_in_column
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

__all__ = ["admissible", "from_domain", "rotated_settings", "scenarios"]

_ORDINARY = st.integers(-40, 40).map(lambda tenths: tenths / 10)
_BOUNDARY = st.sampled_from([-2 * EDGE, 2 * EDGE])
_COORDINATES = {
    Kind.SIGNED: st.integers(-4, 4).map(math.asinh) | _ORDINARY,
    Kind.TILT: st.integers(-2, 2).map(math.asinh) | _ORDINARY.map(lambda u: u / 2),
    Kind.POSITIVE: _ORDINARY | st.integers(-12, 12).map(float) | st.just(-2 * EDGE),
    Kind.FRACTION: _ORDINARY | st.integers(-12, 12).map(float) | _BOUNDARY,
    Kind.SCALE: st.just(0.0) | _ORDINARY,
    Kind.SLACK: st.sampled_from([0.0, -2 * EDGE, -4.0]),
    Kind.CHOICE: st.sampled_from([0.5, 1.5, 2.5]),
}
# Many bounds say something only where one number is thousands of times another, so the far end comes often.
_ONE_POSITIVE = _COORDINATES[Kind.POSITIVE] | st.integers(10, 12).map(float)


def from_domain(domain: str, *, exact: bool = False) -> st.SearchStrategy[Any]:
    """Members of a domain of fixed size, such as `"psd(3)"` or `"list(real(0, 1], 5)"`."""
    anything = make_claim(domain, "0 == 0", vars={"value": domain})
    return admissible(anything, exact=exact).map(lambda point: point["value"])


def admissible(
    claim: Claim, *, exact: bool = False, largest: int = 4, steer: bool = False
) -> st.SearchStrategy[dict[str, Any]]:
    """Values by name that meet a claim's domains and assumptions, in its default reading.

    Each size goes up to `largest` above its least value. With `steer`, Hypothesis is told to seek the
    points at which the claim has the least margin.
    """
    if not isinstance(claim.default, Statement) or claim.default.constants:
        raise InputError(
            f"claim '{claim.id}': points can be drawn only for a well-posed claim without 'exists'"
        )
    problem, hypotheses, meter = Problem(claim.default), Problem(claim.default.hypotheses), Meter()
    choices = SizeChoices(problem, meter, np.random.default_rng(0))

    @st.composite
    def points(draw: st.DrawFn) -> dict[str, Any]:
        sizes = choices.offset_by({size: draw(st.integers(0, largest)) for size in problem.sizes})
        assume(sizes is not None)
        # Hypothesis replays its choices, so nothing may be carried over from an earlier point.
        rng = np.random.default_rng(0)
        landscape = Landscape(problem, sizes or {}, meter, rng)
        coordinates = [
            draw(_ONE_POSITIVE if (kind, shape) == (Kind.POSITIVE, ()) else _COORDINATES[kind])
            for kind, shape in landscape.layout
            for _ in range(math.prod(shape))
        ]
        batch = landscape.assess(np.array([coordinates], dtype=float))
        assume(batch.admissible[0])
        point = Judge(problem, meter, rng).exact(Suspect(landscape, batch, 0), 1e-3)
        assume(not isinstance(Judge(hypotheses, meter, rng).examine(point), Outside | Unknown))
        if steer:
            _steer(draw, claim, float(batch.score(problem.conclusion)[0]))
        return {symbol.name: _plain(symbol, value, exact) for symbol, value in point.items()}

    return points()


def _steer(draw: st.DrawFn, claim: Claim, score: float) -> None:
    """An example may use a label only once, but a filter or a second argument draws again."""
    number = next(draw(st.shared(st.builds(count, st.just(1)), key=("boundcheck", claim.id))))
    if math.isfinite(score):
        target(-score, label=claim.id if number == 1 else f"{claim.id}, draw {number}")


def _plain(symbol: Term, value: Any, exact: bool) -> Any:
    if symbol.sort == INTEGER:
        return int(value)
    if not isinstance(value, np.ndarray):
        return value if exact else float(value)
    value = value[..., 0] if ends_in_column(symbol.sort) else value
    return value if exact else value.astype(float)
