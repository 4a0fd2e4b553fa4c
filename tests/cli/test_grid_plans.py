"""Plans written by hand, through every command that takes one."""

import copy
import gzip
import json
import random
import re
import subprocess

import numpy as np
import pytest
from grid_support import save, words
from harness import BINARY

A, B = [0, 0], [1, 0]


def transfer(source, read, target, write, **more):
    return {
        "from": {"tile": source, "words": [read]},
        "to": {"tile": target, "words": [write]},
        **more,
    }


def tape(tile, tape_word, word=0):
    return {"tile": tile, "tape_word": tape_word, "words": [word]}


def squares(*transfers, received=(0, 1), trips=1):
    """Two tiles each square a word `trips` times, and the first sends the sum."""
    square = {"compute": [{"tile": tile, "kernel": 0, "trips": [1]} for tile in (A, B)]}
    return {
        "format": "tandem-grid-plan",
        "version": 1,
        "words": 2,
        "metadata": {"name": "squares"},
        "kernels": [[{"loop": 2, "body": [["mul", 0, [0, 0], 0]]}], [["add", 0, 0, 1]]],
        "body": [
            {"place": [{"tile": tile, "words": [[0, 2]], "cells": [0, 1]} for tile in (A, B)]},
            {"recv": [tape(A, received[0]), tape(B, received[1])]},
            {"loop": trips, "body": [square]},
            {"exchange": list(transfers or [transfer(B, 0, A, 1)]), "rounds": 1},
            {"compute": [{"tile": A, "kernel": 1}]},
            {"send": [tape(A, 0)]},
        ],
    }


@pytest.fixture
def plan(tmp_path):
    return save(tmp_path / "plan.json", squares())


def cost(score):
    return score["energy_fj"], score["cycles"]


def test_the_score_is_the_machines(tandem, plan):
    # Three tape words, two squares, a copy over one link and a sum, all at distance 32.
    energy = 3 * 128 + 2 * 192 + (256 + 128) + 192
    score = tandem.json("grid", "score", plan, "--output", "out")
    assert cost(score) == (energy, 2 + 3 + 4 + 3 + 2)
    assert score["instructions"] == 7 and score["configuration"] == {"name": "squares"}
    verified = tandem.json("grid", "verify", plan)
    assert verified["confirmed"] and cost(verified) == cost(score)
    assert "Confirmed: 1,344 fJ and 14 cycles" in tandem.run("grid", "verify", plan).stdout


def test_scoring_and_verifying_do_not_walk_the_trips(tandem, tmp_path):
    path = save(tmp_path / "p.json", squares(trips=10**17))
    for command in ("score", "verify"):
        assert cost(tandem.json("grid", command, path)) == (960 + 384 * 10**17, 11 + 3 * 10**17)


def test_the_hashes_ignore_how_the_file_is_saved(tandem, plan, tmp_path):
    text = json.dumps(squares(), indent=2, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "saved.json.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    plain, saved = (
        tandem.json("grid", "score", path, "-o", ".") for path in (plan, "saved.json.gz")
    )
    assert plain["program_sha256"] == saved["program_sha256"]


def test_run(tandem, plan, tmp_path):
    np.array([3, 4], "<f4").tofile(tmp_path / "in")
    tandem.run("grid", "run", plan, "--input", "in", "--output", "out")
    assert words(tmp_path / "out").view("<f4").tolist() == [25]
    np.array([3], "<f4").tofile(tmp_path / "in")
    assert "short" in tandem.refuse("grid", "run", plan, "--input", "in", "--output", "out")


def test_trace(tandem, plan):
    lines = [json.loads(line) for line in tandem.run("grid", "trace", plan).stdout.splitlines()]
    assert [line["op"] for line in lines if line["tile"] == A] == [
        "recv",
        "mul",
        "copy",
        "add",
        "send",
    ]
    assert [line["op"] for line in lines if line["tile"] == B] == ["recv", "mul"]
    assert lines[4]["accesses"] == [
        {"cell": [1, 0, 64, 31], "slot": 6, "words": [[5], [7]]},
        {"cell": [0, 0, 96, 63], "slot": 8, "words": []},
    ]
    assert tandem.json("grid", "trace", plan, "--start", 3, "--limit", 2)["trace"] == lines[3:5]


