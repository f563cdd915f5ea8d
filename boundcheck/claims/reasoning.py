"""Claims about a proof's reasoning: does a step follow from its premises, and does its induction work?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Literal
from weakref import WeakKeyDictionary

from boundcheck.claims.claim import Claim, Reading
from boundcheck.claims.free_values import recurrences_in
from boundcheck.claims.inductions import base_and_step
from boundcheck.claims.inferences import inference
from boundcheck.claims.statement import Inexpressible, Malformed, Statement
from boundcheck.terms.sorts import ShapeError
from boundcheck.terms.term import is_random

_MOST_COMBINATIONS = 64  # of the premises' readings, for one reading of a claim
Role = Literal["inference", "base", "step"]
_REASONING: WeakKeyDictionary[Claim, tuple[Claim, ...]] = WeakKeyDictionary()


def reasoning_of(claim: Claim) -> tuple[Claim, ...]:
    """The claims about a linked claim's reasoning. They are the same each time, so each is checked once."""
    if claim not in _REASONING:
        found = list(reasoning_claims(claim, [claim.linked[name] for name in claim.follows_from]))
        if claim.follows_from and claim.induction:  # the induction is then the way to show the inference
            inferred, *cases = found
            found[0] = replace(inferred, linked={**inferred.linked, **{each.id: each for each in cases}})
        _REASONING[claim] = tuple(found)
    return _REASONING[claim]


def establishing(claim: Claim) -> tuple[Claim, ...]:
    """Those from which it follows, given any premises: its inference, or else its base and step."""
    if claim.at or not claim.provable or not claim.linked.keys() >= set(claim.follows_from):
        return ()
    if claim.role != "statement":
        return tuple(other for name, other in claim.linked.items() if name not in claim.cited)
    return reasoning_of(claim)[:1] if claim.follows_from else reasoning_of(claim)


def reasoning_claims(claim: Claim, premises: Sequence[Claim]) -> Iterator[Claim]:
    roles: list[Role] = ["inference"] if premises else []
    roles += ["base", "step"] if claim.induction else []
    if not roles:
        return
    involved = (claim, *premises)
    statements = [s for c in involved for s in c.readings.values() if isinstance(s, Statement)]
    # Freed values have two outcomes at most, so for random ones this tests a special case.
    systems = recurrences_in(*(part for statement in statements for part in statement.parts))
    combined, base = dict(combinations(claim, premises)), None
    for role in roles:
        readings, relies_on, lemmas = {}, {}, {}
        for name, (own, taken) in combined.items():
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
            by=claim.by,
            citations={name: claim.citations.get(own, ()) for name, (own, _) in combined.items()},
            linked={name: other for name, other in claim.linked.items() if name in claim.cited},
            place=claim.place,
            draft=any(each.draft for each in involved),
            guessed={name: why for each in involved for name, why in each.guessed.items()},
            guesses=tuple(dict.fromkeys(guess for each in involved for guess in each.guesses)),
            opaque={name: latex for each in involved for name, latex in each.opaque.items()},
        )
        base = check if role == "base" else None
        yield check


def combinations(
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
            raise Inexpressible(f"its premises can be read in more than {_MOST_COMBINATIONS} ways")
        if premises:
            statement, lemmas = inference(statement, premises)
        if role == "inference":
            return statement, lemmas
        base, step = base_and_step(statement, str(claim.induction))
        return base if role == "base" else step, lemmas
    except (Inexpressible, ShapeError) as problem:
        return Malformed(str(problem), str(statement.conclusion), ill_posed=False), ()
