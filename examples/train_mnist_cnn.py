"""Trains a small CNN on MNIST with NumPy, quantises it with ONNX Runtime and saves it as ONNX.

Usage: python train_mnist_cnn.py MNIST_FOLDER OUTPUT.onnx
"""

import argparse
import gzip
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, quantize_static

Array = NDArray[np.floating]
Labels = NDArray[np.uint8]
Weights = dict[str, Array]

#: Each weight as a matrix of inputs by outputs. A filter's inputs are (channel, row, column).
SHAPES = {"conv1": (1 * 5 * 5, 8), "conv2": (8 * 3 * 3, 16), "fc": (16 * 5 * 5, 10)}
EPOCHS = 3
BATCH = 50


def read_mnist(folder: Path, part: str) -> tuple[Array, Labels]:
    def values(name: str, header: int) -> Labels:
        return np.frombuffer(gzip.decompress((folder / name).read_bytes())[header:], np.uint8)

    images = values(f"{part}-images-idx3-ubyte.gz", 16).reshape(-1, 28, 28, 1)
    return images.astype(np.float32) / 255, values(f"{part}-labels-idx1-ubyte.gz", 8)


def patches(images: Array, side: int, stride: int) -> Array:
    """A row for each place of a filter on images whose channels come last."""
    windows = sliding_window_view(images, (side, side), axis=(1, 2))[:, ::stride, ::stride]
    return windows.reshape(-1, images.shape[3] * side * side)


def gradients(weights: Weights, images: Array, labels: Labels) -> Weights:
    """Of the mean cross-entropy of a batch."""
    count = len(images)
    inputs = {"conv1": patches(images, 5, 2)}
    first = np.maximum(inputs["conv1"] @ weights["conv1"] + weights["conv1_bias"], 0)
    inputs["conv2"] = patches(first.reshape(count, 12, 12, 8), 3, 1)
    second = np.maximum(inputs["conv2"] @ weights["conv2"] + weights["conv2_bias"], 0)
    windows = second.reshape(count, 5, 2, 5, 2, 16)
    pooled = windows.max(axis=(2, 4), keepdims=True)
    inputs["fc"] = pooled.reshape(count, 25, 16).transpose(0, 2, 1).reshape(count, -1)
    logits = inputs["fc"] @ weights["fc"] + weights["fc_bias"]

    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    wanted = np.eye(10, dtype=np.float32)[labels]
    errors: dict[str, Array] = {"fc": (odds / odds.sum(axis=1, keepdims=True) - wanted) / count}
    at_pool = (errors["fc"] @ weights["fc"].T).reshape(count, 16, 25).transpose(0, 2, 1)
    winners = (windows == pooled) & (windows > 0)
    errors["conv2"] = (at_pool.reshape(pooled.shape) * winners).reshape(-1, 16)
    at_patches = (errors["conv2"] @ weights["conv2"].T).reshape(count, 10, 10, 8, 3, 3)
    at_first = np.zeros((count, 12, 12, 8), np.float32)
    for row, column in np.ndindex(3, 3):
        at_first[:, row : row + 10, column : column + 10] += at_patches[..., row, column]
    errors["conv1"] = at_first.reshape(-1, 8) * (first > 0)

    of_weights = {name: inputs[name].T @ errors[name] for name in SHAPES}
    return of_weights | {f"{name}_bias": errors[name].sum(axis=0) for name in SHAPES}


def train(images: Array, labels: Labels) -> Weights:
    """Gradient descent with momentum, and a rate that falls to zero."""
    random = np.random.default_rng(1)
    weights: Weights = {}
    for name, shape in SHAPES.items():
        weights[name] = random.normal(0, (2 / shape[0]) ** 0.5, shape).astype(np.float32)
        weights[f"{name}_bias"] = np.zeros(shape[1], np.float32)
    velocity = {name: np.zeros_like(value) for name, value in weights.items()}
    order = np.concatenate([random.permutation(len(images)) for _ in range(EPOCHS)])
    batches = order.reshape(-1, BATCH)
    for step, batch in enumerate(batches):
        for name, gradient in gradients(weights, images[batch], labels[batch]).items():
            velocity[name] = 0.9 * velocity[name] + gradient
            weights[name] -= 0.04 * (1 - step / len(batches)) * velocity[name]
    return weights


def float_model(weights: Weights) -> onnx.ModelProto:
    def layer(op: str, name: str, source: str, result: str) -> onnx.NodeProto:
        return helper.make_node(op, [source, f"{name}_weight", f"{name}_bias"], [result], name)

    first = layer("Conv", "conv1", "image", "sum1")
    first.attribute.append(helper.make_attribute("strides", [2, 2]))
    nodes = [
        first,
        helper.make_node("Relu", ["sum1"], ["relu1"], "relu1"),
        layer("Conv", "conv2", "relu1", "sum2"),
        helper.make_node("Relu", ["sum2"], ["relu2"], "relu2"),
        helper.make_node(
            "MaxPool", ["relu2"], ["pool"], "pool", kernel_shape=[2, 2], strides=[2, 2]
        ),
        helper.make_node("Flatten", ["pool"], ["features"], "flatten"),
        layer("Gemm", "fc", "features", "logits"),
    ]
    constants = {f"{name}_bias": weights[f"{name}_bias"] for name in SHAPES} | {
        "conv1_weight": weights["conv1"].T.reshape(8, 1, 5, 5),
        "conv2_weight": weights["conv2"].T.reshape(16, 8, 3, 3),
        "fc_weight": weights["fc"],
    }
    graph = helper.make_graph(
        nodes,
        "mnist_cnn",
        [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, [1, 1, 28, 28])],
        [helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, [1, 10])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def feed(image: Array) -> dict[str, Array]:
    return {"image": image.reshape(1, 1, 28, 28)}


class Calibration(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, images: Array) -> None:
        self.feeds = map(feed, images)

    def get_next(self) -> dict[str, Array] | None:
        return next(self.feeds, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", type=Path, help="the folder of MNIST's four .gz files")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    images, labels = read_mnist(arguments.mnist, "train")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "float.onnx"
        onnx.save(float_model(train(images, labels)), source)
        quantize_static(source, arguments.output, Calibration(images[:500]), per_channel=True)

    images, labels = read_mnist(arguments.mnist, "t10k")
    session = onnxruntime.InferenceSession(arguments.output)
    guesses = [session.run(None, feed(image))[0].argmax() for image in images]
    print(f"{np.mean(labels == guesses):.2%} of {len(labels):,} test images are right")


if __name__ == "__main__":
    main()
