"""The instances of a lemma that may bear on a goal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice

from boundcheck.claims.statement import Statement
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.claims import UseClaim
from boundcheck.prove.citing.matching import Guess, as_value, matched, may_match, owner_in, size_pairs
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import index
from boundcheck.terms.domains import brackets, is_infinite
from boundcheck.terms.guards import Range
from boundcheck.terms.matching import matching_keys
from boundcheck.terms.parts import ZERO, parts_of, subscripted
from boundcheck.terms.rewriting import conjuncts, fresh, substitute, unprovided
from boundcheck.terms.sorts import INTEGER, TRUTH, Matrix, Scalar, ShapeError, sizes
from boundcheck.terms.term import SYMBOLS, Term

_MOST_PATTERNS = 24
_MOST_GUESSES = 12
_MOST_BRANCHES = 4  # ways to go on from a guess that leaves a variable open


@dataclass(frozen=True, eq=False)
class Hint:
    """A claim that a proof may use, with values for some of its variables."""

    id: str
    statement: Statement  # expanded, and without constants
    values: Mapping[Term, Term] = field(default_factory=dict)
    ranges: tuple[Range, ...] = ()
    is_step: bool = False  # of an induction over the range of the conclusion
    # What has been worked out, and paid for, in this search.
    matches: dict[object, Guess | None] = field(default_factory=dict, repr=False)
    built: set[UseClaim] = field(default_factory=set, repr=False)

    @cached_property
    def needed(self) -> frozenset[Term]:
        """The variables that it says something about. Any value will do for the others."""
        return frozenset().union(
            *(part.free for part in (*self.statement.assumptions, self.statement.conclusion))
        )

    @cached_property
    def patterns(self) -> list[Term]:
        """The parts to look for in a goal: those of the conclusion, largest first, then the hypotheses."""
        variables = set(self.statement.variables)

        def telling(*statements: Term) -> list[Term]:
            parts = parts_of(*map(unprovided, statements))
            closed = (
                part for part in parts if part.op not in SYMBOLS and part.free and part.free <= variables
            )
            links = [link for each in statements for link in conjuncts(unprovided(each))]
            outer = {*links, *(side for link in links for side in link.args)}
            return sorted(closed, key=lambda part: (part not in outer, -part.size))[
                : len(outer) + _MOST_PATTERNS
            ]

        return [*telling(self.statement.conclusion), *telling(*self.statement.assumptions)]


@dataclass(frozen=True)
class Instance:
    rule: UseClaim
    hypotheses: tuple[Term, ...]
    conclusion: Term  # at each index of the rule's ranges
    is_asked_for: bool  # the hint alone gave its values, by name or outright


def instances(hint: Hint, goal: Goal, targets: list[Term], meter: Meter) -> Iterator[Instance]:
    """Those that the hint names, and then those in which some part is one of the targets."""
    seen: set[UseClaim] = set()
    for narrowed in _at_indices(_within(hint, goal), goal, meter):
        for rule, is_asked_for in _rules(narrowed, goal, targets, meter):
            if rule in seen:
                continue
            seen.add(rule)
            meter.charge(200 + (2 if rule in hint.built else 20) * _count(rule.statement))
            hint.built.add(rule)
            if found := _instance(rule, goal, is_asked_for):
                yield found


def _within(hint: Hint, goal: Goal) -> Hint:
    """Without the values that this goal cannot speak of, such as random ones. Matching may find others."""
    known = {*goal.symbols, *(counter for counter, _, _ in hint.ranges)}
    values = {variable: value for variable, value in hint.values.items() if value.free <= known}
    return hint if len(values) == len(hint.values) else replace(hint, values=values)


def as_given(hint: Hint, goal: Goal, meter: Meter) -> UseClaim | None:
    """The use that a hint names outright, with the goal's own variables for those of the same name."""
    if _within(hint, goal) is not hint:
        return None
    return _completed(hint, _with_sizes(hint, Guess(dict(hint.values)), meter), goal, meter)


