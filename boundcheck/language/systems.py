"""The clauses of recurrences that are defined together, to one system with a shape for each family."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product

from boundcheck.language.names import Meaning, Names, reads_members
from boundcheck.language.recurrence_checks import require_well_founded
from boundcheck.language.recurrences import FamilyView, Rule, ShapeUnknown
from boundcheck.support.errors import InputError
from boundcheck.terms.domains import everything
from boundcheck.terms.families import Clause, clauses
from boundcheck.terms.numbering import is_renumbered
from boundcheck.terms.requirements import tidied
from boundcheck.terms.sorts import REAL, List, Matrix, ShapeError, Sort
from boundcheck.terms.term import Term, number

_MAX_GUESSES = 130


@dataclass(frozen=True)
class SystemBuilder:
    families: Mapping[str, Sequence[Rule]]
    scope: Callable[[Mapping[str, Meaning]], Names]  # the names, given the meanings of these families

    def system(self, nearby: Callable[[], Iterable[Term]]) -> Term:
        """A family that starts from a literal 0 takes the first shape that fits, of those in `nearby`."""
        known = self._known_shapes()
        unknown = [name for name in self.families if name not in known]
        guesses = product(_shapes(nearby()), repeat=len(unknown)) if unknown else iter([()])
        errors = []
        for guess in islice(guesses, _MAX_GUESSES):
            try:
                system = self._with_shapes(known | dict(zip(unknown, guess, strict=True)))
            except InputError as error:
                errors.append(error)
            else:
                require_well_founded(system)
                self._refuse_renumbered_subscripts(system)
                return system
        raise errors[0]

    def _known_shapes(self) -> dict[str, Sort]:
        """The shapes that first values give, and those that follow from them."""
        shapes: dict[str, Sort] = {}
        for _ in self.families:
            for name, rules in self.families.items():
                for rule in rules:
                    if name in shapes:
                        break
                    with suppress(ShapeUnknown):
                        value = self._clause(name, rule, shapes).value
                        if value.value != 0:
                            shapes[name] = value.sort
        return shapes

    def _with_shapes(self, shapes: Mapping[str, Sort]) -> Term:
        built = []
        for name, rules in self.families.items():
            for rule in rules:
                clause = self._clause(name, rule, shapes)
                built.append(_conformed(clause, rule, rules[0], shapes[name]).as_term())
        symbols = (_symbol(name, shapes[name]) for name in self.families)
        return Term("system", [Term("clauses", built), *symbols])

    def _refuse_renumbered_subscripts(self, system: Term) -> None:
        """A family that takes a value such as `2*a` cannot be subscripted as the list `a` is."""
        likes = {clause.name: clause.value for clause in clauses(system) if is_renumbered(clause.value)}
        if likes:
            shapes = {family.name: family.sort for family in system.bound}
            for name, rules in self.families.items():
                for rule in rules:
                    self._clause(name, rule, shapes, likes)

    def _clause(
        self, name: str, rule: Rule, shapes: Mapping[str, Sort], likes: Mapping[str, Term] | None = None
    ) -> Clause:
        """Raises `ShapeUnknown` if it refers to a family that has no shape yet."""
        try:
            symbols = {other: _symbol(other, shape) for other, shape in shapes.items()}
            views = {
                other: FamilyView(other, rules, symbols.get(other), (likes or {}).get(other))
                for other, rules in self.families.items()
            }
            builder, target, ranges = rule.frame(self.scope(views))
            places = (*target, *(end for index_range in ranges for end in index_range))
            if any(map(reads_members, places)):
                cause = f"the range of the recurrence '{name}' is circular: it depends on its own values"
                raise rule.key.error(0, cause)
            clause = Clause(name, tuple(map(tidied, target)), builder.term(rule.body), ranges)
            everything(clause.value.sort)  # raises for what is not a value, such as a statement
        except ShapeError as error:
            cause = f"the recurrence '{name}' changes shape, or its shapes disagree"
            raise InputError(f"{cause}: {error}") from None
        return clause


def _symbol(name: str, shape: Sort) -> Term:
    return Term("family", [everything(shape)], name)


def _shapes(variables: Iterable[Term]) -> list[Sort]:
    """A number first, then the vectors and matrices that can be made with the variables' sizes."""
    matrices: list[Matrix] = []
    for sort in (variable.sort for variable in variables):
        while isinstance(sort, List):
            sort = sort.element
        if isinstance(sort, Matrix):
            matrices.append(sort)
    sizes = [size for matrix in matrices for size in (matrix.rows, matrix.cols) if size.value != 1]
    vectors, squares = [Matrix(size, number(1)) for size in sizes], [Matrix(size, size) for size in sizes]
    return list(dict.fromkeys([REAL, *vectors, *matrices, *squares]))


def _conformed(clause: Clause, rule: Rule, first: Rule, shape: Sort) -> Clause:
    if len(rule.targets) != len(first.targets):
        raise rule.key.error(0, f"the family '{clause.name}' has {len(first.targets)} subscript(s) elsewhere")
    if clause.value.value == 0 and isinstance(shape, Matrix):
        return replace(clause, value=Term("zeros", [shape.rows, shape.cols]))
    if everything(clause.value.sort) != everything(shape):
        cause = f"it is {shape} elsewhere and {clause.value.sort} here"
        raise rule.source.error(0, f"the recurrence '{clause.name}' changes shape: {cause}")
    return clause
