"""A statement arranged for searching."""

from collections.abc import Mapping
from fractions import Fraction

from boundcheck.certify.examination import domain_conditions
from boundcheck.certify.ratios import side_ratio
from boundcheck.claims.complements import complemented
from boundcheck.claims.statement import Statement
from boundcheck.operations.functions import is_wave
from boundcheck.search.assumptions.adjustables import requirements
from boundcheck.search.ties import is_strict
from boundcheck.terms.build import build
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import Matrix, Scalar, sizes
from boundcheck.terms.term import OPERATIONS, Term


class Problem:
    def __init__(self, statement: Statement, constants: Mapping[Term, Fraction] | None = None) -> None:
        self.statement = statement
        self.constants = dict(constants or {})  # the values being tried for those of `exists`
        expanded = statement.expanded
        self.variables = expanded.variables
        self.sizes = _structural(expanded)  # fixed within a batch
        self.shaping = _shaping(expanded)
        self.sides = _matrix_sides(expanded)
        self.free = tuple(symbol for symbol in self.variables if symbol not in self.sizes)

        fixed = {*self.sizes, *expanded.constants}
        loose_ends = [c for size in self.sizes for c in domain_conditions(size) if not c.free <= fixed]
        self.hypotheses = (*loose_ends, *(link for part in expanded.assumptions for link in conjuncts(part)))
        self.size_conditions = tuple(link for link in self.hypotheses if link.free <= fixed)
        self.requirements = requirements(self.hypotheses, self.free)
        # Meeting an assumption may move a variable on which another one's domain depends.
        moved = {each.symbol for requirement in self.requirements for each in requirement.adjustables}
        dependent = (symbol for symbol in self.free if not moved.isdisjoint(symbol.args[0].free))
        self.disturbed = tuple(c for symbol in dependent for c in domain_conditions(symbol))

        self.conclusion = complemented(expanded.conclusion)
        self.links = conjuncts(self.conclusion)
        self.is_complemented = self.conclusion != expanded.conclusion
        self.is_strict = is_strict(self.conclusion)
        self.hazards = _hazards(self.conclusion)
        self.ratio = side_ratio(self.conclusion)
        numbers = (*(term.value for term in expanded.walk()), *map(abs, self.constants.values()))
        self.literals = sorted({float(value) for value in numbers if value and 1e-30 < value < 1e30})
        self.has_equations = any(part.op == "eq" for link in self.hypotheses for part in link.walk())


def _structural(statement: Statement) -> tuple[Term, ...]:
    """The variables that decide a shape or the length of a loop."""
    found: set[Term] = set()
    for term in statement.walk():
        found.update(symbol for size in sizes(term.sort) for symbol in size.free)
        if OPERATIONS[term.op].binds == slice(1, 2):
            found.update(s for end in term.args[2:] for s in end.free if s.sort == Scalar(integer=True))
    return tuple(s for s in statement.variables if s in found and isinstance(s.sort, Scalar))


def _shaping(statement: Statement) -> set[Term]:
    """The variables that decide a shape, or what a list may hold."""
    arrays = (symbol.args[0] for symbol in statement.variables if not isinstance(symbol.sort, Scalar))
    shapes = (size for term in statement.walk() for size in sizes(term.sort))
    return {symbol for part in (*arrays, *shapes) for symbol in part.free}


def _matrix_sides(statement: Statement) -> set[Term]:
    """The sizes whose cost is at least quadratic."""
    sorts = (getattr(term.sort, "element", term.sort) for term in statement.walk())
    matrices = (s for s in sorts if isinstance(s, Matrix) and 1 not in (s.rows.value, s.cols.value))
    return {symbol for sort in matrices for side in sizes(sort) for symbol in side.free}


def _hazards(conclusion: Term) -> list[Term]:
    """Conditions for being defined that may fail at isolated points, which sampling would never hit."""
    hazards = []
    for term in conclusion.walk():
        if term.op in ("div", "log", "sqrt"):
            guarded = term.args[-1]
        elif term.op == "pow" and (term.args[1].op == "neg" or (term.args[1].value or 0) < 0):
            guarded = term.args[0]
        else:
            continue
        for factor in _factors(guarded):
            if isinstance(factor.sort, Scalar) and factor.free and factor.free <= conclusion.free:
                is_signed = term.op in ("log", "sqrt") and factor == guarded
                hazards.append(factor > 0 if is_signed else build("ne", factor, 0))
    return list(dict.fromkeys(hazards))


def _factors(term: Term) -> list[Term]:
    """The parts that make a term vanish by vanishing, where that happens away from zero and the ends."""
    match term:
        case Term("mul", parts):
            return [factor for part in parts for factor in _factors(part)]
        case Term("pow" | "abs" | "neg" | "sqrt", (base, *_)):
            return _factors(base)
    return [term] if term.op in ("add", "sub") or is_wave(term.op) else []
