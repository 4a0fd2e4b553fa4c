"""Installs the real clients that tests drive, at the versions in clients/package.json."""

import fcntl
import json
import subprocess

from harness import ROOT

CLIENTS = ROOT / "tests" / "cli" / "clients"


def npm_install(package):
    """Returns a `node_modules` that holds `package`. Each has its own, as some are very large."""
    version = json.loads((CLIENTS / "package.json").read_text())["dependencies"][package]
    folder = ROOT / "build" / "npm" / f"{package.replace('/', '-')}@{version}"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            (folder / "package.json").write_text(json.dumps({"dependencies": {package: version}}))
            install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"]
            subprocess.run(install, cwd=folder, check=True)
            (folder / "complete").touch()
    return folder / "node_modules"
