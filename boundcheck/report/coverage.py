"""What a search tried, and how close it came, in words."""

from collections.abc import Iterator, Mapping
from decimal import Context, Decimal

from boundcheck.certify.ratios import BEYOND
from boundcheck.claims.claim import Verdict
from boundcheck.claims.evidence import Coverage
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.report.spans import Fact, counted, figure, percentage
from boundcheck.terms.sorts import Scalar


def coverage_facts(coverage: Coverage, verdict: Verdict, statement: Statement | Malformed) -> Iterator[Fact]:
    has_variables = not isinstance(statement, Statement) or bool(statement.variables)
    yield Fact("tried", [_tried(coverage, verdict) if has_variables else _evaluated(coverage)])
    if coverage.ties and has_variables:
        within = "rounding or the error of sampling" if coverage.sampled else "rounding"
        share = "all" if coverage.ties == coverage.points else f"{coverage.ties:,}"
        yield Fact("", [f"at {share} of them it held by a tie, to within {within}"])
    if coverage.undecided:
        yield Fact("", [f"{counted(coverage.undecided, 'more point')} could not be decided"])
    if coverage.ranges:
        yield Fact("ranges", [_ranges(coverage.ranges, statement)])
    if coverage.closest_margin is not None:
        yield Fact("closest margin", [_closest(coverage.closest_margin, coverage.sampled)])
    if words := tightness(coverage):
        yield Fact("tightness", [words])
    if coverage.sampled:
        yield Fact("sampled", [_sampled(coverage.smallest_probability)])


def _tried(coverage: Coverage, verdict: Verdict) -> str:
    outcome = "no counterexample among " if verdict == Verdict.TESTED else ""
    points = counted(coverage.points, "admissible point")
    if coverage.exhaustive:
        points = f"all {points}" if coverage.points > 1 else "the only admissible point"
    arithmetic = "; each in exact or ball arithmetic" if coverage.rigorous else ""
    spans = [f"{name} {_span(*map(_integer, ends))}" for name, ends in coverage.sizes.items()]
    return f"{outcome}{points}{', with ' if spans else ''}{'; '.join(spans)}{arithmetic}"


def _evaluated(coverage: Coverage) -> str:
    how = "estimated" if coverage.sampled else "evaluated"
    if coverage.rigorous:
        how += " in exact or ball arithmetic"
    tie = ", where it held by a tie that could not be decided" if coverage.ties else ""
    return f"it has no variables, and was {how}{tie}"


def _span(low: str, high: str) -> str:
    return f"= {low}" if low == high else f"from {low} to {high}"


def _integer(value: int) -> str:
    return f"{value:,}" if abs(value) < 10**24 else f"{Decimal(value).normalize(Context(3)):g}"


def _ranges(ranges: Mapping[str, tuple[float, float]], statement: Statement | Malformed) -> str:
    symbols = statement.variables if isinstance(statement, Statement) else ()
    arrays = {symbol.name for symbol in symbols if not isinstance(symbol.sort, Scalar)}
    return "; ".join(
        f"{'entries of ' if name in arrays else ''}{name} {_span(*map(_end, ends))}"
        for name, ends in ranges.items()
    )


def _end(value: float) -> str:
    """Three digits, or as many as keep it from passing for a round number, which may be an open end."""
    for digits in range(3, 18):
        text = f"{value:.{digits}g}"
        if float(text) == value or text != f"{value:.2g}" or not 1e-4 < abs(value) < 1e6:
            break
    return repr(float(text)).removesuffix(".0") if 1e-4 < abs(value) < 1e6 else text


def _closest(margin: float, is_sampled: bool) -> str:
    if margin > 0:
        return f"{'an estimated ' if is_sampled else ''}{percentage(margin)} of the size of the sides"
    if is_sampled:
        return "none that sampling could show"
    return "none: the sides met, to within rounding"


def _sampled(smallest: float | None) -> str:
    if smallest is None:
        return "probabilities or means were estimated, so a small gap could be missed"
    return (
        f"probabilities or means were estimated from {counted(round(1 / smallest), 'draw')} a point,"
        f" so a small gap could be missed, and no probability below {smallest:.2g} could be seen"
    )


def tightness(coverage: Coverage | None) -> str:
    """How close the smaller side came to the larger, or nothing if that was not measured."""
    if coverage is None:
        return ""
    if coverage.event_ratio is not None and coverage.event_ratio > 0:
        ratio = f"{'at least ' if coverage.event_ratio >= BEYOND else ''}{figure(coverage.event_ratio)}"
        if coverage.event_ratio == 1:
            return "inside the event, the sides meet, to three digits"
        if coverage.event_ratio > 1:
            return f"inside the event, the side that should be smaller reached {ratio} times the other"
        return f"inside the event, the smaller side reached {ratio} times the larger"
    if coverage.tightest_ratio is None:
        return ""
    typical = "" if coverage.typical_ratio is None else f" (typically {figure(coverage.typical_ratio)})"
    if coverage.tightest_ratio == 1:
        reached = "the sides meet, to six digits"
    else:
        reached = f"the smaller side reached {figure(coverage.tightest_ratio)} times the larger"
    return f"{'for the opposite event, ' if coverage.complemented else ''}{reached}{typical}"
