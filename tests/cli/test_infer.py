"""`tandem infer` on the RTL of `stream`, against ONNX Runtime and ONNX's own test data."""

import itertools
from pathlib import Path

import numpy as np
import onnx
import pytest
from harness import ROOT
from onnx import numpy_helper
from onnx_models import Model, floats, random_bytes, runtime_outputs
from onnx_networks import F32, FORMS, attention, cnn, mlp, quantised, residual

NODE_TESTS = Path("/usr/share/libonnx-testdata/data/node")


def infer(tandem, path, feeds, *options):
    for name, value in feeds.items():
        np.save(tandem.folder / f"{name}.npy", value)
    files = [f"{name}.npy" for name in feeds]
    report = tandem.json("infer", "stream", path, "--input", *files, "--output", "out", *options)
    return report, [np.load(tandem.folder / output["file"]) for output in report["outputs"]]


def check_exact(tandem, path, feeds, *options):
    report, outputs = infer(tandem, path, feeds, *options)
    for ours, theirs in zip(outputs, runtime_outputs(path, feeds), strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    return report


def random_convolution(model, random, index, requantised):
    x_kind, w_kind = [(np.uint8, np.uint8), (np.uint8, np.int8), (np.int8, np.int8)][index % 3]
    groups, k, n = (int(size) for size in random.integers(1, [4, 6, 6]))
    shape = (random.integers(1, 3), groups * k, *random.integers(5, 9, 2))
    x = model.input(f"x{index}", random_bytes(random, x_kind, shape))
    w = random_bytes(random, w_kind, (groups * n, k, *random.integers(1, 4, 2)))
    x_zero, w_zero = random_bytes(random, x_kind), random_bytes(random, w_kind)
    window = {
        "group": groups,
        "strides": random.integers(1, 4, 2).tolist(),
        "dilations": random.integers(1, 3, 2).tolist(),
        "pads": random.integers(0, 3, 4).tolist(),
    }
    if not requantised:
        return model.ConvInteger(x, w, x_zero, w_zero, **window)
    scales = random.uniform(0.002, 0.02, groups * n).astype(F32)
    bias = random.integers(-9000, 9000, groups * n, np.int32)
    w_zero = w_zero if w_kind == np.uint8 else np.int8(0)
    y = F32(0.1), random_bytes(random, x_kind)
    return model.QLinearConv(x, F32(0.03), x_zero, w, scales, w_zero, *y, bias, **window)


def random_product(model, random, index, requantised):
    a_kind, b_kind = [(np.uint8, np.uint8), (np.uint8, np.int8), (np.int8, np.int8)][index % 3]
    m, k, n = random.integers(1, 14, 3)
    a_batch, b_batch = [((), ()), ((2, 3), ()), ((2, 1), (3,)), ((), (2,))][random.integers(4)]
    a = model.input(f"a{index}", random_bytes(random, a_kind, (*a_batch, m, k)))
    b = random_bytes(random, b_kind, (*b_batch, k, n))
    columns = () if b_batch else (n,)
    a_zero, b_zero = random_bytes(random, a_kind), random_bytes(random, b_kind, columns)
    if not requantised:
        return model.MatMulInteger(a, b, a_zero, b_zero)
    scales = np.asarray(random.uniform(0.002, 0.02, columns), F32)
    y = F32(0.1), random_bytes(random, a_kind)
    return model.QLinearMatMul(a, F32(0.03), a_zero, b, scales, b_zero, *y)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))]
)
def test_random_layers_equal_onnx_runtime(tandem, tmp_path, seed):
    random, model = np.random.default_rng(seed), Model()
    kinds = itertools.product([random_convolution, random_product], [False, True], range(3))
    outputs = [make(model, random, i, scaled) for i, (make, scaled, _) in enumerate(kinds)]
    report = check_exact(tandem, model.save(tmp_path / "m.onnx", *outputs), model.feeds)
    assert len(report["layers"]) == 12
    assert report["host"] == []
    assert all(layer["host_steps"] == [] for layer in report["layers"])


