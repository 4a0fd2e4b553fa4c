"""Small float networks, and the forms that ONNX Runtime's quantiser gives them."""

import functools
from types import SimpleNamespace

import numpy as np
from onnx_models import Model, floats
from onnxruntime import quantization

F32 = np.float32


def mlp(model, random):
    x = model.input("x", floats(random, 3, 21))
    x = model.Relu(model.Gemm(x, floats(random, 17, 21), floats(random, 17), transB=1))
    x = model.Relu(model.Add(model.MatMul(x, floats(random, 17, 9)), floats(random, 9)))
    return model.Gemm(x, floats(random, 9, 5), floats(random, 5))


def cnn(model, random):
    x = model.input("x", floats(random, 2, 3, 9, 12))
    x = model.Conv(
        x, floats(random, 6, 3, 3, 2), floats(random, 6), strides=[1, 2], pads=[1, 0, 1, 0]
    )
    x = model.MaxPool(model.Relu(x), kernel_shape=[2, 2], strides=[2, 1])
    x = model.Add(x, model.Conv(x, floats(random, 6, 1, 3, 3), group=6, auto_pad="SAME_UPPER"))
    return model.Gemm(model.Flatten(x), floats(random, 4, 120), floats(random, 4), transB=1)


def convolution(model, random, x, inputs, outputs, side=3, group=1, **window):
    fan_in = inputs // group * side * side
    filters = floats(random, outputs, inputs // group, side, side, spread=(2 / fan_in) ** 0.5)
    bias = floats(random, outputs, spread=0.1)
    return model.Conv(x, filters, bias, group=group, pads=[side // 2] * 4, **window)


def residual(model, random):
    """A strided stem, a depthwise block with a shortcut, two branches and a pooled head."""
    conv = functools.partial(convolution, model, random)
    x = model.input("x", floats(random, 3, 3, 14, 10), ["batch", 3, 14, 10])
    x = model.Relu(conv(x, 3, 6, side=5, strides=[2, 2]))
    wide = model.Clip(conv(conv(x, 6, 12, side=1), 12, 12, group=12), F32(0), F32(6))
    x = model.Relu(model.Add(x, conv(wide, 12, 6, side=1)))
    x = model.Concat(model.MaxPool(x, kernel_shape=[3, 3], pads=[1] * 4), conv(x, 6, 2), axis=1)
    x = model.Flatten(model.GlobalAveragePool(x))
    return model.Gemm(x, floats(random, 8, 10), floats(random, 10))


def attention(model, random):
    x = model.input("x", floats(random, 2, 6, 8))

    def heads(*order):
        projected = model.MatMul(x, floats(random, 8, 8, spread=0.3))
        return model.Transpose(model.Reshape(projected, [2, 6, 2, 4]), perm=order)

    scores = model.MatMul(heads(0, 2, 1, 3), heads(0, 2, 3, 1))
    return model.MatMul(model.Softmax(scores), heads(0, 2, 1, 3))


def quantised(folder, network, **settings):
    """A network put through ONNX Runtime's own quantiser, and an input for it."""
    random, model = np.random.default_rng(5), Model()
    source = model.save(folder / "float.onnx", network(model, random))
    if settings.get("dynamic"):
        quantization.quantize_dynamic(source, folder / "q.onnx", weight_type=UINT8)
    else:
        feeds = iter([{"x": floats(random, *model.feeds["x"].shape)} for _ in range(8)])
        reader = SimpleNamespace(get_next=lambda: next(feeds, None))
        quantization.quantize_static(source, folder / "q.onnx", reader, **settings)
    return folder / "q.onnx", model.feeds


UINT8 = quantization.QuantType.QUInt8
FORMS = {
    "qdq": {},
    "qdq-per-channel": {"per_channel": True, "activation_type": UINT8},
    "qdq-symmetric": {"extra_options": {"ActivationSymmetric": True}},
    "qlinear": {"quant_format": quantization.QuantFormat.QOperator, "activation_type": UINT8},
    "dynamic": {"dynamic": True},
}
