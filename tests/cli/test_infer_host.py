"""The operators that `tandem infer` computes on the host, against ONNX Runtime."""

import numpy as np
import pytest
from onnx import TensorProto, numpy_helper
from onnx_models import Model, floats, runtime_outputs
from test_infer import F32, check_exact, infer


def coordinates(mode):
    return {"coordinate_transformation_mode": mode}


def exact_operators(m, x, random):
    """Those whose every bit the ONNX specification fixes."""
    row, whole = floats(random, 5), m.Cast(m.Mul(x, F32(40)), to=TensorProto.INT32)
    table = F32([0.01, 0.02, 0.05]), np.int8([0, -7, 9])
    positive, deep = m.Greater(x, row), m.Tile(x, [1, 4, 1, 2])
    return [
        *(getattr(m, op)(x, row) for op in ["Add", "Sub", "Mul", "Div", "Min", "Max", "PRelu"]),
        *(getattr(m, op)(whole, np.int32(-7)) for op in ["Add", "Mul", "Div", "Mod", "Equal"]),
        *(getattr(m, op)(x) for op in ["Abs", "Neg", "Relu", "Floor", "Ceil", "Round", "Size"]),
        *(
            m.Pad(x, [0, 0, 2, 1, 0, 1, 0, 3], mode=mode)
            for mode in ["constant", "reflect", "edge"]
        ),
        *m.Split(x, [1, 2], axis=1, outputs=2),
        *m.DynamicQuantizeLinear(x, outputs=3),
        m.DequantizeLinear(m.QuantizeLinear(x, *table), *table),
        m.QuantizeLinear(x, F32(0.001), np.uint8(3)),
        m.Where(m.Or(m.Not(positive), m.LessOrEqual(x, F32(0))), x, row),
        m.Clip(x, "", F32(0.5)),
        m.LeakyRelu(x, alpha=0.3),
        m.Transpose(x, perm=[2, 0, 3, 1]),
        m.Slice(x, [-1, 1], [-(2**63), 2**63 - 1], [3, 2], [-2, 1]),
        m.Concat(x, m.Gather(x, [2, -3], axis=1), axis=-3),
        m.Tile(x, [1, 2, 1, 2]),
        m.Expand(row, m.Shape(x, start=1)),
        m.Reshape(m.Unsqueeze(x, [0]), [0, -1, 4]),
        m.ConstantOfShape([2, 3], value=numpy_helper.from_array(np.int64([4]))),
        m.Range(np.int64(9), np.int64(1), np.int64(-3)),
        m.MaxPool(x, kernel_shape=[3, 2], strides=[2, 3], pads=[1, 0, 0, 1], ceil_mode=1),
        m.MaxPool(x, kernel_shape=[2, 2], auto_pad="SAME_LOWER"),
        m.GlobalMaxPool(x),
        m.ReduceMax(x, [1, -1], keepdims=0),
        m.ReduceSum(whole),
        m.ArgMax(m.Round(x), axis=2, select_last_index=1),
        m.ArgMin(m.Round(x), axis=-1),
        m.Sign(whole),
        m.Xor(positive, m.IsNaN(m.Sqrt(x))),
        m.CumSum(whole, np.int64(2)),
        m.CumSum(whole, np.int64(-1), reverse=1, exclusive=1),
        m.Trilu(x, np.int64(1)),
        m.Trilu(x, upper=0),
        m.SpaceToDepth(deep, blocksize=2),
        *(m.DepthToSpace(deep, blocksize=2, mode=mode) for mode in ["DCR", "CRD"]),
        m.Resize(x, "", "", [2, 3, 7, 3]),
        m.Resize(x, "", F32([1.6, 2]), axes=[3, 2], nearest_mode="round_prefer_ceil"),
        m.Resize(x, "", F32([1, 1, 2, 3]), nearest_mode="floor", **coordinates("asymmetric")),
    ]


def rounded_operators(m, x, random):
    """Those whose last bits depend on the order of sums or on a maths library."""
    smooth = ["Sigmoid", "Tanh", "Erf", "Exp", "Gelu", "HardSigmoid", "HardSwish", "Reciprocal"]
    smooth += ["Elu", "Selu", "Softplus", "Softsign", "Mish", "Sin", "Cos"]
    channel = [floats(random, 3) ** 2 + 1 for _ in range(4)]
    return [
        *(getattr(m, op)(x) for op in [*smooth, "Softmax", "GlobalAveragePool"]),
        m.Log(m.Sqrt(m.Pow(x, F32(2)))),
        m.Gelu(x, approximate="tanh"),
        m.LogSoftmax(x, axis=1),
        *(getattr(m, op)(x, [0, 2]) for op in ["ReduceMean", "ReduceL2", "ReduceSumSquare"]),
        m.InstanceNormalization(x, *channel[:2]),
        m.LRN(x, size=3, alpha=0.4),
        *(
            m.Resize(x, "", F32([1, 1, 2.5, 0.7]), mode="linear", **coordinates(mode))
            for mode in ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"]
        ),
        m.BatchNormalization(x, *channel),
        m.LayerNormalization(x, floats(random, 4, 5), floats(random, 4, 5), axis=-2),
        m.AveragePool(x, kernel_shape=[3, 2], strides=[1, 2], pads=[1, 1, 1, 0]),
        m.AveragePool(x, kernel_shape=[2, 3], pads=[1, 1, 0, 1], count_include_pad=1),
    ]


def model_of(operators, path):
    random, model = np.random.default_rng(8), Model()
    x = model.input("x", floats(random, 2, 3, 4, 5))
    return model.save(path, *operators(model, x, random)), model.feeds


def test_exact_operators(tandem, tmp_path):
    report = check_exact(tandem, *model_of(exact_operators, tmp_path / "m.onnx"))
    assert (report["cycles"], report["layers"]) == (0, [])
    assert {"name": "mul0", "op": "Mul"} in report["host"]


def test_rounded_operators(tandem, tmp_path):
    path, feeds = model_of(rounded_operators, tmp_path / "m.onnx")
    for ours, theirs in zip(
        infer(tandem, path, feeds)[1], runtime_outputs(path, feeds), strict=True
    ):
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-6, strict=True)


@pytest.mark.parametrize("stored", [np.asfortranarray, lambda array: array.astype(">f4")])
def test_numpy_layouts_read_the_same(tandem, tmp_path, stored):
    model, x = Model(), floats(np.random.default_rng(0), 2, 3, 4)
    path = model.save(tmp_path / "m.onnx", model.Identity(model.input("x", x)))
    np.testing.assert_array_equal(infer(tandem, path, {"x": stored(x)})[1][0], x, strict=True)


def test_an_index_out_of_range_is_refused(tandem, tmp_path):
    model = Model()
    path = model.save(
        tmp_path / "m.onnx", model.Gather(F32([1, 2]), model.input("i", np.int64([2])))
    )
    np.save(tmp_path / "i.npy", model.feeds["i"])
    assert "index 2 is outside 0..1" in tandem.refuse(
        "infer", "stream", path, "-i", "i.npy", "-o", "o"
    )
