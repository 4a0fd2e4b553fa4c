"""`grid optimize` on textbook programs, and on the published ones where they are at hand."""

import json

import grid_programs as programs
import numpy as np
import pytest
from grid_support import at, do, program, receive, save, send, words, write_made_up_mnist


def cost(score):
    return score["energy_fj"], score["cycles"]


def output_of(tandem, path, input_words):
    np.random.default_rng(0).random(input_words, np.float32).tofile(tandem.folder / "in")
    tandem.run("grid", "run", path, "--input", "in", "--output", "out")
    return words(tandem.folder / "out").tolist()


def optimized(tandem, source, *options):
    """The result, once the file is shown to have that cost and its source's output."""
    result = tandem.json("grid", "optimize", source, *options, "-o", "plan.json")
    verified = tandem.json("grid", "verify", "plan.json")
    assert verified["confirmed"] and cost(verified) == cost(result)
    inputs = result["input_tape_words"]
    assert output_of(tandem, "plan.json", inputs) == output_of(tandem, source, inputs)
    return result


def gains(result):
    return tuple(
        before / after for before, after in zip(cost(result["source"]), cost(result), strict=True)
    )


@pytest.fixture
def neighbours(tmp_path):
    return save(tmp_path / "nn.json", programs.nearest_neighbour(100, 4, 50))


TEXTBOOK = {
    "neighbours by query": (programs.nearest_neighbour(100, 9, 100, "qnf"), 20),
    "neighbours by point": (programs.nearest_neighbour(100, 9, 100, "nqf"), 20),
    "neighbours by feature": (programs.nearest_neighbour(100, 9, 100, "qfn"), 20),
    "neighbours in records": (programs.nearest_record(1200, 9, 50), 20),
    "product ijk": (programs.matrix_product(32, "ijk"), 20),
    "product kji": (programs.matrix_product(32, "kji"), 20),
    "stencil": (programs.jacobi(24, 10), 20),
    "convolution": (programs.convolution(40, 8, 2), 20),
    "short nested loops": (programs.square_roots([7, 7], 500), 40),
    "sum of independent terms": (programs.square_roots([300], 100, total=True), 20),
    "bodies": (programs.attractions(64, 3), 20),
    "running sums": (programs.running_sums(40, 100), 20),
    "few queries": (programs.nearest_neighbour(300, 9, 40), 30),
    "epochs over more data than a tile holds": (programs.perceptrons(40, 701, 20, 2), 20),
    "steps through more weights than a tile holds": (programs.recurrent_network(30, 3, 112), 20),
    "one long unrolled trip": (programs.unrolled_dot_products(40, 13_000), 20),
    "a counter, and a sum cleared afterwards": (programs.orbits(200, 200), 20),
}


@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook_programs_keep_their_bits_and_get_faster(tandem, tmp_path, name):
    source, least_gain = TEXTBOOK[name]
    result = optimized(tandem, save(tmp_path / "source.json", source), "--goal", "time")
    assert gains(result)[1] >= least_gain and not result["only_placed"]


def test_the_goals_are_the_ends_of_one_front(tandem, neighbours):
    frugal, fast = (optimized(tandem, neighbours, "--goal", goal) for goal in ("energy", "time"))
    front = [cost(point) for point in fast["front"]]
    assert (cost(frugal), cost(fast)) == (front[0], front[-1]) and len(front) > 2
    assert [point["chosen"] for point in fast["front"]] == [point == front[-1] for point in front]
    assert fast["lower_bound"]["energy_fj"] <= frugal["energy_fj"] < fast["source"]["energy_fj"]
    text = tandem.run("grid", "optimize", neighbours).stdout
    assert all(
        part in text for part in ("source", "lower bound", f"{frugal['energy_fj']:,}", "<- chosen")
    )


def test_an_energy_limit(tandem, neighbours, tmp_path):
    front = tandem.json("grid", "optimize", neighbours)["front"]
    limit = front[1]["energy_fj"]
    within = optimized(tandem, neighbours, "--goal", "time", "--max-energy", f"{limit:,}")
    assert within["energy_fj"] <= limit and within["cycles"] <= front[1]["cycles"]
    refused = tandem.json(
        "grid", "optimize", neighbours, "--max-energy", "1e3", "-o", "none", status=1
    )
    assert "1,000 fJ" in refused["reason"] and not (tmp_path / "none").exists()
    assert "not an energy" in tandem.refuse("grid", "optimize", neighbours, "--max-energy", "3 mJ")


