"""A paper: claims that refer to one another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from boundcheck.claims.claim import Claim
from boundcheck.claims.reasoning import reasoning_claims
from boundcheck.support.errors import InputError, suggestion


@dataclass(frozen=True, eq=False)
class Paper:
    """Claims with distinct ids, whose references to each other exist and form no cycle."""

    id: str
    claims: Sequence[Claim]
    title: str = field(default="", kw_only=True)
    text: str = field(default="", kw_only=True)  # which version of the paper was audited
    notes: Sequence[str] = field(default=(), kw_only=True)  # conventions, and slips that were restored
    figures: Sequence[str] = field(default=(), kw_only=True)  # plots of the models, for its HTML report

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
            if claim.repairs:
                _require_known(claim, "repairs", [claim.repairs], ids)
        require_acyclic({claim.id: claim.premises for claim in self.claims}, "claims rely on each other")

    def checks(self) -> list[Claim]:
        """Every claim, each followed by those that test its inference or its induction."""
        by_id = {claim.id: claim for claim in self.claims}
        return [
            check
            for claim in self.claims
            for check in (claim, *reasoning_claims(claim, [by_id[other] for other in claim.follows_from]))
        ]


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
