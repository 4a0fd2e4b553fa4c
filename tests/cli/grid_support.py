"""Small programs as plain dicts, and a made-up data set in MNIST's format."""

import json
import struct

import numpy as np

HEADER = {
    "format": "sutro-serial-spatial-affine-v4/1",
    "model_spec_commit": "01a0bd5e0d2564825b0f53dd766f763c82dbc7c0",
    "arithmetic": "fp32-rne; cmp=lt; select=raw-word",
    "placement": "nearest-tile-nearest-legal-cell; reserve-bottom-stage",
}


def at(region, offset=0, **coefficients):
    return {"region": region, "offset": offset, "coefficients": coefficients}


def do(op, dst, *src, **more):
    return {"op": op, "dst": dst, "src": list(src), **more}


def put(dst, word):
    return {"op": "set", "dst": dst, "imm": int(word)}


def send(src):
    return {"op": "send", "src": [src]}


def loop(name, count, *body):
    return {"loop": name, "start": 0, "count": count, "body": list(body)}


def receive(region, count):
    return loop("i", count, do("recv", at(region, i=1)))


def program(regions, *body):
    regions = [{"name": name, "words": words} for name, words in regions.items()]
    return {**HEADER, "regions": regions, "body": list(body)}


def save(path, document):
    path.write_text(json.dumps(document))
    return path


def words(path):
    return np.fromfile(path, "<u4")


def write_made_up_mnist(folder):
    """Each class is a pattern of nine grey blocks, with noise. It is easy to learn at any size."""
    random = np.random.default_rng(0)
    patterns = random.integers(40, 200, (10, 3, 3))
    for split, count in [("train", 60_000), ("t10k", 10_000)]:
        labels = random.integers(0, 10, count, dtype=np.uint8)
        blocks = (patterns[labels] + random.integers(-30, 30, (count, 3, 3))).astype(np.uint8)
        images = blocks.repeat([9, 10, 9], axis=1).repeat([9, 10, 9], axis=2)
        header = struct.pack(">4I", 2051, count, 28, 28)
        (folder / f"{split}-images-idx3-ubyte").write_bytes(header + images.tobytes())
        header = struct.pack(">2I", 2049, count)
        (folder / f"{split}-labels-idx1-ubyte").write_bytes(header + labels.tobytes())
    return folder
