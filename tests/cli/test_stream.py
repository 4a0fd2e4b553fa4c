"""The stream machine: its figures, and exact results at other settings and on awkward workloads."""

import random
import re
import shutil

import pytest
from harness import ROOT

QUANTISED = "a=uint8 a_zero bias out=uint8"

LARGE_AND_RAGGED = [
    "1x784x130",
    "3x5003x7",
    "5x20001x6",
    "1001x13x9",
    "3001x3x13",
    "37x41x23 batch=3",
    f"1009x2x73 {QUANTISED}",
    f"9x101x123 b_zero {QUANTISED}",
    f"conv 28x28x1 filters=16 kernel=3x3 pad=1 {QUANTISED}",
    f"conv 19x23x7 filters=13 kernel=3x2 stride=2x1 dilation=1x2 pad=1x0x0x2 {QUANTISED}",
    f"conv 7x7x30 filters=34 kernel=3x3 pad=1 groups=2 {QUANTISED}",
]


def shape_options(shapes):
    return [word for shape in shapes for word in ("--shape", shape)]


def set_options(settings):
    return [word for setting in settings.split() for word in ("--set", setting)]


def variant(folder, **settings):
    """A copy of the design with no suites of its own, and some lines of design.toml changed."""
    design = folder / "variant"
    shutil.copytree(ROOT / "designs" / "stream", design)
    text = (design / "design.toml").read_text()
    for key, value in {"report": '["4x4x4"]', "stress": '["7x13x3"]', **settings}.items():
        text, changed = re.subn(rf"(?m)^{key} = (\[[^]]*\]|.*)", f"{key} = {value}", text)
        assert changed == 1
    (design / "design.toml").write_text(text)
    return design


def random_shapes(seed, count):
    draw = random.Random(seed)

    def pair(*choices):
        return f"{draw.choice(choices)}x{draw.choice(choices)}"

    def convolution():
        groups = draw.choice([1, 1, 2, 3])
        return (
            f"conv {pair(5, 6, 7)}x{groups * draw.randint(1, 9)} groups={groups} "
            f"filters={groups * draw.randint(1, 20)} kernel={pair(1, 2, 3)} stride={pair(2, 3)} "
            f"dilation={pair(1, 2)} pad={pair(0, 1)}x{pair(0, 2)} images={draw.randint(1, 2)}"
        )

    def gemm():
        sizes = (draw.randint(1, most) for most in (9, 21, 40))
        return f"{'x'.join(map(str, sizes))} batch={draw.randint(1, 2)}"

    def numbers():
        flags = draw.sample(["a=uint8", "b=uint8", "a_zero", "b_zero", "bias"], draw.randint(0, 5))
        return " ".join([*flags, draw.choice(["out=int32", "out=int8", "out=uint8"])])

    return [f"{draw.choice([gemm, convolution])()} {numbers()}" for _ in range(count)]


def assert_moves_the_counted_words(shapes):
    for shape in shapes:
        moved = sum(shape["activity"][port]["busy"] for port in "abc")
        assert moved == shape["chosen"]["port_words"], shape["shape"]


def test_the_defaults_meet_their_figures(tandem):
    result = tandem.json("evaluate", "stream")
    cycles = {shape["shape"]: shape["cycles"] for shape in result["shapes"]}
    assert (cycles["16x16x16"], cycles["64x64x64"], cycles["1x784x10"]) == (289, 16_417, 2_382)
    for resource, most in {"lut": 6_000, "ff": 8_000, "bram18": 42, "dsp": 20}.items():
        assert result["resources"][resource] <= most
    assert result["clock_ns"] <= 3.33
    assert not [note for note in result["notes"] if "as far as its sums" in note]


def test_memory_latency_is_hidden(tandem, tmp_path):
    result = tandem.json("evaluate", variant(tmp_path, latency=64), "--shape", "64x64x64")
    assert result["shapes"][0]["cycles"] <= 16_417 + 3 * 64


def test_large_ragged_workloads_run_near_their_floor(tandem, tmp_path):
    design = variant(tmp_path, proof_cycles=1)
    shapes = tandem.json("evaluate", design, *shape_options(LARGE_AND_RAGGED))["shapes"]
    assert len(shapes) == len(LARGE_AND_RAGGED)
    for shape in shapes:
        assert shape["floor_cycles"] >= 0.95 * shape["cycles"], shape["shape"]
    assert_moves_the_counted_words(shapes)