@pytest.mark.parametrize(
    "case",
    [
        "matmulinteger",
        "qlinearmatmul_2D",
        "qlinearmatmul_3D",
        "qlinearconv",
        "basic_convinteger",
        "convinteger_with_padding",
        "convinteger_without_padding",
    ],
)
def test_onnx_node_tests(tandem, case):
    folder = NODE_TESTS / f"test_{case}"
    if not folder.is_dir():
        pytest.skip("Debian's libonnx-testdata is not installed")
    inputs = sorted(folder.glob("test_data_set_0/input_*.pb"))
    report = tandem.json("infer", "stream", folder / "model.onnx", "-i", *inputs, "-o", "out")
    ours = onnx.load_tensor(tandem.folder / report["outputs"][0]["file"])
    theirs = onnx.load_tensor(folder / "test_data_set_0/output_0.pb")
    np.testing.assert_array_equal(*map(numpy_helper.to_array, [ours, theirs]), strict=True)
    assert report["cycles"] > 0


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("network", [mlp, cnn])
def test_networks_from_the_runtime_quantiser(tandem, tmp_path, network, form):
    report = check_exact(tandem, *quantised(tmp_path, network, **FORMS[form]))
    assert len(report["layers"]) == 3
    assert report["cycles"] == sum(layer["cycles"] for layer in report["layers"])
    assert all(0 < layer["utilisation"] <= 1 for layer in report["layers"])


@pytest.mark.parametrize("form", ["qdq", "qdq-per-channel", "qlinear"])
def test_a_residual_network_runs_every_layer_on_the_machine(tandem, tmp_path, form):
    report = check_exact(tandem, *quantised(tmp_path, residual, **FORMS[form]))
    assert [layer["host_steps"] for layer in report["layers"]] == [[]] * 6
    assert {"Add", "MaxPool", "GlobalAveragePool"} <= {node["op"] for node in report["host"]}


def test_products_of_activations_are_batched_gemms(tandem, tmp_path):
    report = check_exact(tandem, *quantised(tmp_path, attention, **FORMS["qlinear"]))
    assert report["layers"][-1]["shape"].startswith("6x6x4 batch=4")


@pytest.mark.parametrize(
    ("network", "settings", "multiplies"),
    [
        (attention, {"dynamic": True}, [576, 576]),
        (cnn, {"op_types_to_quantize": ["Gemm"]}, [11_664, 2_160]),
        (mlp, {"op_types_to_quantize": ["MatMul"]}, [1_071, 135]),
    ],
)
def test_layers_left_in_floating_point_run_on_the_host(
    tandem, tmp_path, network, settings, multiplies
):
    path, feeds = quantised(tmp_path, network, **settings)
    report, [result] = infer(tandem, path, feeds)
    np.testing.assert_allclose(result, runtime_outputs(path, feeds)[0], rtol=1e-4, atol=1e-5)
    assert [node["multiplies"] for node in report["host"] if "multiplies" in node] == multiplies


@pytest.mark.slow
def test_a_machine_without_a_requantiser_leaves_that_to_the_host(tandem, tmp_path):
    report = check_exact(tandem, *quantised(tmp_path, cnn), "--set", "AFTER_SUM=1")
    first = report["layers"][0]
    assert first["host_steps"] == ["bias", "requantisation"]
    assert "out=int32" in first["shape"]
    assert "after-sum" in first["refusal"]


def test_ties_round_to_even_before_an_odd_zero_point(tandem, tmp_path):
    model = Model()
    a = model.input("a", np.array([[1], [3], [5], [-1], [-3]], np.int8))
    one, zero = F32(1), np.int8(0)
    y = model.QLinearMatMul(a, one, zero, np.ones((1, 1), np.int8), one, zero, F32(2), np.int8(1))
    _, [result] = infer(tandem, model.save(tmp_path / "m.onnx", y), model.feeds)
    assert result.ravel().tolist() == [1, 3, 3, 1, -1]


