"""Faults of the harness itself: stale files, broken tools, a hostile environment."""

import hashlib
import json
import os
import shutil
import subprocess

import pytest
from faults import CORE, ENCODER, StaleFault, outcome
from harness import BINARY, ROOT, Tandem
from processes import LOOPBACK_ONLY

BWRAP = LOOPBACK_ONLY[0]
TOOLS = BWRAP.parent

shares_a_cache = pytest.mark.xdist_group("private cache")


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def hostile_run(tmp_path_factory):
    """`minimal`, built from nothing among other tools and flags: its report and its cache."""
    folder = tmp_path_factory.mktemp("hostile")
    for tool in ["yosys", "yosys-abc", "verilator", "verilator_bin", "g++", "as", "ld", "bwrap"]:
        script(folder / tool, "exit 1")
    (folder / "algorithm").write_text("#error not the standard library's\n")
    paths = ["PATH", "CPATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH", "VERILATOR_ROOT", "ABC"]
    environment = {
        **dict.fromkeys(paths, str(folder)),
        "CXXFLAGS": "--no-such-flag",
        "CONDA_PREFIX": str(folder),
        "LC_ALL": "de_DE.UTF-8",
        "TANDEM_CACHE": str(folder / "cache"),
    }
    return Tandem(folder).json("evaluate", "minimal", env=environment), folder / "cache"


@pytest.fixture
def builds(hostile_run, tmp_path, monkeypatch):
    """The builds of a cache that is this test's alone, and holds only `minimal`."""
    cache = shutil.copytree(hostile_run[1], tmp_path / "cache")
    monkeypatch.setenv("TANDEM_CACHE", str(cache))
    return cache / "builds"


@shares_a_cache
def test_f1_another_candidates_simulator_and_reports_have_no_effect(minimal, builds):
    (right,) = builds.glob("simulator-*")
    minimal.edit(CORE, "product <= a * b;", "product <= a * b + 1;")
    reason = minimal.rejected("bench")
    (wrong,) = set(builds.glob("simulator-*")) - {right}

    shutil.copytree(right, wrong, dirs_exist_ok=True)
    for entry in builds.iterdir():
        shutil.copytree(entry, minimal.folder / "out", dirs_exist_ok=True)
        shutil.copytree(entry, minimal.tandem.folder / "out", dirs_exist_ok=True)
    assert minimal.rejected("bench") == reason