def test_serial_keeps_to_the_benchmarks_format(tandem, neighbours, tmp_path):
    assert gains(optimized(tandem, neighbours, "--serial"))[0] >= 1
    placed, source = (json.loads(path.read_text()) for path in (tmp_path / "plan.json", neighbours))
    assert placed["format"] == source["format"]


def test_a_plan_can_be_optimised_again_but_not_serialized(tandem, neighbours):
    fast = tandem.json("grid", "optimize", neighbours, "--goal", "time", "-o", "fast.json.gz")
    assert optimized(tandem, "fast.json.gz", "--goal", "energy")["energy_fj"] <= fast["energy_fj"]
    assert "this is a plan" in tandem.refuse("grid", "optimize", "fast.json.gz", "--serial")


@pytest.mark.parametrize("goal", ["energy", "time"])
@pytest.mark.parametrize(
    "body",
    [
        [],
        [receive("a", 2)],
        [receive("a", 2), do("xor", at("a"), at("a"), at("a", 1)), send(at("a"))],
    ],
)
def test_the_least_programs_get_no_worse(tandem, tmp_path, body, goal):
    result = optimized(tandem, save(tmp_path / "p.json", program({"a": 2}, *body)), "--goal", goal)
    key = "energy_fj" if goal == "energy" else "cycles"
    assert result[key] <= result["source"][key]


def test_a_learners_plan_has_its_accuracy(tandem, tmp_path):
    draws = ["--mnist", write_made_up_mnist(tmp_path), "--tier", "small", "--seed", 3, "--draws", 2]
    tandem.run(
        "grid",
        "mlp",
        "--preset",
        "small60",
        "--width",
        4,
        "--epochs",
        3,
        "--batch",
        4,
        "-o",
        "mlp.json",
    )
    tandem.run("grid", "optimize", "mlp.json", "--goal", "time", "-o", "plan.json")
    source, plan = (
        tandem.json("grid", "accuracy", path, *draws) for path in ("mlp.json", "plan.json")
    )
    assert plan["draws"] == source["draws"] and plan["correct"] > 250


def published(shared_data, name):
    return shared_data / "grid" / name / "program.json.gz"


def test_the_small_record_falls(tandem, shared_data):
    source = published(shared_data, "small-qda")
    assert gains(optimized(tandem, source, "--goal", "energy"))[0] >= 1.12
    assert gains(optimized(tandem, source, "--goal", "time"))[1] >= 10
    draws = ["--mnist", shared_data / "mnist", "--tier", "small", "--seed", 20262101]
    assert tandem.json("grid", "accuracy", "plan.json", *draws)["correct"] == 7474


@pytest.mark.parametrize(
    "name", ["medium-cg-pair", pytest.param("original-pcanet", marks=pytest.mark.slow)]
)
def test_the_largest_programs_are_placed(tandem, shared_data, name):
    result = tandem.json("grid", "optimize", published(shared_data, name))
    assert gains(result)[0] > 1.1 and result["only_placed"]


@pytest.mark.parametrize("name", ["exec-cg-reduced", "pcanet-reduced", "small-panels"])
def test_published_programs_keep_their_bits_when_placed(tandem, shared_data, name):
    assert gains(optimized(tandem, published(shared_data, name), "--serial"))[0] >= 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "least_gains"),
    [
        ("small60", ["--goal", "time", "--max-energy", 303_737_728_740], (0.8, 15)),
        ("medium-pca-qda", ["--goal", "energy"], (1.2, 1)),
        ("pcanet-reduced", ["--goal", "time"], (1, 5)),
    ],
)
def test_published_programs_keep_their_bits_as_plans(
    tandem, shared_data, name, options, least_gains
):
    energy, time = gains(optimized(tandem, published(shared_data, name), *options))
    assert energy >= least_gains[0] and time >= least_gains[1]


@pytest.mark.slow
def test_medium96_takes_a_quarter_of_the_energy_and_a_hundredth_of_the_time(tandem):
    tandem.run("grid", "mlp", "--preset", "medium96", "-o", "mlp.json")
    result = tandem.json(
        "grid", "optimize", "mlp.json", "--goal", "time", "--max-energy", 109_295_057_169_976
    )
    assert gains(result)[0] >= 4 and gains(result)[1] >= 100
