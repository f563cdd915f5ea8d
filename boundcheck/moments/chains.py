"""Exact means through a linear recurrence that takes one independent draw at each step.

The state before a step is independent of that step's draw, so its first and second moments obey a
recurrence of their own, in which nothing is random. That recurrence is built here.
"""

from collections.abc import Callable, Sequence

from boundcheck.algebra.products import bare, cols
from boundcheck.moments.atoms import entries_used, key_conditions, key_of, like_an_entry
from boundcheck.moments.averaging import Averaging
from boundcheck.moments.joint_moments import Place
from boundcheck.moments.matrix_moments import Moment
from boundcheck.moments.randomness import ONE, NoExactForm
from boundcheck.terms.binders import index
from boundcheck.terms.domains import everything
from boundcheck.terms.families import Clause, clauses
from boundcheck.terms.guards import Range, for_all, guarded
from boundcheck.terms.means import stand_in
from boundcheck.terms.parts import at
from boundcheck.terms.rewriting import conjuncts, fresh, rewrite, substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import Matrix, Scalar
from boundcheck.terms.term import SYMBOLS, Term, is_random, randoms

Names = tuple[str, ...]
_MAX_NESTING = 12


class Chain:
    def __init__(self, system: Term, closed_form: Callable[[Term], Term]) -> None:
        self._system, self._closed_form = system, closed_form
        self._time = fresh(index("s"), [part for part in system.walk() if part.op in SYMBOLS])
        self._first, self._steps = _clauses_by_kind(system)
        spans = {_span(self._steps[name]) for name in self._first if name in self._steps}
        if len(spans) != 1 or not self._first.keys() <= self._steps.keys():
            raise NoExactForm
        self._start, self._stop = spans.pop()
        if any(tidy(clause.target[0] + 1) != self._start for clause in self._first.values()):
            raise NoExactForm
        self._families: dict[Names, Term] = {}
        self._guards: list[Term] = []
        self._states: dict[Term, Term] = {}  # by the variable that stands for each while a step is read
        self._initial = {name: self._inlined(clause.value, None) for name, clause in self._first.items()}
        self._next = self._with_new_draws({name: self._step(name, self._time, 0) for name in self._first})

    def mean(self, term: Term) -> Term:
        """E of a polynomial of degree 2 at most in the state at one time, or a sum of such."""
        value = Averaging(self._closed_form, self._of_states).mean_term(term)
        built: list[Clause] = []
        while len(built) < 2 * len(self._families):
            built += self._clauses(list(self._families)[len(built) // 2])
        families = self._families.values()
        system = Term("system", [Term("clauses", [clause.as_term() for clause in built]), *families])

        def from_outside(part: Term) -> Term:
            is_ours = part.op == "own" and part.args[0] in families
            return Term("member", [system, *part.args[1:]], part.args[0].name) if is_ours else part

        return rewrite(value, from_outside)

    def _clauses(self, names: Names) -> list[Clause]:
        first, later = (
            Averaging(self._closed_form, self._of_states).mean_term(_outer([values[name] for name in names]))
            for values in (self._initial, self._next)
        )
        name, ranges = self._families[names].name, ((self._time, self._start, self._stop),)
        later = guarded("known_if", _without_evident(later, ranges), self._guards)
        return [Clause(name, (tidy(self._start - 1),), first, ()), Clause(name, (self._time,), later, ranges)]

    def _of_states(self, places: Sequence[Place]) -> Moment:
        places = sorted(places, key=lambda place: bare(place.factor).name)
        states = [bare(place.factor) for place in places]
        names = tuple(state.name for state in states)
        if {state.args[0] for state in states} != {self._system} or not self._first.keys() >= set(names):
            raise NoExactForm
        if len({tidy(key_of(state)) for state in states}) > 1 or is_random(key_of(states[0])):
            raise NoExactForm
        label = f"E({'·'.join(names)})"
        family = self._families.setdefault(names, Term("family", [everything(_outer(states).sort)], label))
        value = Term("own", [family, key_of(states[0])])
        match [place.ends for place in places if place.position is not None]:
            case [ends]:
                return Moment(((*ends, value),))
            case [(row, column), (other_row, other_column)] if isinstance(value.sort, Matrix):
                return Moment(((row, other_row, value), (column, other_column, None)))
            case []:
                return Moment(scalars=(value,))
        raise NoExactForm

    def _step(self, name: str, time: Term, nesting: int) -> Term:
        """The value of a family at a time, from the states just before this step."""
        clause = self._steps[name]
        counter = clause.ranges[0][0]
        value = substitute(clause.value, {counter: tidy(time - clause.target[0] + counter)})
        start, stop = _span(clause)
        self._require([start <= time, time < stop])
        return self._inlined(value, self._time, nesting + 1)

    def _require(self, conditions: list[Term]) -> None:
        if any(not each.free - {self._time} <= self._system.free for each in conditions):
            raise NoExactForm
        ranges = ((self._time, self._start, self._stop),)
        self._guards += [condition for condition in conditions if for_all([condition], ranges)]

    def _inlined(self, value: Term, time: Term | None, nesting: int = 0) -> Term:
        """With tables and helper families written out. A time of None stands for the first."""

        def inline(part: Term) -> Term:
            match part:
                case Term("P" | "E"):  # a step's draws must not be put inside it
                    raise NoExactForm
                case Term("item", (Term("tabulate") as table, key)) if time and is_mine(key):
                    self._require(key_conditions(part)[-2:])
                    return visit(at(table, key))
                case Term("own", (family, key)) if family in self._system.bound:
                    return self._own(family.name, key, time, nesting)
            return part.rebuilt(*map(visit, part.args))

        def is_mine(key: Term) -> bool:
            return tidy(key - self._time).value is not None

        def visit(part: Term) -> Term:
            if part not in done:
                is_relevant = is_random(part) or not part.free.isdisjoint(self._system.bound)
                done[part] = inline(part) if is_relevant and part.op not in ("random", "family") else part
            return done[part]

        done: dict[Term, Term] = {}
        return visit(value)

    def _own(self, name: str, key: Term, time: Term | None, nesting: int) -> Term:
        lag = tidy((time or self._start - 1) - key).value
        if nesting > _MAX_NESTING or lag is None:
            raise NoExactForm
        if time is None:
            if lag or name not in self._first:
                raise NoExactForm
            return self._inlined(self._first[name].value, None, nesting + 1)
        if name not in self._first or lag == 0:
            return self._step(name, tidy(key), nesting)
        if lag != 1:
            raise NoExactForm
        state = Term("member", [self._system, self._time - 1], name)
        self._states[stand_in(state, name)] = state
        return stand_in(state, name)

    def _with_new_draws(self, values: dict[str, Term]) -> dict[str, Term]:
        """Each step's own draws become new random variables, and the states before it members."""
        parts = [Term("eq", [value, value]) for value in values.values()]
        together = rewrite(Term("and", parts), _with_tidy_key)
        entries = entries_used(together)
        if any(root in entries for value in self._initial.values() for root in randoms(value)):
            raise NoExactForm
        for entry in entries.values():
            if tidy(key_of(entry) - self._time).value is None:
                raise NoExactForm
            self._require(key_conditions(entry))
        together = substitute(together, {entry: like_an_entry(root) for root, entry in entries.items()})
        together = substitute(together, self._states)
        return {name: part.args[0] for name, part in zip(values, together.args, strict=True)}


def _with_tidy_key(part: Term) -> Term:
    match part:
        case Term("item", (Term("random") as draws, key)):
            return part.rebuilt(draws, tidy(key))
    return part


def _without_evident(value: Term, ranges: tuple[Range, ...]) -> Term:
    """Without the guards that the range of times makes evident."""
    if value.op not in ("provided", "known_if"):
        return value
    inside, guard = value.args
    needed = [condition for condition in conjuncts(guard) if for_all([condition], ranges)]
    return guarded(value.op, _without_evident(inside, ranges), needed)


def _outer(states: list[Term]) -> Term:
    """A state, or the product of two in which every entry of one meets every entry of the other."""
    match states:
        case [state]:
            return state
        case [first, second] if any(isinstance(state.sort, Scalar) for state in states):
            return first * second
        case [first, second] if cols(first) == cols(second) == ONE:
            return first * second.T
    raise NoExactForm


def _clauses_by_kind(system: Term) -> tuple[dict[str, Clause], dict[str, Clause]]:
    """Each family's first value, and its rule for a run of times."""
    first: dict[str, Clause] = {}
    steps: dict[str, Clause] = {}
    for clause in clauses(system):
        table = steps if clause.ranges else first
        is_simple = len(clause.target) == 1 and len(clause.ranges) <= 1
        if not is_simple or table.setdefault(clause.name, clause) != clause:
            raise NoExactForm
        if clause.ranges and tidy(clause.target[0] - clause.ranges[0][0]).value is None:
            raise NoExactForm
    return first, steps


def _span(clause: Clause) -> tuple[Term, Term]:
    counter, start, stop = clause.ranges[0]
    shift = clause.target[0] - counter
    return tidy(start + shift), tidy(stop + shift)
