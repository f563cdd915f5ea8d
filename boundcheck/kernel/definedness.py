"""The conditions under which a term has a value. An operation without a rule here is never proved defined.

Each condition is itself defined wherever those before it hold.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

from boundcheck.kernel.recurrences import equations_for, layout
from boundcheck.operations.domains import MATRIX_DOMAINS
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.support.registry import enter
from boundcheck.terms.build import joined
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.families import family_extent
from boundcheck.terms.logic import both, equal, implies, negation, unequal, within
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.quantifiers import for_every
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import INTEGER, Matrix, Operator
from boundcheck.terms.term import Term

Rule = Callable[[Term], list[Term]]
_RULES: dict[str, tuple[Rule, bool]] = {}


class Unprovable(Exception):
    """There is no way to state when this term is defined."""


def defined_when(*ops: str, whole: bool = False) -> Callable[[Rule], Rule]:
    """Register what operations need once their arguments are defined, or with `whole`, all that they need."""

    def register(rule: Rule) -> Rule:
        enter(_RULES, ops, (rule, whole))
        return rule

    return register


def conditions(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(condition for term in terms for condition in _conditions(term)))


@lru_cache(maxsize=50_000)
def _conditions(term: Term) -> tuple[Term, ...]:
    if (kind := _kind(term)) not in _RULES:
        raise Unprovable(kind)
    rule, whole = _RULES[kind]
    return (*([] if whole else conditions(*term.args)), *rule(term))


def _kind(term: Term) -> str:
    if term.op in ("le", "lt") and not is_scalar(term.args[0]):
        return "matrix order"
    if term.op == "pow" and not is_scalar(term):
        exponent = term.args[1]
        is_natural = exponent.sort == INTEGER and exponent.value is not None and exponent.value >= 0
        return "mul" if is_natural and not isinstance(term.sort, Operator) else "matrix pow"
    return term.op


def whole_numbers(*terms: Term) -> list[Term]:
    return [equal(term, Term("floor", [term])) for term in terms if term.sort != INTEGER]


def _sizes(*terms: Term, least: int = 0) -> list[Term]:
    return [*whole_numbers(*terms), *(term >= least for term in terms)]


def _for_each(binder_args: Iterable[Term], needed: list[Term]) -> list[Term]:
    return [Term("all", [both(needed), *binder_args])] if needed else []


@defined_when("variable", "random", "index", "number", "pi", "e", whole=True)
@defined_when("add", "sub", "neg", "mul", "min", "max")
@defined_when("le", "lt", "eq", "ne", "not", "listed", "stack")
@defined_when("transpose", "tr", "det", "norm", "opnorm", "inner", "diag", "pinv", "rank", "expm", "apply")
def _always(term: Term) -> list[Term]:
    return []


@defined_when("div", "mod")
def _quotient(term: Term) -> list[Term]:
    return [unequal(term.args[1], ZERO)]


@defined_when(*REAL_FUNCTIONS)
def _real_function(term: Term) -> list[Term]:
    return REAL_FUNCTIONS[term.op].defined_on.conditions(term.args[0])


@defined_when("pow")
def _power(term: Term) -> list[Term]:
    base, exponent = term.args
    no_pole = [] if (exponent.value or -1) > 0 else [unequal(base, ZERO) | (exponent >= 0)]
    return no_pole if exponent.sort == INTEGER else [base >= 0, *no_pole]


@defined_when("factorial", "binomial")
def _counting(term: Term) -> list[Term]:
    return [*whole_numbers(*term.args), term.args[0] >= 0]


@defined_when("I", "zeros")
def _constant_matrix(term: Term) -> list[Term]:
    return _sizes(*term.args)


@defined_when("and", "or", whole=True)
def _connective(term: Term) -> list[Term]:
    needed = []
    for position, part in enumerate(term.args):
        reached = [before if term.op == "and" else negation(before) for before in term.args[:position]]
        needed += [implies(reached, condition) for condition in conditions(part)]
    return needed


@defined_when("if", whole=True)
def _conditional(term: Term) -> list[Term]:
    test, then, otherwise = term.args
    branches = ((test, then), (negation(test), otherwise))
    return conditions(test) + [implies([taken], c) for taken, branch in branches for c in conditions(branch)]


@defined_when("sum", "prod", "minimum", "maximum", "all", "any", "tabulate", whole=True)
def _binder(term: Term) -> list[Term]:
    body, _, start, stop = term.args
    # An empty sum of matrices still has a shape.
    shape = (body.sort.rows, body.sort.cols) if isinstance(body.sort, Matrix) else ()
    ends = [*conditions(start, stop, *shape), *whole_numbers(start, stop), *_sizes(*shape)]
    ends += [start < stop] if term.op in ("minimum", "maximum") else []
    ends += [start <= stop] if term.op == "tabulate" else []
    return ends + _for_each(term.args[1:], conditions(body))


@defined_when("forall", whole=True)
def _over_domain(term: Term) -> list[Term]:
    body, variable, domain = term.args
    # A recurrence is shown to have values once, under assumptions that need not hold of each member.
    if any(part.op == "system" and variable in part.free for part in body.walk()):
        raise Unprovable("a recurrence that depends on a quantified variable")
    inside = conditions(body)
    return domain_conditions(domain) + ([for_every(variable, both(inside))] if inside else [])


@defined_when("item", whole=True)
def _item(term: Term) -> list[Term]:
    owner, key = term.args
    in_range = [*whole_numbers(key), *within(key, *extent(owner))]
    if owner.op != "tabulate":
        return [*conditions(owner, key), *in_range]
    body, index, *ends = owner.args  # only the entry that is used is computed
    return [
        *conditions(key, *ends),
        *whole_numbers(*ends),
        *in_range,
        *conditions(substitute(body, {index: key})),
    ]


@defined_when("entry")
def _entry(term: Term) -> list[Term]:
    matrix, *keys = term.args
    in_range = (bound for axis, key in enumerate(keys) for bound in within(key, *extent(matrix, axis)))
    return [*whole_numbers(*keys), *in_range]


@defined_when("member", whole=True)
def _member(term: Term) -> list[Term]:
    """That the clauses have values is shown once for a whole statement, from `system_conditions`."""
    if not (equations := equations_for(term)):
        raise Unprovable("a recurrence of this form")
    system, *keys = term.args
    covered = [each.covers(*keys) for each in equations]
    if len(keys) == 1 == sum(len(each.clause.ranges) for each in equations):
        start, stop = family_extent(system, term.name)
        if start.op != "min" and stop.op != "max":  # the clauses join up to one range
            covered = [both(within(keys[0], start, stop))]
    return [*conditions(*keys), joined("or", covered)]


def system_conditions(system: Term) -> list[Term]:
    """What makes every member of a recurrence defined, by induction on its subscripts."""
    if any(symbol.op == "index" for symbol in system.free):  # each value of it would give a new recurrence
        raise Unprovable("a recurrence that depends on an index")
    equations = layout(system)
    clauses = [equation.clause for equation in equations]
    places = [part for clause in clauses for ends in clause.ranges or [clause.target] for part in ends]
    needed = conditions(*places, *(key for clause in clauses for key in clause.target))
    for equation in equations:
        inside = conditions(equation.value)
        for index_range in reversed(equation.clause.ranges):
            inside = _for_each(index_range, inside)
        needed += inside
    return needed


def domain_conditions(domain: Term) -> list[Term]:
    if domain.op in ("real", "int"):
        return conditions(*(end for end in domain.args if not is_infinite(end)))
    if domain.op == "list":
        each, *ends = domain.args
        return [*conditions(*ends), *whole_numbers(*ends), *domain_conditions(each)]
    if domain.op in MATRIX_DOMAINS:
        return [*conditions(*domain.args), *_sizes(*domain.args)]
    raise Unprovable(domain.op)
