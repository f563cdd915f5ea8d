"""Values for a lemma's variables that make a part of it into a given term. They are only guesses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from boundcheck.support.meter import Meter
from boundcheck.terms.binders import index
from boundcheck.terms.families import family_named
from boundcheck.terms.parts import ZERO, is_scalar, replaced, with_tidy_indices
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sizes import polynomial, tidy
from boundcheck.terms.sorts import INTEGER, List, Matrix, Scalar, sizes
from boundcheck.terms.spelling import meaning
from boundcheck.terms.term import SYMBOLS, Term

Bound = tuple[tuple[Term, Term], ...]  # each symbol that the pattern binds, with the target's in its place
PLACE = index("#place")  # stands for the subscript in the formula for a list's entries
_MOST_STEPS = 20_000


@dataclass
class Guess:
    """Values for some variables. A list may have only a formula in `PLACE`, until its length is known."""

    values: dict[Term, Term] = field(default_factory=dict)
    formulas: dict[Term, Term] = field(default_factory=dict)

    def copy(self) -> Guess:
        return Guess(dict(self.values), dict(self.formulas))

    def knows(self, variable: Term) -> bool:
        return variable in self.values or variable in self.formulas

    def key(self) -> frozenset[tuple[Term, Term]]:
        return frozenset((self.formulas | self.values).items())


class _Mismatch(Exception):
    pass


def matched(
    pattern: Term, target: Term, unknowns: Iterable[Term], guess: Guess, meter: Meter
) -> Guess | None:
    """The guess with what else it takes to turn the pattern into the target."""
    matcher = _Matcher(frozenset(unknowns), guess.copy())
    try:
        matcher.match(pattern, target, ())
        matcher.finish()
    except _Mismatch:
        return None
    finally:
        meter.charge(3 * matcher.steps)
    return matcher.guess


def may_match(pattern: Term, target: Term) -> bool:
    """A quick test: the target must hold every operation and number that the pattern insists on."""
    return _rigid(pattern) <= _features(target)


@lru_cache(maxsize=100_000)
def _features(term: Term) -> frozenset[object]:
    own = term.op if term.value is None else term.value
    return frozenset([own]).union(*map(_features, () if term.op in SYMBOLS else term.args))


@lru_cache(maxsize=50_000)
def _rigid(pattern: Term) -> frozenset[object]:
    if pattern.op in (*SYMBOLS, "item") or _is_shift(pattern):
        return frozenset()
    own = pattern.op if pattern.value is None else pattern.value
    return frozenset([own]).union(*map(_rigid, pattern.args))


def _is_shift(pattern: Term) -> bool:
    return pattern.sort == INTEGER and pattern.op in ("add", "sub")


class _Matcher:
    def __init__(self, unknowns: frozenset[Term], guess: Guess) -> None:
        self.guess, self.steps = guess, 0
        self._unknowns = unknowns
        self._seen: dict[tuple[Term, Term, Bound], None] = {}
        self._later: list[tuple[Term, Term, Bound]] = []  # easier once the other values are known

    def match(self, pattern: Term, target: Term, bound: Bound) -> None:
        bound = tuple(pair for pair in bound if pair[0] in pattern.free or pair[1] in target.free)
        if (pattern, target, bound) in self._seen:
            return
        self.steps += 1
        if self.steps > _MOST_STEPS or not _may_stand_for(pattern, target):
            raise _Mismatch
        if pattern in dict(bound):
            _require(dict(bound)[pattern] == target)
        elif pattern in self._unknowns:
            _require(target.free.isdisjoint(theirs for _, theirs in bound))
            self._assign(pattern, target)
        elif self._is_entry(pattern) or _is_shift(pattern):
            self._later.append((pattern, target, bound))
        else:
            self._match_parts(pattern, target, bound)
        self._seen[pattern, target, bound] = None

    def _is_entry(self, pattern: Term) -> bool:
        return pattern.op == "item" and pattern.args[0] in self._unknowns

    def _assign(self, variable: Term, value: Term) -> None:
        if variable in self.guess.values:
            _require(meaning(self.guess.values[variable]) == meaning(value))
            return
        _require(variable.sort != INTEGER or value.sort == INTEGER)
        self.guess.values[variable] = value
        if not isinstance(variable.sort, List):
            for own, theirs in zip(sizes(variable.sort), sizes(value.sort), strict=True):
                self.match(own, theirs, ())

    def _match_parts(self, pattern: Term, target: Term, bound: Bound) -> None:
        _require(pattern.op == target.op and len(pattern.args) == len(target.args))
        if pattern.op in ("member", "clause"):
            self._match_all(pattern.args, target.args, bound)
            _require(pattern.op == "clause" or _family_place(pattern) == _family_place(target))
        elif pattern.bound:
            count = 1 + len(pattern.bound)
            pairs = tuple(zip(_bound_in_order(pattern), _bound_in_order(target), strict=True))
            for own, theirs in pairs:
                self._match_all(own.args, theirs.args, bound)
            self._match_all(pattern.args[count:], target.args[count:], bound)
            self.match(pattern.args[0], target.args[0], (*bound, *pairs))
        elif pattern.op in SYMBOLS:
            _require(pattern == target)
        elif pattern.op in ("add", "eq") or (pattern.op == "mul" and any(map(is_scalar, pattern.args))):
            self._match_either_way(pattern, target, bound)
        else:
            _require(pattern.op in ("le", "lt") or pattern.data == target.data)
            self._match_all(pattern.args, target.args, bound)

    def _match_all(self, patterns: tuple[Term, ...], targets: tuple[Term, ...], bound: Bound) -> None:
        _require(len(patterns) == len(targets))
        for pattern, target in zip(patterns, targets, strict=True):
            self.match(pattern, target, bound)

    def _match_either_way(self, pattern: Term, target: Term, bound: Bound) -> None:
        guess, seen, later = self.guess.copy(), len(self._seen), len(self._later)
        try:
            self._match_all(pattern.args, target.args, bound)
        except _Mismatch:
            self.guess = guess
            del self._later[later:]
            while len(self._seen) > seen:
                self._seen.popitem()
            self._match_all(pattern.args, target.args[::-1], bound)

    def finish(self) -> None:
        while self._later:
            ready = min(self._later, key=self._difficulty)
            self._later.remove(ready)
            if self._is_entry(ready[0]):
                self._match_entry(*ready)
            else:
                self._match_integer(*ready)

    def _difficulty(self, pending: tuple[Term, Term, Bound]) -> tuple[bool, int, bool]:
        """An entry at a bound subscript tells the whole formula of its list."""
        pattern, _, bound = pending
        return self._is_entry(pattern), len(self._open(pattern)), not bound

    def _open(self, pattern: Term) -> list[Term]:
        return [symbol for symbol in pattern.free & self._unknowns if not self.guess.knows(symbol)]

    def _at(self, pattern: Term, bound: Bound) -> Term:
        values = {symbol: value for symbol, value in self.guess.values.items() if symbol in pattern.free}
        return substitute(pattern, values | dict(bound))

    def _match_integer(self, pattern: Term, target: Term, bound: Bound) -> None:
        """`n + 1` is `m` where n is `m - 1`."""
        unknown = self._open(pattern)
        shifts = [each for each in unknown if polynomial(pattern).get((each,)) == 1 and each.sort == INTEGER]
        if not unknown and pattern.free.isdisjoint(self.guess.formulas):
            _require(meaning(tidy(self._at(pattern, bound))) == meaning(tidy(target)))
        elif len(unknown) == len(shifts) == 1 and shifts[0] not in (rest := tidy(pattern - shifts[0])).free:
            self.match(shifts[0], tidy(target - self._at(rest, bound)), bound)
        else:
            self._match_parts(pattern, target, bound)

    def _match_entry(self, pattern: Term, target: Term, bound: Bound) -> None:
        owner, key = pattern.args
        is_subscripted = target.op in ("item", "member") and len(target.args) == 2
        if owner in self.guess.values and is_subscripted and self.guess.values[owner] == target.args[0]:
            self.match(key, target.args[1], bound)
        elif self.guess.knows(owner):
            self._match_formula(owner, key, target, bound)
        elif self._open(key):
            _require(is_subscripted)
            self._assign_formula(owner, target.rebuilt(target.args[0], PLACE), bound)
            self.match(key, target.args[1], bound)
        else:
            self._assign_formula(owner, _formula(target, tidy(self._at(key, bound))), bound)

    def _match_formula(self, owner: Term, key: Term, target: Term, bound: Bound) -> None:
        entry = self.guess.formulas.get(owner) or _entry_of(self.guess.values[owner])
        if not self._open(key):
            found = with_tidy_indices(substitute(entry, {PLACE: self._at(key, bound)}))
            _require(meaning(found) == meaning(target))
            return
        inner = _Matcher(frozenset([PLACE]), Guess())
        inner.match(entry, target, ())
        inner.finish()
        if PLACE in inner.guess.values:
            self.match(key, inner.guess.values[PLACE], bound)

    def _assign_formula(self, owner: Term, formula: Term, bound: Bound) -> None:
        _require(formula.free.isdisjoint(theirs for _, theirs in bound))
        if (
            isinstance(owner.sort, Matrix)
            and (vector := owner_in(formula))
            and isinstance(vector.sort, Matrix)
        ):
            self._assign(owner, vector)
            return
        self.guess.formulas[owner] = formula
        if isinstance(owner.sort, List) and isinstance(owner.sort.element, Matrix):
            self._match_all(sizes(owner.sort.element), sizes(formula.sort), ())


def _require(condition: object) -> None:
    if not condition:
        raise _Mismatch


def _may_stand_for(pattern: Term, target: Term) -> bool:
    return type(pattern.sort) is type(target.sort)


def _bound_in_order(binder: Term) -> list[Term]:
    if len(binder.bound) == 1:
        return list(binder.bound)
    used = [part for part in binder.args[0].walk() if part in binder.bound]
    return list(dict.fromkeys((*used, *binder.bound)))


def _family_place(member: Term) -> int:
    return _bound_in_order(member.args[0]).index(family_named(member.args[0], member.name))


def _entry_of(entries: Term) -> Term:
    table = entries.args[0] if entries.op == "stack" else entries
    if table.op == "tabulate":
        return substitute(table.args[0], {table.args[1]: PLACE})
    return Term("item", [entries, PLACE])


def owner_in(formula: Term) -> Term | None:
    """The list or vector whose entries a formula merely repeats."""
    match formula:
        case Term("item", (entries, key)) if key == PLACE and PLACE not in entries.free:
            return entries
    return None


def _formula(entry: Term, key: Term) -> Term:
    """A formula in `PLACE` that has this value at this subscript."""
    if entry.op in ("item", "member") and len(entry.args) == 2 and entry.args[0].free.isdisjoint(key.free):
        shift = tidy(entry.args[1] - key)
        if shift.free.isdisjoint(key.free):
            return entry.rebuilt(entry.args[0], tidy(PLACE + shift))
    if entry.op in ("item", "member") and len(entry.args) == 2 and tidy(entry.args[1] - key).value == 0:
        return entry.rebuilt(entry.args[0], PLACE)
    for symbol in sorted(key.free, key=lambda symbol: (symbol.op != "index", symbol.name)):
        if symbol.sort == INTEGER and symbol not in (rest := tidy(key - symbol)).free:
            return with_tidy_indices(replaced(entry, {symbol: PLACE - rest}))
    subscripts = [part for part in entry.walk() if part.op in ("item", "member") and part.args[1:] == (key,)]
    return replaced(entry, {part: part.rebuilt(part.args[0], PLACE) for part in subscripts})


def as_value(variable: Term, guess: Guess, values: Mapping[Term, Term]) -> Term:
    """A variable's value, given those of the sizes. A list is cut to length, and may be a vector."""
    value = guess.values.get(variable)
    wanted = substitute(variable, {size: values[size] for size in variable.free - {variable}}).sort
    if value is not None and (isinstance(wanted, Scalar) or value.sort == wanted):
        return value
    if value is not None and not (isinstance(wanted, List) or isinstance(value.sort, List)):
        return value
    formula = guess.formulas[variable] if value is None else _entry_of(value)
    ends = (wanted.start, wanted.stop) if isinstance(wanted, List) else (ZERO, sizes(wanted)[0])
    if (entries := owner_in(formula)) and entries.sort == wanted:
        return entries
    counter = fresh(index("i"), formula.free)
    table = Term("tabulate", [substitute(formula, {PLACE: counter}), counter, *ends])
    return table if isinstance(wanted, List) else Term("stack", [table])


def size_pairs(variable: Term, value: Term) -> Iterator[tuple[Term, Term]]:
    """Each size of a variable, with what it is if the variable has this value whole."""
    own, theirs = sizes(variable.sort), sizes(value.sort)
    if isinstance(variable.sort, List) and isinstance(value.sort, Matrix):
        theirs = (ZERO, theirs[0])
    elif isinstance(variable.sort, Matrix) and isinstance(value.sort, List):
        own, theirs = own[:1], (tidy(theirs[1] - theirs[0]),)
    yield from zip(own, theirs, strict=False)
