"""Intervals with whole ends, which say where a function is defined and where its values lie."""

from dataclasses import dataclass

from boundcheck.terms.term import Term


@dataclass(frozen=True)
class End:
    value: int
    inwards: int  # 1 at a lower end, and -1 at an upper one
    is_open: bool

    def condition(self, term: Term) -> Term:
        """That the term is on the right side of this end."""
        if self.inwards > 0:
            return term > self.value if self.is_open else term >= self.value
        return term < self.value if self.is_open else term <= self.value

    def excludes(self, sign: int | None) -> bool:
        """Whether a number is certainly on the wrong side, given the sign of it less the end."""
        return sign == -self.inwards or (sign == 0 and self.is_open)


class Span:
    """An end that is None is infinite."""

    def __init__(self, low: int | None, high: int | None, brackets: str) -> None:
        self.low = None if low is None else End(low, 1, brackets[0] == "(")
        self.high = None if high is None else End(high, -1, brackets[1] == ")")
        self.ends = tuple(end for end in (self.low, self.high) if end is not None)

    @property
    def is_bounded(self) -> bool:
        return len(self.ends) == 2

    def conditions(self, term: Term) -> list[Term]:
        return [end.condition(term) for end in self.ends]


REALS = Span(None, None, "()")
NONNEGATIVE = Span(0, None, "[)")
POSITIVE = Span(0, None, "()")
