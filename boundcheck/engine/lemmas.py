"""What a claim's proof may use, and what the kernel makes of a proof that does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from boundcheck.claims.citations import Citation
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import ProvedLemma
from boundcheck.engine.replaying import as_lemma, replayed
from boundcheck.kernel.theorem import Theorem
from boundcheck.support.errors import InputError
from boundcheck.terms.guards import Range
from boundcheck.terms.rewriting import expand, unprovided
from boundcheck.terms.term import Term

_MOST_READINGS = 4  # of one lemma


@dataclass(frozen=True, eq=False)
class Usable:
    """One reading of a claim, with the values that a citation gives."""

    id: str
    statement: Statement  # expanded, and with the values of its proof in place of any constants
    values: Mapping[Term, Term] = field(default_factory=dict)
    ranges: tuple[Range, ...] = ()
    theorem: Theorem | None = None
    evidence: tuple[ProvedLemma, ...] = ()  # its proof last, after those of all that it uses


def with_lemmas_first(claims: Iterable[Claim]) -> list[Claim]:
    """The claims and all that their proofs may use, each after its own lemmas."""
    graph, waiting = dict[Claim, list[Claim]](), list(claims)
    while waiting:
        if (claim := waiting.pop()) not in graph:
            if unknown := [name for name in claim.cited if name not in claim.linked]:
                remedy = "give the claim itself, or put both in a Paper and check the one in its `claims`"
                raise InputError(f"claim '{claim.id}', by: no claim has the id '{unknown[0]}'; {remedy}")
            graph[claim] = list(claim.linked.values())
            waiting += graph[claim]
    return list(TopologicalSorter(graph).static_order())


def usable(claim: Claim, reading: str, results: Mapping[str, Result]) -> list[Usable]:
    """Raises `ProofError` if a result that is called proved does not replay."""
    return [
        each
        for citation in claim.citations.get(reading, ())
        for each in _readings(citation, results[citation.id], reading)
    ]


def _readings(citation: Citation, result: Result, own: str) -> Iterator[Usable]:
    """Those that are proved, or else the most favourable. One named like the claim's own comes first."""
    names = [name for name, finding in result.findings.items() if finding.verdict == result.verdict]
    for name in sorted(names, key=lambda name: name != own)[:_MOST_READINGS]:
        statement, finding = result.claim.readings[name], result.findings[name]
        if not isinstance(statement, Statement):
            continue
        theorem, evidence = None, tuple[ProvedLemma, ...]()
        if finding.verdict == Verdict.PROVED and finding.proof and not finding.proof.unchecked:
            evidence = (*finding.lemmas, as_lemma(citation.id, statement, finding.proof))
            theorem = replayed(evidence)[-1]
        general = theorem.established if theorem else statement.expanded
        if not general.constants:
            values = {
                v: _plain(citation.values[v.name]) for v in general.variables if v.name in citation.values
            }
            ranges = tuple((index, _plain(start), _plain(stop)) for index, start, stop in citation.ranges)
            yield Usable(citation.id, general, values, ranges, theorem, evidence)


def _plain(term: Term) -> Term:
    return unprovided(expand(term))


def evidence_of(lemmas: Sequence[Usable]) -> tuple[ProvedLemma, ...]:
    return tuple({(each.id, each.statement): each for lemma in lemmas for each in lemma.evidence}.values())
