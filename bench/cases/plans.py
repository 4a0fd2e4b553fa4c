"""The grid optimiser: what it gains, how long it takes, and how long its plans take to check."""

from case import Case, published

OPTIMIZING = "60 s, 2 GiB"
MEDIUM = "--mnist $DATA/mnist --tier medium --draws 1"


def textbook(call: str, file: str) -> str:
    return f"python $ROOT/tests/cli/grid_programs.py {call} > {file}"


def optimize(name: str, source: str, options: str, target: str, setup: str = "") -> Case:
    """Shows the chosen row of the front: processors, energy, its gain, cycles and their gain."""
    return Case(
        f"plan {name} {options}",
        f"tandem grid optimize {source} {options} -o {name}.plan.json | grep chosen | xargs",
        setup=setup,
        target=target,
        repeats=1,
        show_output=True,
    )


def with_checks(name: str, source: str, options: str, target: str, setup: str = "") -> list[Case]:
    plan = f"{name}.plan.json"
    goal = options.split()[1]
    have_plan = (
        f"[ -e {plan} ] || {{ {setup or ':'}; tandem grid optimize {source} {options} -o {plan}; }}"
    )
    return [
        optimize(name, source, options, f"{target}; {OPTIMIZING}", setup),
        Case(
            f"plan {name} {goal}: score", f"tandem grid score {plan}", setup=have_plan, target="2 s"
        ),
        Case(
            f"plan {name} {goal}: verify", f"tandem grid verify {plan}", setup=have_plan, repeats=1
        ),
    ]


def of_published(name: str, options: str, target: str) -> list[Case]:
    return with_checks(name, published(name), options, target)


def of_neighbours(tier: str, sizes: str) -> list[Case]:
    setup = textbook(f"nearest_neighbour {sizes}", "nn.json")
    return with_checks(f"neighbours-{tier}", "nn.json", "--goal time", "20x less time", setup)


def one_draw(name: str, seed: int, target: str, full: bool = False) -> Case:
    plan = f"{name}.plan.json"
    return Case(
        f"plan {name}: one draw",
        f"tandem grid accuracy {plan} {MEDIUM} --seed {seed} | grep ' correct'",
        setup=f"[ -e {plan} ] || tandem grid optimize {published(name)} -o {plan}",
        target=target,
        repeats=1,
        full=full,
        show_output=True,
    )


CASES = [
    *of_published(
        "medium96", "--goal time --max-energy 109295057169976", "4x less energy, 100x less time"
    ),
    one_draw("medium96", 2026091200, "9,647 correct", full=True),
    *of_published(
        "small60", "--goal time --max-energy 303737728740", "15x less time at 1.25x the energy"
    ),
    *of_published("small-qda", "--goal energy", "1.12x less energy"),
    *of_published("small-qda", "--goal time", "10x less time"),
    *of_published("medium-pca-qda", "--goal energy", "1.2x less energy"),
    *of_published("medium-pca-qda", "--goal time", "20x less time"),
    one_draw("medium-pca-qda", 20261501, "9,544 correct"),
    *of_neighbours("small", "1000 9 1000"),
    *of_neighbours("medium", "10000 81 10000"),
    optimize("product", "p.json", "--goal time", "", textbook("matrix_product 512", "p.json")),
    optimize("stencil", "p.json", "--goal time", "", textbook("jacobi 128 20", "p.json")),
    optimize("serial-medium96", published("medium96"), "--serial", ""),
    optimize("medium-cg-pair", published("medium-cg-pair"), "--goal energy", "5 min, 8 GiB"),
    optimize("original-pcanet", published("original-pcanet"), "--goal energy", "5 min, 8 GiB"),
]
