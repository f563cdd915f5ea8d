"""Numbers, vectors and matrices as text and as LaTeX, cut down where they would not fit a page."""

import re

from boundcheck.claims.evidence import Shown
from boundcheck.claims.points import Exact, show_value
from boundcheck.report.spans import Value

MAX_ENTRIES = 9  # along one axis; LaTeX's matrices hold ten columns
GAP = "…"
_NUMBER = re.compile(r"(?P<sign>[-+]?)(?P<digits>[\d.]+)(?:/(?P<below>\d+)|e(?P<power>[-+]?\d+))?")


def as_shown(value: Exact) -> Shown:
    return [as_shown(entry) for entry in value] if isinstance(value, list) else str(value)


def depth(value: Shown) -> int:
    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else 0


def is_abridged(value: Shown) -> bool:
    return isinstance(value, list) and (len(value) > MAX_ENTRIES or any(map(is_abridged, value)))


def abridged(value: Shown) -> Shown:
    """The value with the middle of each long axis left out."""
    if not isinstance(value, list):
        return value
    if len(value) <= MAX_ENTRIES:
        return [abridged(entry) for entry in value]
    kept = [abridged(entry) for entry in (*value[: MAX_ENTRIES - 3], *value[-2:])]
    gap: Shown = [GAP for _ in kept[0]] if depth(kept[0]) == 1 else GAP
    return [*kept[:-2], gap, *kept[-2:]]


def is_approximate(value: Shown) -> bool:
    return any(map(is_approximate, value)) if isinstance(value, list) else value.startswith("≈")


def _bare(value: Shown) -> Shown:
    return [_bare(entry) for entry in value] if isinstance(value, list) else value.removeprefix("≈")


def parts(span: Value) -> tuple[str, Shown]:
    """The sign between a name and its value, and the entries to show after it."""
    return "≈" if is_approximate(span.value) else "=", _bare(abridged(span.value))


def value_text(span: Value) -> str:
    sign, entries = parts(span)
    return f"{span.name.text} {sign} {show_value(entries)}"


def value_latex(span: Value) -> str:
    sign, entries = parts(span)
    relation = r"\approx" if sign == "≈" else "="
    return f"{span.name.latex} {relation} {_entries_latex(entries, alone=True)}"


def _entries_latex(value: Shown, *, alone: bool = False) -> str:
    if not isinstance(value, list):
        return _number_latex(value, alone=alone)
    rows = [row for row in value if isinstance(row, list)]
    if depth(value) != 2 or not all(rows):
        return rf"\left({', '.join(map(_entries_latex, value))}\right)"
    body = r" \\ ".join(" & ".join(map(_entries_latex, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def _number_latex(text: str, *, alone: bool) -> str:
    if " ± " in text:
        return r" \pm ".join(_number_latex(part, alone=alone) for part in text.split(" ± "))
    number = _NUMBER.fullmatch(text)
    if number is None:
        return r"\cdots" if text == GAP else rf"\text{{{re.sub(r'[^A-Za-z0-9 .,+/()-]', ' ', text)}}}"
    if number["below"] and alone:
        return rf"{number['sign']}\frac{{{number['digits']}}}{{{number['below']}}}"
    if number["power"]:
        return rf"{number['sign']}{number['digits']} \times 10^{{{int(number['power'])}}}"
    return text
