"""Exact forms of expectations."""

from contextlib import suppress
from functools import partial

from boundcheck.algebra.products import bare, cols, factors, flipped, is_a, rows
from boundcheck.moments.atoms import as_atom
from boundcheck.moments.averaging import Averaging
from boundcheck.moments.chains import Chain
from boundcheck.moments.closed_forms import scalar_mean
from boundcheck.moments.events import exact_chance
from boundcheck.moments.randomness import ONE, ZERO, NoExactForm, random_parts
from boundcheck.moments.reduction import Reduction, reductions
from boundcheck.moments.rendering import length, times
from boundcheck.moments.statistics import typical_term
from boundcheck.terms.binders import over
from boundcheck.terms.build import build, joined
from boundcheck.terms.guards import guarded, is_defined, is_total
from boundcheck.terms.indexing import subscript
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import rewrite
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term, is_random, randoms


def exact_mean(body: Term) -> Term:
    """A term for E(body) with nothing left to sample. Raises `NoExactForm`."""
    if not is_random(body):
        return body
    match body:
        case Term("if", (test, then, otherwise)) if not is_random(test):
            return body.rebuilt(test, exact_mean(then), exact_mean(otherwise))
    parts = random_parts(body)
    for part in parts:
        if part.op == "pinv" and (tall := _gaussian_inside(part)):
            forms = (exact_mean(_without_pinv(body, tall, is_tall=is_tall)) for is_tall in (True, False))
            return Term("if", [rows(tall) >= cols(tall), *forms])
    if systems := [part for part in parts if part.op == "system"]:
        return Chain(systems[0], _not_a_polynomial).mean(body)
    with suppress(NoExactForm):
        return Averaging().mean_term(body, may_diverge=True)
    with suppress(NoExactForm):
        return _not_a_polynomial(body)
    return Averaging(_not_a_polynomial).mean_term(body, may_diverge=True)


def _gaussian_inside(pseudoinverse: Term) -> Term | None:
    """The X of pinv(X), pinv(Xᵀ), pinv(XᵀX) or pinv(XXᵀ)."""
    first, *rest = factors(pseudoinverse.args[0])
    fits = rest in ([], [flipped(first)]) and is_a(first, "normal") and as_atom(bare(first))
    return bare(first) if fits else None


def _without_pinv(body: Term, like: Term, *, is_tall: bool) -> Term:
    """Gaussian matrices of this shape have full rank almost surely, and which side that is, is now known."""

    def written_out(part: Term) -> Term:
        inside = _gaussian_inside(part) if part.op == "pinv" else None
        if inside is None or inside.sort != like.sort:
            return part
        if is_tall:
            inverse = Term("inv", [inside.T * inside]) * inside.T
        else:
            inverse = inside.T * Term("inv", [inside * inside.T])
        first, *rest = factors(part.args[0])
        of_first = inverse if first == inside else inverse.T
        return of_first.T * of_first if rest else of_first

    if ONE in (rows(like), cols(like)):
        raise NoExactForm
    return rewrite(body, written_out)


def _not_a_polynomial(body: Term) -> Term:
    match body:
        case Term("if", (event, then, otherwise)) if not is_random(then) and not is_random(otherwise):
            value = exact_chance(event) * then + exact_chance(~event) * otherwise
            return guarded("known_if", value, map(is_defined, (then, otherwise)))
        case Term("prod", (_, counter, start, stop)):
            typical, conditions = typical_term(body)
            each = exact_mean(typical)
            is_constant = counter not in each.free and isinstance(each.sort, Scalar)
            total = each ** length(start, stop) if is_constant else body.rebuilt(each, counter, start, stop)
            return guarded("known_if", total, [*conditions, is_defined(total)])
    if not isinstance(body.sort, Scalar):
        raise NoExactForm
    for reduction in reductions(body):
        with suppress(NoExactForm):
            return reduction.guarded(reduction.law.by_cases(partial(_of_one_number, reduction)))
    match body:
        case Term("exp", (Term("add" | "sub" as op, (left, right)),)) if _are_independent(left, right):
            return exact_mean(body.rebuilt(left)) * exact_mean(body.rebuilt(right if op == "add" else -right))
    if body.op == "exp" and (found := _as_product(body.args[0])):
        product, scale = found
        # An empty product would have a value even where the scale has none.
        return guarded("provided", _not_a_polynomial(product), [] if is_total(scale) else [is_defined(scale)])
    raise NoExactForm


def _are_independent(left: Term, right: Term) -> bool:
    return is_random(left) and is_random(right) and left.free.isdisjoint(randoms(right))


def _of_one_number(reduction: Reduction, value: Term) -> Term:
    body = reduction.at(value)
    with suppress(NoExactForm):
        scale, (value, conditions) = scalar_mean(body)
        fixed = (part for part in _constants(body) if not is_total(part))
        value = guarded("provided", value, map(is_defined, fixed))
        if scale == ONE or not conditions:
            return guarded("provided", value, conditions)
        exists = joined("and", conditions) | build("eq", scale, ZERO)
        return guarded("provided", guarded("known_if", value, conditions), [exists])
    return Averaging().mean_term(body)


def _constants(term: Term) -> list[Term]:
    """The largest parts of a function of one random number that do not depend on it."""
    if term.op == "random":
        return []
    return [part for arg in reversed(term.args) for part in _constants(arg)] if is_random(term) else [term]


def _as_product(exponent: Term, scale: Term = ONE) -> tuple[Term, Term] | None:
    """exp(scale * exponent) as a product over a range, and the multiple, if it is a multiple of a sum."""
    match exponent:
        case Term("sum", (body, counter, start, stop)) if counter not in scale.free:
            factor = Term("exp", [body if scale == ONE else scale * body])
            return Term("prod", [factor, counter, start, stop]), scale
        case Term("inner", (left, right)) | Term("mul", (Term("transpose", (left,)), right)):
            if cols(left) == ONE:
                total = over("sum", lambda i: subscript(left, i) * subscript(right, i), ZERO, rows(left))
                return _as_product(total, scale)
        case Term("neg", (operand,)):
            return _as_product(operand, -scale)
        case Term("div", (top, bottom)) if not is_random(bottom):
            return _as_product(top, scale / bottom)
        case Term("mul", (left, right)) if is_scalar(left) and is_random(left) != is_random(right):
            fixed, varying = (right, left) if is_random(left) else (left, right)
            return _as_product(varying, times(scale, fixed))
    return None
