"""Scoring and running grid programs, and the energy of Tandem's own learner."""

from case import Case, published


def draws(tier: str, seed: int) -> str:
    return f"--mnist $DATA/mnist --tier {tier} --seed {seed}"


def score(name: str, target: str) -> Case:
    return Case(
        f"grid score {name}", f"tandem grid score {published(name)}", target=target, repeats=9
    )


def run(name: str, tier: str, seed: int, target: str, full: bool = False) -> Case:
    return Case(
        f"grid run {name}",
        f"tandem grid run {published(name)} --input input.bin --output output.bin",
        setup=f"tandem grid tape {draws(tier, seed)} -o .",
        target=target,
        repeats=1 if full else 5,
        cold=full,
        full=full,
    )


def accuracy(name: str, tier: str, seed: int, target: str, full: bool = False) -> Case:
    return Case(
        f"grid accuracy {name}",
        f"tandem grid accuracy {published(name)} {draws(tier, seed)} | grep mean",
        target=target,
        repeats=1 if full else 3,
        cold=full,
        full=full,
        show_output=True,
    )


CASES = [
    score("medium96", "40 ms"),
    score("medium-pca-qda", "130 ms"),
    score("medium-cg-pair", "3 s, 500 MiB"),
    score("original-pcanet", "3 s, 500 MiB"),
    Case(
        "grid score 3 million nodes",
        "tandem grid score wide.json.gz",
        setup="tandem grid mlp medium96 --width 32000 -o wide.json.gz",
        target="ten times the largest published program",
    ),
    run("small60", "small", 20261201, "0.25 s"),
    run("medium-pca-qda", "medium", 20261501, "2 s"),
    run("medium96", "medium", 2026091200, "30 s", full=True),
    run("medium-cg-pair", "medium", 2026091600, "", full=True),
    accuracy("small60", "small", 20261201, "1.5 s; 7,375 correct"),
    accuracy("medium-pca-qda", "medium", 20261501, "105,130 correct"),
    accuracy("medium96", "medium", 2026091200, "240 s; 106,107 correct", full=True),
    Case(
        "grid trace 1 million lines",
        f"tandem grid trace {published('medium96')}"
        " --start 200000000000 --limit 1000000 >/dev/null",
    ),
    Case(
        "grid learner on unseen seeds",
        "tandem evaluate mnist-small --mnist $DATA/mnist --replay"
        " --set TILES=25 --set TRAIN_IMAGES=500 --set GROUP=4"
        " | grep -E '^(energy_fj|cycles|mean_percent)' | xargs",
        target="444,816,983 fJ at 67%",
        repeats=1,
        show_output=True,
    ),
]
