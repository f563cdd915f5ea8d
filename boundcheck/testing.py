"""An assertion for claims, for use in any test framework."""

import io

from rich.console import Console

from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Claim
from boundcheck.claims.result import Result
from boundcheck.engine.check import check
from boundcheck.report.terminal import show


def assert_holds(claim: Claim, *, seed: int = 0, timeout: float = 10, effort: float = 1) -> Result:
    """Fail, with the evidence, unless the claim is proved or tested, or has the verdict that it expects."""
    __tracebackhide__ = True
    result = check(claim, seed=seed, timeout=timeout, effort=effort)
    require_passed(result)
    return result


def require_passed(result: Result) -> None:
    __tracebackhide__ = True
    if not result.passed:
        text = io.StringIO()
        show([Audit(result.id, [result])], Console(file=text, width=110), detailed=True)
        raise AssertionError(text.getvalue().strip())
