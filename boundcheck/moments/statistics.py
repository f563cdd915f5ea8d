"""Random numbers whose law is known, written as functions of one standard random variable."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from boundcheck.algebra.products import (
    bare,
    cols,
    factors,
    is_a,
    product,
    projection_rank,
    rows,
    squared_vector,
)
from boundcheck.moments.atoms import as_atom, entries_used, key_conditions, key_of, like_an_entry
from boundcheck.moments.linear_forms import LinearForm, random_projection
from boundcheck.moments.randomness import HALF, ONE, ZERO, NoExactForm, random_parts, standard
from boundcheck.moments.rendering import length, times
from boundcheck.terms.build import build
from boundcheck.terms.guards import for_all, is_defined, is_evident
from boundcheck.terms.indexing import subscript
from boundcheck.terms.means import average
from boundcheck.terms.requirements import requirements
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, Matrix, Scalar
from boundcheck.terms.term import Term, is_random, randoms


@dataclass(frozen=True)
class Statistic:
    """In law, the number is the value of the first special case that holds, and otherwise `value`."""

    value: Term
    special: tuple[tuple[Term, Term], ...] = ()  # (condition, value), where a law collapses to points
    conditions: tuple[Term, ...] = ()  # for the number to be defined
    chi2: tuple[Term, Term] | None = field(default=None, compare=False)  # (scale, degrees), if it is one

    def mapped(self, change: Callable[[Term], Term]) -> "Statistic":
        special = tuple((condition, change(value)) for condition, value in self.special)
        return Statistic(change(self.value), special, self.conditions)

    def needing(self, *conditions: Term) -> "Statistic":
        return replace(self, conditions=(*conditions, *self.conditions))

    def by_cases(self, result: Callable[[Term], Term]) -> Term:
        total = result(self.value)
        for condition, value in reversed(self.special):
            total = Term("if", [condition, result(value), total])
        return total


def statistic(term: Term) -> Statistic | None:
    for rule in (_single_draw, _squared_length, _linear, _independent_sum, _ratio):
        with suppress(NoExactForm):
            return rule(term)
    return None


def _single_draw(term: Term) -> Statistic:
    if (atom := as_atom(term)) is None:
        raise NoExactForm
    if atom.law.op == "chi2":
        return _chi2(ONE, atom.law.args[0], may_vanish=False).needing(*key_conditions(term))
    return Statistic(standard(atom.law.op, *atom.law.args), conditions=tuple(key_conditions(term)))


def _unless_positive(count: Term, value: Term) -> Iterator[tuple[Term, Term]]:
    if not is_evident(count > 0):
        yield count <= 0, value


def _chi2(scale: Term, degrees: Term, *, may_vanish: bool = True) -> Statistic:
    special = tuple(_unless_positive(degrees, ZERO)) if may_vanish else ()
    return Statistic(times(scale, standard("chi2", degrees)), special, chi2=(scale, degrees))


def _share(scale: Term, rank: Term, size: Term) -> Statistic:
    """The squared length of a uniform unit vector's part in a subspace."""
    rest = tidy(size - rank)
    special = (*_unless_positive(rank, ZERO), *_unless_positive(rest, scale))
    return Statistic(times(scale, standard("beta_law", rank / 2, rest / 2)), special)


def _squared_length(term: Term) -> Statistic:
    match term:
        case Term("norm", (vector,)):
            return _of_vector(vector).mapped(lambda square: Term("sqrt", [square]))
        case Term("pow", (Term("norm", (vector,)), Term(value=2))):
            return _of_vector(vector)
        case _ if squared := squared_vector(term):
            return _of_vector(squared)
        case Term("tr", (inside,)) if squared := squared_vector(inside):
            return _of_vector(squared)
        case Term("mul", (Term("mul", (Term("transpose", (left,)), middle)), right)) if left == right:
            if projection_rank(middle):
                return _of_vector(middle * right)
        case Term("sum", (Term("pow", (Term("item", (vector, key)), Term(value=2))), counter, start, stop)):
            is_slice = key == counter and counter not in vector.free
            if is_slice and is_evident(start <= stop) and is_evident(start >= 0):
                return _of_vector(subscript(vector, slice(start, stop)))
        case Term("abs", (number,)):
            form = LinearForm(number)
            if form.law != "normal" and form.offset == ZERO:
                share = _share(form.squared_scale, ONE, form.dimension).needing(*form.conditions)
                return share.mapped(lambda square: Term("sqrt", [square]))
    raise NoExactForm


def _of_vector(vector: Term) -> Statistic:
    """The law of a squared norm."""
    if not isinstance(vector.sort, Matrix):
        raise NoExactForm
    if (atom := as_atom(vector)) and atom.law.op == "normal":
        return _chi2(ONE, times(rows(vector), cols(vector))).needing(*key_conditions(vector))
    with suppress(NoExactForm):
        scale, rank, conditions = random_projection(vector)
        return _share(scale, rank, rows(vector)).needing(*conditions)
    first, *rest = factors(vector)
    if rest and is_a(first, "haar", "orthogonal") and is_random(shorter := product(tuple(rest))):
        return _of_vector(shorter).needing(*key_conditions(bare(first)))
    form = LinearForm(vector)
    scale, rank = form.isotropy()
    found = _chi2(scale, rank) if form.law == "normal" else _share(scale, rank, form.dimension)
    return found.needing(*form.conditions)