def at_index(hint: Hint, key: Term) -> Hint:
    """At one index of its outermost range."""
    (counter, _, _), *inner = hint.ranges
    return _with(replace(hint, ranges=tuple(inner)), {counter: key})


def _instance(rule: UseClaim, goal: Goal, is_asked_for: bool) -> Instance | None:
    try:
        hypotheses, conclusion = rule.instance(goal)
    except (Rejected, ShapeError):
        return None
    return Instance(rule, tuple(hypotheses), conclusion, is_asked_for)


@lru_cache(maxsize=1000)
def _count(statement: Statement) -> int:
    return sum(1 for _ in statement.walk())


def _at_indices(hint: Hint, goal: Goal, meter: Meter) -> Iterator[Hint]:
    """A hint for a whole range also serves at each index that the goal speaks of."""
    if not hint.ranges:
        yield hint
        return
    counter, start, stop = hint.ranges[0]
    keys = [
        each
        for each in goal.symbols
        if each.op == "index" or (each.name, each.sort) == (counter.name, INTEGER)
    ]
    keys.sort(key=lambda symbol: symbol.name.rstrip("'") != counter.name)
    entries = [each for each in subscripted(goal.conclusion) if each.free <= set(goal.symbols)]
    for value in hint.values.values() if keys else ():
        keys += (
            matching_keys(Term("all", [Term("eq", [value, value]), counter, start, stop]), entries)
            if isinstance(value.sort, Scalar | Matrix)
            else []
        )
    for key in list(dict.fromkeys(keys))[:4]:
        yield from _at_indices(at_index(hint, key), goal, meter)
    taken = [*goal.symbols, *(each for each, _, _ in hint.ranges)]
    yield _with(hint, {each: fresh(each, taken) for each, _, _ in hint.ranges if each in goal.symbols})


def _with(hint: Hint, indices: Mapping[Term, Term]) -> Hint:
    values = {variable: substitute(value, indices) for variable, value in hint.values.items()}
    ranges = tuple(
        (substitute(counter, indices), substitute(start, indices), substitute(stop, indices))
        for counter, start, stop in hint.ranges
    )
    return replace(hint, values=values, ranges=ranges)


def _rules(hint: Hint, goal: Goal, targets: list[Term], meter: Meter) -> Iterator[tuple[UseClaim, bool]]:
    given = _with_sizes(hint, Guess(dict(hint.values)), meter)
    if rule := _completed(hint, given, goal, meter):
        yield rule, True
    if all(map(given.knows, hint.needed)):
        return
    by_op: dict[str, list[Term]] = {}
    for target in targets:
        by_op.setdefault(target.op, []).append(target)
    search = _Guesses(hint, by_op, meter)
    for guess in islice(search.extending(given, is_first=True), _MOST_GUESSES):
        if rule := _completed(hint, guess, goal, meter):
            yield rule, False


class _Guesses:
    def __init__(self, hint: Hint, targets: Mapping[str, list[Term]], meter: Meter) -> None:
        self._hint, self._targets, self._meter = hint, targets, meter
        self._seen: set[object] = set()

    def extending(self, guess: Guess, *, is_first: bool = False) -> Iterator[Guess]:
        """Each way to go on, pattern by pattern. A guess that leaves variables open comes before its own."""
        longer = self._longer(guess)
        for each in longer if is_first else islice(longer, _MOST_BRANCHES):
            yield each
            if not all(map(each.knows, self._hint.needed)):
                yield from self.extending(each)

    def _longer(self, guess: Guess) -> Iterator[Guess]:
        inside_a_match: set[Term] = set()
        for pattern in self._hint.patterns:
            if pattern in inside_a_match or all(map(guess.knows, pattern.free)):
                continue
            for target in self._candidates(pattern):
                if (found := self._matched(pattern, target, guess)) is None:
                    continue
                if pattern.sort == TRUTH and pattern in conjuncts(self._hint.statement.conclusion):
                    inside_a_match.update(parts_of(*pattern.args)[2:])
                if found.key() not in self._seen and found.key() != guess.key():
                    self._seen.add(found.key())
                    yield found

    def _matched(self, pattern: Term, target: Term, guess: Guess) -> Guess | None:
        known, key = self._hint.matches, (pattern, target, guess.key())
        if key not in known:
            try:
                known[key] = matched(pattern, target, self._hint.statement.variables, guess, self._meter)
            except ShapeError:
                known[key] = None
        return known[key]

    def _candidates(self, pattern: Term) -> list[Term]:
        ops = ("item", "member") if pattern.op == "item" else (pattern.op,)
        return [target for op in ops for target in self._targets.get(op, ()) if may_match(pattern, target)]


