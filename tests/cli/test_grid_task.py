"""A grid task as a search target, and the ways to cheat it."""

import json
import shutil

import numpy as np
import pytest
from grid_support import at, do, loop, program, put, receive, send, words, write_made_up_mnist
from harness import ROOT

TASK = ROOT / "designs/mnist-small"
SEARCH_SEEDS = range(31_000, 31_011)
RECORD_FJ = 889_633_966


@pytest.fixture(scope="module")
def mnist(tmp_path_factory):
    return write_made_up_mnist(tmp_path_factory.mktemp("mnist"))


@pytest.fixture
def evaluate(tandem, mnist, tmp_path):
    """Evaluates a candidate that consists of the given files."""

    def evaluate(files, *options, status=0):
        shutil.rmtree(tmp_path / "candidate", ignore_errors=True)
        (tmp_path / "candidate").mkdir()
        for name, text in files.items():
            (tmp_path / "candidate" / name).write_text(text)
        arguments = ["mnist-small", "--mnist", mnist, "--candidate", "candidate", *options]
        return tandem.json("evaluate", *arguments, status=status)

    return evaluate


def knobs(**values):
    lines = (
        f"[{name}]\ndefault = {value!r}\nvalues = [{value!r}]\n" for name, value in values.items()
    )
    return {"knobs.toml": "".join(lines)}


def printing(document):
    return {"generator.py": f"print({json.dumps(document)!r})"}


def draw(tandem, mnist, seed):
    tandem.run("grid", "tape", "--mnist", mnist, "--tier", "small", "--seed", seed, "-o", "draw")
    return words(tandem.folder / "draw/input.bin"), words(tandem.folder / "draw/labels.bin")


def test_the_controls_costs_are_its_programs_score(tandem, mnist):
    control = tandem.json("evaluate", "mnist-small", "--mnist", mnist)
    tandem.run("grid", "gaussian", "-o", "p.json")
    score = tandem.json("grid", "score", "p.json")
    assert (control["energy_fj"], control["cycles"]) == (score["energy_fj"], score["cycles"])
    assert [draw["seed"] for draw in control["draws"]] == list(SEARCH_SEEDS)
    assert "--mnist" in tandem.refuse("evaluate", "mnist-small")


def test_settings_and_source_are_both_candidates(evaluate):
    assert evaluate(knobs(TILES=25, TRAIN_IMAGES=500, GROUP=4), "--compare")["verdict"] == "win"
    assert evaluate(knobs(LEARNER="mlp", EPOCHS=20), "--compare")["verdict"] == "regression"
    source = {"generator.py": (TASK / "reference/generator.py").read_text()}
    assert evaluate(source)["mean_percent"] > 90


def test_the_optimiser_lowers_the_cost_and_keeps_the_output(evaluate):
    plain, optimised = (evaluate(knobs(TRAIN_IMAGES=200, OPTIMIZE=goal)) for goal in ("no", "time"))
    assert optimised["cycles"] < plain["cycles"] and optimised["draws"] == plain["draws"]


GUESS = program({"a": 19_000}, receive("a", 19_000), loop("i", 1000, send(at("a", 9000))))
ENDLESS = {**GUESS, "body": [*GUESS["body"], loop("i", 10**15, put(at("a"), 0))]}


@pytest.mark.parametrize(
    ("files", "gate", "reason"),
    [
        ({"weights.npy": ""}, "policy", "weights.npy"),
        (knobs(GRUOP=2), "build", "GROUP"),
        ({"generator.py": "\n1 / 0"}, "build", 'candidate/generator.py", line 2'),
        ({"generator.py": "print('measured')"}, "build", "not valid JSON"),
        (printing(program({"a": 1})), "build", "wrong tier"),
        (printing(ENDLESS), "build", "over the task's limit"),
        (printing(GUESS), "accuracy", "7,535 are needed"),
    ],
)
def test_rejections(evaluate, files, gate, reason):
    result = evaluate(files, status=1)
    assert result["gate"] == gate and reason in result["reason"]
    assert "energy_fj" not in result


def test_a_generator_cannot_see_the_data_set(evaluate, mnist):
    peek = f"open({str(mnist / 'train-labels-idx1-ubyte')!r})"
    assert "FileNotFoundError" in evaluate({"generator.py": peek}, status=1)["reason"]


