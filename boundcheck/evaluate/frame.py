"""The tree walker. A frame holds values for some symbols, and computes any term from them once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Generic

from typing_extensions import TypeVar

from boundcheck.evaluate.numbers import Numbers, Value, described
from boundcheck.support.registry import Registry
from boundcheck.support.signals import NoValue, TooLarge, Undefined, Unsupported
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sorts import List, Matrix, Operator, Sort, sizes
from boundcheck.terms.term import Term
from boundcheck.terms.text import Place

System = TypeVar("System", bound=Numbers, default=Numbers, covariant=True)
Evaluators = Registry[Callable[..., Value]]  # they see expanded terms, which hold no defined names
MAX_TERMS = 50_000_000


class Frame(Generic[System]):
    """Its type says what it computes in: a certificate takes a `Frame[Balls]`."""

    __slots__ = ("_bound", "_values", "batch", "numbers", "parent")

    def __init__(
        self,
        numbers: System,
        values: Mapping[Term, Value],
        batch: tuple[int, ...] = (),
        parent: Frame | None = None,
    ) -> None:
        self.numbers = numbers
        self.batch = batch  # the shape to which the batch axes of every value here broadcast
        self.parent = parent
        self._bound = frozenset(values)
        self._values = {symbol.digest: value for symbol, value in values.items()}

    def __call__(self, term: Term) -> Value:
        # A term is kept in the outermost frame that decides it, so loops never repeat what is constant.
        frame: Frame = self
        while frame.parent is not None and frame._bound.isdisjoint(term.free):
            frame = frame.parent
        if term.digest not in frame._values:
            try:
                if (evaluator := frame.numbers.evaluators.get(term.op)) is None:
                    raise Unsupported(f"no value for {term.name if term.data else term.op}")
                frame._values[term.digest] = self.numbers.rounded(term, evaluator(term, frame))
            except NoValue as failure:
                if failure.place is None:
                    failure.place = Place(term)
                raise
        return frame._values[term.digest]

    def bind(self, values: Mapping[Term, Value], count: int | None = None) -> Frame[System]:
        """A frame with more values. With `count`, they vary along a new first batch axis of that length."""
        return Frame(self.numbers, values, self.batch if count is None else (count, *self.batch), self)

    def integer(self, term: Term) -> int:
        return self.numbers.integer(self(term))

    def size(self, term: Term) -> int:
        size = self.integer(term)
        if size < 0:
            raise Undefined(f"a size of {described(size)}")
        return size

    def declared_shape(self, symbol: Term) -> tuple[int, ...]:
        """The shape of a variable. A domain with a negative size has no members, and raises `Undefined`."""
        for size in sizes(element_domain(symbol.args[0]).sort):
            self.size(size)
        return self.shape(symbol.sort)

    def shape(self, sort: Sort) -> tuple[int, ...]:
        """The shape of one value of a sort. A reversed range is empty.

        An operator is the matrix that acts on flattened matrices.
        """
        match sort:
            case Matrix(rows, cols):
                return max(self.integer(rows), 0), max(self.integer(cols), 0)
            case Operator(size):
                return (self.size(size) ** 2,) * 2
            case List(element, start, stop):
                return max(self.integer(stop) - self.integer(start), 0), *self.shape(element)
        return ()


def limited_range(start: int, stop: int) -> range:
    if stop - start > MAX_TERMS:
        raise TooLarge(f"a range of more than {MAX_TERMS:,} terms")
    return range(start, stop)


def instances(binder: Term, frame: Frame[System]) -> Iterator[Frame[System]]:
    """A frame for each value of a binder's index."""
    _, index, start, stop = binder.args
    span = limited_range(frame.integer(start), frame.integer(stop))
    return (frame.bind({index: frame.numbers.number(at)}) for at in span)
