"""A learner as source: one Gaussian a class, written plainly and not for energy.

Copy it to machine/generator.py to start from it. It reads the task from stdin and prints a program.
"""

import json
import math
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

Node = dict[str, Any]

task = json.load(sys.stdin)
PIXELS = task["features"]
SIDE = PIXELS + 1  # an image is its pixels and then a constant 1

regions: list[Node] = []
bodies: list[list[Node]] = [[]]


def at(region: str, offset: int = 0, **coefficients: int) -> Node:
    return {"region": region, "offset": offset, "coefficients": coefficients}


def do(op: str, dst: Node, *src: Node, **more: str) -> None:
    bodies[-1].append({"op": op, "dst": dst, "src": list(src), **more})


def put(dst: Node, value: int | float) -> None:
    """Sets a word to an integer, or to a float's bits."""
    word = struct.unpack("<I", struct.pack("<f", value))[0] if isinstance(value, float) else value
    bodies[-1].append({"op": "set", "dst": dst, "imm": word})


@contextmanager
def loop(name: str, count: int) -> Iterator[None]:
    bodies.append([])
    yield
    body = bodies.pop()
    bodies[-1].append({"loop": name, "start": 0, "count": count, "body": body})


def declare(name: str, words: int = 1, value: int | float = 0) -> Node:
    """Regions are placed in this order, so the most used come first."""
    regions.append({"name": name, "words": words})
    with loop("i", words):
        put(at(name, i=1), value)
    return at(name)


t, total, score, test, best, label = map(declare, ["t", "total", "score", "test", "best", "label"])
zero, one, knee, gain = (declare(f"k{n}", 1, k) for n, k in enumerate([0.0, 1.0, 0.002, 1 / 12]))
step, log_step = declare("step", 1, 1.05), declare("log_step", 1, math.log(1.05))
declare("image", SIDE, 1.0)
declare("digits", 10)
declare("log_det", 10)
declare("moments", 10 * SIDE * SIDE)
declare("labels", task["n_train"])
declare("pixels", task["n_train"] * PIXELS)


def moment(offset: int = 0, **coefficients: int) -> Node:
    return at("moments", offset, c=SIDE * SIDE, **coefficients)


def bend(pixel: Node) -> None:
    """Something like a square root, into image[i]."""
    do("add", t, pixel, knee)
    do("div", t, pixel, t)
    do("mul", t, t, gain)
    do("add", at("image", i=1), pixel, t)


def accumulate() -> None:
    with loop("c", 10), loop("i", SIDE):
        put(moment(i=SIDE + 1), 0.012)  # a ridge
    with loop("n", task["n_train"]):
        with loop("i", PIXELS):
            bend(at("pixels", n=PIXELS, i=1))
        with loop("c", 10):
            do("cmp", test, at("labels", n=1), at("digits", c=1), predicate="eq")
            with loop("i", SIDE):
                do("select", total, test, at("image", i=1), zero)
                with loop("j", SIDE):
                    do("mul", t, total, at("image", j=1))
                    do("add", moment(i=SIDE, j=1), moment(i=SIDE, j=1), t)


def add_logarithm(x: Node) -> None:
    """Counts the steps that take x up to 1."""
    do("copy", total, x)
    with loop("steps", 250):
        do("cmp", test, total, one)
        do("select", t, test, log_step, zero)
        do("sub", at("log_det", c=1), at("log_det", c=1), t)
        do("mul", total, total, step)


def invert() -> None:
    """Turns class c's sums into the inverse of their mean, by Gauss-Jordan elimination."""
    do("copy", total, moment(SIDE * SIDE - 1))
    with loop("i", SIDE * SIDE):
        do("div", moment(i=1), moment(i=1), total)
    for pivot in range(SIDE):
        add_logarithm(moment(pivot * (SIDE + 1)))
        for row in [pivot, *(row for row in range(SIDE) if row != pivot)]:
            do("copy", total, moment(row * SIDE + pivot))
            do("copy", moment(row * SIDE + pivot), one if row == pivot else zero)
            with loop("j", SIDE):
                if row == pivot:
                    do("div", moment(row * SIDE, j=1), moment(row * SIDE, j=1), total)
                else:
                    do("mul", t, total, moment(pivot * SIDE, j=1))
                    do("sub", moment(row * SIDE, j=1), moment(row * SIDE, j=1), t)


def classify() -> None:
    with loop("i", PIXELS):
        do("recv", total)
        bend(total)
    put(best, math.inf)
    with loop("c", 10):
        do("copy", score, at("log_det", c=1))
        with loop("i", SIDE):
            put(total, 0)
            with loop("j", SIDE):
                do("mul", t, moment(i=SIDE, j=1), at("image", j=1))
                do("add", total, total, t)
            do("mul", t, total, at("image", i=1))
            do("add", score, score, t)
        do("cmp", test, score, best)
        do("select", best, test, score, best)
        do("select", label, test, at("digits", c=1), label)
    bodies[-1].append({"op": "send", "src": [label]})


for digit in range(10):
    put(at("digits", digit), digit)
with loop("i", task["n_train"] * PIXELS):
    do("recv", at("pixels", i=1))
with loop("i", task["n_train"]):
    do("recv", at("labels", i=1))
accumulate()
with loop("c", 10):
    invert()
with loop("query", task["n_test"]):
    classify()

program = {
    "format": "sutro-serial-spatial-affine-v4/1",
    "model_spec_commit": "01a0bd5e0d2564825b0f53dd766f763c82dbc7c0",
    "arithmetic": "fp32-rne; cmp=lt; select=raw-word",
    "placement": "nearest-tile-nearest-legal-cell; reserve-bottom-stage",
    "regions": regions,
    "body": bodies[0],
}
json.dump(program, sys.stdout)
