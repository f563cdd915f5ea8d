"""A probe, and running it under Hypothesis."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Literal, TypeVar

import hypothesis
from hypothesis import strategies as st

Case = TypeVar("Case")
Verdict = Literal["held", "failed"]

# For one assertion, so that a run of thousands still has next to no chance of one.
FALSE_ALARM = 1e-9
# A probe that should fail ends at its first failure, so a long allowance costs nothing.
_LEAST_TO_FIND_A_FAILURE = 1000


@dataclass(frozen=True)
class Probe(Generic[Case]):
    id: str
    claim: str
    cases: st.SearchStrategy[Case]
    test: Callable[[Case, int], object]  # of a case and a seed; it fails with an AssertionError
    expected: Verdict = "held"
    paper: str = field(kw_only=True)
    to_json: Callable[[Case], dict[str, Any]] = field(kw_only=True)


@dataclass(frozen=True)
class Outcome:
    id: str
    outcome: Verdict
    examples: int  # up to the first failure; those tried in shrinking it do not count
    counterexample: dict[str, Any] | None
    message: str | None
    expected: Verdict
    paper: str
    claim: str


def run(probe: Probe[Case], *, examples: int, seed: int) -> Outcome:
    passed, failures = 0, list[tuple[Case, str]]()
    if probe.expected == "failed":
        examples = max(examples, _LEAST_TO_FIND_A_FAILURE)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
    )
    @hypothesis.given(probe.cases)
    def test(case: Case) -> None:
        nonlocal passed
        try:
            probe.test(case, seed)
        except AssertionError as failure:
            failures.append((case, str(failure)))
            raise
        if not failures:
            passed += 1

    outcome = partial(Outcome, probe.id, expected=probe.expected, paper=probe.paper, claim=probe.claim)
    try:
        test()
    except AssertionError:
        if not failures:
            raise
        # Hypothesis ends by running the smallest case again.
        case, message = failures[-1]
        return outcome("failed", passed + 1, probe.to_json(case), message)
    return outcome("held", passed, None, None)
