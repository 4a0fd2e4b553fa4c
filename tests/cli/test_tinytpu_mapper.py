"""The published figures of the baseline's mapper, and a tile of another size."""

import itertools
import math
import struct

import pytest

CAUSES = ["acc-peel", "emitter", "agu-terms", "accumulator-raw-distance"]

# Shape: nests, encodable, refusals by CAUSES, and the chosen nest with its issues and words.
PUBLISHED = {
    "4x4x4": (4, 1, [0, 0, 1, 2], ("- rows=4", 4, 24)),
    "8x8x8": (56, 2, [40, 9, 3, 2], ("N2>K2 rows=8", 10, 34)),
    "12x12x12": (116, 3, [84, 19, 7, 3], ("N3>K3 rows=12", 18, 34)),
    "16x16x8": (329, 3, [302, 16, 6, 2], ("N2>K4 rows=16", 16, 34)),
    "16x16x16": (1226, 3, [1150, 54, 17, 2], ("N4>K4 rows=16", 28, 34)),
}


def mapping(tandem, shape, *settings):
    options = [word for setting in settings for word in ("--set", setting)]
    return tandem.json("map", "tinytpu", "--shape", shape, "--list", *options)["shapes"][0]


def counted(causes, counts):
    return {cause: count for cause, count in zip(causes, counts, strict=True) if count}


def test_the_five_shapes_give_the_published_figures(tandem):
    shapes = tandem.json("map", "tinytpu")["shapes"]
    assert [shape["shape"] for shape in shapes] == list(PUBLISHED)
    for shape in shapes:
        nests, encodable, refusals, chosen = PUBLISHED[shape["shape"]]
        assert (shape["nests"], shape["encodable"]) == (nests, encodable)
        assert shape["refusals"] == counted(CAUSES, refusals)
        assert shape["chosen"] == dict(zip(["nest", "issues", "words"], chosen, strict=True))


@pytest.mark.parametrize(
    ("settings", "encodable", "refusals"),
    [
        (["AGU_TERMS=4"], 7, [0, 6, 9, 0]),
        (["AGU_TERMS=4", "LOOP_DEPTH=6"], 8, [0, 0, 14, 0]),
        (["LOOP_DEPTH=6"], 3, [17, 0, 2, 0]),
        (["MAX_STATIC=12"], 0, [17, 0, 2, 3]),
    ],
)
def test_changed_machines_give_the_published_figures(tandem, settings, encodable, refusals):
    shape = mapping(tandem, "16x16x16", *settings)
    changing = counted(["agu-terms", "loop-depth", "accumulator-raw-distance", "imem"], refusals)
    assert shape["refusals"] == {"acc-peel": 1150, "emitter": 54, **changing}
    assert shape["encodable"] == encodable
    assert shape["chosen"] == (
        {"nest": "N4>K4 rows=16", "issues": 28, "words": 34} if encodable else None
    )


def test_the_list_gives_every_nest_and_its_fate(tandem):
    assert {fate["nest"]: fate.get("refused") for fate in mapping(tandem, "4x4x4")["list"]} == {
        "- rows=4": None,
        "M2 rows=2": "accumulator-raw-distance",
        "M4 rows=1": "accumulator-raw-distance",
        "M2>M2 rows=1": "agu-terms",
    }
    fates = mapping(tandem, "16x16x16")["list"]
    assert {f["nest"]: (f["issues"], f["words"]) for f in fates if "refused" not in f} == {
        "N4>K4 rows=16": (28, 34),
        "M2>N4>K4 rows=8": (52, 38),
        "M4>N4>K4 rows=4": (100, 38),
    }


def test_people_are_told_each_fate_and_what_its_cause_means(tandem):
    text = tandem.run("map", "tinytpu", "--shape", "4x4x4", "--list").stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "- rows=4 4 24 chosen" in lines and "M2>M2 rows=1 - - agu-terms" in lines
    assert "agu-terms an instruction needs more than AGU_TERMS address terms" in lines


def test_the_program_has_the_published_words(tandem):
    tandem.run("rtl", "tinytpu", "-o", "out")
    words = struct.unpack("<34Q", (tandem.folder / "out/programs/16x16x16.bin").read_bytes())
    assert words[:8] == (13, 128, 144, 320, 0x1000010, 320, 64, 0x100010)
    assert words[8 + 2 * 9 :][:2] == (0x0400100040000404, 0x0000850040200811)


def test_predication_removes_acc_peel(tandem):
    shape = mapping(tandem, "16x16x16", "PREDICATED_ACC=1", "AGU_TERMS=4")
    assert "acc-peel" not in shape["refusals"]
    assert any(f["nest"] == "K4>N4 rows=16" and "refused" not in f for f in shape["list"])


def loops_of(rank, product):
    """Every way to cover `product` with at most two loops."""
    factors = range(2, product + 1)
    choices = (c for count in range(3) for c in itertools.product(factors, repeat=count))
    return [[(rank, factor) for factor in c] for c in choices if math.prod(c) == product]


def nests_of(m, k_tiles, n_tiles):
    for rows in (rows for rows in range(1, m + 1) if m % rows == 0):
        for ranks in itertools.product(
            loops_of("M", m // rows), loops_of("K", k_tiles), loops_of("N", n_tiles)
        ):
            for loops in itertools.permutations(sum(ranks, [])):
                yield loops, rows


def cause_of(loops, rows, tile):
    """The first refusal of the default machine, worked out from the nest alone."""
    ranks = "".join(rank for rank, _ in loops)
    m, k, n = (ranks.count(rank) for rank in "MKN")
    if "K" in ranks[:-1]:
        return "acc-peel"
    if "NM" in ranks:
        return "emitter"
    # Open loops and address terms of the load of A, the two kinds of mm, and mvout.
    for depth, terms in [(m + 1, m + 2), (m + n, n), (m + n + k, n + 2 * k), (m + n, m + n)]:
        if depth > 4 or terms > 3:
            return "loop-depth" if depth > 4 else "agu-terms"
    return "accumulator-raw-distance" if rows < tile else None


@pytest.mark.parametrize(
    ("tile", "shape"), [(2, "2x2x2"), (2, "6x10x4"), (2, "8x8x8"), (2, "16x16x16"), (4, "12x8x16")]
)
def test_every_nest_meets_the_fate_that_the_rules_give(tandem, tile, shape):
    m, k, n = map(int, shape.split("x"))
    expected = {
        f"{'>'.join(f'{r}{f}' for r, f in loops) or '-'} rows={rows}": cause_of(loops, rows, tile)
        for loops, rows in nests_of(m, k // tile, n // tile)
    }
    fates = mapping(tandem, shape, f"T={tile}")["list"]
    assert len(fates) == len(expected)
    assert {fate["nest"]: fate.get("refused") for fate in fates} == expected


def test_a_shape_beyond_maxdim_has_no_encodable_nest(tandem):
    shape = mapping(tandem, "20x4x4")
    assert shape["refusals"] == {"shape": shape["nests"]}
