"""Finding and replacing the parts of a term."""

from collections.abc import Mapping
from functools import lru_cache

from boundcheck.terms.binders import FOLDS
from boundcheck.terms.rewriting import evaluated, substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, Scalar
from boundcheck.terms.term import SYMBOLS, Term, number

ZERO, ONE = number(0), number(1)
SEALED = SYMBOLS | {"system"}
_ALWAYS_DEFINED = ("add", "sub", "neg", "mul", "number", *SYMBOLS)


def is_scalar(term: Term) -> bool:
    return isinstance(term.sort, Scalar)


def parts_of(*terms: Term) -> list[Term]:
    """Every distinct part, outermost first, without entering a symbol's domain or a recurrence."""
    seen: dict[Term, None] = {}
    stack = list(terms[::-1])
    while stack:
        if (part := stack.pop()) not in seen:
            seen[part] = None
            if part.op not in SEALED:
                stack += part.args[::-1]
    return list(seen)


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace parts, but not inside a symbol's domain or a recurrence, which stay what they are."""
    return substitute(term, replacements, sealed=SEALED)


def at(binder: Term, key: Term) -> Term:
    """The body of a sum or a quantifier at one value of its index."""
    return substitute(binder.args[0], {binder.args[1]: key})


@lru_cache(maxsize=20_000)
def with_tidy_indices(term: Term) -> Term:
    """The term with `t + 1 - 1` written as `t`, and so on, in its subscripts, ranges and exponents."""
    if term.op in SEALED or not term.args:
        return term
    first = 2 if term.op in FOLDS else 1 if term.op in ("item", "member", "pow") else len(term.args)
    parts = map(with_tidy_indices, term.args)
    return term.rebuilt(*(_tidied(part) if at >= first else part for at, part in enumerate(parts)))


def _tidied(key: Term) -> Term:
    """Nothing cancels that might be undefined."""
    short = tidy(key) if key.sort == INTEGER else key
    lost = set(evaluated(key)).difference(evaluated(short))
    return short if all(part.op in _ALWAYS_DEFINED for part in lost) else key


def subscripted(*terms: Term) -> list[Term]:
    """The entries of lists and the members of recurrences in these terms."""
    return [part for part in parts_of(*terms) if part.op in ("item", "member") and len(part.args) == 2]
