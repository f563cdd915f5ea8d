import pytest

from boundcheck.studies.table import register_operations
from boundcheck.support.parallel import Workers

register_operations()  # some tests hand stored results straight to the engine


@pytest.fixture
def no_processes(monkeypatch):
    """Claims are checked in this process, for tests of what is done with their results."""

    def spread(function, items, workers, limit):
        return enumerate(map(function, items))

    monkeypatch.setattr(Workers, "warm", lambda *_: None)
    for module in ("batch", "carrying"):
        monkeypatch.setattr(f"boundcheck.engine.{module}.spread", spread)