def test_zero_points_by_row(tandem, tmp_path):
    random, model = np.random.default_rng(3), Model()
    a, a_zero = random_bytes(random, np.uint8, (5, 5)), random_bytes(random, np.uint8, 5)
    b, b_zero = random_bytes(random, np.int8, (5, 5)), random_bytes(random, np.int8, 5)
    y = model.MatMulInteger(model.input("a", a), b, a_zero, b_zero)
    report, [result] = infer(tandem, model.save(tmp_path / "m.onnx", y), model.feeds)
    expected = (a.astype(np.int32) - a_zero[:, None]) @ (b.astype(np.int32) - b_zero)
    np.testing.assert_array_equal(result, expected, strict=True)
    assert report["layers"][0]["host_steps"] == ["zero points"]


def test_weights_quantised_in_the_graph_and_a_float_result(tandem, tmp_path):
    """As training with quantisation exports them. Powers of two make the float result exact."""
    random, model = np.random.default_rng(4), Model()

    def snapped(value, scale, **axis):
        table = scale, np.zeros_like(scale, np.int8)
        return model.DequantizeLinear(model.QuantizeLinear(value, *table, **axis), *table, **axis)

    x = snapped(model.input("x", floats(random, 7, 3)), F32(1 / 32))
    w = model.Transpose(snapped(floats(random, 2, 7), F32([1 / 16, 1 / 64]), axis=0), perm=[1, 0])
    y = model.Gemm(x, w, F32([[1], [2], [3]]), transA=1, alpha=0.5, beta=2.0)
    report = check_exact(tandem, model.save(tmp_path / "m.onnx", y), model.feeds)
    assert report["layers"][0]["host_steps"] == ["bias", "scaling"]


def test_the_example_reads_a_digit(tandem):
    model, digit = ROOT / "examples/mnist_cnn.onnx", ROOT / "examples/digit.npy"
    text = tandem.run("infer", "stream", model, "--input", digit, "--output", "out").stdout
    logits = np.load(tandem.folder / "out/logits.npy")
    np.testing.assert_array_equal(logits, runtime_outputs(model, {"image": np.load(digit)})[0])
    assert logits.argmax() == 7
    on_rtl, on_host = text.split("On the host, and not in the cycles:")
    assert all(name in on_rtl for name in ["conv1", "conv2", "fc"])
    assert "1 x MaxPool" in on_host


def refusal(tandem, model, output, *inputs, design="stream"):
    model.save(tandem.folder / "m.onnx", output)
    for name, value in model.feeds.items():
        np.save(tandem.folder / f"{name}.npy", value)
    message = tandem.refuse("infer", design, "m.onnx", "--input", *inputs, "--output", "out")
    assert not (tandem.folder / "out").exists()
    return message


def test_a_float_model_is_told_to_be_quantised(tandem):
    model = Model()
    message = refusal(tandem, model, mlp(model, np.random.default_rng(0)), "x.npy")
    assert "m.onnx: node 'gemm0' (Gemm)" in message
    assert "quantize_static" in message


def test_an_unsupported_operator_is_named(tandem):
    model = Model()
    y = model.Det(model.input("x", np.eye(2, dtype=F32)))
    assert "node 'det0' (Det): this operator is not" in refusal(tandem, model, y, "x.npy")


def test_inputs_must_be_all_there_and_fit(tandem):
    model = Model()
    a, b = model.input("a", np.ones((2, 3), np.int8)), model.input("w", np.ones((3, 2), np.int8))
    y = model.MatMulInteger(a, b)
    assert "'w', read by node 'matmulinteger0'" in refusal(tandem, model, y, "a.npy")
    swapped = refusal(tandem, model, y, "a=w.npy", "w=a.npy")
    assert "input 'a' must be int8 [2, 3], but int8 [3, 2] was given" in swapped
    assert "m.onnx: not a NumPy array" in refusal(tandem, model, y, "m.onnx")


def test_a_machine_that_cannot_run_a_layer_says_why(tandem):
    model = Model()
    y = model.MatMulInteger(model.input("a", np.ones((2, 4), np.int8)), np.ones((4, 4), np.int8))
    assert "the machine cannot run it" in refusal(tandem, model, y, "a.npy", design="minimal")
