"""Fixtures for tests that drive the real `tandem` binary."""

import os

import pytest
from faults import minimal, sandbox, tinytpu  # noqa: F401
from harness import ROOT, SHARED_DATA, Tandem


@pytest.fixture(scope="session", autouse=True)
def _test_cache():
    """Tests share one build cache, apart from the user's own."""
    os.environ["TANDEM_CACHE"] = str(ROOT / "build" / "test-cache")


@pytest.fixture(autouse=True)
def _own_ledger(tmp_path, monkeypatch):
    """Made-up spending must not count against the user's total budget."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))


@pytest.fixture
def tandem(tmp_path):
    """The command line, run in the test's own folder."""
    return Tandem(tmp_path)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public grid programs and MNIST are not beside this checkout")
    return SHARED_DATA
