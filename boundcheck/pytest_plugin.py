"""Collects `*.claims.toml` files, making each claim a test. Nothing heavy is imported until one is found."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from boundcheck.support.errors import InputError, one_line

if TYPE_CHECKING:
    from boundcheck.claims.claim import Claim


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("boundcheck")
    group.addoption("--boundcheck-seed", type=int, default=0, help="seed of the search")
    group.addoption("--boundcheck-timeout", type=float, default=10, help="cap in seconds for each claim")
    group.addoption("--boundcheck-effort", type=float, default=1, help="multiplies the work of the search")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ClaimFile | None":
    return ClaimFile.from_parent(parent, path=file_path) if file_path.name.endswith(".claims.toml") else None


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from boundcheck.language.claim_files import read_claim_file

        try:
            claims = read_claim_file(self.path).checks()
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for claim in claims:
            yield ClaimItem.from_parent(self, name=one_line(claim.id), claim=claim)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: "Claim", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim = claim

    def runtest(self) -> None:
        from boundcheck.engine.check import check
        from boundcheck.report.drafts import guesses_text
        from boundcheck.testing import require_passed

        names = ("seed", "timeout", "effort")
        settings = {name: self.config.getoption(f"boundcheck_{name}") for name in names}
        result = check(self.claim, **settings)
        self.user_properties.append(("verdict", str(result.verdict)))
        if not self.claim.may_fail:
            self.user_properties.append(("guesses", guesses := guesses_text(result)))
            if result.verdict == "undecided" and not result.passed:
                pytest.skip(one_line(f"{self.claim.id}: {result.finding.reason}; {guesses}"))
        require_passed(result)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if excinfo.errisinstance(AssertionError) else super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"
