"""Rewriting rules between words, completed as far as a fixed effort allows (Buchberger's algorithm).

A word is a string with one character for each letter. A rule replaces a word by smaller ones.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import count

from boundcheck.algebra.ratios import ONE, Ratio
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge

Words = dict[str, Ratio]
_MAX_WORD = 32
_MAX_RULES = 90
_MAX_OVERLAP = 9
_MAX_PAIRS = 700


def rank(word: str) -> tuple[int, str]:
    return len(word), word


def accumulate(total: Words, words: Words, times: Ratio = ONE, before: str = "", after: str = "") -> Words:
    """Add `times * before * words * after` to the total, in place."""
    for middle, c in words.items():
        word = before + middle + after
        value = total.pop(word) + c * times if word in total else c * times
        if value:
            total[word] = value
    return total


class Rules:
    def __init__(self, is_nonzero: Callable[[Ratio], bool], meter: Meter) -> None:
        self._is_nonzero, self._meter = is_nonzero, meter
        self._rules: dict[str, Words] = {}
        self._normal: dict[str, Words] = {}
        self._pending: list[tuple[int, int, Words]] = []  # the shortest first
        self._arrivals = count()
        self._pairs_left = _MAX_PAIRS

    def normal(self, word: str) -> Words:
        if word not in self._normal:
            if len(word) > _MAX_WORD:
                raise TooLarge("a product of too many matrices")
            self._normal[word] = self._rewritten(word)
        return self._normal[word]

    def _rewritten(self, word: str) -> Words:
        self._meter.charge(10)
        for head, smaller in self._rules.items():
            if head in word:
                before, _, after = word.partition(head)
                return self.reduced(accumulate({}, smaller, ONE, before, after))
        return {word: ONE}

    def reduced(self, words: Words) -> Words:
        total: Words = {}
        for word, c in words.items():
            normal = self.normal(word)
            accumulate(total, normal, c)
            self._meter.charge(6 * len(normal))
        return total

    def add(self, *relations: Words) -> None:
        """Take these sums to be zero, and work out what follows."""
        for relation in relations:
            self._postpone(0, relation)
        while self._pending:
            length, _, relation = self._pending[0]
            if length:  # it comes from an overlap, and may be left out
                if self._pairs_left <= 0 or len(self._rules) >= _MAX_RULES:
                    break
                self._pairs_left -= 1
            heapq.heappop(self._pending)
            self._orient(self.reduced(relation))

    def _postpone(self, length: int, relation: Words) -> None:
        heapq.heappush(self._pending, (length, next(self._arrivals), relation))

    def _orient(self, relation: Words) -> None:
        head = max(relation, key=rank, default="")
        if not head or not self._is_nonzero(relation[head]):
            return
        scale = -ONE / relation.pop(head)
        for longer in [word for word in self._rules if head in word]:
            self._postpone(0, {**self._rules.pop(longer), longer: -ONE})
        self._rules[head] = accumulate({}, relation, scale)
        self._normal.clear()
        for other in self._rules:
            for first, second in dict.fromkeys([(head, other), (other, head)]):
                for before, after in _overlaps(first, second):
                    one_way = accumulate({}, self._rules[first], after=after)
                    self._postpone(len(first + after), accumulate(one_way, self._rules[second], -ONE, before))


def _overlaps(first: str, second: str) -> Iterator[tuple[str, str]]:
    """The ways in which `first + after == before + second`, with the two words sharing letters."""
    for shared in range(max(1, len(first + second) - _MAX_OVERLAP), min(len(first), len(second))):
        if first.endswith(second[:shared]):
            yield first[:-shared], second[shared:]
