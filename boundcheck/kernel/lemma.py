"""A lemma: an elementary fact that proofs may cite. It is a statement, so the search can attack it."""

from dataclasses import KW_ONLY, dataclass
from functools import lru_cache

from boundcheck.claims.statement import Statement
from boundcheck.kernel.rule import require
from boundcheck.operations.membership import membership
from boundcheck.operations.symmetry import is_symmetric, keeps_symmetry
from boundcheck.support.registry import enter
from boundcheck.terms.binders import index
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import equal
from boundcheck.terms.parts import SEALED, at, with_tidy_indices
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sorts import INTEGER, REAL, Domain, List, Operator, Sort
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class Instance:
    """A lemma at some terms. Wherever those are defined and the hypotheses hold, so does the conclusion."""

    hypotheses: tuple[Term, ...]  # each is defined wherever those before it hold
    conclusion: Term
    witnesses: tuple[Term, ...]  # new variables, for values that exist


@dataclass(frozen=True, eq=False)
class Lemma:
    """For all `variables` that meet the assumptions, there are `witnesses` that make the conclusion true."""

    name: str
    variables: tuple[Term, ...]
    conclusion: Term
    _: KW_ONLY
    assuming: tuple[Term, ...] = ()
    witnesses: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        enter(LEMMAS, [self.name], self)

    @property
    def statement(self) -> Statement:
        """Any witnesses are its constants, which may depend on every variable."""
        given = self.variables if self.witnesses else ()
        return Statement(self.variables, self.assuming, self.conclusion, self.witnesses, given)

    def at(self, values: tuple[Term, ...], avoiding: tuple[Term, ...] = ()) -> Instance:
        """Raises `Rejected` or `ShapeError` unless each value has the sort of its variable."""
        require(len(values) == len(self.variables), f"{self.name} has {len(self.variables)} variables")
        table = dict(zip(self.variables, values, strict=True))
        hypotheses = [
            condition
            for variable, value in table.items()
            for condition in in_domain(value, substitute(variable.args[0], table))
        ]
        hypotheses += [substitute(assumption, table) for assumption in self.assuming]
        taken = [*avoiding, *(symbol for value in values for symbol in value.free)]
        for witness in self.witnesses:
            is_index = witness.args[0] == unbounded("int")
            table[witness] = fresh(index(witness.name) if is_index else substitute(witness, table), taken)
            taken.append(table[witness])
        witnesses = tuple(table[witness] for witness in self.witnesses)
        return Instance(
            tuple(map(_looked_up, hypotheses)), _looked_up(substitute(self.conclusion, table)), witnesses
        )


LEMMAS: dict[str, Lemma] = {}


@lru_cache(maxsize=20_000)
def _looked_up(term: Term) -> Term:
    """A list that is given by a formula has that formula for its entries. A lemma keeps within its range."""
    if term.op in SEALED:
        return term
    match term.rebuilt(*map(_looked_up, term.args)):
        case Term("item", (Term("tabulate") as table, key)) if key.sort == INTEGER:
            return with_tidy_indices(at(table, key))
        case other:
            return other


def lemma_named(name: str) -> Lemma:
    require(name in LEMMAS, f"there is no lemma {name!r}")
    return LEMMAS[name]


def in_domain(value: Term, domain: Term) -> list[Term]:
    """What puts a value in a domain. Raises `Rejected` unless it has the domain's sort."""
    is_fitting = isinstance(domain.sort, Domain) and _fits(value.sort, domain.sort.element)
    require(is_fitting, "a value does not have the sort of its variable")
    conditions = membership(value, domain)
    if isinstance(value.sort, Operator) and keeps_symmetry(value):
        return []
    if is_symmetric(value):
        return [each for each in conditions if each != equal(value, value.T)]
    if value.sort == INTEGER:
        return [each for each in conditions if each != equal(Term("floor", [value]), value)]
    return conditions


def _fits(sort: Sort, wanted: Sort) -> bool:
    if isinstance(sort, List) and isinstance(wanted, List):
        return (sort.start, sort.stop) == (wanted.start, wanted.stop) and _fits(sort.element, wanted.element)
    return sort == wanted or (sort, wanted) == (INTEGER, REAL)
