"""The Python package is tested beside the command, whose results it must equal."""

import pytest
from harness import ROOT, Tandem


@pytest.fixture
def command(tmp_path, monkeypatch):
    """The command line. It and the package work in the test's own folder, with the tests' cache."""
    monkeypatch.setenv("TANDEM_CACHE", str(ROOT / "build" / "test-cache"))
    monkeypatch.chdir(tmp_path)
    return Tandem(tmp_path)