@pytest.mark.parametrize("command", ["score", "verify", "trace", "optimize"])
@pytest.mark.parametrize(
    ("illegal", "parts"),
    [
        (
            squares(transfer(B, 1, A, 1)),
            ["body[3]", "unwritten read", "cell (96,63) of tile (1,0)"],
        ),
        (
            squares(transfer(B, 0, B, 1)),
            ["body[4]", "unwritten read", "cell (96,63) of tile (0,0)"],
        ),
        (
            squares(transfer(B, 0, A, 1), transfer(A, 0, B, 0)),
            ["body[3]", "race", "cell (64,31) of tile (1,0)"],
        ),
        (
            squares(transfer(B, 0, A, 1), transfer(A, 0, A, 1)),
            ["body[3]", "race", "cell (96,63) of tile (0,0)"],
        ),
        (
            squares(transfer(B, 1, A, 1, after=1), transfer(A, 1, B, 1, after=0)),
            ["body[3]", "deadlock", "cell (96,63) of tile (1,0)"],
        ),
        (
            squares(received=(0, 251)),
            ["body[1]", "tape out of order", "cell (64,31) of tile (1,0)"],
        ),
    ],
    ids=["unwritten copy", "unwritten operand", "read race", "write race", "deadlock", "tape"],
)
def test_an_illegal_plan_is_refused_with_its_phase_tile_and_cell(
    tandem, tmp_path, command, illegal, parts
):
    message = tandem.refuse("grid", command, save(tmp_path / "illegal.json", illegal))
    assert all(part in message for part in ["illegal.json", *parts]), message


def test_a_malformed_plan_is_refused_with_the_place(tandem, plan, tmp_path):
    def refusal(**changes):
        return tandem.refuse("grid", "score", save(tmp_path / "p.json", squares() | changes))

    assert "needs a newer Tandem" in refusal(version=2)
    assert re.search(r"kernels\[1\]: .*range 0\.\.0", refusal(words=1))
    assert 'body[0].compute[0]: "kernel" is missing' in refusal(body=[{"compute": [{"tile": A}]}])
    plan.write_text(plan.read_text()[:-9])
    assert re.search("not valid JSON.*line 1, column", tandem.refuse("grid", "score", plan))


def places_in(value):
    """Every container in a document, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def mutated(document, rng):
    document = copy.deepcopy(document)
    for _ in range(rng.choice([1, 1, 2, 3])):
        places = list(places_in(document))
        (container, key), (other, other_key) = rng.choice(places), rng.choice(places)
        numbers = [0, 1, 2, -1, 124, 250, 12_288, 2**30, 2**31, 2**62, 2**63 - 1, -(2**63), 2**64]
        if type(container[key]) is int and rng.random() < 0.8:
            container[key] = rng.choice(numbers[:3] if rng.random() < 0.5 else numbers)
        elif rng.random() < 0.3:
            del container[key]
        else:
            container[key] = rng.choice(
                [copy.deepcopy(other[other_key]), [], {}, None, 0.5, "recv"]
            )
    return document


def test_a_damaged_plan_is_refused_or_confirmed(tmp_path):
    rng = random.Random(1)
    forwarded = transfer(B, 1, A, 1, after=0, push=True)
    original = squares(transfer(B, 0, B, 1), forwarded, trips=2)
    statuses = set()
    for _ in range(200):
        path = save(tmp_path / "p.json", mutated(original, rng))
        done = subprocess.run([BINARY, "grid", "verify", path], capture_output=True, text=True)
        assert done.returncode in (0, 2), path.read_text() + done.stdout + done.stderr
        statuses.add(done.returncode)
    assert statuses == {0, 2}
