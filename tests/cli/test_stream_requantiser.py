"""The stream machine's requantiser against FP32 arithmetic, on the sums where rounding decides."""

from fractions import Fraction

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

CHANNELS = 6000
OFFSETS = np.arange(-2, 3)


def hard_cases(seed):
    """Sums of every size, with scales that put each product within a few FP32 steps of a tie."""
    draw = np.random.default_rng(seed)
    sums = (2 ** draw.uniform(0, 30.99, CHANNELS) * draw.choice([-1, 1], CHANNELS)).astype(np.int32)
    ties = np.floor(2 ** draw.uniform(-1, 8.5, CHANNELS)) + 0.5
    scales = (ties / np.abs(sums)).astype(np.float32)
    scales = (scales.view(np.int32) + draw.integers(-2, 3, CHANNELS, np.int32)).view(np.float32)
    # A tenth are anywhere in the range, which mostly saturates or gives zero.
    scales[::10] = 2 ** draw.uniform(-30, 8, CHANNELS // 10)
    sums[:2] = np.iinfo(np.int32).min + 2, np.iinfo(np.int32).max - 2
    return sums, np.clip(scales, np.float32(2**-30), np.nextafter(np.float32(256), np.float32(0)))


def save_model(path, sums, scales, zero):
    """A 1x1 convolution whose sums are its biases plus its one input channel."""
    constants = {
        "x_scale": np.float32(1),
        "x_zero": np.int8(0),
        "w": np.ones((CHANNELS, 1, 1, 1), np.int8),
        "w_scale": scales,
        "w_zero": np.zeros(CHANNELS, np.int8),
        "y_scale": np.float32(1),
        "y_zero": zero,
        "bias": sums,
    }
    result_type = helper.np_dtype_to_tensor_dtype(zero.dtype)
    graph = helper.make_graph(
        [helper.make_node("QLinearConv", ["x", *constants], ["y"])],
        "ties",
        [helper.make_tensor_value_info("x", onnx.TensorProto.INT8, [1, 1, 1, len(OFFSETS)])],
        [helper.make_tensor_value_info("y", result_type, [1, CHANNELS, 1, len(OFFSETS)])],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), path)


@pytest.mark.parametrize("zero", [np.int8(0), np.int8(-127), np.uint8(255), np.uint8(3)], ids=repr)
def test_results_have_the_bits_of_fp32_arithmetic(tandem, tmp_path, zero):
    biases, scales = hard_cases(abs(int(zero)))
    save_model(tmp_path / "ties.onnx", biases, scales, zero)
    np.save(tmp_path / "x.npy", OFFSETS.astype(np.int8).reshape(1, 1, 1, -1))
    report = tandem.json("infer", "stream", "ties.onnx", "--input", "x.npy", "--output", "out")
    assert "out=int32" not in report["layers"][0]["shape"]

    rounded = np.rint((biases[:, None] + OFFSETS).astype(np.float32) * scales[:, None])
    limits = np.iinfo(zero.dtype)
    expected = np.clip(rounded.astype(np.float64) + int(zero), limits.min, limits.max)
    np.testing.assert_array_equal(np.load(tmp_path / "out" / "y.npy")[0, :, 0], expected)

    # The cases do tell FP32's roundings from one exact rounding.
    exact = [
        round(int(s) * Fraction(float(scale))) for s, scale in zip(biases, scales, strict=True)
    ]
    assert np.count_nonzero((rounded[:, 2] != exact) & (np.abs(rounded[:, 2]) < 128)) > 200
