"""The results for a paper or a claim file, and how they were obtained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from boundcheck.claims.result import Result


@dataclass(frozen=True)
class Audit:
    paper: str  # its id
    results: Sequence[Result]
    title: str = ""
    text: str = ""
    notes: Sequence[str] = ()
    command: Sequence[str] = ()  # the words that check it again; `--only ID` narrows them to one claim
    seed: int = 0
    versions: Mapping[str, str] = field(default_factory=dict)
    figures: Sequence[str] = ()  # the names of the plots that the paper asks for
