"""The manual says only what the product does: its commands run, and its links lead somewhere."""

import functools
import os
import re
import shlex
import subprocess

import pytest
from harness import BINARY, PYTHON_PACKAGES, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("designs/*/README.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def pages_with(language):
    return [
        pytest.param(page, id=str(page.relative_to(ROOT)))
        for page in PAGES
        if blocks(page, language)
    ]


@functools.cache
def help_of(*command):
    return subprocess.check_output([BINARY, *command, "--help"], text=True)


def subcommands(*group):
    listed = help_of(*group).partition("SUBCOMMANDS:")[2].partition("Example:")[0]
    return re.findall(r"^  (\w+)", listed, re.M)


def check_command_line(line):
    """The command and its options exist."""
    words = shlex.split(re.split(r" [|>&]", line)[0], comments=True)[1:]
    command = words[:2] if words[0] == "grid" else words[:1]
    assert command[-1] in subcommands(*command[:-1]), line
    for option in (word.split("=")[0] for word in words if re.match(r"--?[a-z]", word)):
        assert re.search(rf"{option}\b(?!-)", help_of(*command)), f"{option} in: {line}"


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("sh"))
def test_shell_blocks_run_in_order(page, tmp_path):
    environment = os.environ | {
        "PATH": f"{BINARY.parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(PYTHON_PACKAGES),
        "ROOT": str(ROOT),
    }
    script = "".join(blocks(page, "sh"))
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("python"))
def test_python_blocks_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks(page, "python")), {})


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_too_costly_to_run_use_real_options(page):
    script = "".join(blocks(page, "console")).replace("\\\n", " ")
    for line in re.findall(r"^(?:\$ )?((?:\./)?tandem [a-z].*)", script, re.M):
        check_command_line(line)


def test_every_command_has_help_with_a_real_example():
    commands = [(name,) for name in subcommands()] + [
        ("grid", name) for name in subcommands("grid")
    ]
    assert len(commands) > 15
    for command in commands:
        example = help_of(*command).partition("Example:")[2].strip()
        assert example.startswith(f"tandem {' '.join(command)}")
        check_command_line(example.splitlines()[0])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"