def _with_sizes(hint: Hint, guess: Guess, meter: Meter) -> Guess:
    """With the sizes that the shapes of the values imply."""
    for variable, value in list(guess.values.items()):
        for own, theirs in size_pairs(variable, value):
            if not all(map(guess.knows, own.free)):
                guess = matched(own, theirs, hint.statement.variables, guess, meter) or guess
    return guess


def _completed(hint: Hint, guess: Guess, goal: Goal, meter: Meter) -> UseClaim | None:
    """A variable that is still open takes the goal's of the same name."""
    named, guess = {symbol.name: symbol for symbol in goal.symbols}, guess.copy()
    for variable in reversed(hint.statement.variables):
        same = named.get(variable.name)
        if same and variable in hint.needed and not guess.knows(variable) and _is_like(variable, same):
            guess.values[variable] = same
            guess = _with_sizes(hint, guess, meter)
    for variable, formula in guess.formulas.items():
        if entries := owner_in(formula):
            whole = _with_sizes(hint, Guess(guess.values | {variable: entries}), meter)
            guess.values.update({each: value for each, value in whole.values.items() if each != variable})
    values: dict[Term, Term] = {}
    try:
        for variable in hint.statement.variables:
            if guess.knows(variable):
                values[variable] = as_value(variable, guess, values)
            elif variable in hint.needed:
                return None
            else:
                domain, same = substitute(variable.args[0], values), named.get(variable.name)
                values[variable] = same if same and same.args[:1] == (domain,) else member_of(domain)
    except (ShapeError, LookupError):
        return None
    return UseClaim(hint.id, hint.statement, tuple(values.values()), hint.ranges)


def _is_like(variable: Term, other: Term) -> bool:
    if variable.sort == INTEGER and other.sort != INTEGER:
        return False
    return type(variable.sort) is type(other.sort)


def member_of(domain: Term) -> Term:
    """A value that is likely to lie in a domain, for a variable that nothing depends on."""
    if domain.op in ("real", "int"):
        (low, high), (opening, closing) = domain.args, brackets(domain)
        ends = [end for end, bracket in ((low, opening), (high, closing)) if bracket in "[]"]
        if closed := [end for end in ends if not is_infinite(end)]:
            return closed[0]
        if is_infinite(low):
            return ZERO if is_infinite(high) else high - 1
        return low + 1 if is_infinite(high) or domain.op == "int" else (low + high) / 2
    if domain.op == "list":
        each, start, stop = domain.args
        return Term("tabulate", [member_of(each), fresh(index("i"), domain.free), start, stop])
    if domain.op == "simplex":
        (size,) = domain.args
        return Term("stack", [Term("tabulate", [1 / size, fresh(index("i"), size.free), ZERO, size])])
    symbol = Term("variable", [domain], "any")
    if isinstance(symbol.sort, Matrix) and not symbol.sort.is_square:
        return Term("zeros", sizes(symbol.sort))
    identity = Term("I", sizes(symbol.sort)[:1])
    if isinstance(symbol.sort, Matrix):
        return identity
    matrix = Term("variable", [Term("matrix", identity.args * 2)], "S")
    return Term("map", [matrix, matrix])
