"""The grid commands, with no outside data."""

import gzip
import hashlib
import json
import os
import re
import statistics
import subprocess
import zlib

import numpy as np
import pytest
from grid_support import at, do, loop, program, put, receive, save, send, words, write_made_up_mnist
from harness import BINARY

ADD = program(
    {"a": 3}, receive("a", 2), do("add", at("a", 2), at("a"), at("a", 1)), send(at("a", 2))
)


@pytest.fixture(scope="module")
def mnist(tmp_path_factory):
    return write_made_up_mnist(tmp_path_factory.mktemp("mnist"))


@pytest.fixture
def add(tmp_path):
    return save(tmp_path / "add.json", ADD)


def small(mnist, seed=5):
    return ["--mnist", mnist, "--tier", "small", "--seed", seed]


def test_score_prints_for_people_and_for_programs(tandem, add):
    score = tandem.json("grid", "score", add)
    assert (score["energy_fj"], score["cycles"], score["instructions"]) == (96_712, 639, 7)
    tandem.run("grid", "mlp", "--preset", "small60", "-o", "mlp.json.gz")
    text = tandem.run("grid", "score", "mlp.json.gz").stdout
    assert "0.2430 mJ  (242,990,182,992 fJ)" in text and "3074 ms" in text
    assert re.search(r"^w1 +288 ", text, re.M) and re.search(r"^epoch +300 ", text, re.M)


def test_the_score_file_hashes_the_document_as_python_would(tandem, tmp_path):
    metadata = {"é": [1e-8, 0.2, 3.0, 1e16, 2**100, "\U0001f600\x7f/"], "a": None}
    document = {"ignored": -1, **ADD, "metadata": metadata}
    (tmp_path / "p.json").write_text(json.dumps(document, indent=3, ensure_ascii=False))
    tandem.run("grid", "score", "p.json", "--output", "out")
    score = json.loads((tmp_path / "out/grid-score.json").read_text())
    canonical = json.dumps(document, sort_keys=True, separators=(",", ":"))
    assert score["program_sha256"] == hashlib.sha256(canonical.encode()).hexdigest()
    assert score["placement_sha256"].startswith("47b0180bae475d5e")
    assert score["configuration"] == metadata
    assert {"time_to_score_seconds", "versions", "host"} <= score.keys()


def test_counts_keep_every_digit(tandem, tmp_path):
    path = save(tmp_path / "p.json", program({"a": 1}, loop("i", 2**60 - 1, put(at("a"), 0))))
    assert tandem.json("grid", "score", path)["energy_fj"] == 64 * (2**60 - 1)


def test_run_writes_the_output_and_the_memory(tandem, add, tmp_path):
    np.array([1.5, 2], "<f4").tofile(tmp_path / "in")
    tandem.run("grid", "run", add, "--input", "in", "--output", "out", "--memory", "memory")
    assert words(tmp_path / "out").view("<f4").tolist() == [3.5]
    assert words(tmp_path / "memory").view("<f4").tolist() == [0, 1.5, 2, 3.5]


@pytest.mark.parametrize(("size", "cause"), [(4, "too short"), (12, "too long"), (7, "7 bytes")])
def test_a_wrong_tape_is_refused_and_nothing_is_lost(tandem, add, tmp_path, size, cause):
    (tmp_path / "in").write_bytes(bytes(size))
    (tmp_path / "out").write_text("kept")
    assert cause in tandem.refuse("grid", "run", add, "--input", "in", "--output", "out")
    assert (tmp_path / "out").read_text() == "kept"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(ADD)[:-30], "p.json: body[2].src[0]"),
        (json.dumps(ADD).replace('"add"', '"fma"'), 'p.json: body[1].op: unknown opcode "fma"'),
        (json.dumps(ADD).replace('"count": 2', '"count": 4'), "body[0].body[0].dst: index 3"),
        (json.dumps(ADD).replace('"count": 2', '"count": 1'), "p.json: body[1].src[1]: add reads"),
        ("", "p.json: top level: not valid JSON"),
    ],
    ids=["truncated", "opcode", "outside", "unwritten", "empty"],
)
@pytest.mark.parametrize("command", [["score"], ["trace"], ["run", "--output", "out"]])
def test_a_bad_program_is_refused_with_its_path(tandem, tmp_path, command, text, message):
    (tmp_path / "p.json").write_text(text)
    assert message in tandem.refuse("grid", *command, "p.json")


