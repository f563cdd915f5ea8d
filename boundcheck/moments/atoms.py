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
    owner, keys = term, []
    while owner.op == "item" and isinstance(owner.args[0].sort, List) and not is_random(owner.args[1]):
        keys.append(owner.args[1])
        owner = owner.args[0]
    if owner.op != "random" or isinstance(term.sort, List):
        return None
    return Atom(term, owner, tuple(reversed(keys)))


def atoms_in(term: Term) -> list[Atom]:
    return [atom for part in random_parts(term) if (atom := as_atom(part))]


def key_conditions(term: Term) -> list[Term]:
    """The conditions for each subscript of `x[i][j]` to be in range."""
    return [*key_conditions(term.args[0]), *in_range(term.args[1], term.args[0])] if term.op == "item" else []


def like_an_entry(root: Term) -> Term:
    """A new random term with the law of `root[i]`, where those entries are independent."""
    law = root.args[0]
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
            if part.op != "item" or root != part.args[0] or entries.setdefault(root, part) != part:
                raise NoExactForm
            if is_random(part.args[1]) or not part.free <= term.free:
                raise NoExactForm
    if term.op == "random":
        raise NoExactForm
    return entries
