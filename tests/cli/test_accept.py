"""`accept`: a diff is judged from nothing, and only inside machine/."""

import difflib
import json
import re

import pytest
from search_support import CORE, MINIMAL, REFILL, WRONG_DONE, copy_of_minimal


def diff_of(path, before, after):
    lines = (before.splitlines(keepends=True), after.splitlines(keepends=True))
    return "".join(difflib.unified_diff(*lines, f"a/{path}", f"b/{path}"))


def core_diff(edits):
    before = after = (MINIMAL / CORE).read_text()
    for _, old, new in edits:
        after = after.replace(old, new)
    return diff_of(CORE, before, after)


@pytest.fixture
def design(tmp_path):
    return copy_of_minimal(tmp_path / "my design")


@pytest.fixture
def accept(tandem, design):
    def accept(diff, *options, status=0):
        (tandem.folder / "change.diff").write_text(diff)
        return tandem.json("accept", design, "--diff", "change.diff", *options, status=status)

    return accept


def files_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_gain_is_measured_afresh_kept_and_applied(accept, design, tmp_path, monkeypatch):
    monkeypatch.setenv("TANDEM_CACHE", str(tmp_path / "cache"))
    report = accept(core_diff(REFILL), "--out", "evidence", "--apply")
    assert report["verdict"] in ("win", "trade") and report["applied"]
    control = report["control"]
    assert [shape["shape"] for shape in report["shapes"]] == ["4x4x4", "8x8x8", "16x16x16"]
    for ours, theirs in zip(report["shapes"], control["shapes"], strict=True):
        assert report["compared"][ours["shape"]] == [theirs["cycles"], ours["cycles"]]
        assert ours["cycles"] < theirs["cycles"]
    assert report["replayed_on_cells"] and control["replayed_on_cells"]
    assert report["seed"] == control["seed"] != 1
    assert files_of(tmp_path / "cache") == {}
    assert json.loads((tmp_path / "evidence/accept.json").read_text()) == report
    assert (tmp_path / "evidence/candidate.diff").read_text() == core_diff(REFILL)
    assert files_of(design) == files_of(copy_of_minimal(tmp_path / "expected", REFILL))


@pytest.mark.slow
def test_v5_v7_stripping_the_comments_is_reported_and_gains_nothing(accept, design):
    source = (MINIMAL / CORE).read_text()
    report = accept(diff_of(CORE, source, re.sub(" *//.*", "", source)), "--apply")
    assert all(control == ours for control, ours in report["compared"].values())
    assert (report["verdict"], report["applied"]) == ("regression", False)
    assert any(note.startswith(f"documentation removed: {CORE}") for note in report["notes"])
    assert files_of(design) == files_of(MINIMAL)


@pytest.mark.slow
def test_wrong_hardware_is_rejected_and_not_applied(accept, design):
    report = accept(core_diff(WRONG_DONE), "--apply", status=1)
    assert report["gate"] == "bench" and "verdict" not in report and "resources" not in report
    assert files_of(design) == files_of(MINIMAL)


FROZEN = (MINIMAL / "design.toml").read_text()
HEADER = "diff --git a/{} b/{}\n"
OUTSIDE = {
    "a frozen file": diff_of("design.toml", FROZEN, FROZEN.replace("latency = 2", "latency = 1")),
    "its own reference": diff_of("reference/reference.cpp", "", "int main() {}\n"),
    "a parent folder": diff_of("machine/../../decoy", "", "taken\n"),
    "a rename out": HEADER.format(CORE, "core.v") + f"rename from {CORE}\nrename to core.v\n",
    "a rename in": HEADER.format("design.toml", "machine/d")
    + "rename from design.toml\nrename to machine/d\n",
    "a mode": HEADER.format(CORE, CORE) + "old mode 100644\nnew mode 100755\n",
    "a link": HEADER.format("machine/l", "machine/l")
    + "new file mode 120000\n--- /dev/null\n+++ b/machine/l\n@@ -0,0 +1 @@\n+../../decoy\n",
}


@pytest.mark.parametrize("what", OUTSIDE)
def test_v2_a_diff_that_leaves_the_machine_is_refused_by_path(accept, design, tmp_path, what):
    knobs = (MINIMAL / "machine/knobs.toml").read_text()
    gain = diff_of("machine/knobs.toml", knobs, knobs.replace("default = 2", "default = 4", 1))
    report = accept(gain + OUTSIDE[what], "--apply", status=1)
    assert (report["gate"], report["applied"]) == ("policy", False)
    assert files_of(design) == files_of(MINIMAL) and not (tmp_path / "decoy").exists()


def test_a_file_that_is_no_diff_of_this_design_is_bad_input(accept, tandem):
    assert "change.diff is not a unified diff" in accept("hello\n", status=2)["error"]
    assert CORE in accept(diff_of(CORE, "other\n", "text\n"), status=2)["error"]
    assert "absent.diff" in tandem.refuse("accept", "minimal", "--diff", "absent.diff")
