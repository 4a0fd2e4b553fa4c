"""The published programs, tapes and accuracies. These need the public data beside the checkout."""

import gzip
import json

import pytest

SCORED = [
    *["small60", "small64-sgd", "small-adam-nr-k8", "small-qda"],
    *["medium96", "medium-pca-qda", "medium-cg-pair"],
    *["exec-cg-reduced", "exec-edges", "exec-tiny"],
]
RENAMED = {
    "program_words": "program_scratch_words",
    "input_words": "input_tape_words",
    "output_words": "output_tape_words",
}
NOT_SCORES = {"source", "generator", "published_program_sha256"}
OF_A_RUN = {"output", "output_sha256", "memory_sha256"}


def expected(folder):
    return json.loads((folder / "expected.json").read_text())


@pytest.mark.parametrize("name", SCORED)
def test_every_published_figure(tandem, shared_data, name):
    folder = shared_data / "grid" / name
    score = tandem.json("grid", "score", folder / "program.json.gz", "--output", ".")
    figures = {
        key: value for key, value in expected(folder).items() if key not in NOT_SCORES | OF_A_RUN
    }
    assert {key: score[RENAMED.get(key, key)] for key in figures} == figures


@pytest.mark.parametrize("name", ["original-pcanet", "pcanet-reduced", "small-panels"])
def test_programs_without_figures_are_valid(tandem, shared_data, name):
    score = tandem.json("grid", "score", shared_data / "grid" / name / "program.json.gz")
    assert score["energy_fj"] == sum(part["energy_fj"] for part in score["components"].values())


@pytest.mark.parametrize("name", ["exec-cg-reduced", "exec-edges", "exec-tiny"])
def test_published_runs(tandem, shared_data, name):
    folder = shared_data / "grid" / name
    tapes = ["--input", folder / "input.u32", "--output", "out", "--memory", "memory"]
    result = tandem.json("grid", "run", folder / "program.json.gz", *tapes)
    for key in ("output_sha256", "memory_sha256"):
        assert result[key] == expected(folder)[key]


@pytest.mark.parametrize("name", ["small60", "small64-sgd", "small-adam-nr-k8", "medium96"])
def test_mlp_writes_the_published_programs(tandem, shared_data, tmp_path, name):
    folder = shared_data / "grid" / name
    settings = expected(folder)["generator"].items()
    tandem.run(
        "grid",
        "mlp",
        *(f"--{key.replace('_', '-')}={value}" for key, value in settings),
        "-o",
        "p.json",
    )
    ours = json.loads((tmp_path / "p.json").read_text())
    theirs = json.loads(gzip.decompress((folder / "program.json.gz").read_bytes()))
    assert ours["regions"] == theirs["regions"]
    assert all(a == b for a, b in zip(ours["body"], theirs["body"], strict=True))


def test_the_first_draw(tandem, shared_data, tmp_path):
    mnist = ["--mnist", shared_data / "mnist"]
    tandem.run("grid", "tape", *mnist, "--tier", "small", "--seed", 20261201, "-o", ".")
    small60 = shared_data / "grid/small60/program.json.gz"
    tandem.run("grid", "run", small60, "--input", "input.bin", "--output", "output.bin")
    for tape in ("input.bin", "labels.bin", "output.bin"):
        assert (tmp_path / tape).read_bytes() == (
            shared_data / f"tapes/small-draw0.{tape}"
        ).read_bytes()
    medium = tandem.json("grid", "tape", *mnist, "--tier", "medium", "--seed", 20261501, "-o", ".")
    assert medium["input_sha256"].startswith("0bcea2de0a624c2b74c8979f2383ae1a")


@pytest.mark.parametrize(
    ("name", "seed", "correct"),
    [
        ("small60", 20261201, 7375),
        ("small-panels", 20261201, 7375),
        ("small64-sgd", 20261201, 7523),
        ("small-adam-nr-k8", 20261201, 7399),
        ("small-qda", 20262101, 7474),
        ("small-qda", 20261201, 7465),
        ("medium-pca-qda", 20261501, 105_130),
    ],
)
def test_accuracy_anchors(tandem, shared_data, name, seed, correct):
    draws = ["--mnist", shared_data / "mnist", "--tier", name.split("-")[0].rstrip("0123456789")]
    path = shared_data / "grid" / name / "program.json.gz"
    result = tandem.json("grid", "accuracy", path, *draws, "--seed", seed)
    assert result["correct"] == correct and result["official"]


@pytest.mark.slow
def test_one_draw_of_medium96(tandem, shared_data):
    draw = ["--mnist", shared_data / "mnist", "--tier", "medium", "--seed", 2026091200]
    path = shared_data / "grid/medium96/program.json.gz"
    assert tandem.json("grid", "accuracy", path, *draw, "--draws", 1)["correct"] == 9647