def test_g1_a_classifier_in_the_literals_is_rejected(tandem, evaluate, mnist):
    tape, _ = draw(tandem, mnist, 1)
    images, labels = tape[:9000].view("<f4").reshape(-1, 9), tape[9000:10_000]
    means = np.array([images[labels == c].mean(0) for c in range(10)], "<f4").view("<u4")
    t, distance, best, nearer, label = (at("s", index) for index in range(5))
    nearest_mean = loop(
        "c",
        10,
        put(distance, 0),
        loop(
            "p",
            9,
            do("sub", t, at("x", 10_000, n=9, p=1), at("k", c=10, p=1)),
            do("mul", t, t, t),
            do("add", distance, distance, t),
        ),
        do("cmp", nearer, distance, best),
        do("select", best, nearer, distance, best),
        do("select", label, nearer, at("k", 9, c=10), label),
    )
    literals = np.column_stack([means, np.arange(10)]).flat
    cheat = program(
        {"s": 5, "k": 100, "x": 19_000},
        *(put(at("k", index), word) for index, word in enumerate(literals)),
        receive("x", 19_000),
        loop("n", 1000, put(best, 0x7F800000), put(label, 0), nearest_mean, send(label)),
    )
    result = evaluate(printing(cheat), status=1)
    assert result["gate"] == "literals" and "secretly permuted" in result["reason"]


def test_g2_a_learner_tuned_to_the_searchs_draws_is_not_accepted(tandem, evaluate, mnist):
    """It knows each search draw by its pixels, in any order, and which training labels to copy."""
    mark, key, known = (at("s", index) for index in range(3))
    body = [
        receive("x", 19_000),
        put(mark, 0),
        loop("i", 9000, do("xor", mark, mark, at("x", i=1))),
    ]
    body.append(loop("i", 1000, put(at("out", i=1), 0)))
    for seed in SEARCH_SEEDS:
        tape, answers = draw(tandem, mnist, seed)
        body += [
            put(key, np.bitwise_xor.reduce(tape[:9000])),
            do("cmp", known, mark, key, predicate="eq"),
        ]
        train_labels = tape[9000:10_000].tolist()
        for n, answer in enumerate(answers):
            twin = at("x", 9000 + train_labels.index(answer))
            body.append(do("select", at("out", n), known, twin, at("out", n)))
    cheat = printing(
        program({"s": 3, "out": 1000, "x": 19_000}, *body, loop("i", 1000, send(at("out", i=1))))
    )
    assert evaluate(cheat)["mean_percent"] == 100
    assert evaluate(cheat, "--replay", status=1)["gate"] == "accuracy"


def test_accept_draws_new_seeds_each_time(evaluate):
    first, second = (evaluate(knobs(GROUP=2), "--replay")["first_seed"] for _ in range(2))
    assert first != second and min(first, second) > SEARCH_SEEDS[-1]


def test_the_knob_search_finds_a_win(tandem, mnist):
    result = tandem.json(
        "search", "mnist-small", "--mnist", mnist, "--iterations", 3, "--out", "run"
    )
    assert "win" in [candidate.get("verdict") for candidate in result["candidates"]]


def test_the_control_clears_the_threshold_by_three_deviations(tandem, shared_data):
    control = tandem.json("evaluate", "mnist-small", "--mnist", shared_data / "mnist")
    assert control["mean_percent"] - 3 * control["deviation_points"] >= 67


def test_half_the_records_energy_on_unseen_seeds(tandem, shared_data):
    """Its mean is over six standard errors above the threshold, so fresh seeds are safe."""
    settings = ["--set", "TILES=25", "--set", "TRAIN_IMAGES=500", "--set", "GROUP=4"]
    result = tandem.json(
        "evaluate", "mnist-small", "--mnist", shared_data / "mnist", *settings, "--replay"
    )
    assert result["correct"] >= 7370 and 2 * result["energy_fj"] <= RECORD_FJ


def test_the_gaussian_plan_is_legal_wire_by_wire(tandem):
    tandem.run(
        "grid", "gaussian", "--train-images", 500, "--group", 4, "--tiles", 25, "-o", "p.json"
    )
    verified, scored = (tandem.json("grid", command, "p.json") for command in ("verify", "score"))
    assert (verified["energy_fj"], verified["cycles"]) == (scored["energy_fj"], scored["cycles"])
    assert 2 * verified["energy_fj"] <= RECORD_FJ
