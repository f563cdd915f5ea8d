"""The definition through which a root cause may reach several claims.

Nothing here shows that a definition is wrong. It only tells a reader where to look first.
"""

from boundcheck.claims.graph import ProofGraph, Standing
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.report.facts import formula
from boundcheck.report.meanings import as_called
from boundcheck.report.spans import Formula, Line, Ref, listed
from boundcheck.terms.text import text

_MAX_LISTED = 5


class Causes:
    def __init__(self, graph: ProofGraph) -> None:
        self._graph = graph
        self._definitions = {name: _definitions(result) for name, result in graph.results.items()}

    def shared_definition(self, name: str) -> Line:
        """A sentence, if the step is a root cause and one of its definitions is suspect."""
        if self._graph.standing.get(name) != Standing.ROOT_CAUSE:
            return []
        sharing = {symbol: self._failing_with(name, symbol) for symbol in self._definitions[name]}
        suspects = [symbol for symbol, others in sharing.items() if self._is_suspect(name, symbol, others)]
        if not suspects:
            return []
        symbol = max(suspects, key=lambda each: len(sharing[each]))
        others = listed(map(Ref, sharing[symbol]), most=_MAX_LISTED)
        ending = ", which fail too." if others[1:] else ", which fails too."
        return ["Look at the definition of ", symbol, ". It is also in ", *others, ending]

    def _users(self, symbol: Formula) -> list[Result]:
        return [step for name, step in self._graph.steps.items() if symbol in self._definitions[name]]

    def _failing_with(self, cause: str, symbol: Formula) -> list[str]:
        """The users that fail after the cause, or as root causes with the very same definition."""
        graph, meaning = self._graph, self._definitions[cause][symbol]
        failing = [step.id for step in self._users(symbol) if step.verdict.fails and step.id != cause]
        return [
            name
            for name in failing
            if cause in graph.proof(name)
            or (graph.standing[name] == Standing.ROOT_CAUSE and self._definitions[name][symbol] == meaning)
        ]

    def _is_suspect(self, cause: str, symbol: Formula, others: list[str]) -> bool:
        """If the cause has a repair, that changes the definition or drops it, and most of its users inherit
        the failure. If not, no claim that uses the definition stands."""
        standing = [step for step in self._users(symbol) if step.verdict.stands and not step.claim.repairs]
        repairs = [repair.id for repair in self._graph.repairs(cause) if repair.verdict.stands]
        if not repairs:
            return bool(others) and not standing
        meaning = self._definitions[cause][symbol]
        is_kept = any(self._definitions[repair].get(symbol) == meaning for repair in repairs)
        heirs = [name for name in others if cause in self._graph.proof(name)]
        return not is_kept and len(heirs) > max(len(standing), 1)


def _definitions(result: Result) -> dict[Formula, str]:
    """What each name stands for, as both are printed. Those that others use come first."""
    parts = result.statement.walk() if isinstance(result.statement, Statement) else ()
    return {formula(as_called(part)): text(part.args[0]) for part in parts if part.op == "define"}
