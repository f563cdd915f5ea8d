"""Means of a random recurrence's own members, as in `w[t + 1] = w[t] - E(w[t])`.

Such a mean averages the draws behind `w[t]`, which its body does not mention. So the means become the
families of a second recurrence, in which nothing is random, and each averages a run of the first.
"""

from functools import lru_cache

from boundcheck.terms.binders import FOLDS
from boundcheck.terms.domains import everything
from boundcheck.terms.families import Clause, clauses
from boundcheck.terms.means import average
from boundcheck.terms.rewriting import expand, expands, fresh, rewrite, substitute
from boundcheck.terms.sorts import INTEGER, Sort
from boundcheck.terms.term import ANY_NUMBER, MEANS, Term, is_random, number, operation, randoms

Range = tuple[Term, ...]  # index, start, stop
_APART = "means apart"  # the data of a system whose means hold fixed any member that is left in them
_RANGED = (*FOLDS, "tabulate", "each")


@operation("redrawn", arity=ANY_NUMBER)
def _redrawn(term: Term) -> Sort:
    """(family, *draws, *keys): a member of the run that takes these draws.

    It has no evaluator, so a mean that cannot be moved to the second recurrence decides nothing.
    """
    return term.args[0].sort


@lru_cache(maxsize=1000)
def _has_means(system: Term) -> bool:
    """Whether a random system, as it was written, has a mean in it."""
    return system.data != _APART and is_random(system) and any(part.op in MEANS for part in system.walk())


@expands("system")
def _with_means_apart(system: Term) -> Term:
    """The expanded system, which reads its means from the second recurrence."""
    if not _has_means(system):
        return system.rebuilt(*map(expand, system.args))
    means = _Means(system)
    run = Term("system", [means.lifted(expand(means.marked()), ()), *map(expand, system.bound)], _APART)
    draws = list(map(expand, randoms(system)))

    def of_a_run(part: Term) -> Term:
        if part.op != "redrawn" or part.args[0] not in run.bound:
            return part
        family, *rest = part.args
        taken, keys = rest[: len(draws)], rest[len(draws) :]
        return Term("member", [substitute(run, dict(zip(draws, taken, strict=True))), *keys], family.name)

    if not means.clauses:
        return run
    table = Term("clauses", [rewrite(clause.as_term(), of_a_run) for clause in means.clauses.values()])
    second = Term("system", [table, *means.clauses])

    def from_outside(part: Term) -> Term:
        is_a_mean = part.op == "own" and part.args[0] in means.clauses
        return Term("member", [second, *part.args[1:]], part.args[0].name) if is_a_mean else part

    return rewrite(run, from_outside)


@expands("member")
def _averaged_if_fixed(written: Term) -> Term:
    """A member that depends on the draws only through means, as a term that is not random."""
    member = written.rebuilt(*map(expand, written.args))
    if not _has_means(written.args[0]):
        return member
    system = member.args[0]
    reached, waiting = set[str](), {member.name}
    while waiting:
        reached |= waiting
        used = {s for clause in clauses(system) if clause.name in waiting for s in clause.as_term().free}
        if any(symbol.op == "random" for symbol in used):
            return member
        waiting = {family.name for family in system.bound if family in used} - reached
    if any(map(is_random, member.args[1:])):
        return member
    return average("E", member)


class _Means:
    def __init__(self, system: Term) -> None:
        self._system, self._draws = system, randoms(system)
        self._names = {family.name for family in system.bound}
        self.clauses: dict[Term, Clause] = {}  # by family

    def marked(self) -> Term:
        """The clauses with the draws written into each member that a mean averages.

        This comes before definitions are unfolded, since a member that is an argument is held fixed.
        """

        def mark(mean: Term) -> Term:
            if mean.op not in MEANS or mean.free.isdisjoint(self._system.bound):
                return mean
            draws = [fresh(symbol, randoms(mean)) for symbol in self._draws]

            def redrawn(part: Term) -> Term:
                is_member = part.op == "own" and part.args[0] in self._system.bound
                return Term("redrawn", [part.args[0], *draws, *part.args[1:]]) if is_member else part

            return mean.rebuilt(rewrite(mean.args[0], redrawn), *mean.bound, *draws)

        return rewrite(self._system.args[0], mark)

    def lifted(self, term: Term, ranges: tuple[Range, ...]) -> Term:
        """The term with each such mean as a member of a new family, over the ranges that surround it."""
        if not self._mentions(term, "redrawn"):
            return term
        if term.op in MEANS and not is_random(term) and not self._mentions(term, "own"):
            return self._as_member(term, ranges)
        if term.op not in _RANGED:
            return term.rebuilt(*(self.lifted(arg, ranges) for arg in term.args))
        body, index, *ends = term.args
        apart = fresh(index, [*term.free, *(outer for outer, *_ in ranges)])
        inside = self.lifted(substitute(body, {index: apart}), (*ranges, (apart, *ends)))
        return term.rebuilt(inside, apart, *(self.lifted(end, ranges) for end in ends))

    def _mentions(self, term: Term, op: str) -> bool:
        return any(part.op == op and part.args[0].name in self._names for part in term.walk())

    def _as_member(self, mean: Term, ranges: tuple[Range, ...]) -> Term:
        needed, kept = set(mean.free), list[tuple[Term, Term, Term]]()
        for index, start, stop in reversed(ranges):
            if index in needed:
                # Every range of a recurrence is laid out before any guard is looked at.
                if not all(map(_is_plain, (start, stop))):
                    return mean
                kept.insert(0, (index, start, stop))
                needed |= start.free | stop.free
        keys = tuple(index for index, _, _ in kept) or (number(0),)
        family = Term("family", [everything(mean.sort)], f"mean {len(self.clauses) + 1}")
        self.clauses[family] = Clause(family.name, keys, mean, tuple(kept))
        return Term("own", [family, *keys])


def _is_plain(end: Term) -> bool:
    if end.op in ("add", "sub", "neg", "mul", "min", "max"):
        return all(map(_is_plain, end.args))
    return end.sort == INTEGER and end.op in ("number", "variable", "index")