def _linear(term: Term) -> Statistic:
    form = LinearForm(term)
    if form.law == "normal":
        unit = Statistic(standard("normal"))
    else:
        half = tidy(form.dimension - 1) / 2
        sign = 2 * standard("binomial_law", ONE, HALF) - 1
        unit = Statistic(
            2 * standard("beta_law", half, half) - 1, tuple(_unless_positive(tidy(form.dimension - 1), sign))
        )
    spread = unit.mapped(lambda value: times(_root(form.squared_scale), value)).needing(*form.conditions)
    return spread if form.offset == ZERO else spread.mapped(form.offset.__add__)


def _root(square: Term) -> Term:
    match square:
        case Term("pow", (base, Term(value=2))):
            return base if base.op == "norm" else abs(base)
    return ONE if square == ONE else Term("sqrt", [square])


def _independent_sum(term: Term) -> Statistic:
    if term.op == "add":
        scale, first, other_scale, second, conditions = _two_chi2(*term.args)
        if scale == other_scale:
            return _chi2(scale, first + second).needing(*conditions)
    if term.op != "sum":
        raise NoExactForm
    body, needed = typical_term(term)
    _, counter, start, stop = term.args
    if counter in body.free:
        raise NoExactForm
    count = length(start, stop)
    total = _copies(body, count)
    needed += for_all(list(total.conditions), ((counter, start, stop),))
    return replace(total, special=(*_unless_positive(count, ZERO), *total.special), conditions=tuple(needed))


def typical_term(fold: Term) -> tuple[Term, list[Term]]:
    """For a fold with independent terms: its body in new random variables, and what its subscripts need."""
    _, counter, start, stop = fold.args
    body = _without_tables(fold)
    entries = entries_used(body)
    if is_random(stop - start) or any(tidy(key_of(e) - counter).value is None for e in entries.values()):
        raise NoExactForm
    conditions = [each for entry in entries.values() for each in key_conditions(entry)]
    typical = substitute(body, {entry: like_an_entry(root) for root, entry in entries.items()})
    if not set(randoms(typical)).isdisjoint(entries):
        raise NoExactForm
    ends = (
        [] if start.sort == stop.sort == INTEGER else [is_defined(Term("sum", [ZERO, counter, start, stop]))]
    )
    return typical, ends + for_all(conditions, ((counter, start, stop),))


def _without_tables(fold: Term) -> Term:
    """The body, in which an entry of a vector such as `abs(z)` is written out if the fold runs over all."""
    body, counter, *ends = fold.args
    entries = {}
    for part in random_parts(body):
        match part:
            case Term("item", (Term("stack", (Term("tabulate", (entry, own, *span)) as table,)), key)):
                is_whole = span == ends and span[0] == ZERO and counter not in table.free
                if is_whole and key == counter and isinstance(entry.sort, Scalar):
                    entries[part] = substitute(entry, {own: counter})
    return substitute(body, entries)


def _copies(body: Term, count: Term) -> Statistic:
    """The sum of independent copies of a number."""
    match body:
        case Term("random", (Term("binomial_law", (trials, chance)),)):
            return Statistic(standard("binomial_law", times(count, trials), chance))
        case Term("random", (Term("randint", (low, high)),)) if tidy(high - low) == ONE:
            return Statistic(count * low + standard("binomial_law", count, HALF))
        case Term("if", (event, Term(value=1), Term(value=0))):
            return Statistic(standard("binomial_law", count, average("P", event)))
        case Term("pow", (Term("random", (Term("normal", ()),)), Term(value=2))):
            return _chi2(ONE, count)
        case Term("add" | "sub" | "mul" | "div", (left, right)) if is_random(left) != is_random(right):
            fixed = right if is_random(left) else left
            if isinstance(fixed.sort, Scalar) and (body.op != "div" or fixed == right):
                fixed = times(count, fixed) if body.op in ("add", "sub") else fixed
                if is_random(left):
                    return _copies(left, count).mapped(lambda total: body.rebuilt(total, fixed))
                return _copies(right, count).mapped(lambda total: body.rebuilt(fixed, total))
    scale, degrees, conditions = _as_chi2(body)
    return _chi2(scale, count * degrees).needing(*conditions)


def _two_chi2(left: Term, right: Term) -> tuple[Term, Term, Term, Term, tuple[Term, ...]]:
    """The scale and the degrees of each of two independent chi-squares, and what they need."""
    if not set(randoms(left)).isdisjoint(randoms(right)):
        raise NoExactForm
    (scale, first, needed), (other_scale, second, also_needed) = _as_chi2(left), _as_chi2(right)
    return scale, first, other_scale, second, needed + also_needed


def _as_chi2(term: Term) -> tuple[Term, Term, tuple[Term, ...]]:
    """(scale, degrees, conditions)."""
    match term:
        case Term("div", (top, bottom)) if not is_random(bottom):
            scale, degrees, conditions = _as_chi2(top)
            return scale / bottom, degrees, (*conditions, *requirements(1 / bottom))
    found = statistic(term) if is_random(term) else None
    if found is None or found.chi2 is None:
        raise NoExactForm
    return *found.chi2, found.conditions


def _ratio(term: Term) -> Statistic:
    """Of independent chi-squares: x/y, and x/(x + y)."""
    if term.op != "div":
        raise NoExactForm
    top, bottom = term.args
    is_share = bottom.op == "add" and top in bottom.args
    other = bottom.args[1 - bottom.args.index(top)] if is_share else bottom
    scale, first, other_scale, second, conditions = _two_chi2(top, other)
    if is_share and scale != other_scale:
        raise NoExactForm
    share = _share(ONE, first, first + second).needing(*conditions, build("lt", ZERO, first + second))
    if is_share:
        return share.mapped(lambda part: part if scale == ONE else scale / scale * part)
    return share.mapped(lambda part: scale / other_scale * (1 / (1 - part) - 1))
