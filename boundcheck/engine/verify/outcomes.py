"""What `verify` says of one result."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from boundcheck.claims.claim import Verdict
from boundcheck.claims.records import Json
from boundcheck.claims.storage import DAMAGE


class Outcome(StrEnum):
    REPLAYED = "replayed"
    PROVED_AGAIN = "proved again"
    OPENED = "opened, not re-checked"
    WRONG = "wrong"
    DAMAGED = "damaged"


@dataclass(frozen=True)
class Verification:
    id: str
    verdict: str
    ok: bool  # nothing was found wrong
    outcome: Outcome
    checked: tuple[str, ...] = ()  # the kinds of evidence that passed
    unchecked: tuple[str, ...] = ()  # what could be neither confirmed nor faulted
    problem: str = ""
    damaged: bool = False  # it could not be read, which says nothing about its verdict


@dataclass(frozen=True)
class ProvedAgain:
    words: str


@dataclass(frozen=True)
class Unchecked:
    words: str


Remark = str | ProvedAgain | Unchecked
"""On one piece of evidence. Plain words name one that was replayed."""


class EvidenceError(ValueError):
    """A result can be read, and its evidence does not hold."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise EvidenceError(problem)


def attempt(stored: Json, evidence: Callable[[], Iterable[Remark]]) -> Verification:
    name, verdict = str(stored.get("id")), str(stored.get("verdict"))
    try:
        remarks = list(dict.fromkeys(evidence()))
    except EvidenceError as error:
        return Verification(name, verdict, False, Outcome.WRONG, problem=str(error))
    except DAMAGE as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        return damaged(name, verdict, f"the result is damaged: {cause}")
    unchecked = tuple(each.words for each in remarks if isinstance(each, Unchecked))
    again = tuple(each.words for each in remarks if isinstance(each, ProvedAgain))
    checked = (*(each for each in remarks if isinstance(each, str)), *again)
    # Another reading's witness does not bear out a verdict that has no evidence of its own.
    if unchecked or not checked or verdict in (Verdict.TESTED, Verdict.UNDECIDED):
        return Verification(name, verdict, True, Outcome.OPENED, checked, unchecked)
    return Verification(name, verdict, True, Outcome.PROVED_AGAIN if again else Outcome.REPLAYED, checked)


def damaged(name: str, verdict: str, problem: str) -> Verification:
    return Verification(name, verdict, False, Outcome.DAMAGED, problem=problem, damaged=True)
