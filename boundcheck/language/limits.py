"""The limits on what a claim may ask for, checked before any work is done."""

import math
from functools import lru_cache

from boundcheck.terms.rewriting import expand
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import List, Matrix, Sort
from boundcheck.terms.term import Term

MAX_DIGITS = 1000  # of a number as it is written
MAX_CONSTANT_DIGITS = 100_000  # of a power of numbers
MAX_ENTRIES = 1_000_000  # of a matrix or list of fixed size
MAX_TERM_DEPTH = 200
MAX_TERM_SIZE = 2_000_000


def limit_passed(term: Term) -> str | None:
    if term.size > MAX_TERM_SIZE:
        return f"with its definitions written out, this has more than the limit of {MAX_TERM_SIZE:,} parts"
    # A name adds two levels to a term, and none to what it stands for.
    if term.depth > MAX_TERM_DEPTH and max(expand(term).depth, term.depth // 3) > MAX_TERM_DEPTH:
        return f"with its definitions written out, this is nested past the limit of {MAX_TERM_DEPTH} levels"
    if term.op == "pow" and not term.free and abs(_digits(term)) > MAX_CONSTANT_DIGITS:
        return f"this power has more than the limit of {MAX_CONSTANT_DIGITS:,} digits"
    if term.op != "tabulate" and _entries(getattr(term.sort, "element", term.sort)) > MAX_ENTRIES:
        return f"this has more than the limit of {MAX_ENTRIES:,} entries"
    return None


def _entries(sort: Sort) -> float:
    def length(size: Term) -> float:
        return 1 if size.free else 10 ** min(_digits(size), 100)

    if isinstance(sort, List):
        return length(as_size(sort.stop - sort.start)) * _entries(sort.element)
    return length(sort.rows) * length(sort.cols) * (1 - 1e-9) if isinstance(sort, Matrix) else 1


@lru_cache(maxsize=10_000)
def _digits(constant: Term) -> float:
    """Roughly log10 of a constant's size."""
    if constant.value:
        return math.log10(abs(constant.value.numerator)) - math.log10(constant.value.denominator)
    match constant:
        case Term("pow", (base, exponent)):
            return _digits(base) * 10 ** min(_digits(exponent), 100)
        case Term("mul" | "div", (left, right)):
            return _digits(left) + (_digits(right) if constant.op == "mul" else -_digits(right))
        case Term("add" | "neg", parts):
            return max(map(_digits, parts))
    return 0.0
