"""What a claim's proof may use: the claims that it cites, and on a second try those about its reasoning."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from boundcheck.claims.citations import Citation
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.free_values import recurrences_in, values_of
from boundcheck.claims.inferences import premise_constants
from boundcheck.claims.reasoning import combinations
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import ProvedLemma
from boundcheck.engine.replaying import as_lemma, replayed
from boundcheck.kernel.rules.choice import ChooseConstants
from boundcheck.kernel.theorem import Theorem
from boundcheck.terms.guards import Range
from boundcheck.terms.rewriting import expand, substitute, unprovided
from boundcheck.terms.term import Term

_MOST_READINGS = 4  # of one lemma


@dataclass(frozen=True, eq=False)
class Usable:
    """One reading of a claim, with values for some of its variables."""

    id: str
    written: Statement
    statement: Statement  # expanded, and with the values of its proof in place of any constants
    theorem: Theorem | None = None
    evidence: tuple[ProvedLemma, ...] = ()  # its proof last, after those of all that it uses
    constants: Mapping[str, Term] = field(default_factory=dict)
    values: Mapping[Term, Term] = field(default_factory=dict)
    ranges: tuple[Range, ...] = ()
    is_step: bool = False  # of an induction over the range of the conclusion

    def at(self, values: Mapping[str, Term], ranges: tuple[Range, ...] = ()) -> "Usable":
        given = {each: _plain(values[each.name]) for each in self.statement.variables if each.name in values}
        constants = {name: substitute(value, given) for name, value in self.constants.items()}
        ends = tuple((index, _plain(start), _plain(stop)) for index, start, stop in ranges)
        return replace(self, values=given, ranges=ends, constants=constants)


def _plain(term: Term) -> Term:
    return unprovided(expand(term))


def cited(claim: Claim, reading: str, results: Mapping[str, Result]) -> list[Usable]:
    """Raises `ProofError` if a result that is called proved does not replay."""
    citations = [each for each in claim.citations.get(reading, ()) if each.id in results]
    return [lemma for each in citations for lemma in _readings(each, results[each.id], reading)]


def _readings(citation: Citation, result: Result, own: str) -> Iterator[Usable]:
    """Those that are proved, or else the most favourable. One named like the claim's own comes first."""
    names = [name for name, finding in result.findings.items() if finding.verdict == result.verdict]
    for name in sorted(names, key=lambda name: name != own)[:_MOST_READINGS]:
        if lemma := _usable(citation.id, result, name):
            yield lemma.at(citation.values, citation.ranges)


def _usable(name: str, result: Result, reading: str) -> Usable | None:
    """Without a proof, a claim does not say what its constants are."""
    statement, finding = result.claim.readings[reading], result.findings[reading]
    if not isinstance(statement, Statement):
        return None
    if finding.verdict != Verdict.PROVED or finding.proof is None or finding.proof.unchecked:
        return None if statement.constants else Usable(name, statement, statement.expanded)
    evidence = (*finding.lemmas, as_lemma(name, statement, finding.proof))
    theorem = replayed(evidence)[-1]
    first = theorem.proof.rule
    choice = first.choice(statement.expanded) if isinstance(first, ChooseConstants) else {}
    constants = {constant.name: value for constant, value in choice.items()}
    return Usable(name, statement, theorem.established, theorem, evidence, constants)


def from_reasoning(claim: Claim, reading: str, results: Mapping[str, Result]) -> list[Usable]:
    """An inference with its premises, or the base and the step of an induction."""
    subject = claim.id.removesuffix("/inference")
    if not claim.follows_from:
        base, step = (
            _usable(name, results[name], reading) for name in (f"{subject}/base", f"{subject}/step")
        )
        return [base, replace(step, is_step=True)] if base and step else []
    inference, options = results[f"{subject}/inference"], []
    for name, (own, taken) in combinations(claim, [results[each].claim for each in claim.follows_from]):
        if own == reading and taken is not None:
            findings = [
                inference.findings[name],
                *(results[other.id].findings[read] for other, read in taken),
            ]
            if all(finding.verdict.stands or finding.rests_on for finding in findings):
                options.append((sum(finding.verdict != Verdict.PROVED for finding in findings), name, taken))
    statement = claim.readings[reading]
    if not options or not isinstance(statement, Statement):
        return []
    _, name, taken = min(options, key=lambda option: option[0])
    lemmas = [_usable(other.id, results[other.id], read) for other, read in taken]
    premises, last = list(filter(None, lemmas)), _usable(inference.id, inference, name)
    if last is None or len(premises) < len(lemmas):
        return []
    values = {
        renamed: premise.constants[own]
        for premise, names in zip(premises, premise_constants(statement, taken), strict=True)
        for own, renamed in names.items()
    }
    parts = [
        part for each in (statement.expanded, *(each.statement for each in premises)) for part in each.parts
    ]
    values |= {each.name: each for each in statement.variables}
    values |= {
        family.name: values_of(system, family.name)
        for system in recurrences_in(*parts)
        for family in system.bound
    }
    return [*premises, last.at(values)]


def suggested_constants(statement: Statement, lemmas: Sequence[Usable]) -> Iterator[dict[Term, Term]]:
    """The values that the proofs of its lemmas take, the last lemma's first."""
    constants = statement.expanded.constants
    for lemma in reversed(lemmas):
        known = {name: value for name, value in lemma.constants.items() if value.free <= set(statement.given)}
        if all(constant.name in known for constant in constants):
            yield {constant: known[constant.name] for constant in constants}
        elif len(constants) == len(known) == 1:
            yield dict(zip(constants, known.values(), strict=True))


def evidence_of(lemmas: Sequence[Usable]) -> tuple[ProvedLemma, ...]:
    return tuple({(each.id, each.statement): each for lemma in lemmas for each in lemma.evidence}.values())
