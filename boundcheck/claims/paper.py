"""A paper: claims that refer to one another."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from boundcheck.claims.claim import Claim
from boundcheck.claims.reasoning import reasoning_of
from boundcheck.claims.statement import Statement
from boundcheck.support.errors import InputError, suggestion
from boundcheck.terms.sorts import List, Matrix, Sort


@dataclass(frozen=True, eq=False)
class Paper:
    """Claims with distinct ids, whose references to each other exist and form no cycle."""

    id: str
    claims: Sequence[Claim]
    title: str = field(default="", kw_only=True)
    text: str = field(default="", kw_only=True)  # which version of the paper was audited
    notes: Sequence[str] = field(default=(), kw_only=True)  # conventions, and slips that were restored
    figures: Sequence[str] = field(default=(), kw_only=True)  # plots of the models, for its HTML report
    # What a report says of a symbol, such as `eta` or `Phi(m)`, or of a reading or a part of its name.
    meanings: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "claims", tuple(self.claims))
        ids: set[str] = set()
        for claim in self.claims:
            if claim.id in ids:
                raise InputError(f"claim '{claim.id}', id: an earlier claim has the same id")
            ids.add(claim.id)
        for claim in self.claims:
            _require_known(claim, "uses", claim.uses, ids)
            _require_known(claim, "follows_from", claim.follows_from, ids)
            _require_known(claim, "by", [name for name in claim.cited if name not in claim.linked], ids)
            if claim.repairs:
                _require_known(claim, "repairs", [claim.repairs], ids)
        require_acyclic({claim.id: claim.premises for claim in self.claims}, "claims rely on each other")
        object.__setattr__(self, "claims", _linked(self.claims))

    def checks(self) -> list[Claim]:
        """Every claim, each followed by those that test its inference or its induction."""
        return [check for claim in self.claims for check in (claim, *reasoning_of(claim))]


def _linked(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """Each claim with those that its proof may use. A lemma that it was given outright need not be here."""
    by_id = {claim.id: claim for claim in claims}
    for name in TopologicalSorter({claim.id: claim.premises for claim in claims}).static_order():
        if (claim := by_id.get(name)) is None:
            continue
        linked = {
            other: by_id.get(other) or claim.linked[other] for other in (*claim.cited, *claim.follows_from)
        }
        if linked != claim.linked:
            by_id[name] = replace(claim, linked=linked)
        require_fitting_values(by_id[name])
    return tuple(by_id.values())


def require_fitting_values(claim: Claim) -> None:
    """Each value in `by` must be for a variable of its lemma."""
    for citation in (
        each for listed in claim.citations.values() for each in listed if each.id in claim.linked
    ):
        statements = [
            each for each in claim.linked[citation.id].readings.values() if isinstance(each, Statement)
        ]
        names = {variable.name for statement in statements for variable in statement.variables}
        if statements and (unknown := min(citation.values.keys() - names, default=None)):
            hint = suggestion(unknown, names) or f"; it has {', '.join(sorted(names)) or 'none'}"
            raise InputError(f"claim '{claim.id}', by: '{citation.id}' has no variable '{unknown}'{hint}")
        for name, value in citation.values.items():
            sorts = [
                each.sort for statement in statements for each in statement.variables if each.name == name
            ]
            if sorts and not any(_may_fit(value.sort, sort) for sort in sorts):
                problem = f"{name} of '{citation.id}' is {sorts[0]}, and its value is {value.sort}"
                raise InputError(f"claim '{claim.id}', by: {problem}")


def _may_fit(value: Sort, wanted: Sort) -> bool:
    """Whatever the sizes are. A vector and a list of numbers may stand for each other."""
    return type(value) is type(wanted) or {type(value), type(wanted)} == {List, Matrix}


def _require_known(claim: Claim, key: str, others: Iterable[str], ids: set[str]) -> None:
    for other in others:
        if other not in ids:
            hint = suggestion(other, ids)
            raise InputError(f"claim '{claim.id}', {key}: no claim has the id '{other}'{hint}")


def require_acyclic(graph: dict[str, Iterable[str]] | dict[str, tuple[str, ...]], what: str) -> None:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        raise InputError(f"these {what} in a cycle: {' -> '.join(reversed(error.args[1]))}") from None
