"""Single draws: a random variable, or one member of a random list."""

from dataclasses import dataclass

from boundcheck.moments.randomness import HALF, ONE, NoExactForm, random_parts, standard
from boundcheck.terms.domains import element_domain
from boundcheck.terms.requirements import in_range
from boundcheck.terms.sorts import List, Matrix
from boundcheck.terms.term import Term, is_random


@dataclass(frozen=True)
class Atom:
    term: Term
    root: Term  # the random variable
    keys: tuple[Term, ...]  # draws of one root are independent exactly when their keys differ

    @property
    def law(self) -> Term:
        return element_domain(self.root.args[0])


def as_atom(term: Term) -> Atom | None:
    root, keys = _subscripts(term)
    return Atom(term, root, keys) if root.op == "random" and not isinstance(term.sort, List) else None


def _subscripts(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """The x and the keys of `x[i][j]`, as far as x is a list and the keys are not random."""
    match term:
        case Term("item", (owner, key)) if isinstance(owner.sort, List) and not is_random(key):
            root, keys = _subscripts(owner)
            return root, (*keys, key)
    return term, ()


def atoms_in(term: Term) -> list[Atom]:
    return [atom for part in random_parts(term) if (atom := as_atom(part))]


def key_conditions(term: Term) -> list[Term]:
    """The conditions for each subscript of `x[i][j]` to be in range."""
    match term:
        case Term("item", (owner, key)):
            return [*key_conditions(owner), *in_range(key, owner)]
    return []


def key_of(entry: Term) -> Term:
    """The subscript of an entry of a list, or the time of a member of a recurrence."""
    return entry.args[1]


def like_an_entry(root: Term) -> Term:
    """A new random term with the law of `root[i]`, where those entries are independent."""
    (law,) = root.args
    if law.op == "list":
        return Term("random", [law.args[0]], f"{root.name}'")
    if isinstance(root.sort, Matrix) and root.sort.is_column:
        if law.op == "normal":
            return standard("normal", name=root.name)
        if law.op == "rademacher":
            return 2 * standard("binomial_law", ONE, HALF, name=root.name) - 1
    raise NoExactForm


def entries_used(term: Term) -> dict[Term, Term]:
    """For a term that sees each random variable through one entry alone: those entries, by variable."""
    entries: dict[Term, Term] = {}
    for part in random_parts(term):
        for root in (arg for arg in part.args if arg.op == "random"):
            if part.op != "item" or entries.setdefault(root, part) != part:
                raise NoExactForm
            if is_random(key_of(part)) or not part.free <= term.free:
                raise NoExactForm
    if term.op == "random":
        raise NoExactForm
    return entries
