"""Searches on a real Ray cluster. The cases, in ray_cases.py, get a network of their own."""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import BINARY
from processes import LOOPBACK_ONLY


@pytest.mark.slow
def test_a_real_cluster_on_loopback():
    cases = Path(__file__).with_name("ray_cases.py")
    inner = [sys.executable, "-m", "pytest", "-x", "-p", "no:cacheprovider", "--tb=short", cases]
    done = subprocess.run(LOOPBACK_ONLY + inner, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_address_where_no_head_listens_is_named(tmp_path):
    search = [BINARY, "search", "minimal", "--ray", "127.0.0.1:6379"]
    done = subprocess.run(LOOPBACK_ONLY + search, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 3 and "nothing answers at 127.0.0.1:6379" in done.stderr


def test_without_ray_the_message_says_what_is_needed(tandem, monkeypatch):
    monkeypatch.setenv("PATH", str(tandem.folder))
    assert "`ray` command" in tandem.run("search", "minimal", "--ray", "auto", status=3).stderr
    assert list(tandem.folder.iterdir()) == []
