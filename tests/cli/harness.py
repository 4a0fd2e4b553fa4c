"""Runs the built `tandem` binary as a user would."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / "build" / "release" / "bin" / "tandem"
PYTHON_PACKAGES = ROOT / "build" / "release" / "lib" / "python" / "site-packages"
SHARED_DATA = ROOT.parent / "shared" / "data"


class Tandem:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, status=0, **options):
        """Runs a command, checks its exit status and returns the finished process."""
        done = subprocess.run(
            [BINARY, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=1800,
            **options,
        )
        assert done.returncode == status, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, *arguments, status=0, **options):
        return json.loads(self.run(*arguments, "--json", status=status, **options).stdout)

    def refuse(self, *arguments):
        """Runs a command that must refuse its input, and returns the message."""
        return self.run(*arguments, status=2).stderr
