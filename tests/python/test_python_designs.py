"""`tandem.map`, `evaluate`, `infer`, `search` and `Run`."""

import os
import signal
import subprocess
import sys
import textwrap
import threading

import pytest
from harness import PYTHON_PACKAGES, ROOT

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
    """In a process of its own: this one holds the test tools' libonnx, which is another version."""
    script = textwrap.dedent("""
        import numpy, sys, tandem
        outputs, report = tandem.infer("stream", sys.argv[1], {"image": numpy.load(sys.argv[2])})
        print(outputs["logits"].argmax(), *(layer["name"] for layer in report["layers"]))
    """)
    files = ROOT / "examples/mnist_cnn.onnx", ROOT / "examples/digit.npy"
    environment = os.environ | {"PYTHONPATH": str(PYTHON_PACKAGES)}
    printed = subprocess.check_output([sys.executable, "-c", script, *files], env=environment)
    assert printed == b"7 conv1 conv2 fc\n"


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
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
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
