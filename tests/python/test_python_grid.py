"""`tandem.grid`: the builder, scorer, executor and optimiser."""

import numpy as np
import pytest

from tandem import InputError, grid

ROWS, COLUMNS = 6, 5


def matrix_times_vector():
    b = grid.Builder()
    product, total = b.region("scratch", 2)
    x, w = b.region("x", COLUMNS), b.region("w", ROWS, COLUMNS)
    for region in (x, w):
        with b.loop("i", len(region)) as i:
            b.recv(region[i])
    with b.loop("row", ROWS) as row:
        b.set(total, 0)
        with b.loop("column", COLUMNS, start=1) as column:
            b.mul(product, w[row, column - 1], x[-1 + column])
            b.add(total, total, product)
        b.send(total)
    return b.finish({"purpose": "test"})


@pytest.fixture
def tape():
    return np.random.default_rng(0).normal(size=(1 + ROWS, COLUMNS)).astype(np.float32)


def test_a_built_program_computes_what_numpy_does(tape):
    expected = np.cumsum(tape[1:] * tape[0], axis=1)[:, -1]
    result = grid.run(matrix_times_vector(), tape, dtype=np.float32)
    np.testing.assert_array_equal(result, expected, strict=True)


def test_every_instruction():
    b = grid.Builder()
    p, q, out = b.region("words", 3)
    b.set(p, np.float32(-6))
    b.set_word(q, 0x4000_0000)
    for write in (b.sub, b.div, b.and_, b.or_, b.xor, b.cmp):
        write(out, p, q)
        b.send(out)
    for write in (b.copy, b.abs, b.not_):
        write(out, p)
        b.send(out)
    b.cmp(out, p, q, "ge")
    b.select(out, out, p, q)
    b.send(out)
    minus_6, two, minus_8, minus_3, six = np.float32([-6, 2, -8, -3, 6]).view(np.uint32)
    bitwise = [minus_6 & two, minus_6 | two, minus_6 ^ two]
    assert list(grid.run(b.finish())) == [
        minus_8,
        minus_3,
        *bitwise,
        1,
        minus_6,
        six,
        ~minus_6,
        two,
    ]


def test_index_arithmetic_takes_numpy_integers():
    b = grid.Builder()
    x = b.region("x", np.int64(3), 2)
    with b.loop("i", np.int32(6)) as i:
        b.recv(x[5 - i])
    with b.loop("i", 3) as i:
        b.send(x[np.int64(2) * i + np.int64(1)])
    b.send(x[np.int64(2), 0])
    assert list(grid.run(b.finish(), np.arange(6, dtype=np.uint32))) == [4, 2, 0, 1]


def test_files_and_dicts_score_as_the_command_does(command):
    program = matrix_times_vector()
    program.save("p.json.gz")
    document = program.to_dict()
    document["regions"][0]["words"] = np.int64(2)
    expected = command.json("grid", "score", "p.json.gz")
    assert expected["energy_fj"] > 0
    assert [grid.score(source) for source in (program, "p.json.gz", document)] == [expected] * 3


def test_the_optimised_plan_has_the_same_output(command, tape):
    program = matrix_times_vector()
    plan, report = grid.optimize(program, "time")
    assert report["cycles"] == grid.score(plan.to_dict())["cycles"] < grid.score(program)["cycles"]
    np.testing.assert_array_equal(grid.run(plan, tape), grid.run(program, tape))
    assert grid.optimize(program, max_energy_fj=1)[0] is None


def test_a_built_plan_sums_on_one_tile_what_others_square(command):
    plan, square, add = grid.PlanBuilder(), grid.Builder(), grid.Builder()
    x = square.region("x", 4)
    square.mul(x[0], x[0], x[0])
    x = add.region("x", 4)
    with add.loop("i", 4) as i:
        add.add(x[0], x[0], x[i])
    squaring, adding = plan.kernel(square), plan.kernel(add)
    for column in range(4):
        plan.receive(column, (column, 0), 0)
    with plan.loop(2):
        for column in range(4):
            plan.compute((column, 0), squaring)
    for column in range(1, 4):
        plan.move((column, 0), 0, [(0, 0)], column)
    plan.compute((0, 0), adding, range(1, 4))
    plan.send((0, 0), 0, 0)
    built = plan.finish()
    assert grid.run(built, np.float32([1, 2, 3, 4]), dtype=np.float32) == [1 + 16 + 81 + 256]
    built.save("plan.json")
    assert command.json("grid", "verify", "plan.json")["cycles"] == grid.score(built)["cycles"]


def test_mistakes_name_their_cause(tape):
    with pytest.raises(InputError, match="not float64"):
        grid.run(matrix_times_vector(), tape.astype(np.float64))
    with pytest.raises(InputError, match="35"):
        grid.run(matrix_times_vector(), tape[1:])
    with pytest.raises(InputError, match="format"):
        grid.score({})
    b = grid.Builder()
    x = b.region("x", 2, 2)
    with pytest.raises(InputError, match="2 axes, not 3"):
        x[0, 0, 0]
    b.recv(x[4])
    with pytest.raises(InputError, match="index 4 is outside region"):
        b.finish()
