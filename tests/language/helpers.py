"""Claims from TOML text, examined at one point without any search."""

import tomllib

from boundcheck.certify.examination import examine
from boundcheck.claims.points import as_point
from boundcheck.language.claim_files import paper_from
from boundcheck.support.meter import Meter


def checks_in(toml):
    """By id, those about inferences and inductions included."""
    return {check.id: check for check in paper_from(tomllib.loads(toml), "paper").checks()}


def outcome_at(claim, **witness):
    statement = claim.default
    symbols = (*statement.expanded.constants, *statement.expanded.variables)
    return examine(statement, as_point(witness, symbols), Meter())


def verdict_at(claim, **witness):
    """One of Holds, Violation, Outside, NotDefined and Unknown."""
    return type(outcome_at(claim, **witness)).__name__