def test_a_gzip_bomb_is_refused(tandem, tmp_path):
    (tmp_path / "p.json.gz").write_bytes(zlib.compress(bytes(1 << 24), wbits=31) * 64)
    assert "limit of 512 MiB" in tandem.refuse("grid", "score", "p.json.gz")


def test_trace_streams_from_any_instruction(tandem, add):
    lines = [json.loads(line) for line in tandem.run("grid", "trace", add).stdout.splitlines()]
    assert [line["op"] for line in lines] == ["recv", "copy", "recv", "copy", "add", "copy", "send"]
    assert lines[-1] == {
        "tile": [0, 0],
        "op": "send",
        "accesses": [{"cell": [0, 0, 64, 31], "slot": 637, "words": [[638]]}],
    }
    assert tandem.json("grid", "trace", add, "--start", 3, "--limit", 2) == {"trace": lines[3:5]}


def test_trace_stops_when_its_reader_does(tmp_path):
    path = save(tmp_path / "p.json", program({"a": 1}, loop("i", 10**15, put(at("a"), 0))))
    with subprocess.Popen([BINARY, "grid", "trace", path], stdout=subprocess.PIPE) as trace:
        assert json.loads(trace.stdout.readline())["imm"] == 0
        trace.stdout.close()
        assert trace.wait(timeout=120) in (0, -13)


def test_mlp_names_what_is_wrong(tandem):
    assert "--width is required" in tandem.refuse("grid", "mlp", "--features", 9, "-o", "p.json")
    assert "divide" in tandem.refuse("grid", "mlp", "small60", "--batch", 7, "-o", "p.json")
    assert "--seed" in tandem.refuse("grid", "mlp", "small60", "--seed", 2**128, "-o", "p.json")


def test_accuracy_counts_what_run_gives_on_each_tape(tandem, mnist, tmp_path):
    for draw in range(3):
        tandem.run("grid", "mlp", "small60", "--epochs", 1, "--seed", draw, "-o", f"p{draw}.json")
    result = tandem.json("grid", "accuracy", "p{d}.json", *small(mnist), "--draws", 3)
    counts = []
    for draw in range(3):
        tandem.run("grid", "tape", *small(mnist, 5 + draw), "-o", ".")
        tandem.run("grid", "run", f"p{draw}.json", "--input", "input.bin", "--output", "out")
        counts.append(int((words(tmp_path / "out") == words(tmp_path / "labels.bin")).sum()))
    assert [draw["correct"] for draw in result["draws"]] == counts
    assert (result["correct"], result["total"]) == (sum(counts), 3000)
    assert result["deviation_points"] == pytest.approx(statistics.stdev(counts) / 10)
    assert not result["authentic_mnist"] and not result["official"]


def test_a_draw_is_numpys_permutation_with_the_labels_where_asked(tandem, mnist, tmp_path):
    labels = np.fromfile(mnist / "train-labels-idx1-ubyte", np.uint8, offset=8)
    labels = labels[np.random.default_rng(2**40).permutation(60_000)]
    tandem.run("grid", "tape", *small(mnist, 2**40), "-o", "a")
    tandem.run("grid", "tape", *small(mnist, 2**40), "--labels-last", "-o", "b")
    train, train_labels, test = np.split(words(tmp_path / "a/input.bin"), [9000, 10_000])
    assert (train_labels == labels[:1000]).all()
    assert (words(tmp_path / "a/labels.bin") == labels[1000:2000]).all()
    assert (words(tmp_path / "b/input.bin") == np.concatenate([train, test, train_labels])).all()