def test_every_encodable_nest_is_exact_on_a_stalling_memory(tandem, tmp_path):
    design = variant(tmp_path, latency=3, stall_percent=20, proof_cycles=100_000_000)
    shapes = tandem.json("evaluate", design, *shape_options(random_shapes(1, 12)))["shapes"]
    assert [shape["proved"] for shape in shapes] == [shape["encodable"] for shape in shapes]
    assert sum(shape["proved"] for shape in shapes) > 500


def test_wasteful_nests_move_the_counted_words_too(tandem, tmp_path):
    design = variant(tmp_path, proof_cycles=1)
    shapes = [f"{m}x21x37 b_zero {QUANTISED}" for m in range(9, 39)]
    best = tandem.json("map", design, *shape_options(shapes))["shapes"]

    # This encoder refuses to stage operands far out, at a level that differs with the shape.
    encoder = design / "machine" / "encoder" / "encoder.cpp"
    call = "return make_schedule("
    refusal = """
        const auto m = workload.m();
        if (workload.n == 37 && (nest.a_stage <= m % 5 || nest.b_stage <= m % 4))
          return std::unexpected(tandem::Refusal{.cause = "too-far-out"});
    """
    encoder.write_text(encoder.read_text().replace(call, refusal + call))
    wasteful = tandem.json("evaluate", design, *shape_options(shapes))["shapes"]
    assert_moves_the_counted_words(wasteful)
    pairs = zip(wasteful, best, strict=True)
    assert sum(a["chosen"]["port_words"] > b["chosen"]["port_words"] for a, b in pairs) >= 10


@pytest.mark.parametrize(
    ("shape", "settings", "cause", "needed", "limit"),
    [
        ("8x8x8 out=int8", "AFTER_SUM=1", "after-sum", 2, 1),
        ("8x8x8 bias", "AFTER_SUM=0", "after-sum", 1, 0),
        ("conv 1x2000000x1 filters=1 kernel=1x3", "", "image-size", 2_000_000, 2**20),
    ],
)
def test_a_refused_workload_names_the_limit(tandem, shape, settings, cause, needed, limit):
    (mapping,) = tandem.json("map", "stream", "--shape", shape, *set_options(settings))["shapes"]
    assert mapping["chosen"] is None
    assert mapping["refusals"] == {cause: mapping["nests"]}
    refusal = mapping["causes"][cause]
    assert (refusal["needed"], refusal["limit"]) == (needed, limit)


def test_the_smallest_buffers_refuse_no_workload(tandem):
    shapes = ["3000000x2x2", "2x50000x9", "2x9x50000", "conv 56x56x64 filters=64 kernel=7x7"]
    settings = set_options("A_KIB=1 B_KIB=1 ACC_ROWS=16 T=16")
    for mapping in tandem.json("map", "stream", *settings, *shape_options(shapes))["shapes"]:
        assert mapping["chosen"] is not None, mapping["shape"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        "A_KIB=1 B_KIB=1 ACC_ROWS=16 READS_IN_FLIGHT=8 REQUANT_LANES=1",
        "T=8 A_KIB=64 B_KIB=128 ACC_ROWS=512 READS_IN_FLIGHT=256 REQUANT_LANES=2",
        "T=16 A_KIB=1 B_KIB=1",
    ],
)
def test_other_settings_pass_every_gate(tandem, settings):
    shapes = ["70x90x50 b_zero bias out=int8", *random_shapes(2, 20)]
    result = tandem.json("evaluate", "stream", *set_options(settings), *shape_options(shapes))
    assert_moves_the_counted_words(result["shapes"])


@pytest.mark.slow
def test_leaving_out_the_requantiser_saves_its_logic_and_no_cycles(tandem):
    full = tandem.json("evaluate", "stream")
    bare = tandem.json("evaluate", "stream", "--set", "AFTER_SUM=0")
    assert bare["total_cycles"] == full["total_cycles"]
    assert bare["resources"]["dsp"] == full["resources"]["dsp"] - 8
    assert bare["resources"]["lut"] < full["resources"]["lut"] - 1_500


@pytest.mark.slow
def test_the_synthesised_cells_give_the_same_results(tandem):
    result = tandem.json("evaluate", "stream", "--replay", *shape_options(random_shapes(3, 6)))
    assert result["replayed_on_cells"]
