"""Conditions under which a failing draft holds. They are only reported: one may hide a real slip."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from boundcheck.certify.examination import examine
from boundcheck.certify.outcomes import Holds
from boundcheck.claims.claim import Claim
from boundcheck.claims.points import Witness, as_point
from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Statement, in_dependency_order
from boundcheck.language.claims import expression
from boundcheck.support.meter import Meter
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_MAX_SEARCHES = 6  # with the cited claims, and again without
_MAX_CONDITIONS = 3
_MAX_CHOICES = 3000
_BOUNDS = (("min", "> 0"), ("max", "<= 1"), ("max", "< 1"), ("min", ">= 1"))


@dataclass(frozen=True)
class _Condition:
    text: str
    variable: Term
    test: Term
    narrower: Term | None = None  # a variable to put in its place, where the search could not meet the test


def holds_if(
    claim: Claim, statement: Statement, failure: Finding, search: Callable[[Statement], Finding]
) -> tuple[str, ...]:
    """Narrower domains are tried first, and then the claims that it cites. Nothing, if neither helps."""
    symbols = [symbol for symbol in statement.variables if symbol.name not in claim.opaque]
    conditions = [condition for symbol in symbols for condition in _conditions(symbol)]
    if found := _fewest(statement, conditions, failure, search):
        return found
    assumed, names = _with_cited(statement, claim.used)
    if not names:
        return ()
    cited = tuple(f"{name} is assumed" for name in names)
    if (finding := search(assumed)).verdict.stands:
        return cited
    found = _fewest(assumed, conditions, finding, search)
    return (*cited, *found) if found else ()


def _conditions(symbol: Term) -> Iterator[_Condition]:
    (domain,), name = symbol.args, symbol.name
    is_square = domain.op == "sym" or (domain.op == "matrix" and len(set(domain.args)) == 1)
    if is_square:
        test = expression(f"{name} == {name}.T and {name} >= 0", symbol)
        psd = Term("variable", [Term("psd", domain.args[:1])], name)
        yield _Condition(f"{name} is positive semidefinite", symbol, test, psd)
    elif domain.op in ("real", "int"):
        for _, bound in _BOUNDS if domain.op == "real" else _BOUNDS[-1:]:
            yield _Condition(f"{name} {bound}", symbol, expression(f"{name} {bound}", symbol))
    elif domain.op == "list" and domain.args[0].op == "real":
        for extreme, bound in _BOUNDS:
            test = expression(f"all({name}_ {bound} for {name}_ in {name})", symbol)
            yield _Condition(f"{extreme}({name}) {bound}", symbol, test)


def _fewest(
    statement: Statement,
    conditions: Sequence[_Condition],
    failure: Finding,
    search: Callable[[Statement], Finding],
) -> tuple[str, ...]:
    """Only a choice of conditions that rules out every witness so far is worth a search."""
    broken: list[set[_Condition]] = []
    for _ in range(_MAX_SEARCHES):
        if failure.witness is None:
            break
        broken.append({each for each in conditions if not _is_met(each, failure.witness)})
        useful = [each for each in conditions if any(each in those for those in broken)]
        choices = (choice for count in range(_MAX_CONDITIONS) for choice in combinations(useful, count + 1))
        fitting = (
            c
            for c in islice(choices, _MAX_CHOICES)
            if _is_wide(c) and not any(map(set(c).isdisjoint, broken))
        )
        if (choice := next(fitting, None)) is None:
            break
        failure = search(_narrowed(statement, choice))
        if failure.verdict.stands:
            return tuple(condition.text for condition in choice)
    return ()


def _is_met(condition: _Condition, witness: Witness) -> bool:
    variables = in_dependency_order([condition.variable])
    point = as_point(witness, variables)
    return isinstance(examine(Statement(variables, (), condition.test), point, Meter()), Holds)


def _is_wide(choice: Sequence[_Condition]) -> bool:
    """Some numbers at least 1 and others at most 1 would order them, and so excuse almost any bound."""
    reals = [each.text for each in choice if each.variable.sort != INTEGER]
    return not (any(text.endswith(">= 1") for text in reals) and any("<" in text for text in reals))


def _narrowed(statement: Statement, choice: Sequence[_Condition]) -> Statement:
    tests = [each.test for each in choice if each.narrower is None]
    narrower = {each.variable: each.narrower for each in choice if each.narrower is not None}
    variables, assumptions = (
        tuple(substitute(part, narrower) for part in parts)
        for parts in (statement.variables, (*tests, *statement.assumptions))
    )
    conclusion = substitute(statement.conclusion, narrower)
    return replace(statement, variables=variables, assumptions=assumptions, conclusion=conclusion)


def _with_cited(statement: Statement, cited: Mapping[str, Statement]) -> tuple[Statement, list[str]]:
    """With the conclusions of those cited claims that share a variable with it, and agree on all of them."""
    names = []
    for name, other in cited.items():
        variables = in_dependency_order([*statement.variables, *other.variables])
        taken = [symbol.name for symbol in (*variables, *statement.constants)]
        is_related = not other.conclusion.free.isdisjoint(statement.variables)
        if is_related and len(set(taken)) == len(taken) and not other.constants:
            assumptions = (*statement.assumptions, other.conclusion)
            statement = replace(statement, variables=variables, assumptions=assumptions)
            names.append(name)
    return statement, names