def run_with_mounts(tandem, mounts, *arguments):
    """Runs a command that must fail as a tool does, with some paths replaced for it alone."""
    done = subprocess.run(
        [BWRAP, "--dev-bind", "/", "/", *mounts, BINARY, *arguments, "--json"],
        cwd=tandem.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 3, done.stdout + done.stderr
    assert "rejected" not in done.stdout and "measured" not in done.stdout
    return done.stderr


@shares_a_cache
@pytest.mark.usefixtures("sandbox", "builds")
@pytest.mark.parametrize("tool", ["yosys", "verilator_bin"])
@pytest.mark.parametrize(
    ("body", "message"),
    [(None, "is missing"), ("exit 1", "exited with status 1"), ("exit 0", "did not write")],
    ids=["missing", "fails", "silent"],
)
def test_f2_a_broken_tool_is_an_error_and_no_verdict(minimal, tool, body, message):
    # The control is in the cache, which must not make the failure look like the candidate's.
    minimal.edit(CORE, "product <= a * b;", "product <= a * b + 2;")
    stub = script(minimal.tandem.folder / "stub", body)
    if body is None:
        stub.chmod(0o644)
    mounts = ["--ro-bind", stub, (TOOLS / tool).resolve()]
    command = ["evaluate", "minimal", "--candidate", minimal.folder]
    assert message in run_with_mounts(minimal.tandem, mounts, *command)


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize("kilobytes", [8, 200])
@pytest.mark.parametrize("command", ["evaluate", "search"])
def test_f2_a_full_disk_is_an_error_and_no_verdict(tandem, command, kilobytes):
    disk = tandem.folder / "disk"
    disk.mkdir()
    mounts = ["--size", str(1024 * kilobytes), "--tmpfs", disk, "--setenv", "TANDEM_CACHE", disk]
    message = run_with_mounts(tandem, mounts, command, "minimal")
    assert "is full" in message or "No space left" in message


def test_f3_a_shape_given_twice_is_reported_once(tandem):
    shapes = ["--shape", "8x8x8", "--shape", "4x4x4", "--shape", "8X8X8"]
    report = tandem.json("evaluate", "minimal", *shapes)
    assert [shape["shape"] for shape in report["shapes"]] == ["8x8x8", "4x4x4"]


@pytest.mark.parametrize(("rows", "gate"), [(16, "bench"), (3, "stress"), (20, "mapspace")])
def test_f3_a_candidate_cannot_skip_a_shape_by_refusing_it(minimal, rows, gate):
    refused = "workload.m() == skipped_ || !workload.is_plain_gemm()"
    minimal.append("knobs.toml", f"[SKIPPED]\ndefault = {rows}\nvalues = [{rows}]")
    minimal.edit(ENCODER, "!workload.is_plain_gemm()", refused)
    minimal.edit(ENCODER, ": lanes_(", ': skipped_(knobs["SKIPPED"]), lanes_(')
    minimal.edit(ENCODER, "int lanes_;", "int skipped_, lanes_;")
    reason = minimal.rejected(gate, options=["--shape", "4x4x4", "--shape", "20x4x4"])
    assert f"nests of {rows}x" in reason


def test_f3_a_reference_that_gives_no_tests_is_an_error(tandem):
    design = shutil.copytree(ROOT / "designs/minimal", tandem.folder / "design")
    (design / "reference").mkdir()
    (design / "reference/suite.cpp").write_text(
        '#include "tandem/reference.h"\n'
        "std::vector<tandem::StressCase> tandem::stress_cases(const KnobValues&, uint64_t) {\n"
        "  return {};\n}\n"
    )
    assert "gave no cases" in tandem.run("evaluate", design, status=3).stderr


@shares_a_cache
def test_f5_the_environment_changes_nothing(tandem, hostile_run):
    report = hostile_run[0]
    assert outcome(report) == outcome(tandem.json("evaluate", "minimal"))
    assert os.path.samefile(report["source"], ROOT / "designs/minimal/machine")
    assert set(report["tools"]) == {"tandem", "yosys", "verilator", "g++"}


def reseal(entry):
    """Seals a cache entry as Tandem does, so that it is believed."""
    files = sorted(file for file in entry.iterdir() if file.name != ".seal")
    fields = [entry.name, str(len(files))]
    for file in files:
        fields += [file.name, hashlib.sha256(file.read_bytes()).hexdigest()]
    digest = hashlib.sha256(b"".join(len(f).to_bytes(8, "little") + f.encode() for f in fields))
    (entry / ".seal").write_text(f"{sum(f.stat().st_size for f in files)} {digest.hexdigest()}")


@shares_a_cache
def test_f6_resources_of_another_netlist_are_an_error(tandem, hostile_run, builds):
    (summary,) = builds.glob("synthesis-*/summary.json")
    synthesised = json.loads(summary.read_text())
    assert synthesised["netlist_hash"] == hostile_run[0]["design_hash"]
    summary.write_text(json.dumps({**synthesised, "netlist_hash": "of another netlist"}))
    reseal(summary.parent)
    message = tandem.run("evaluate", "minimal", status=3).stderr
    assert "not those of the simulated netlist" in message


def test_f9_a_fault_that_no_longer_changes_the_design_fails_its_test(minimal):
    with pytest.raises(StaleFault):
        minimal.edit(CORE, "product <= a * b * c;", "product <= 0;")
    minimal.edit(CORE, "product <= a * b;", "product <= a * b;  // + 1")
    with pytest.raises(AssertionError, match="exit 0"):
        minimal.rejected("bench")
