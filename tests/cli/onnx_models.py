"""Builds small ONNX models, and runs them on ONNX Runtime as the oracle."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper


class Model:
    """`model.Conv(x, weights, strides=[2, 1])` adds a node. Arrays become constants."""

    def __init__(self, opset=21):
        self.opset = opset
        self.nodes, self.constants, self.inputs, self.feeds = [], [], [], {}

    def input(self, name, value, shape=None):
        kind = helper.np_dtype_to_tensor_dtype(value.dtype)
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape or value.shape))
        self.feeds[name] = value
        return name

    def value(self, value):
        if isinstance(value, str):
            return value
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def __getattr__(self, op):
        def add(*inputs, outputs=1, **attributes):
            name = f"{op.lower()}{len(self.nodes)}"
            names = [f"{name}/{i}" for i in range(outputs)]
            sources = [self.value(value) for value in inputs]
            self.nodes.append(helper.make_node(op, sources, names, name, **attributes))
            return names[0] if outputs == 1 else names

        return add

    def save(self, path, *outputs):
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self.nodes, "test", self.inputs, results, self.constants)
        domains = {node.domain: 1 for node in self.nodes} | {"": self.opset}
        opsets = [helper.make_opsetid(*domain) for domain in domains.items()]
        model = helper.make_model(graph, ir_version=10, opset_imports=opsets)
        onnx.save(onnx.shape_inference.infer_shapes(model), path)
        return path


def runtime_outputs(path, feeds):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Without VNNI, the default uint8 x int8 kernels saturate at 16 bits.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(path, options).run(None, feeds)


def random_bytes(random, kind, shape=()):
    return random.integers(np.iinfo(kind).min, np.iinfo(kind).max + 1, shape).astype(kind)


def floats(random, *shape, spread=1.0):
    return random.normal(0, spread, shape).astype(np.float32)
