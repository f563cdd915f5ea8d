"""The results for a paper or a claim file, and how they were obtained."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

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
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the paper's symbols and readings
    # By id, for each result that comes from a run with other options than the command's: those options.
    earlier: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def target(self) -> Sequence[str]:
        """The command up to its options, which begin with the seed."""
        return list(takewhile(lambda word: word != "--seed", self.command))

    def options(self, name: str) -> Sequence[str]:
        """The seed, the effort and the other options that gave a claim its result."""
        own = list(takewhile(lambda word: word != "--at", self.command[len(self.target) :]))
        return self.earlier.get(name) or own or ["--seed", str(self.seed)]

    def __repr__(self) -> str:
        counts = Counter(result.verdict for result in self.results)
        return f"<audit of {self.paper!r}: {', '.join(f'{n} {verdict}' for verdict, n in counts.items())}>"
