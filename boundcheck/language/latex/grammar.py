"""One line of atoms to a tree, by the precedence of its operators."""

from dataclasses import replace
from itertools import groupby

from boundcheck.language.latex.atoms import (
    BREAKS,
    COMPARISONS,
    NEXT_ROW,
    OPERATORS,
    Atoms,
    Fork,
    joined,
    sign,
    split,
    stripped,
    wants_operand,
)
from boundcheck.language.latex.bars import MAX_PAIRINGS, Bar, pairings
from boundcheck.language.latex.reach import summed
from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.latex.tree import (
    Chain,
    Choice,
    Command,
    Fenced,
    Listed,
    Logic,
    Node,
    Run,
    Scripted,
    Sum,
    conditions_of,
    is_letter,
    scripts,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.vocabulary import BARS, THIN, commands

MAX_FORKS = 4
_CONDITIONAL = commands("forall exists if provided implies iff")


def structured(atoms: Atoms, forks: int = 0) -> Node:
    """Raises `Unreadable`."""
    for at, atom in enumerate(atoms):
        if isinstance(atom, Fork):
            if forks == MAX_FORKS:
                raise atom.error(f"more than {MAX_FORKS} places are ambiguous, such as this: {atom.question}")
            lines = [[*atoms[:at], *option, *atoms[at + 1 :]] for option in atom.options]
            options = tuple(structured(line, forks + 1) for line in lines)
            return Choice(atom.question, options, tokens=tokens_of(*atoms))
    line = _doubled(joined(atoms))
    if not any(map(_bar, line)):
        return _statement(line)
    bars = [at for at, atom in enumerate(line) if _bar(atom)]
    if (
        sum(_bar(line[at]) == "|" for at in bars) % 2
        and sign_of(line[bars[-1]]) == "|"
        and 0 < bars[-1] < len(line) - 1
    ):
        parts = line[: bars[-1]], line[bars[-1] + 1 :]
        return Command(
            "|", tuple(structured(stripped(part), forks) for part in parts), tokens=tokens_of(*line)
        )
    first, *others = (_statement(_paired(line, opens)) for opens in _pairings(line))
    if not others:
        return first
    return Choice(f"the bars in '{first}' pair in more than one way", (first, *others), tokens=first.tokens)


def _bar(atom: Node) -> str:
    text = sign_of(scripts(atom)[0])
    return text if text in BARS else ""


def _doubled(line: list[Node]) -> list[Node]:
    """`||x||` is a norm, if every single bar of the line is half of a double one."""
    runs = [(is_bar, list(run)) for is_bar, run in groupby(line, lambda atom: _bar(atom) == "|")]
    bars = [run for is_bar, run in runs if is_bar]
    has_halves = all(len(run) % 2 == 0 and all(sign_of(atom) for atom in run[::2]) for run in bars)
    if not has_halves or sum(map(len, bars)) % 4:
        return line
    merged: list[Node] = []
    for is_bar, run in runs:
        merged += [_double(atom) for atom in run[1::2]] if is_bar else run
    return merged


def _double(bar: Node) -> Node:
    if isinstance(bar, Scripted):
        return replace(bar, base=_double(bar.base), tokens=[bar.tokens[0], *bar.tokens])
    return sign(r"\|", tokens_of(bar, bar))


def _pairings(line: list[Node]) -> list[list[bool]]:
    """A thin space beside a bar is taken to be on its outer side, if the bars can pair that way."""
    found = pairings(_bars(line, (*OPERATORS, THIN))) or pairings(_bars(line, tuple(OPERATORS)))
    first = next(filter(_bar, line))
    if not found:
        cause = "a bar has no partner; conditioning cannot be read"
        raise first.error(cause, "conditioning" if sum(map(bool, map(_bar, line))) % 2 else "")
    if len(found) > MAX_PAIRINGS:
        raise first.error(f"the bars pair in more than {MAX_PAIRINGS} ways; write \\lvert and \\rvert")
    return found


def _bars(line: list[Node], outside: tuple[str, ...]) -> list[Bar]:
    bars, is_after_break, is_adjacent = [], False, False
    for at, atom in enumerate(line):
        if not _bar(atom):
            is_after_break = is_after_break or sign_of(atom) in BREAKS
            is_adjacent = is_adjacent and sign_of(atom) == THIN
            continue
        following = sign_of(line[at + 1]) if at + 1 < len(line) else ","
        is_before_sign = following in ("+", "-")
        may_open = not isinstance(atom, Scripted) and (is_before_sign or following not in (*outside, "!"))
        may_close = at > 0 and sign_of(line[at - 1]) not in outside and not wants_operand(line[at - 1])
        bars.append(Bar(_bar(atom), may_open, may_close, is_adjacent, is_after_break, is_before_sign))
        is_after_break, is_adjacent = False, True
    return bars


def _paired(line: list[Node], opens: list[bool]) -> list[Node]:
    levels: list[list[Node]] = [[]]
    sides = iter(opens)
    for atom in line:
        if not _bar(atom):
            levels[-1].append(atom)
        elif next(sides):
            levels.append([atom])
        else:
            first, *inside = levels.pop()
            tokens, (opening, closing) = tokens_of(first, *inside, atom), BARS[_bar(atom)]
            fenced = Fenced(opening, _statement(joined(inside)), closing, tokens=tokens)
            levels[-1].append(
                replace(atom, base=fenced, tokens=tokens) if isinstance(atom, Scripted) else fenced
            )
    return levels[0]


def _parts(line: Atoms, *signs: str) -> tuple[list[list[Node]], list[Node]]:
    parts, found = split(line, signs)
    for at, part in enumerate(parts):
        if not part and found:
            side, mark = ("before", found[0]) if at == 0 else ("after", found[at - 1])
            raise mark.error(f"nothing stands {side} '{mark}'")
    return parts, found


def _statement(line: Atoms) -> Node:
    if not line:
        raise Unreadable("a formula or a pair of brackets is empty")
    return line[0] if len(line) == 1 else _rows(line)


def _rows(line: Atoms) -> Node:
    """A condition is about its own row. If some row has none, it may reach that one too."""
    rows, breaks = _parts(line, NEXT_ROW)
    if not breaks:
        return _quantified(line)
    apart = Logic("and", tuple(map(_statement, rows)), tokens=tokens_of(*line))
    if len({any(sign_of(atom) in _CONDITIONAL for atom in row) for row in rows}) == 1:
        return apart
    together = _quantified(
        [sign(r"\and", atom.tokens) if sign_of(atom) == NEXT_ROW else atom for atom in line]
    )
    return Choice(
        "a condition may be about its own row or about others too", (apart, together), tokens=apart.tokens
    )


def _quantified(line: Atoms) -> Node:
    tokens = tokens_of(*line)
    if sign_of(line[0]) in (r"\forall", r"\exists"):
        (*ranges, body), commas = (
            _parts(line[1:], ":") if ":" in map(sign_of, line) else _parts(line[1:], ",", ";")
        )
        if not commas:
            raise line[0].error(f"'{line[0]}' has no statement after it")
        listed = [atom for part, comma in zip(ranges, commas, strict=True) for atom in (*part, comma)]
        line = [*body, line[0], *listed[:-1]]
    parts, words = _parts(line, r"\provided")
    if len(words) == 1:
        return Logic("provided", tuple(map(_statement, parts)), tokens=tokens)
    (first, *ranges), words = _parts(line, r"\forall", r"\exists")
    if len({sign_of(word) for word in words}) > 1:
        raise words[0].error("the order of 'for all' and 'for some' is unclear; add brackets")
    if not words:
        return _implication(first)
    word = "all" if sign_of(words[0]) == r"\forall" else "any"
    limits = [_connected(part) for part in ranges]
    for part in limits[:-1]:
        if sum(isinstance(each, Chain) for each in conditions_of(part)) > 1:
            raise part.error(f"'{part}' may hold a second statement; write one at a time")
    return Logic(word, (_implication(first), *limits), tokens=tokens)


def _implication(line: Atoms) -> Node:
    parts, words = _parts(line, r"\implies", r"\iff", r"\if")
    if not words:
        return _connected(line)
    word, *others = {sign_of(each)[1:] for each in words}
    if others or (word == "if" and len(words) > 1):
        raise words[0].error("the order of these implications is unclear; add brackets")
    sides = tuple(map(_connected, reversed(parts) if word == "if" else parts))
    return Logic("implies" if word == "if" else word, sides, tokens=tokens_of(*line))


def _connected(line: Atoms) -> Node:
    tokens = tokens_of(*line)
    for word, signs in (("or", (r"\or", r"\vee")), ("and", (r"\and", r"\wedge"))):
        parts, _ = split(line, signs)
        parts, found = _parts(line, *(signs if all(map(_is_statement, parts)) else signs[:1]))
        if not found:
            continue
        connected = Logic(word, tuple(map(_connected, parts)), tokens=tokens)
        if len(found) == 1 and sign_of(found[0]) == signs[1] and _may_be_an_extreme(*parts):
            question = f"'{found[0]}' may join two statements or two numbers"
            return Choice(question, (connected, _chain(line)), tokens=tokens)
        return connected
    parts, found = _parts(line, ",", ";")
    if found:
        return Listed(tuple(map(_negated, parts)), tokens=tokens)
    return _negated(line)


def _may_be_an_extreme(before: Atoms, after: Atoms) -> bool:
    """As in `0 \\le a \\wedge b \\le 1`."""
    if min(len(before), len(after)) < 3 or not (is_letter(before[-1]) and is_letter(after[0])):
        return False
    return sign_of(before[-2]) in COMPARISONS and sign_of(after[1]) in COMPARISONS


def _is_statement(line: Atoms) -> bool:
    insides = (atom.inside for atom in line if isinstance(atom, Fenced) and atom.opening in ("(", "["))
    is_bracketed = len(line) <= 2 and any(isinstance(inside, Chain | Logic) for inside in insides)
    return is_bracketed or any(sign_of(atom) in COMPARISONS for atom in line)


def _negated(line: Atoms) -> Node:
    if len(line) == 1 and sign_of(line[0]):
        return line[0]
    tokens = tokens_of(*line)
    parts, found = _parts(line, ":")
    if found:
        return Command(":", tuple(map(_chain, parts)), tokens=tokens)
    if sign_of(line[0]) == r"\neg":
        return Logic("not", (_chain(line[1:]),), tokens=tokens)
    return _chain(line)


def _chain(line: Atoms) -> Node:
    sides, signs = _parts(line, *COMPARISONS)
    if not signs:
        return _side(line)
    return Chain(tuple(map(sign_of, signs)), tuple(map(_side, sides)), tokens=tokens_of(*line))


def _side(line: Atoms) -> Node:
    """Writers do not agree on how tightly these three bind, so each takes single factors only."""
    parts, found = _parts(line, r"\wedge", r"\vee", r"\bmod")
    if not found:
        return summed(line)
    operands = tuple(map(summed, parts))
    if len({sign_of(each) for each in found}) > 1 or any(isinstance(each, Sum | Run) for each in operands):
        raise found[0].error(f"it is unclear how much '{found[0]}' takes in; put its operands in brackets")
    return Command(sign_of(found[0]), operands, tokens=tokens_of(*line))
