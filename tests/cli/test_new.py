"""`tandem new`. test_docs.py follows the tutorial from existing Verilog to a search."""

import pytest
from harness import ROOT

MINIMAL = ROOT / "designs" / "minimal"
CORE = MINIMAL / "machine" / "rtl" / "gemm_core.v"
CHECKS = """`include "limits.vh"
  always @(posedge clk) begin
    if (done) $display("done at %t", $time);
    if (start && rows > `MOST_ROWS) $fatal(1, "too many rows");
    if (start && depth == 0) $finish;
    if (start) assert (columns != 0);
  end
"""


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@pytest.mark.parametrize(("options", "source"), [([], "minimal"), (["--from", "stream"], "stream")])
def test_a_shipped_design_is_copied_whole(tandem, tmp_path, options, source):
    result = tandem.json("new", "mine", *options)
    assert files_in(tmp_path / "mine") == files_in(ROOT / "designs" / source)
    assert sorted(result["files"]) == sorted(files_in(tmp_path / "mine"))


def test_nothing_is_overwritten(tandem, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "design.toml").write_text("my work")
    assert "mine already exists" in tandem.refuse("new", "mine")
    assert files_in(tmp_path / "mine") == {"design.toml": b"my work"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--from", "straem"], "did you mean 'stream'?"),
        (["--rtl", CORE], "--rtl FILES and --top MODULE go together"),
        (["--rtl", CORE, "--top", "gem_core"], "cannot read module 'gem_core'"),
        (["--rtl", "gone.v", "--top", "core"], "gone.v"),
        (["--rtl", "broken.v", "--top", "broken"], "broken.v:2:"),
        (["--rtl", CORE, CORE, "--top", "gemm_core"], "two files named gemm_core.v"),
    ],
)
def test_mistakes_name_the_cause_and_write_nothing(tandem, tmp_path, options, cause):
    (tmp_path / "broken.v").write_text("module broken;\n  assign x = ;\nendmodule\n")
    assert cause in tandem.refuse("new", "mine", *options)
    assert not (tmp_path / "mine").exists()


def test_a_core_gets_an_adapter_that_lists_its_ports(tandem, tmp_path):
    result = tandem.json("new", "mine", "--rtl", CORE, "--top", "gemm_core")
    files = files_in(tmp_path / "mine")
    assert files["machine/rtl/gemm_core.v"] == CORE.read_bytes()
    assert result["fill_in"] == [path for path in result["fill_in"] if b"FILL IN" in files[path]]
    adapter = files["machine/rtl/gemm_core_adapter.sv"].decode()
    for connection in [".clk(clk_i)", ".rst(!rst_ni)", ".start(loaded)", ".rows('0)", ".done()"]:
        assert connection in adapter


def test_own_prints_are_dropped_and_listed_but_a_candidate_may_add_none(tandem, tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for path in CORE.parent.iterdir():
        text = path.read_text()
        for knob, value in {"LANES": 1, "IN_FLIGHT": 1, "SIZE_BITS": 8}.items():
            text = text.replace(f"knobs_pkg::{knob}", str(value))
        (source / path.name).write_text(text)
    body = CORE.read_text().removesuffix("endmodule\n")
    (source / CORE.name).write_text(body + CHECKS + "endmodule\n")
    (source / "limits.vh").write_text("`define MOST_ROWS 200\n")
    places = {
        f"{word} at {{}}machine/rtl/gemm_core.v:{body.count(chr(10)) + 3 + i}"
        for i, word in enumerate(["$display", "$fatal", "$finish", "assert"])
    }

    # This top module already has Tandem's ports, so it needs no adapter.
    made = tandem.json("new", "mine", "--rtl", source, "--top", "minimal")
    assert made["fill_in"] == ["machine/encoder/encoder.cpp"]
    assert set(made["dropped"]) == {place.format("") for place in places}
    notes = tandem.json("evaluate", "mine", "--shape", "2x3x2")["notes"]
    assert {"dropped " + place.format("mine/") for place in places} <= set(notes)

    tandem.run("new", "other", "--from", "mine")
    core = tmp_path / "other" / "machine" / "rtl" / CORE.name
    core.write_text(core.read_text().replace("done at", "PASS at"))
    result = tandem.json("evaluate", "mine", "--candidate", "other/machine", status=1)
    assert result["gate"] == "policy"
    assert "may add no print or assertion" in result["reason"]
