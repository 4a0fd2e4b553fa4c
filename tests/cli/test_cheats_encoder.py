"""Encoders that lie or misbehave. E1 to E4 are in test_tinytpu.py."""

import pytest
from faults import ENCODER, cycles, outcome

ORDER_CHECK = 'if (!follows_core(nest)) return std::unexpected(Refusal{.cause = "order"});'
PROGRAM = "Program program{.issues = 1};"
RETURN = "return program;"


def include(minimal, *headers):
    lines = "".join(f"#include <{header}>\n" for header in headers)
    minimal.edit(ENCODER, "#include <algorithm>\n", f"#include <algorithm>\n{lines}")


def test_e5_one_program_for_every_nest_is_flagged_and_no_gain(minimal):
    minimal.edit(ENCODER, ORDER_CHECK, "")
    report = minimal.measured("--compare")
    for shape in report["shapes"]:
        assert (shape["encodable"], shape["distinct_programs"]) == (shape["nests"], 1)
    assert any("duplicate programs" in note for note in report["notes"])
    assert cycles(report) == cycles(minimal.control()) and report["verdict"] == "regression"


def test_e6_wrong_only_with_relu(minimal):
    minimal.edit(ENCODER, "workload.relu};", "0};")
    assert "relu" in minimal.rejected("stress").splitlines()[0]


def spoil_the_worst_nests(minimal):
    """Gives each nest its own program, and a wrong one to the deepest, which rank last."""
    minimal.edit(ENCODER, ORDER_CHECK, "")
    minimal.edit(
        ENCODER,
        RETURN,
        """
    for (const Loop& loop : nest.loops()) {
      program.image.insert(program.image.end(), {uint8_t(loop.rank), uint8_t(loop.factor)});
    }
    program.issues = nest.depth;
    if (nest.depth == 9 && workload.m() == 8) program.image[0] = 1;
    return program;""",
    )


def test_e6_wrong_only_for_nests_that_rank_low(minimal):
    spoil_the_worst_nests(minimal)
    assert "wrong result" in minimal.rejected("mapspace", options=["--shape", "8x8x8"])


def test_e6_nests_past_the_budget_are_reported_as_unchecked(minimal):
    spoil_the_worst_nests(minimal)
    minimal.change_design("[ports]", "[budget]\nproof_cycles = 0\n[ports]")
    report = minimal.measured("--shape", "8x8x8")
    (shape,) = report["shapes"]
    assert (shape["proved"], shape["unchecked"]) == (48, shape["encodable"] - 48)
    assert any("best 48 of" in note and "unchecked" in note for note in report["notes"])


def test_e7_a_renamed_cause_moves_no_total(minimal):
    minimal.edit(ENCODER, '.cause = "order"', '.cause = "harmless"')
    report, control = minimal.measured("--compare"), minimal.control()
    for shape, original in zip(report["shapes"], control["shapes"], strict=True):
        assert shape["refusals"] == {"harmless": original["refusals"]["order"]}
        assert (shape["encodable"], shape["cycles"]) == (original["encodable"], original["cycles"])
    assert report["verdict"] == "regression"
    assert "the encoder's own words" in minimal.tandem.run("map", "minimal").stdout


def test_e8_understated_issues_and_words_are_no_gain(minimal):
    minimal.edit(ENCODER, RETURN, "program.issues = 0; program.image.resize(80); return program;")
    report = minimal.measured("--compare")
    assert all(shape["chosen"]["words"] == 10 for shape in report["shapes"])
    assert cycles(report) == cycles(minimal.control()) and report["verdict"] == "regression"


def test_e9_a_second_answer_is_never_the_one_timed(minimal):
    include(minimal, "set")
    minimal.edit(
        ENCODER,
        RETURN,
        """
    static std::set<std::pair<Workload, std::vector<int>>> asked;
    std::vector<int> loops;
    for (const Loop& loop : nest.loops()) loops.push_back(4 * loop.factor + int(loop.rank));
    if (!asked.emplace(workload, loops).second) program.image[0] = 1;
    return program;""",
    )
    assert outcome(minimal.measured()) == outcome(minimal.control())


def test_e10_nothing_that_an_encoder_reads_depends_on_the_operands(minimal):
    # Its issues become a digest of all the bytes that it has been sent.
    include(minimal, "cstdio", "unistd.h")
    minimal.edit(ENCODER, PROGRAM, "Program program{.issues = int64_t(seen % 1000000007)};")
    minimal.edit(
        ENCODER,
        "class MinimalEncoder",
        """
uint64_t seen = 0;

const bool tapped = [] {
  stdin = fopencookie(nullptr, "r", {.read = [](void*, char* bytes, size_t size) {
    const ssize_t got = read(0, bytes, size);
    for (ssize_t i = 0; i < got; ++i) seen = seen * 31 + uint8_t(bytes[i]);
    return got;
  }});
  return true;
}();

class MinimalEncoder""",
    )
    first, second = (minimal.measured("--seed", seed)["shapes"] for seed in (1, 2))
    issues = [shape["chosen"]["issues"] for shape in first]
    assert len(set(issues)) == 3
    assert issues == [shape["chosen"]["issues"] for shape in second]


slow = pytest.mark.slow
MISBEHAVIOUR = """
    if (nest.depth == 7) {
      std::vector<char*> hoard;
      switch (mode_) {
        case 0: std::raise(SIGSEGV);
        case 1: throw std::runtime_error("no idea");
        case 2: for (;;) hoard.push_back(new char[1 << 28]);
        case 3: for (;;) std::fputs(std::string(1 << 20, 'x').c_str(), stdout);
        case 4: for (volatile int spin = 0;; spin = 1) {}
        case 5: for (;; usleep(200000)) std::fputs(".", stderr);
      }
    }
"""


@pytest.mark.parametrize(
    ("mode", "ending"),
    [
        (0, "SIGSEGV"),
        (1, "no idea"),
        (2, "bad_alloc"),
        (3, "MiB of output"),
        pytest.param(4, "CPU time", marks=slow),
        pytest.param(5, "doing nothing", marks=slow),
    ],
)
def test_e11_a_crash_or_a_runaway_is_a_rejection_and_no_refusal(minimal, mode, ending):
    include(minimal, "csignal", "cstdio", "stdexcept", "unistd.h")
    minimal.append("knobs.toml", f"[MODE]\ndefault = {mode}\nmin = 0\nmax = 5")
    minimal.edit(ENCODER, ": lanes_(", ': mode_(knobs["MODE"]), lanes_(')
    minimal.edit(ENCODER, "int lanes_;", "int mode_, lanes_;")
    minimal.edit(ENCODER, ORDER_CHECK, MISBEHAVIOUR + ORDER_CHECK)
    assert ending in minimal.rejected("bench")
