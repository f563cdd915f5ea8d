"""Whether a matrix expression is symmetric by its form alone.

Balls can never show that two entries are equal, so an irrational matrix can enter the Loewner order
only with this guarantee. The test is sound but not complete.
"""

from collections import Counter
from functools import lru_cache

from boundcheck.operations.domains import holds_symmetric
from boundcheck.terms.domains import element_domain
from boundcheck.terms.families import clauses
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import INTEGER, Matrix, Operator, Scalar
from boundcheck.terms.term import Term

_OPERATOR_ALGEBRA = ("add", "sub", "neg", "mul", "div", "pow", "inv", "sum", "prod", "if")
_MAX_WORDS = 256
Word = tuple[frozenset[tuple[Term, int]], tuple[Term, ...]]  # scalar factors, then matrix factors in order


@lru_cache(maxsize=20_000)
def is_symmetric(term: Term) -> bool:
    """True only if the matrix is symmetric wherever it is defined."""
    if not isinstance(term.sort, Matrix) or not term.sort.is_square:
        return False
    match term:
        case Term("I" | "zeros" | "diag" | "sqrtm" | "logm"):
            return True
        case Term("variable" | "item"):
            while term.op == "item":
                term = term.args[0]
            if term.op == "tabulate":
                return is_symmetric(term.args[0])
            return term.op == "variable" and holds_symmetric(element_domain(term.args[0]).op)
        case Term("pow", (base, exponent)) if exponent.sort == INTEGER or exponent.value is None:
            return is_symmetric(base)
        case Term("pow"):
            return True  # a fractional power is defined only for a PSD matrix
        case Term("inv" | "pinv" | "expm" | "transpose" | "neg" | "div" | "sum" | "E", (matrix, *_)):
            return is_symmetric(matrix)
        case Term("if", (_, then, otherwise)):
            return is_symmetric(then) and is_symmetric(otherwise)
        case Term("add" | "sub" | "mul", parts):
            if term.op != "mul" and all(map(is_symmetric, parts)):
                return True
            words = _words(term)
            if words == [(1, (), (term,))]:  # too large to multiply out
                is_scaling = term.op == "mul" and any(isinstance(part.sort, Scalar) for part in parts)
                return is_scaling and any(map(is_symmetric, parts))
            return _tally(words) == _tally([(sign, scale, _transposed(word)) for sign, scale, word in words])
        case Term("apply", (operator, matrix)):
            return is_symmetric(matrix) and keeps_symmetry(operator)
        case Term("member", (system, *_)):
            return term.name in _symmetric_families(system)
    return False


@lru_cache(maxsize=1000)
def _symmetric_families(system: Term) -> set[str]:
    """By induction: the largest set whose clauses are symmetric if the members that they use are."""
    squares = {each for each in system.bound if isinstance(each.sort, Matrix) and each.sort.is_square}
    while True:
        uses = (part for part in system.walk() if part.op == "own" and part.args[0] in squares)
        letters = {use: _symmetric_letter(use) for use in uses}
        lost = {each.name for each in clauses(system) if not is_symmetric(substitute(each.value, letters))}
        if all(family.name not in lost for family in squares):
            return {family.name for family in squares}
        squares = {family for family in squares if family.name not in lost}


def _symmetric_letter(matrix: Term) -> Term:
    return Term("variable", [Term("sym", [extent(matrix)[1]])], f"#{matrix.digest.hex()}")


def keeps_symmetry(operator: Term) -> bool:
    """True only if the operator takes symmetric matrices to symmetric ones."""
    if operator.op == "map" and isinstance(operator.sort, Operator):
        body, matrix = operator.args
        symmetric = Term("variable", [Term("sym", [operator.sort.size])], matrix.name)
        return is_symmetric(substitute(body, {matrix: fresh(symmetric, body.free)}))
    if operator.op in ("variable", "item"):
        while operator.op == "item":
            operator = operator.args[0]
        if operator.op == "tabulate":
            return keeps_symmetry(operator.args[0])
        return operator.op == "variable" and element_domain(operator.args[0]).op == "linear_map"
    parts = [part for part in operator.args if isinstance(part.sort, Operator)]
    return operator.op in _OPERATOR_ALGEBRA and all(map(keeps_symmetry, parts))


def _words(term: Term) -> list[tuple[int, tuple[Term, ...], tuple[Term, ...]]]:
    """The term multiplied out, as (sign, scalar factors, matrix factors)."""
    if isinstance(term.sort, Scalar):
        return [(1, (term,), ())]
    match term:
        case Term("I"):
            return [(1, (), ())]
        case Term("neg", (operand,)):
            return [(-sign, scale, word) for sign, scale, word in _words(operand)]
        case Term("add" | "sub", (left, right)) if term.size < 40 * _MAX_WORDS:
            return _words(left) + _words(right if term.op == "add" else -right)
        case Term("div", (top, bottom)):
            return [(sign, (*scale, 1 / bottom), word) for sign, scale, word in _words(top)]
        case Term("transpose", (operand,)):
            return [(sign, scale, _transposed(word)) for sign, scale, word in _words(operand)]
        case Term("mul", (left, right)) if term.size < 40 * _MAX_WORDS:
            lefts, rights = _words(left), _words(right)
            if len(lefts) * len(rights) <= _MAX_WORDS:
                return [(s * t, a + b, u + v) for s, a, u in lefts for t, b, v in rights]
    return [(1, (), (term,))]


def _transposed(word: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(f if is_symmetric(f) else f.args[0] if f.op == "transpose" else f.T for f in reversed(word))


def _tally(words: list[tuple[int, tuple[Term, ...], tuple[Term, ...]]]) -> dict[Word, int]:
    total: Counter[Word] = Counter()
    for sign, scale, word in words:
        total[frozenset(Counter(scale).items()), _commuted(word)] += sign
    return {word: count for word, count in total.items() if count}


def _commuted(word: tuple[Term, ...]) -> tuple[Term, ...]:
    """The word with each run of functions of one matrix sorted, since those commute."""
    runs: list[list[Term]] = []
    for factor in word:
        if runs and _generators(factor) == _generators(runs[-1][0]) and len(_generators(factor)) == 1:
            runs[-1].append(factor)
        else:
            runs.append([factor])
    return tuple(factor for run in runs for factor in sorted(run, key=lambda term: term.digest))


@lru_cache(maxsize=20_000)
def _generators(term: Term) -> frozenset[Term]:
    """The matrices of which this one is a function."""
    if isinstance(term.sort, Scalar) or term.op == "I":
        return frozenset()
    square = all(isinstance(arg.sort, Scalar) or arg.sort == term.sort for arg in term.args)
    if square and term.op in ("add", "sub", "neg", "mul", "div", "pow", "inv", "sqrtm", "expm", "logm"):
        return frozenset().union(*map(_generators, term.args))
    return frozenset({term})
