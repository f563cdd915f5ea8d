"""Claims about a proof's reasoning: does a step follow from its premises, and does its induction work?

The recurrences' values become free variables, so that only the premises say anything about them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal

from boundcheck.claims.claim import Claim
from boundcheck.claims.statement import Malformed, Statement, in_dependency_order
from boundcheck.symbolic.binders import index
from boundcheck.symbolic.build import joined
from boundcheck.symbolic.domains import everything, integer_ends, is_infinite
from boundcheck.symbolic.families import family_extent, family_named
from boundcheck.symbolic.preconditions import preconditions
from boundcheck.symbolic.rewriting import fresh, rewrite, substitute, unfold
from boundcheck.symbolic.sizes import tidy
from boundcheck.symbolic.sorts import INTEGER, ShapeError
from boundcheck.symbolic.term import Term


class _Inexpressible(Exception):
    pass


def reasoning_claims(claim: Claim, premises: Sequence[Claim]) -> Iterator[Claim]:
    roles: list[Literal["inference", "base", "step"]] = ["inference"] if premises else []
    roles += ["base", "step"] if claim.induction else []
    for role in roles:
        readings = {name: _reading(claim, name, premises, role) for name in claim.readings}
        statements = [s for c in (claim, *premises) for s in c.readings.values() if isinstance(s, Statement)]
        # Freed values are not random, so for random ones this tests a special case.
        systems = _recurrences(*(part for statement in statements for part in statement.parts))
        is_random = any(symbol.op == "random" for system in systems for symbol in system.free)
        provable = not (premises and is_random)
        yield Claim(
            f"{claim.id}/{role}",
            readings,
            claim.source,
            uses=claim.follows_from,
            role=role,
            expect=claim.expect if claim.expect and claim.expect.fails else None,
            provable=provable,
        )


def _reading(claim: Claim, name: str, premises: Sequence[Claim], role: str) -> Statement | Malformed:
    statement = claim.readings[name]
    if isinstance(statement, Malformed):
        return statement
    try:
        if premises:
            statement = _inference(statement, [(p.id, p.readings.get(name, p.default)) for p in premises])
        if role == "inference":
            return statement
        base, step = _induction(statement, str(claim.induction))
        return base if role == "base" else step
    except (_Inexpressible, ShapeError) as problem:
        return Malformed(str(problem), str(statement.conclusion), ill_posed=False)


def _inference(statement: Statement, premises: list[tuple[str, Statement | Malformed]]) -> Statement:
    known = [_as_assumption(name, premise, statement) for name, premise in premises]
    facts = [part for part in (*statement.assumptions, *known) if part is not None]
    names = [family.name for system in _recurrences(*facts, statement.conclusion) for family in system.bound]
    for name in (name for name in sorted(names) if names.count(name) > 1):
        raise _Inexpressible(f"the claim and its premises define '{name}' by different recurrences")
    conclusion, freed = _freed(statement.conclusion), [_freed(fact) for fact in facts]
    free_values = {s for fact in freed for s in fact.free if s.op == "variable" and s.name in names}
    # A premise that is undefined at some free values is not met there.
    assumptions = list(
        dict.fromkeys(part for fact in freed for part in (*preconditions(fact, free_values), fact))
    )
    used = sorted(
        {s for part in (*assumptions, conclusion) for s in part.free if s.op == "variable"}, key=str
    )
    variables = [
        s for s in in_dependency_order([*statement.variables, *used]) if s not in statement.constants
    ]
    return Statement(tuple(variables), tuple(assumptions), conclusion, statement.constants)


def _as_assumption(name: str, premise: Statement | Malformed, within: Statement) -> Term | None:
    """What a premise says about the variables of another statement, or None for a lemma that stands apart."""
    if isinstance(premise, Malformed):
        raise _Inexpressible(f"the premise '{name}' is ill-posed")
    guards = [~part for part in premise.assumptions if part not in within.assumptions]
    fact = joined("or", [*guards, premise.conclusion])
    systems = _recurrences(fact)
    settings = {s for owner in (*systems, *within.assumptions) for s in owner.free}
    settings.update(s for symbol in (*premise.variables, *within.variables) for s in symbol.args[0].free)
    for symbol in (s for s in reversed(premise.variables) if s in fact.free):
        is_shared = symbol in within.variables
        if (
            symbol.sort == INTEGER
            and not any(map(is_infinite, symbol.args[0].args))
            and not (is_shared and symbol in settings)
        ):
            fact = _for_all(symbol, fact)
        elif not is_shared and not systems:
            return None
        elif not is_shared or (systems and symbol not in settings | within.conclusion.free):
            raise _Inexpressible(
                f"the premise '{name}' is about every {symbol}, which no witness can be checked against"
            )
    if not fact.free.isdisjoint(set(premise.constants) - set(within.constants)):
        raise _Inexpressible(f"the premise '{name}' has a constant that this claim does not share")
    return fact


def _for_all(symbol: Term, fact: Term) -> Term:
    first, last = integer_ends(symbol.args[0])
    counter = fresh(index(symbol.name), fact.free - {symbol})
    return Term("all", [substitute(fact, {symbol: counter}), counter, first, tidy(last + 1)])


def _is_recursive(system: Term) -> bool:
    """A family given by formulas alone, in pieces or with two indices, is a definition like any other."""
    return not system.args[0].free.isdisjoint(system.bound)


def _recurrences(*terms: Term) -> set[Term]:
    return {part for term in terms for part in term.walk() if part.op == "system" and _is_recursive(part)}


def _freed(term: Term) -> Term:
    def free(part: Term) -> Term:
        if part.op != "member" or not _is_recursive(part.args[0]):
            return part
        system, *keys = part.args
        domain = everything(family_named(system, part.name).sort)
        for axis in reversed(range(len(keys))):
            domain = Term("list", [domain, *family_extent(system, part.name, axis)])
        return reduce(
            lambda owner, key: Term("item", [owner, key]), keys, Term("variable", [domain], part.name)
        )

    return rewrite(term, free)


def _instance(body: Term, counter: Term, value: Term) -> Term:
    """The body at one index, with its subscripts as a person would write them: x[t], not x[t - 1 + 1]."""
    keys = [key for part in body.walk() if part.op in ("item", "entry", "member") for key in part.args[1:]]
    tidied = {key: tidy(substitute(key, {counter: value})) for key in keys if counter in key.free}
    return substitute(body, {counter: value} | tidied)


def _induction(statement: Statement, name: str) -> tuple[Statement, Statement]:
    """The conclusion at the first index; and at any later one, given the conclusion just before it."""
    conclusion = unfold(statement.conclusion)
    if conclusion.op != "all" or conclusion.args[1].name != name:
        raise _Inexpressible(
            f"an induction on {name} needs a conclusion of the form all(... for {name} in ...)"
        )
    body, counter, start, stop = conclusion.args
    base = replace(
        statement,
        assumptions=(*statement.assumptions, start < stop),
        conclusion=_instance(body, counter, start),
    )
    if statement.constants:  # checked apart, the base and the step could each choose their own
        carried = joined("or", [~_instance(body, counter, counter - 1), body])
        steps = Term("all", [carried, counter, tidy(start + 1), stop])
        return base, replace(base, conclusion=joined("and", [base.conclusion, steps]))
    at = fresh(
        Term("variable", [Term("int", [tidy(start + 1), tidy(stop - 1)], "[]")], name), statement.variables
    )
    step = replace(
        statement,
        variables=(*statement.variables, at),
        assumptions=(*statement.assumptions, _instance(body, counter, at - 1)),
        conclusion=substitute(body, {counter: at}),
    )
    return base, step
