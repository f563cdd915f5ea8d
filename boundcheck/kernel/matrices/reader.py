"""From terms to sums of words. Reading a term takes it to be defined, so what is guarded stays opaque."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import reduce
from operator import mul
from typing import NamedTuple

from boundcheck.algebra.products import has_orthonormal_rows, kind
from boundcheck.algebra.ratios import ONE, Ratio, total
from boundcheck.algebra.words import UNIT, Algebra, Form, shape
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import has_matrices
from boundcheck.kernel.matrices.signs import Oracle, Signs
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.meter import Meter
from boundcheck.support.registry import Registry
from boundcheck.support.signals import TooLarge
from boundcheck.terms.parts import at, is_scalar
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, List, Matrix, Scalar, sizes
from boundcheck.terms.term import Term

_READINGS = Registry[Callable[["Reader", Term], Form | Ratio | None]]()
reads = _READINGS.of  # a reading that gives None leaves its term opaque
_OF_NUMBERS = (*REAL_FUNCTIONS, "min", "max", "pow")


class Applied(NamedTuple):
    """A letter that stands for a function of a matrix."""

    op: str
    parameter: Ratio | Term | None  # an exponent, or the sum whose terms the argument stands for
    argument: Form
    value: Form


class Reader(ABC):
    def __init__(self, goal: Goal, meter: Meter, oracle: Oracle | None) -> None:
        self.goal, self.meter = goal, meter
        self.signs = Signs(goal, self.level_of_atom, oracle)
        self.algebra = Algebra(self.signs.nonzero, meter)
        self.algebra.size = self.scalar
        self.squares: dict[Term, Ratio] = {}  # of the atoms that are roots
        self.functions: list[Applied] = []
        self.known: dict[Hashable, Ratio] = {}  # numbers by what they are of
        self.spans: dict[tuple[Term, Term, int], Term] = {}  # the index for sums over each range, by depth
        self.forms: dict[Term, Form] = {}
        self.levels: dict[Term, int] = {}

    @abstractmethod
    def level(self, term: Term) -> int:
        """Whether a number or a matrix is positive. A matrix that is has been shown symmetric too."""

    @abstractmethod
    def level_of_atom(self, term: Term) -> int:
        """The same for a number, without its normal form."""

    @abstractmethod
    def is_symmetric_inside(self, term: Term) -> bool:
        """For a letter: whether what it averages or maps shows it to be symmetric."""

    def equate(self, left: Form, right: Form) -> None:
        if left.rows == left.cols == UNIT:
            self._eliminate(self.flattened((left - right).scalar))
        else:
            self.algebra.relate(left, right)

    def _eliminate(self, gap: Ratio) -> None:
        """Use an equation between numbers to be rid of one atom that it is linear in."""
        values = self.algebra.values
        gap = _substituted(Ratio(gap.top), values)
        for atom in sorted(gap.atoms, key=lambda atom: (has_matrices(atom), atom.size), reverse=True):
            parts = Ratio(gap.top).grouped(atom.__eq__)
            if set(parts) <= {(), (atom,)} and (atom,) in parts and self.signs.nonzero(parts[atom,]):
                value = Ratio.of(atom) - Ratio(gap.top) / parts[atom,]
                values.update({old: _substituted(new, {atom: value}) for old, new in values.items()})
                values[atom] = value
                self.algebra.forget()
                self.forms.clear()
                if atom in self.squares:
                    self._eliminate(self.flattened(self.squares[atom] - value * value))
                return

    def form(self, term: Term) -> Form:
        if term not in self.forms:
            self.meter.charge(25)
            if not isinstance(term.sort, Scalar | Matrix):
                raise TooLarge("only numbers and matrices have a normal form")
            self.require_sizes(term)
            value = self._arithmetic(term)
            if value is None and term.op in _READINGS and (is_scalar(term) or shape(term) != shape(UNIT)):
                value = _READINGS[term.op](self, term)
            if value is None:
                value = self._atom(term) if is_scalar(term) else self.opaque(term)
            self.forms[term] = value if isinstance(value, Form) else self.algebra.identity(UNIT) * value
        return self.forms[term]

    def scalar(self, term: Term) -> Ratio:
        return self.form(term).scalar

    def zero(self, like: Term) -> Form:
        return Form(self.algebra, shape(like).rows, shape(like).cols, {})

    def require_sizes(self, term: Term) -> None:
        if not all(size == UNIT or self.signs.holds(size >= 1) for size in sizes(term.sort)):
            raise TooLarge("a matrix that may be empty")

    def _arithmetic(self, term: Term) -> Form | Ratio | None:
        match term.op, term.args:
            case "number", _:
                return Ratio.of(times=term.value or 0)
            case "add", (left, right):
                return self.form(left) + self.form(right)
            case "sub", (left, right):
                return self.form(left) - self.form(right)
            case "neg", (operand,):
                return self.form(operand) * -ONE
            case "mul", (left, right) if is_scalar(left) or is_scalar(right):
                factor, other = (left, right) if is_scalar(left) else (right, left)
                return self.form(other) * self.scalar(factor)
            case "mul", (left, right):
                return self.form(left) @ self.form(right)
            case "div", (top, bottom):
                return self.form(top) * self.reciprocal(self.scalar(bottom))
            case "transpose", (operand,):
                return self.form(operand).T
            case "I" | "zeros", _:
                return self.algebra.identity(shape(term).rows) if term.op == "I" else self.zero(term)
            case "tr", (operand,):
                return self.form(operand).trace()
            case "inner", (left, right):
                return self.form(left).inner(self.form(right))
            case "item", (Term("tabulate") as table, key):
                return self.form(at(table, key))
            case "item", (Term("stack", (entries,)), key) if isinstance(entries.sort, List):
                return self.form(entries[tidy(entries.sort.start + key)])
        return None

    def reciprocal(self, divisor: Ratio) -> Ratio:
        self.take_nonzero(divisor)
        return ONE / divisor

    def take_nonzero(self, ratio: Ratio) -> None:
        self.signs.take_nonzero(ratio)
        for factor, _ in ratio.factors()[1]:
            if len(factor.top) == 1 and factor.atoms[0] in self.squares:
                self.signs.take_nonzero(self.squares[factor.atoms[0]])

    def _atom(self, term: Term) -> Ratio:
        if term.op not in _OF_NUMBERS:
            return self.algebra.atom(_with_tidy_keys(term))
        arguments = [self.flattened(self.scalar(argument)) for argument in term.args]
        if has_matrices(term):
            term = term.rebuilt(*(argument.as_term() for argument in arguments))
        return self.named((term.op, *arguments), term)

    def named(self, key: Hashable, atom: Term) -> Ratio:
        """One atom for all terms that have the same key."""
        return _substituted(self.known.setdefault(key, Ratio.of(atom)), self.algebra.values)

    def opaque(self, term: Term) -> Form:
        """A matrix as one letter, with the equations of its domain."""
        if (term := _with_tidy_keys(term)) in self.algebra:
            return self.algebra.letter(term)
        letter = self.algebra.letter(term, symmetric=is_symmetric(term) or self.is_symmetric_inside(term))
        if has_orthonormal_rows(Term("transpose", [term])):
            self.equate(letter.T @ letter, self.algebra.identity(letter.cols))
        if has_orthonormal_rows(term):
            self.equate(letter @ letter.T, self.algebra.identity(letter.rows))
        if (domain := kind(term)) is not None and domain.op == "projection":
            self.equate(letter @ letter, letter)
            for rank in domain.args[1:]:
                self._eliminate(letter.trace() - self.scalar(rank))
        return letter

    def flattened(self, ratio: Ratio, only: Callable[[Term], bool] = bool) -> Ratio:
        """The same number with no root squared."""
        roots = {atom for atom in ratio.atoms if atom in self.squares and only(atom)}
        if all(atoms.count(root) < 2 for root in roots for atoms in (*ratio.top, *ratio.bottom)):
            return ratio

        def power(atom: Term, times: int) -> Ratio:
            if atom in roots:
                return self.squares[atom] ** (times // 2) * Ratio.of(atom) ** (times % 2)
            return Ratio.of(atom) ** times

        return self.flattened(_substituted(_mapped(ratio, power), self.algebra.values), only)

    def vanishes(self, form: Form) -> bool:
        return not any(map(self.flattened, form.reduced().words.values()))

    def gap(self, comparison: Term) -> Form:
        smaller, larger = comparison.args
        return (self.form(larger) - self.form(smaller)).reduced()

    def written(self, form: Form) -> Term:
        return self.flattened(form.scalar).as_term() if form.rows == form.cols == UNIT else form.as_term()


def _with_tidy_keys(term: Term) -> Term:
    if term.op not in ("item", "entry", "member"):
        return term
    owner, *keys = term.args
    return term.rebuilt(_with_tidy_keys(owner), *(tidy(key) if key.sort == INTEGER else key for key in keys))


def _mapped(ratio: Ratio, power: Callable[[Term, int], Ratio]) -> Ratio:
    top, bottom = (
        total(
            reduce(mul, (power(atom, atoms.count(atom)) for atom in dict.fromkeys(atoms)), ONE).scaled(c)
            for atoms, c in part.items()
        )
        for part in (ratio.top, ratio.bottom)
    )
    return top / bottom


def _substituted(ratio: Ratio, values: dict[Term, Ratio]) -> Ratio:
    if not values or values.keys().isdisjoint(ratio.atoms):
        return ratio
    return _mapped(ratio, lambda atom, times: values.get(atom, Ratio.of(atom)) ** times)
