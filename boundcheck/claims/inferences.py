"""The statement that a claim follows from its premises."""

from collections.abc import Iterator, Sequence
from itertools import count

from boundcheck.claims.claim import Reading
from boundcheck.claims.emptiness import conditions_for_members
from boundcheck.claims.free_values import recurrences_in, with_free_values
from boundcheck.claims.statement import Inexpressible, Malformed, Statement, in_dependency_order
from boundcheck.operations.membership import membership
from boundcheck.operations.preconditions import preconditions
from boundcheck.terms.binders import index
from boundcheck.terms.build import joined
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import SYMBOLS, Term


def inference(statement: Statement, premises: list[Reading]) -> tuple[Statement, tuple[Reading, ...]]:
    """A premise does not say what its constants are, so the inference must hold for all of their values."""
    given: list[Term] = []
    known = []
    for other, reading in premises:
        if isinstance(premise := other.readings[reading], Malformed):
            raise Inexpressible(f"the premise '{other.id}' is ill-posed")
        apart, constants = _with_own_constants(premise, statement, given)
        given += constants
        known.append(_as_assumption(other.id, apart, statement))
    lemmas = tuple(reading for reading, fact in zip(premises, known, strict=True) if fact is None)
    facts = [part for part in (*statement.assumptions, *known) if part is not None]
    names = [
        family.name for system in recurrences_in(*facts, statement.conclusion) for family in system.bound
    ]
    if twice := _repeated(names):
        raise Inexpressible(f"the claim and its premises define '{twice}' by different recurrences")
    *freed, conclusion = with_free_values([*facts, statement.conclusion])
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
        raise Inexpressible(f"the claim and its premises mean different things by '{twice}'")
    given = [symbol for symbol in variables if symbol in given] if statement.constants else []
    inferred = Statement(tuple(variables), tuple(assumptions), conclusion, statement.constants, tuple(given))
    return inferred, lemmas


def premise_constants(statement: Statement, premises: list[Reading]) -> Iterator[dict[str, str]]:
    """For each premise, the names that its constants have in the inference."""
    given: list[Term] = []
    for other, reading in premises:
        if isinstance(premise := other.readings[reading], Statement):
            _, renamed = _with_own_constants(premise, statement, given)
            given += renamed
            own = sorted(premise.constants, key=lambda constant: constant.depth)
            yield {old.name: new.name for old, new in zip(own, renamed, strict=True)}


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
                    raise Inexpressible(f"the shape of {symbol} depends on an unnamed constant")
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
    systems = recurrences_in(fact)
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
            raise Inexpressible(
                f"the premise '{name}' is about every {symbol}, which no witness can be checked against"
            )
    return fact


def _for_all(symbol: Term, fact: Term) -> Term:
    first, last = integer_ends(symbol.args[0])
    counter = fresh(index(symbol.name), fact.free - {symbol})
    return Term("all", [substitute(fact, {symbol: counter}), counter, first, tidy(last + 1)])
