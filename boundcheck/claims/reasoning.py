"""Claims about a proof's reasoning: does a step follow from its premises, and does its induction work?

The recurrences' values become free variables, so that only the premises say anything about them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import count, islice, product
from typing import Literal

from boundcheck.claims.claim import Claim, Reading
from boundcheck.claims.emptiness import conditions_for_members
from boundcheck.claims.statement import Malformed, Statement, in_dependency_order
from boundcheck.operations.membership import membership
from boundcheck.operations.preconditions import preconditions
from boundcheck.terms.binders import index
from boundcheck.terms.build import build, joined
from boundcheck.terms.domains import everything, is_infinite
from boundcheck.terms.families import family_extent, family_named
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.means import average
from boundcheck.terms.rewriting import fresh, rewrite, substitute, unfold
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, ShapeError
from boundcheck.terms.term import SYMBOLS, Term, is_random, number, randoms

_MOST_COMBINATIONS = 64  # of the premises' readings, for one reading of a claim
_MEANS = ("P", "E")
Role = Literal["inference", "base", "step"]


class _Inexpressible(Exception):
    pass


def reasoning_claims(claim: Claim, premises: Sequence[Claim]) -> Iterator[Claim]:
    roles: list[Role] = ["inference"] if premises else []
    roles += ["base", "step"] if claim.induction else []
    if not roles:
        return
    statements = [s for c in (claim, *premises) for s in c.readings.values() if isinstance(s, Statement)]
    # Freed values have two outcomes at most, so for random ones this tests a special case.
    systems = _recurrences(*(part for statement in statements for part in statement.parts))
    combinations, base = dict(_combinations(claim, premises)), None
    for role in roles:
        readings, relies_on, lemmas = {}, {}, {}
        for name, (own, taken) in combinations.items():
            readings[name], lemmas[name] = _reading(claim, own, taken, role)
            relied = [*(taken or ()), (base, name)] if base else taken or []
            relies_on[name] = tuple((other, read) for other, read in relied if len(other.readings) > 1)
        check = Claim(
            f"{claim.id}/{role}",
            readings,
            claim.source,
            uses=claim.follows_from,
            role=role,
            expect=claim.expect if claim.expect and claim.expect.fails else None,
            provable=not (premises and any(map(is_random, systems))),
            relies_on=relies_on,
            lemmas=lemmas,
        )
        base = check if role == "base" else None
        yield check


def _combinations(
    claim: Claim, premises: Sequence[Claim]
) -> Iterator[tuple[str, tuple[str, list[Reading] | None]]]:
    """By name: a reading of the claim, with one of each premise, or None where there are too many ways.

    Readings that share a name go together.
    """
    for own in claim.readings:
        choices = []
        for premise in premises:
            names = list(premise.readings)
            if own in names:
                names = [own, *(name for name in names if name not in claim.readings)]
            choices.append([(premise, name) for name in names])
        first, *others = islice(product(*choices), _MOST_COMBINATIONS + 1)
        yield own, (own, list(first))
        for taken in others[: _MOST_COMBINATIONS - 1]:
            changed = (f"{p.id} read as '{name}'" for p, name in taken if (p, name) not in first)
            yield f"{own}, with {' and '.join(changed)}", (own, list(taken))
        if len(others) == _MOST_COMBINATIONS:
            yield f"{own}, with the premises read otherwise", (own, None)


def _reading(
    claim: Claim, name: str, premises: list[Reading] | None, role: Role
) -> tuple[Statement | Malformed, tuple[Reading, ...]]:
    """The statement, and the premises that stand apart from it."""
    statement, lemmas = claim.readings[name], tuple[Reading, ...]()
    if isinstance(statement, Malformed):
        return statement, ()
    try:
        if premises is None:
            raise _Inexpressible(f"its premises can be read in more than {_MOST_COMBINATIONS} ways")
        if premises:
            statement, lemmas = _inference(statement, premises)
        if role == "inference":
            return statement, lemmas
        base, step = _induction(statement, str(claim.induction))
        return base if role == "base" else step, lemmas
    except (_Inexpressible, ShapeError) as problem:
        return Malformed(str(problem), str(statement.conclusion), ill_posed=False), ()


def _inference(statement: Statement, premises: list[Reading]) -> tuple[Statement, tuple[Reading, ...]]:
    """A premise does not say what its constants are, so the inference must hold for all of their values."""
    given: list[Term] = []
    known = []
    for other, reading in premises:
        if isinstance(premise := other.readings[reading], Malformed):
            raise _Inexpressible(f"the premise '{other.id}' is ill-posed")
        apart, constants = _with_own_constants(premise, statement, given)
        given += constants
        known.append(_as_assumption(other.id, apart, statement))
    lemmas = tuple(reading for reading, fact in zip(premises, known, strict=True) if fact is None)
    facts = [part for part in (*statement.assumptions, *known) if part is not None]
    names = [family.name for system in _recurrences(*facts, statement.conclusion) for family in system.bound]
    if twice := _repeated(names):
        raise _Inexpressible(f"the claim and its premises define '{twice}' by different recurrences")
    *freed, conclusion = _with_free_values([*facts, statement.conclusion])
    free_values = {s for fact in freed for s in fact.free if s.op == "variable" and s.name in names}
    # A premise that is undefined at some free values is not met there.
    loose = free_values.union(given)
    assumptions = list(dict.fromkeys(part for fact in freed for part in (*preconditions(fact, loose), fact)))
    used = sorted(
        {s for part in (*assumptions, conclusion) for s in part.free if s.op == "variable"}, key=str
    )
    variables = [
        s for s in in_dependency_order([*statement.variables, *used]) if s not in statement.constants
    ]
    if twice := _repeated([symbol.name for symbol in (*variables, *statement.constants)]):
        raise _Inexpressible(f"the claim and its premises mean different things by '{twice}'")
    given = [symbol for symbol in variables if symbol in given] if statement.constants else []
    return Statement(
        tuple(variables), tuple(assumptions), conclusion, statement.constants, tuple(given)
    ), lemmas


def _repeated(names: list[str]) -> str | None:
    return min((name for name in names if names.count(name) > 1), default=None)


def _with_own_constants(
    premise: Statement, within: Statement, others: Sequence[Term]
) -> tuple[Statement, tuple[Term, ...]]:
    """The premise with constants that nothing else uses, as each claim has its own even from one context.

    A shared variable whose domain mentions one stays shared, and the premise assumes that domain.
    """
    if not premise.constants:
        return premise, ()
    taken = {part.name for part in (*within.walk(), *others) if part.op in (*SYMBOLS, "define")}
    own = {part.name for part in premise.walk() if part.op in (*SYMBOLS, "define")}
    renamed: dict[Term, Term] = {}
    for constant in sorted(premise.constants, key=lambda constant: constant.depth):
        numbered = (f"{constant.name}_{k}" for k in count(1))
        name = (
            constant.name if constant.name not in taken else next(n for n in numbered if n not in taken | own)
        )
        renamed[constant] = Term("variable", [substitute(constant.args[0], renamed)], name)
        taken.add(name)
    constants, domains = tuple(renamed.values()), []
    for symbol in premise.variables:
        if symbol in within.variables:
            renamed[symbol] = symbol
            if (domain := substitute(symbol.args[0], renamed)) != symbol.args[0]:
                if domain.sort != symbol.args[0].sort:
                    raise _Inexpressible(f"the shape of {symbol} depends on an unnamed constant")
                domains += membership(symbol, domain)
    variables, assumptions = (
        tuple(substitute(part, renamed) for part in parts)
        for parts in (premise.variables, premise.assumptions)
    )
    conclusion, declared = substitute(premise.conclusion, renamed), (*constants, *premise.constants)
    return Statement(variables, (*domains, *assumptions), conclusion, declared), constants


def _as_assumption(name: str, premise: Statement, within: Statement) -> Term | None:
    """What a premise says about the variables of another statement, or None for a lemma that stands apart."""
    # The same words may be about a variable of the premise and a constant of the claim.
    own = set(premise.variables).difference(within.variables)
    guards = [~part for part in premise.assumptions if part not in within.assumptions or part.free & own]
    fact = joined("or", [*guards, premise.conclusion])
    systems = _recurrences(fact)
    in_systems = {symbol for system in systems for symbol in system.free}
    settings = in_systems.union(*(part.free for part in within.assumptions))
    settings.update(s for symbol in (*premise.variables, *within.variables) for s in symbol.args[0].free)
    for symbol in reversed(premise.variables):
        is_shared = symbol in within.variables
        is_bounded = symbol.sort == INTEGER and not any(map(is_infinite, symbol.args[0].args))
        if symbol not in fact.free:
            # Where one of its own variables has no value, a premise says nothing.
            needed = [] if is_shared else conditions_for_members(symbol.args[0])
            fact = joined("or", [*(~condition for condition in needed), fact])
        elif is_bounded and not (symbol in settings if is_shared else symbol in in_systems):
            fact = _for_all(symbol, fact)
        elif not is_shared and not systems:
            return None
        elif not is_shared or (systems and symbol not in settings | within.conclusion.free):
            raise _Inexpressible(
                f"the premise '{name}' is about every {symbol}, which no witness can be checked against"
            )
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


def _with_free_values(parts: list[Term]) -> list[Term]:
    """Random members take one of two free values, since with one, E(w^2) would pass for E(w)^2.

    That needs means that average the recurrences and nothing else. Otherwise each member has one value.
    """
    fixed = [_freed(part) for part in parts]
    terms = [term for part in parts for term in part.walk()]
    has_other_draws = any(is_random(t.args[0]) for part in fixed for t in part.walk() if t.op in _MEANS)
    if has_other_draws or any(is_random(term) for term in terms if term.op in _MEANS):
        return fixed
    symbols = [term for term in terms if term.op in (*SYMBOLS, "define")]
    coin = fresh(Term("random", [Term("binomial_law", [number(1), number(1) / 2])], "coin"), symbols)
    tossed = [_freed(part, coin) for part in parts]
    return fixed if any(map(is_random, tossed)) else tossed


def _freed(term: Term, coin: Term | None = None) -> Term:
    def free(part: Term) -> Term:
        if part.op in _MEANS and coin in randoms(part.args[0]):
            return average(part.op, part.args[0])
        if part.op != "member" or not _is_recursive(part.args[0]):
            return part
        if coin is None or not is_random(part.args[0]):
            return _free_value(part, part.name)
        heads, tails = _free_value(part, part.name), _free_value(part, f"{part.name}'")
        return build("if", build("eq", coin, 1), heads, tails)

    return rewrite(term, free)


def _free_value(member: Term, name: str) -> Term:
    system, *keys = member.args
    domain = everything(family_named(system, member.name).sort)
    for axis in reversed(range(len(keys))):
        domain = Term("list", [domain, *family_extent(system, member.name, axis)])
    return reduce(lambda owner, key: Term("item", [owner, key]), keys, Term("variable", [domain], name))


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
