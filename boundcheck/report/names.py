"""Putting a user's `let` names back into words that were written with their meanings.

Proofs are found and stored without names, and replay compares their wording. So this is for display only.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from boundcheck.claims.evidence import Step
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.terms.latex import latex
from boundcheck.terms.rewriting import expand
from boundcheck.terms.term import SYMBOLS, Term
from boundcheck.terms.text import AND, ATOM, COMPARE, IF, NOT, OR, PRODUCT, SIGN, SUM, text

_MAX_NODES = 2000
_SHORT_CONSTANT = 12  # characters: a 1/2 in a proof is seldom the user's own 1/2
# How tightly what follows each sign must bind, and what precedes it, to stand there without brackets.
_COMPARISONS = dict.fromkeys((" <= ", " < ", " >= ", " > ", " == ", " != "), SUM)
_AFTER = {" + ": PRODUCT, " - ": PRODUCT, **dict.fromkeys(("*", "/", " % ", "^", "-"), SIGN)}
_AFTER |= {" and ": NOT, " or ": AND, "not ": COMPARE, " if ": OR, **_COMPARISONS}
_BEFORE = {" + ": SUM, " - ": SUM, "*": PRODUCT, "/": PRODUCT, " % ": PRODUCT, **_COMPARISONS}
_BEFORE |= {" and ": NOT, " or ": AND, " if ": OR, **dict.fromkeys(("^", ".T", "[", "("), ATOM)}
_PART_OF_A_WORD = re.compile(r"[\w'.)\]]")


@dataclass(frozen=True)
class _Name:
    call: Term
    meaning: str
    binding: int  # how tightly the meaning binds

    def places(self, words: str) -> Iterator[tuple[int, int]]:
        """Where the meaning is a whole part, with its brackets. In `x*a + b`, `a + b` is not one."""
        for found in re.finditer(re.escape(self.meaning), words):
            start, stop = found.span()
            before, after = words[:start], words[stop:]
            if before.endswith("(") and after.startswith(")") and not _PART_OF_A_WORD.match(before[-2:-1]):
                yield start - 1, stop + 1
            elif self._is_whole(before, after):
                yield start, stop

    def _is_whole(self, before: str, after: str) -> bool:
        if _PART_OF_A_WORD.match(before[-1:]) or re.match(r"[\w']|\.[\d.]", after):
            return False
        needs = [level for sign, level in _AFTER.items() if before.endswith(sign)]
        needs += [level for sign, level in _BEFORE.items() if after.startswith(sign)]
        return self.binding >= max(needs, default=IF)


@lru_cache(maxsize=2000)
def _names(statement: Statement | Malformed) -> list[_Name]:
    """The longest meanings come first, since they hold the shorter ones."""
    if isinstance(statement, Malformed):
        return []
    names = []
    for call in (term for term in statement.walk() if term.op == "call"):
        meaning = expand(call)
        if meaning.op in SYMBOLS or meaning.size > _MAX_NODES:
            continue
        written = text(meaning)
        if meaning.free or len(written) > _SHORT_CONSTANT:
            binding = max(level for level in range(ATOM + 1) if text(meaning, level) == written)
            names.append(_Name(call, written, binding))
    return sorted(names, key=lambda name: -len(name.meaning))


def _replaced(words: str, name: _Name) -> str:
    for start, stop in reversed(list(name.places(words))):
        words = words[:start] + text(name.call) + words[stop:]
    return words


def in_own_words(words: str, statement: Statement | Malformed) -> str:
    for name in _names(statement):
        words = _replaced(words, name)
    return words


def named_proof(step: Step, statement: Statement | Malformed) -> Step:
    goal, typeset = step.goal, step.latex
    for name in _names(statement):
        if whole := len(list(name.places(goal))):
            # LaTeX does not show what binds, so it follows the text only where they agree at every place.
            meaning = latex(expand(name.call))
            if whole == goal.count(name.meaning) == typeset.count(meaning):
                typeset = _typeset_with(typeset, meaning, latex(name.call, ATOM))
            goal = _replaced(goal, name)
    steps = tuple(named_proof(part, statement) for part in step.steps)
    return replace(step, goal=goal, latex=typeset, note=in_own_words(step.note, statement), steps=steps)


def _typeset_with(typeset: str, meaning: str, name: str) -> str:
    """Brackets after a space only grouped the meaning. Any others are a function's."""
    grouped = rf"(?<![^ {{])(\\left|\\Bigl)?\( ?{re.escape(meaning)}(\\right|\\Bigr)?\)"
    return re.sub(f"{grouped}|{re.escape(meaning)}", lambda _: f"{{{name}}}", typeset)