def test_the_original_tier_is_one_draw_of_both_files(tandem, mnist, tmp_path):
    last_word = program(
        {"a": 1}, loop("i", 54_940_000, do("recv", at("a"))), loop("i", 10_000, send(at("a")))
    )
    path = save(tmp_path / "p.json", last_word)
    arguments = ["--mnist", mnist, "--tier", "original", "--labels-last"]
    result = tandem.json("grid", "accuracy", path, *arguments)
    last_label = (mnist / "train-labels-idx1-ubyte").read_bytes()[-1]
    assert result["correct"] == (mnist / "t10k-labels-idx1-ubyte").read_bytes()[8:].count(
        last_label
    )
    assert result["total"] == 10_000


def test_mnist_is_found_as_people_have_it(tandem, mnist, tmp_path):
    raw = tmp_path / "data/MNIST/raw"
    raw.mkdir(parents=True)
    (raw / "train-images.idx3-ubyte").symlink_to(mnist / "train-images-idx3-ubyte")
    labels = (mnist / "train-labels-idx1-ubyte").read_bytes()
    (raw / "Train-Labels.idx1-ubyte.gz").write_bytes(gzip.compress(labels))
    tapes = [tandem.json("grid", "tape", *small(folder), "-o", ".") for folder in (mnist, "data")]
    assert tapes[0] == tapes[1]


def test_missing_or_damaged_mnist_is_refused(tandem, mnist, tmp_path):
    def refusal():
        return tandem.refuse("grid", "tape", *small(tmp_path), "-o", "out")

    assert "https://" in refusal()
    (tmp_path / "train-images-idx3-ubyte").symlink_to(mnist / "train-images-idx3-ubyte")
    labels = (mnist / "train-labels-idx1-ubyte").read_bytes()
    damaged = {"truncated": labels[:-1], "row 59999": labels[:-1] + b"\x0a", "header": b"<html>"}
    for cause, content in damaged.items():
        (tmp_path / "train-labels-idx1-ubyte").write_bytes(content)
        assert cause in refusal()


def test_a_program_of_the_wrong_tier_is_refused(tandem, mnist):
    tandem.run("grid", "mlp", "small60", "-o", "p.json")
    arguments = ["--mnist", mnist, "--tier", "medium", "--seed", 1]
    assert "it fits the small tier" in tandem.refuse("grid", "accuracy", "p.json", *arguments)


def test_an_entrys_own_commands_repeat_it(tandem, mnist, tmp_path):
    tandem.run("grid", "mlp", "small60", "--epochs", 2, "-o", "p.json.gz")
    arguments = ["grid", "submit", "p.json.gz", *small(mnist), "-o", "entry", "--name", "a|<b>"]
    result = tandem.json(*arguments)
    entry = tmp_path / "entry"
    assert result["benchmark_scorer_accepts"]
    assert (entry / "program.json.gz").read_bytes() == (tmp_path / "p.json.gz").read_bytes()
    assert json.loads((entry / "grid-score.json").read_text())["cycles"] == result["cycles"]
    readme = (entry / "README.md").read_text()
    assert "| a\\|\\<b\\> | small |" in readme and "Not a benchmark result" in readme

    environment = {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "MNIST": str(mnist)}
    commands = readme.split("```sh")[1].split("```")[0]
    said = subprocess.check_output(["sh", "-ec", commands], cwd=entry, env=environment, text=True)
    first = json.loads((entry / "accuracy.json").read_text())["draws"][0]
    assert (first["seed"], first["learner_seed"]) == (5, 101)
    assert all(first[f"{tape}_sha256"] in said for tape in ("input", "labels", "output"))
    assert f"{result['correct']:,} of 11,000" in said
    assert "new or empty" in tandem.refuse(*arguments)


def test_submit_says_when_the_benchmarks_scorer_would_refuse(tandem, mnist, tmp_path):
    body = [receive("a", 19_000), do("abs", at("a"), at("a")), loop("i", 1000, send(at("a")))]
    path = save(tmp_path / "p.json", program({"a": 19_000}, *body))
    text = tandem.run("grid", "submit", path, *small(mnist), "-o", "entry").stdout
    assert 'would refuse this entry: it lacks the opcode "abs"' in text
    assert "would refuse" in (tmp_path / "entry/README.md").read_text()
