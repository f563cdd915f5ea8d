"""A lemma: an elementary fact that proofs may cite, written as a claim so that the search can attack it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from boundcheck.claims.claim import Claim
from boundcheck.claims.statement import Statement
from boundcheck.language.claims import claim
from boundcheck.terms.logic import bounds, implies
from boundcheck.terms.parts import replaced
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term


@dataclass(frozen=True, eq=False)
class Lemma:
    name: str
    show: str
    vars: Mapping[str, str]
    assume: Sequence[str] = ()
    random: Mapping[str, str] = field(default_factory=dict)
    let: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def claim(self) -> Claim:
        return claim(
            self.name, self.show, vars=self.vars, assume=list(self.assume), random=self.random, let=self.let
        )

    def __call__(self, *values: Term) -> "Instance":
        """A lemma about numbers, at one value for each of its variables."""
        return _instance(self, values)


@dataclass(frozen=True)
class Instance:
    """A lemma at particular terms. Its hypotheses are part of the statement, which is thus always true."""

    lemma: Lemma
    values: tuple[Term, ...]
    statement: Term

    @cached_property
    def label(self) -> str:
        return f"{self.lemma.name}({', '.join(map(str, self.values))})"


@lru_cache(maxsize=20_000)
def _instance(lemma: Lemma, values: tuple[Term, ...]) -> Instance:
    written = lemma.claim.default
    assert isinstance(written, Statement), written
    statement = written.expanded
    pairs = dict(zip(statement.variables, values, strict=True))
    assert all(value.sort == INTEGER for variable, value in pairs.items() if variable.sort == INTEGER)
    hypotheses = [bound for variable in pairs for bound in bounds(variable, variable.args[0])]
    general = implies([*hypotheses, *statement.assumptions], statement.conclusion)
    return Instance(lemma, values, replaced(general, pairs))
