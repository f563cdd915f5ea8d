"""One probe under Hypothesis."""

from dataclasses import asdict, dataclass
from typing import Any

import hypothesis

from boundcheck.models.sgd.scenario import Scenario
from boundcheck.probes.catalogue import Probe, Verdict
from boundcheck.scenarios.writer import scenario_document

# A probe that should fail ends at its first failure, so a long allowance costs nothing.
_LEAST_TO_FIND_A_FAILURE = 1000


@dataclass(frozen=True, kw_only=True)
class Outcome:
    id: str
    outcome: Verdict
    examples: int  # up to the first failure; those tried in shrinking it do not count
    counterexample: dict[str, Any] | None
    message: str | None
    expected: Verdict
    paper: str
    claim: str


def run(probe: Probe, *, examples: int, seed: int) -> Outcome:
    passed, failures = 0, list[tuple[Any, str]]()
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
    def test(case: Any) -> None:
        nonlocal passed
        try:
            probe.test(case, seed)
        except AssertionError as failure:
            failures.append((case, str(failure)))
            raise
        if not failures:
            passed += 1

    counterexample = message = None
    try:
        test()
    except AssertionError:
        if not failures:
            raise
        # Hypothesis ends by running the smallest case again.
        case, message = failures[-1]
        counterexample = scenario_document(case) if isinstance(case, Scenario) else asdict(case)
    return Outcome(
        id=probe.id,
        outcome="failed" if failures else "held",
        examples=passed + 1 if failures else passed,
        counterexample=counterexample,
        message=message,
        expected=probe.expected,
        paper=probe.paper,
        claim=probe.claim,
    )
