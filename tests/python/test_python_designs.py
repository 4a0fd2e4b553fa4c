"""`tandem.map`, `evaluate`, `infer`, `search` and `Run`."""

import signal
import threading

import numpy as np
import pytest
from harness import ROOT

import tandem


def test_map_equals_the_command(command):
    ours = tandem.map("minimal", shapes=["4x6x8"], knobs={"LANES": 4})
    assert ours == command.json("map", "minimal", "--shape", "4x6x8", "--set", "LANES=4")
    assert ours["tile"]["n"] == 4


def test_evaluate_equals_the_command(command):
    ours, theirs = tandem.evaluate("minimal"), command.json("evaluate", "minimal")
    assert ours["status"] == "measured"
    assert (ours["shapes"], ours["resources"]) == (theirs["shapes"], theirs["resources"])


def test_infer_takes_and_gives_arrays(command):
    digit = np.load(ROOT / "examples/digit.npy")
    outputs, report = tandem.infer("stream", ROOT / "examples/mnist_cnn.onnx", {"image": digit})
    assert outputs["logits"].argmax() == 7
    assert [layer["name"] for layer in report["layers"]] == ["conv1", "conv2", "fc"]


def test_a_search_leaves_a_run_to_read(command):
    tandem.search("minimal", out="a run", iterations=1)
    run = tandem.Run("a run")
    [candidate] = run.summary()["candidates"]
    assert run.evaluation(candidate["id"]) == candidate
    assert run.diff(candidate["id"]).count("+default = ") >= 1
    assert (
        run.machine(0)["knobs.toml"] == (ROOT / "designs/minimal/machine/knobs.toml").read_bytes()
    )
    assert run.report().read_text().startswith("<!doctype html>")
    with pytest.raises(tandem.InputError):
        run.diff(99)


def test_other_threads_run_and_ctrl_c_stops_a_call(command):
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        tandem.search("minimal", out="run", iterations=50, workers=1)
    assert len(tandem.Run("run").summary()["candidates"]) < 50


def test_mistakes_are_exceptions(command):
    with pytest.raises(tandem.InputError, match="did you mean 'minimal'"):
        tandem.map("minimall")
    with pytest.raises(TypeError, match="'shape'"):
        tandem.map("minimal", shape="4x4x4")
