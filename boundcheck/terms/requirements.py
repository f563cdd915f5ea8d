"""Keeping a term undefined wherever the parts that were dropped from it are, since nothing cancels.

A length is worked out as a term is built, so `len(x[0:5])` comes to 5 and `range(1/c, 1/c + 2)` has two
members. Those values stand only `provided` that x has five entries, and that 1/c is an integer.
"""

from functools import lru_cache

from boundcheck.terms.guards import (
    for_all,
    guarded,
    is_defined,
    is_evident,
    is_partial,
    is_total,
    whole,
)
from boundcheck.terms.rewriting import conjuncts, expand, expands, fresh, unfold
from boundcheck.terms.sizes import extent, tidy
from boundcheck.terms.sorts import INTEGER, TRUTH, List, Sort
from boundcheck.terms.term import OPERATIONS, SYMBOLS, Term, number, operation

# These are defined wherever their arguments are.
_STRICT = (
    *("add", "sub", "neg", "mul", "min", "max"),
    *("transpose", "tr", "det", "inner", "norm", "opnorm", "diag", "pinv", "rank", "expm", "listed", "stack"),
)
_WITHOUT_ENTRIES = "without entries"  # the data of a `defined` that asks nothing of a list's entries


@operation("defined", latex=r"#1 \text{ is defined}")
def _defined(term: Term) -> Sort:
    """(parameter,): stands for the requirements of an argument until `expand` puts that in."""
    return TRUTH


@expands("defined")
def _spelled_out(defined: Term) -> Term:
    """The conditions that a `defined` comes to, once its argument is known."""
    argument = expand(defined.args[0])
    if is_partial(argument):
        return defined.rebuilt(argument)
    needed = requirements(argument, entries=defined.data != _WITHOUT_ENTRIES) or [number(0) <= 0]
    return Term("and", needed) if needed[1:] else needed[0]


@expands("provided")
def _without_evident_conditions(provided: Term) -> Term:
    value, condition = map(expand, provided.args)
    if any(link.op == "defined" for link in conjuncts(provided.args[1])):
        return guarded("provided", value, conjuncts(condition))
    return provided.rebuilt(value, condition)


def in_range(key: Term, owner: Term, axis: int = 0) -> list[Term]:
    """The conditions for a key to be a subscript of a list or a matrix."""
    start, stop = extent(owner, axis)
    return [*whole(key), start <= key, key < stop]


def requirements(term: Term, *, entries: bool = True) -> list[Term]:
    """Conditions that hold, in order, exactly where a term is defined. Evident ones are left out.

    Without `entries`, they are those for a list or a comprehension that is empty.
    """
    return list(_needed(term, entries))


@lru_cache(maxsize=50_000)  # a definition that uses its argument twice would double the work at each call
def _needed(term: Term, entries: bool) -> tuple[Term, ...]:
    found = dict.fromkeys(_requirements(term, entries))
    return tuple(condition for condition in found if not is_evident(expand(condition)))


def _requirements(term: Term, entries: bool) -> list[Term]:
    def of(*parts: Term) -> list[Term]:
        return [each for part in parts for each in requirements(part, entries=needs_entries(part))]

    def needs_entries(part: Term) -> bool:
        """A part of another shape, such as the end of a range, is computed whole even for an empty term."""
        return entries or (term.op not in ("call", "stack") and part.sort != term.sort)

    if is_partial(term):
        if not entries and isinstance(term.sort, List):
            return [Term("defined", [term], _WITHOUT_ENTRIES)]
        return [Term("defined", [term])]
    if term.op in SYMBOLS or is_total(expand(term)):
        return []
    match term:
        case Term("call"):
            return of(unfold(term))
        case Term("provided", (value, condition)):
            return [*conjuncts(condition), *of(value)]
        case Term(op, parts) if op in _STRICT or OPERATIONS[op].is_defined_everywhere:
            return of(*parts)
        case Term("div" | "mod", (top, bottom)):
            return of(top) if bottom.value else [*of(top, bottom), *_not_zero(bottom)]
        case Term("pow", (base, exponent)) if exponent.sort == INTEGER and (exponent.value or 0) > 0:
            return of(base)
        case Term("I" | "zeros", sizes):
            return [*of(*sizes), *whole(*sizes), *(size >= 0 for size in sizes)]
        case Term("item" | "entry", (owner, *keys)) if expand(owner).op != "tabulate":
            places = [each for axis, key in enumerate(keys) for each in in_range(key, owner, axis)]
            return [*requirements(owner), *of(*keys), *places]
        case Term("tabulate" | "sum" | "prod", (body, index, start, stop)):
            is_computed = entries or term.op != "tabulate"
            inside = for_all(of(body), ((index, start, stop),)) if is_computed else []
            return [*of(start, stop), *whole(start, stop), *inside]
    return [_has_value(term)]


def _has_value(term: Term) -> Term:
    """Lists cannot be compared, so theirs is a condition on each entry."""
    if not isinstance(term.sort, List):
        return is_defined(term)
    counter = fresh(Term("index", (), "i"), term.free)
    return Term("all", [_has_value(Term("item", [term, counter])), counter, *extent(term)])


def _not_zero(divisor: Term) -> list[Term]:
    return [] if is_evident(expand(divisor) > 0) else [is_defined(1 / divisor)]


def tidied(term: Term, *conditions: Term) -> Term:
    """The polynomial in canonical form, provided that what cancels is defined and the conditions hold."""
    short = tidy(term)
    kept = requirements(short)
    cancelled = [each for each in requirements(term) if each not in kept]
    return guarded("provided", short, [*cancelled, *conditions])


def span(start: Term, stop: Term) -> Term:
    """How far it is from one end of a range to the other. It is an integer only if they both are."""
    return tidied(stop - start, *whole(start))


def if_empty(entries: Term) -> list[Term]:
    """What a list or a vector requires that computing each of its entries would not show."""
    start, stop = extent(entries)
    return [] if is_evident(start < stop) else requirements(entries, entries=False)
