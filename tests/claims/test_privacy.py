import pytest

from boundcheck.claims.claim import Verdict
from boundcheck.claims.privacy import shown_path, without_paths
from boundcheck.claims.result import Finding, Result
from tests.report.samples import square


@pytest.fixture(autouse=True)
def _home(monkeypatch):
    monkeypatch.setenv("HOME", "/home/user")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("claims/a.toml", "claims/a.toml"),
        ("../a.toml", "../a.toml"),
        ("/data/another/a.toml", "a.toml"),
        ("../../data/another/a.toml", "a.toml"),
        ("home/user/a.toml", "a.toml"),
        (r"C:\Users\Another\a.toml", "a.toml"),
        ("/data/another/paper/", "paper"),
    ],
)
def test_a_path_is_shown_without_the_users_folders(typed, shown):
    assert shown_path(typed) == shown


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        ("OSError: cannot open '/data/Another Smith/a.so'", "OSError: cannot open 'a.so'"),
        ("ImportError: x (/home/user/lib/x.py) in /home/user", "ImportError: x (x.py) in ~"),
        (r"OSError: 'C:\\Users\\Another\\a.dll'", "OSError: 'a.dll'"),
        ("ValueError: 1/x/y and a / b / c", "ValueError: 1/x/y and a / b / c"),
        ("cannot read x /y/ z", "cannot read x /y/ z"),
    ],
)
def test_a_quoted_error_loses_its_folders_and_a_formula_loses_nothing(reason, shown):
    result = Result(square().claim, {"as written": Finding(Verdict.UNDECIDED, reason)})
    assert without_paths(result).finding.reason == shown
