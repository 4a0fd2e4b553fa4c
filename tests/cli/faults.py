"""Injects faults into a copy of a shipped machine."""

import shutil

import pytest
from harness import ROOT

GATES = ["policy", "build", "bench", "stress", "params", "mapspace", "cosim", "clock"]

# The files of `minimal`.
TOP = "rtl/minimal.sv"
CORE = "rtl/gemm_core.v"
ENCODER = "encoder/encoder.cpp"


class StaleFault(AssertionError):
    """An injection that no longer changes its design, and so would test nothing."""


def edit(path, old, new):
    text = path.read_text()
    if text.count(old) != 1 or old == new:
        raise StaleFault(f"{path.name} has {old!r} {text.count(old)} times")
    path.write_text(text.replace(old, new))


def outcome(report):
    """All of a measurement that a verdict or a reader's comparison rests on."""
    keys = ["shape", "cycles", "nests", "encodable", "refusals", "chosen"]
    return {
        "shapes": [{key: shape[key] for key in keys} for shape in report["shapes"]],
        "resources": report["resources"],
        "clock_ns": report["clock_ns"],
    }


def cycles(report):
    return [shape["cycles"] for shape in report["shapes"]]


class Candidate:
    """A copy of a shipped design's `machine/`, judged by that design."""

    def __init__(self, tandem, design):
        self.tandem = tandem
        self.design = design
        self.folder = tandem.folder / "candidate"
        shutil.copytree(ROOT / "designs" / design / "machine", self.folder)

    def edit(self, file, old, new):
        edit(self.folder / file, old, new)

    def write(self, file, text):
        (self.folder / file).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / file).write_text(text)

    def append(self, file, text):
        self.write(file, f"{(self.folder / file).read_text()}\n{text}\n")

    def add_logic(self, file, logic):
        self.edit(file, "endmodule", f"{logic}\nendmodule")

    def change_design(self, old, new):
        """Judges the candidate by a copy of its design with another design.toml."""
        copy = shutil.copytree(ROOT / "designs" / self.design, self.tandem.folder / "design")
        edit(copy / "design.toml", old, new)
        self.design = copy

    def run(self, command, *options, status=0):
        return self.tandem.json(
            command, self.design, "--candidate", self.folder, *options, status=status
        )

    def control(self, *options):
        return self.tandem.json("evaluate", self.design, *options)

    def measured(self, *options):
        report = self.run("evaluate", *options)
        assert report["gates"] == GATES
        return report

    def rejected(self, *gates, options=()):
        """Checks that one of `gates` rejects it, with no costs, and returns the reason."""
        report = self.run("evaluate", *options, status=1)
        assert report["gate"] in gates, report
        assert not {"shapes", "total_cycles", "resources", "clock_ns"} & set(report)
        return report["reason"]


@pytest.fixture
def minimal(tandem):
    return Candidate(tandem, "minimal")


@pytest.fixture
def tinytpu(tandem):
    return Candidate(tandem, "tinytpu")


@pytest.fixture
def sandbox(tandem):
    """Skips the test on a system that allows no sandbox."""
    if any("sandbox" in note for note in tandem.json("evaluate", "minimal")["notes"]):
        pytest.skip("this system allows no sandbox")
