"""The ways in which bars that do not say which side they are on can pair."""

from collections.abc import Sequence
from dataclasses import dataclass

MAX_PAIRINGS = 8
_MAX_OPEN = 4

State = tuple[tuple[str, ...], bool]  # the bars that are open, and whether the last one opened


@dataclass(frozen=True)
class Bar:
    kind: str
    may_open: bool
    may_close: bool
    is_adjacent: bool  # to the bar before it
    is_after_break: bool  # a relation or a comma stands between it and the bar before it
    is_before_sign: bool  # as the second bar of `|a| - b|c|`, which closes if it can


def pairings(bars: Sequence[Bar]) -> list[list[bool]]:
    """For each pairing, whether each bar opens, the flattest first. At most one is past the limit."""
    layers: list[set[State]] = [{((), False)}]
    for bar in bars:
        layers.append({after for state in layers[-1] for after in _moves(state, bar)})
    layers[-1] &= {((), False)}
    for at in reversed(range(len(bars))):
        layers[at] = {state for state in layers[at] if layers[at + 1].intersection(_moves(state, bars[at]))}
    paths: list[list[State]] = [[state] for state in layers[0]]
    for bar, alive in zip(bars, layers[1:], strict=True):
        longer: list[list[State]] = []
        for path in paths:
            first, *others = (after for after in _moves(path[-1], bar) if after in alive)
            branches = [[*path, other] for other in others if len(paths) <= MAX_PAIRINGS]
            path.append(first)
            longer += [path, *branches]
        paths = longer[: MAX_PAIRINGS + 1]
    return [[opens for _, opens in path[1:]] for path in paths]


def _moves(state: State, bar: Bar) -> list[State]:
    opened, has_just_opened = state
    if opened and bar.is_after_break:
        return []
    moves: list[State] = []
    if bar.may_close and opened[-1:] == (bar.kind,) and not (has_just_opened and bar.is_adjacent):
        moves.append((opened[:-1], False))
    if bar.may_open and len(opened) < _MAX_OPEN and not (moves and bar.is_before_sign):
        moves.append(((*opened, bar.kind), True))
    return moves
