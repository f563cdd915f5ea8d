"""Exact forms of probabilities: terms in which every P is of an event in one random number."""

from contextlib import suppress
from functools import partial

from boundcheck.moments.crossings import crossings
from boundcheck.moments.randomness import NoExactForm
from boundcheck.moments.reduction import Reduction, reductions
from boundcheck.moments.rendering import length
from boundcheck.moments.statistics import typical_term
from boundcheck.operations.laws import record_of
from boundcheck.terms.build import joined
from boundcheck.terms.guards import guarded, is_defined, is_evident
from boundcheck.terms.means import average
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term, is_random, randoms

_DUALS = {"all": "any", "any": "all", "and": "or", "or": "and"}


def is_solved(event: Term) -> bool:
    """Whether the event is in one number, whose law and crossings are known."""
    symbol, *others = randoms(event)
    is_known = isinstance(symbol.sort, Scalar) and record_of(symbol.args[0]).has_tails
    return is_known and not others and crossings(event) is not None


def exact_chance(event: Term) -> Term:
    """Raises `NoExactForm`."""
    if not is_random(event) or is_solved(event):
        return average("P", event)
    for reduction in reductions(event):
        with suppress(NoExactForm):
            return reduction.guarded(reduction.law.by_cases(partial(_solved_chance, reduction)))
    value = _by_independence(without_extremes(event))
    # A part that is undefined may be one that the whole never reaches.
    return guarded("known_if", value, [is_defined(value)])


def _solved_chance(reduction: Reduction, value: Term) -> Term:
    event = reduction.at(value)
    if is_random(event) and not is_solved(event):
        raise NoExactForm
    return average("P", event)


def opposite(event: Term) -> Term:
    return event.args[0] if event.op == "not" else ~event


def without_extremes(event: Term) -> Term:
    """A bound on a maximum or a minimum as a statement about all or any of its terms, with `not` inside."""
    match event:
        case Term("not", (inner,)):
            match inner := without_extremes(inner):
                case Term("all" | "any", (body, *over)):
                    return Term(_DUALS[inner.op], [opposite(body), *over])
                case Term("and" | "or", parts):
                    return Term(_DUALS[inner.op], map(opposite, parts))
            return opposite(inner)
        case Term("le" | "lt", (left, right)) if is_random(left) != is_random(right):
            extreme, level = (left, right) if is_random(left) else (right, left)
            for_all = (extreme.op in ("maximum", "max")) == (extreme == left)

            def compared(part: Term) -> Term:
                return event.rebuilt(*((part, level) if extreme == left else (level, part)))

            if extreme.op in ("max", "min"):
                return joined("and" if for_all else "or", list(map(compared, extreme.args)))
            if extreme.op in ("maximum", "minimum"):
                body, counter, start, stop = extreme.args
                if counter not in level.free and is_evident(start < stop):
                    return Term("all" if for_all else "any", [compared(body), counter, start, stop])
    return event


def _by_independence(event: Term) -> Term:
    match event:
        case Term("all" | "any", (_, counter, start, stop)):
            typical, conditions = typical_term(event)
            each = exact_chance(typical)
            if counter in each.free:
                factor = each if event.op == "all" else exact_chance(~typical)
                every = Term("prod", [factor, counter, start, stop])
                return guarded("known_if", every if event.op == "all" else 1 - every, conditions)
            count = length(start, stop)
            value = each**count if event.op == "all" else Term("at_least_once", [each, count])
            return guarded("known_if", value, conditions)
        case Term("and" | "or", (first, *rest)) if rest:
            others = joined(event.op, rest)
            if set(randoms(first)).isdisjoint(randoms(others)):
                if event.op == "and":
                    return exact_chance(first) * exact_chance(others)
                return exact_chance(first) + exact_chance(opposite(first)) * exact_chance(others)
    raise NoExactForm
