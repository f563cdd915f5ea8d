"""Rewriting what is inside P or E, without changing its law, so that one random number is left."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from boundcheck.algebra.products import cols, rows
from boundcheck.moments.randomness import ONE, ZERO, random_parts, standard
from boundcheck.moments.statistics import Statistic, statistic
from boundcheck.terms.guards import guarded, is_defined, is_evident, literal
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import Matrix, Scalar
from boundcheck.terms.term import COMPARISONS, Term, is_random, randoms

_MAX_PARTS = 200
_LAZY = ("and", "or", "if")
_KEEP_DEGREE = (
    *("neg", "abs", "norm", "opnorm", "transpose", "tr"),
    *("item", "entry", "stack", "tabulate", "sum", "maximum", "minimum"),
)


@dataclass(frozen=True)
class Reduction:
    """A body in which all that is random lies in `part`, and the law of that part."""

    body: Term
    part: Term
    law: Statistic

    def at(self, value: Term) -> Term:
        return substitute(self.body, {self.part: value})

    def guarded(self, result: Term) -> Term:
        """A part that a guard may skip need not be defined, so then its conditions only limit the result."""
        if _is_reached(self.part, self.body) and not _may_skip(self.part):
            return guarded("provided", result, self.law.conditions)
        return guarded("known_if", result, [*self.law.conditions, is_defined(result)])


def reductions(body: Term) -> Iterator[Reduction]:
    """The smallest parts first."""
    for form in dict.fromkeys([body, _one_sided(body), *_on_the_sphere(body)]):
        parts = random_parts(form)[:_MAX_PARTS]
        # A squared norm goes before the norm inside it, which would bring in a root.
        for part in sorted(parts, key=lambda part: not (part.op == "pow" and part.args[0].op == "norm")):
            is_candidate = isinstance(part.sort, Scalar) and part.free <= form.free
            if is_candidate and not is_random(substitute(form, {part: ZERO})) and (law := statistic(part)):
                yield Reduction(form, part, law)


def _is_reached(part: Term, body: Term) -> bool:
    if part == body or body.bound:
        return part == body
    reached = body.args[:1] if body.op in _LAZY else body.args
    return any(is_random(arg) and _is_reached(part, arg) for arg in reached)


def _may_skip(part: Term) -> bool:
    """Whether a guard inside the part may keep a draw from being read."""
    guards = (each for each in random_parts(part) if each.op in _LAZY or each.op in ("all", "any"))
    return any(each.bound or any(map(is_random, each.args[1:])) for each in guards)


def _one_sided(event: Term) -> Term:
    match event:
        case Term("not", (inner,)):
            return ~_one_sided(inner)
        case Term(op, (left, right)) if op in COMPARISONS and isinstance(left.sort, Scalar):
            if is_random(left) and is_random(right):
                return event.rebuilt(left - right, ZERO)
    return event


def _on_the_sphere(body: Term) -> Iterator[Term]:
    """What ignores the length of a Gaussian vector sees only a uniform direction."""
    vector, *others = randoms(body)
    if others or vector.args[0].op != "normal" or not isinstance(vector.sort, Matrix) or cols(vector) != ONE:
        return
    if is_evident(rows(vector) >= 1) and body.size < 10 * _MAX_PARTS and _degree(body) == 0:
        lengths = (Term("norm", [vector]), Term("inner", [vector, vector]), vector.T * vector)
        yield substitute(
            body, {**dict.fromkeys(lengths, ONE), vector: standard("sphere", rows(vector), name="u")}
        )


def _degree(term: Term) -> Fraction | None:
    """The k for which multiplying the one random variable by any c > 0 multiplies the term by c^k."""
    if term.op == "random" or not is_random(term):
        return Fraction(1 if term.op == "random" else 0)
    degrees = [_degree(arg) for arg in term.args if arg.value != 0]
    known = [degree for degree in degrees if degree is not None]
    if len(known) < len(degrees):
        return None
    match term.op:
        case _ if not any(known):
            return Fraction(0)
        case "mul" | "inner" | "div" if len(known) == 2:
            return known[0] - known[1] if term.op == "div" else known[0] + known[1]
        case "pow" if (power := literal(term.args[1])) is not None:
            return known[0] * power
        case "sqrt":
            return known[0] / 2
        case op if op in _KEEP_DEGREE and not any(map(is_random, term.args[1:])):
            return known[0]
        case op if op in ("add", "sub", "min", "max", *COMPARISONS) and len(set(known)) == 1:
            return Fraction(0) if op in COMPARISONS else known[0]
    return None
