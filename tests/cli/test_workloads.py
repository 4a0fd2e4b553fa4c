"""`--workload` with ONNX models and layer tables, through `map`, `evaluate` and `search`."""

import numpy as np
import onnx
import pytest
from harness import ROOT
from onnx_models import Model, floats
from onnx_networks import FORMS, cnn, quantised
from test_stream import variant

EXAMPLE = ROOT / "examples" / "mnist_cnn.onnx"
CNN_SHAPES = [
    "conv 9x12x3 filters=6 kernel=3x2 stride=1x2 pad=1x0 images=2",
    "conv 4x5x6 filters=6 kernel=3x3 pad=1 groups=6 images=2",
    "2x120x4",
]


@pytest.fixture
def random():
    return np.random.default_rng(0)


def shapes_in(tandem, path, *options):
    mappings = tandem.json("map", "stream", "--workload", path, *options)["shapes"]
    assert all(mapping["chosen"] for mapping in mappings)
    return [mapping["shape"] for mapping in mappings]


def refusal(tandem, model, output):
    model.save(tandem.folder / "m.onnx", output)
    return tandem.refuse("map", "stream", "--workload", "m.onnx")


def test_a_float_model_gives_its_layer_shapes(tandem, tmp_path, random):
    model = Model()
    assert shapes_in(tandem, model.save(tmp_path / "m.onnx", cnn(model, random))) == CNN_SHAPES


@pytest.mark.parametrize(
    ("form", "numbers"),
    [
        ("qdq", "a_zero bias out=int8"),
        ("qlinear", "a=uint8 a_zero bias out=uint8"),
        ("dynamic", "a=uint8 b=uint8 a_zero b_zero out=int32"),
    ],
)
def test_a_quantised_model_gives_its_number_formats_too(tandem, tmp_path, form, numbers):
    path, _ = quantised(tmp_path, cnn, **FORMS[form])
    assert shapes_in(tandem, path)[0] == f"{CNN_SHAPES[0]} {numbers}"


def test_shapes_need_no_external_weights_and_no_host_kernel(tandem, tmp_path, random):
    model = Model()
    x = model.Atan(model.input("x", floats(random, 3, 40)))
    grid = model.Resize(floats(random, 1, 1, 3, 20), "", "", [1, 1, 3, 40], mode="cubic")
    path = model.save(tmp_path / "m.onnx", model.MatMul(model.Add(x, grid), floats(random, 40, 30)))
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="weights")
    (tmp_path / "weights").unlink()
    assert shapes_in(tandem, path) == ["3x40x30"]


def test_a_symbolic_size_needs_a_value(tandem, tmp_path, random):
    model = Model()
    x = model.input("x", floats(random, 1, 2, 3), ["batch", 2, 3])
    flat = model.Reshape(x, model.Concat(model.Shape(x, end=1), [-1], axis=0))
    message = refusal(tandem, model, model.MatMul(flat, floats(random, 6, 5)))
    assert "m.onnx: input 'x', read by node 'shape0'" in message
    assert "give --dim batch=VALUE" in message
    assert shapes_in(tandem, "m.onnx", "--dim", "batch=7") == ["7x6x5"]
    misspelt = tandem.refuse("map", "stream", "--workload", "m.onnx", "--dim", "bacth=7")
    assert "did you mean 'batch'?" in misspelt


def test_matrix_work_that_cannot_be_mapped_is_not_left_out(tandem, random):
    model = Model()
    y = model.ConvTranspose(
        model.input("x", floats(random, 1, 2, 4, 4)), floats(random, 2, 3, 2, 2)
    )
    message = refusal(tandem, model, y)
    assert "node 'convtranspose0' (ConvTranspose): this operator is not supported" in message
    assert "Conv, Gemm or MatMul" in message


def test_a_stride_of_zero_is_refused(tandem, tmp_path):
    model = onnx.load(EXAMPLE)
    (pool,) = (node for node in model.graph.node if node.op_type == "MaxPool")
    (strides,) = (attribute for attribute in pool.attribute if attribute.name == "strides")
    strides.ints[0] = 0
    onnx.save(model, tmp_path / "m.onnx")
    message = tandem.refuse("map", "stream", "--workload", "m.onnx")
    assert "node 'pool' (MaxPool): the stride is 0" in message


def test_weights_must_be_constants(tandem, random):
    model = Model()
    x, w = (
        model.input("x", floats(random, 1, 2, 4, 4)),
        model.input("w", floats(random, 3, 2, 2, 2)),
    )
    message = refusal(tandem, model, model.Conv(x, w))
    assert "node 'conv0' (Conv): its weights 'w' are not constants; export" in message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.onnx", EXAMPLE.read_bytes()[:999], "not an ONNX model, or one that was cut short"),
        ("m.csv", b"Layer, M, N, K,\n", "it has no convolution or matrix product"),
        ("m.xlsx", b"PK", "a workload file is an ONNX model"),
    ],
    ids=["truncated", "empty", "unknown"],
)
def test_a_file_without_layers_is_refused(tandem, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert f"{name}: {cause}" in tandem.refuse("map", "stream", "--workload", name)


def test_equal_layers_are_measured_once_and_weighted(tandem, tmp_path):
    (tmp_path / "net.csv").write_text("Layer, M, N, K,\nq, 7, 5, 13,\nup, 3, 9, 2,\nk, 7, 5, 13,\n")
    result = tandem.json("evaluate", variant(tmp_path), "--workload", "net.csv")
    twice, once = result["shapes"]
    assert (twice["shape"], twice["count"], once["count"]) == ("7x13x5", 2, 1)
    assert result["total_cycles"] == 2 * twice["cycles"] + once["cycles"]


def test_evaluate_and_infer_count_the_same_cycles(tandem, tmp_path):
    result = tandem.json("evaluate", variant(tmp_path, proof_cycles=1), "--workload", EXAMPLE)
    run = tandem.json("infer", "stream", EXAMPLE, "-i", EXAMPLE.with_name("digit.npy"), "-o", "out")
    assert [(layer["name"], layer["cycles"]) for layer in run["layers"]] == [
        (shape["name"], shape["cycles"]) for shape in result["shapes"]
    ]


def test_a_layer_over_the_budget_has_no_cycle_count(tandem, tmp_path):
    design = variant(tmp_path, proof_cycles="1\nrun_cycles = 30_000")
    message = tandem.refuse("evaluate", design, "--shape", "1x400x400")
    assert "needs at least 40,000 cycles, over the budget of 30,000" in message
    depthwise = "conv 28x28x8 filters=8 kernel=3x3 groups=8"
    result = tandem.json("evaluate", design, "--shape", depthwise, status=1)
    assert "the budget for one run, so it is not measured" in result["reason"]


def test_a_search_gives_a_front_for_a_table(tandem, tmp_path):
    (tmp_path / "net.csv").write_text("Layer, M, N, K,\nfc, 3, 8, 5,\n")
    result = tandem.json("search", "minimal", "--workload", "net.csv", "--iterations", "1")
    (candidate,) = result["candidates"]
    for measured in [result["control"], candidate]:
        assert [shape["shape"] for shape in measured["shapes"]] == ["3x5x8"]
    assert result["front"]
