"""Textbook algorithms as grid programs, for the optimiser's tests and benchmarks.

python grid_programs.py matrix_product 128 ikj > product.json
"""

import json
import struct
import sys

from grid_support import at, do, loop, program, put, receive, send

T, SUM, NEARER, BEST, LABEL, CONSTANT = (at("s", word) for word in range(6))
SCALARS = {"s": 6}


def put_float(dst, value):
    return put(dst, struct.unpack("<I", struct.pack("<f", value))[0])


def send_all(region, count):
    return loop("i", count, send(at(region, i=1)))


def add_product(total, a, b):
    return [do("mul", T, a, b), do("add", total, total, T)]


def add_square_of_difference(total, a, b):
    return [do("sub", T, a, b), *add_product(total, T, T)]


def keep_nearer(distance, its_label, best, label):
    return [
        do("cmp", NEARER, distance, best),
        do("select", best, NEARER, distance, best),
        do("select", label, NEARER, its_label, label),
    ]


def nest(counts, *body):
    """Loops over a dict of variables and counts, the first outermost."""
    for name, count in reversed(counts.items()):
        body = [loop(name, count, *body)]
    return body[0]


def nearest_neighbour(points, features, queries, order="qnf"):
    """MNIST's tapes. `order` is of the loops over queries, training points and features."""
    regions = {**SCALARS, "x": points * features, "y": points}
    training = [receive("x", points * features), receive("y", points)]
    x, y = at("x", n=features, f=1), at("y", n=1)

    def distance_to(query):
        return [put(SUM, 0), loop("f", features, *add_square_of_difference(SUM, query, x))]

    if order == "nqf":
        best, label = at("best", q=1), at("label", q=1)
        return program(
            {**regions, "q": queries * features, "best": queries, "label": queries},
            *training,
            receive("q", queries * features),
            loop("q", queries, put_float(best, 1e30), put(label, 0)),
            nest(
                {"n": points, "q": queries},
                *distance_to(at("q", q=features, f=1)),
                *keep_nearer(SUM, y, best, label),
            ),
            send_all("label", queries),
        )
    query, distance = at("q", f=1), at("d", n=1)
    search = {
        "qnf": [loop("n", points, *distance_to(query), *keep_nearer(SUM, y, BEST, LABEL))],
        "qfn": [
            loop("n", points, put(distance, 0)),
            nest({"f": features, "n": points}, *add_square_of_difference(distance, query, x)),
            loop("n", points, *keep_nearer(distance, y, BEST, LABEL)),
        ],
    }[order]
    start = [receive("q", features), put_float(BEST, 1e30), put(LABEL, 0)]
    return program(
        {**regions, "q": features, "d": points},
        *training,
        loop("q", queries, *start, *search, send(LABEL)),
    )


def nearest_record(points, features, queries):
    """Each point is a record that ends with its label, and with its distance to the query."""
    width = features + 2
    label, distance = at("x", features, n=width), at("x", features + 1, n=width)
    square = add_square_of_difference(distance, at("q", f=1), at("x", n=width, f=1))
    compare = [put(distance, 0), loop("f", features, *square)]
    search = loop("n", points, *compare, *keep_nearer(distance, label, BEST, LABEL))
    start = [receive("q", features), put_float(BEST, 1e30), put(LABEL, 0)]
    return program(
        {**SCALARS, "q": features, "x": points * width},
        nest({"n": points, "f": features + 1}, do("recv", at("x", n=width, f=1))),
        loop("q", queries, *start, search, send(LABEL)),
    )


def matrix_product(side, order="ijk"):
    a, b, c = at("a", i=side, k=1), at("b", k=side, j=1), at("c", i=side, j=1)
    return program(
        {**SCALARS, "a": side**2, "b": side**2, "c": side**2},
        receive("a", side**2),
        receive("b", side**2),
        nest({"i": side, "j": side}, put(c, 0)),
        nest(dict.fromkeys(order, side), *add_product(c, a, b)),
        send_all("c", side**2),
    )


def jacobi(side, steps):
    """A five-point stencil, from one buffer to the other and back."""

    def sweep(to, source):
        def near(offset):
            return at(source, side + 1 + offset, y=side, x=1)

        return nest(
            {"y": side - 2, "x": side - 2},
            do("add", SUM, near(-side), near(side)),
            do("add", SUM, SUM, near(-1)),
            do("add", SUM, SUM, near(1)),
            do("mul", at(to, side + 1, y=side, x=1), SUM, CONSTANT),
        )

    return program(
        {**SCALARS, "a": side**2, "b": side**2},
        put_float(CONSTANT, 0.25),
        receive("a", side**2),
        loop("i", side**2, do("copy", at("b", i=1), at("a", i=1))),
        loop("step", steps, sweep("b", "a"), sweep("a", "b")),
        send_all("a", side**2),
    )


def convolution(images, side, filters):
    """3 x 3 filters over each image as it arrives."""
    pixel, weight = at("image", y=side, x=1, v=side, u=1), at("w", c=9, v=3, u=1)
    window = nest({"v": 3, "u": 3}, *add_product(SUM, pixel, weight))
    outputs = nest({"c": filters, "y": side - 2, "x": side - 2}, put(SUM, 0), window, send(SUM))
    return program(
        {**SCALARS, "w": 9 * filters, "image": side**2},
        receive("w", 9 * filters),
        loop("n", images, receive("image", side**2), outputs),
    )


def square_roots(counts, steps, total=False):
    """Newton's method on each input word, in a nest of loops. Sends the roots or their total."""
    step = [do("div", T, BEST, LABEL), do("add", T, T, LABEL), do("mul", LABEL, T, CONSTANT)]
    root = [do("recv", BEST), do("copy", LABEL, BEST), loop("step", steps, *step)]
    loops = {f"n{depth}": count for depth, count in enumerate(counts)}
    return program(
        SCALARS,
        put_float(CONSTANT, 0.5),
        put(SUM, 0),
        nest(loops, *root, do("add", SUM, SUM, LABEL) if total else send(LABEL)),
        send(SUM),
    )


def attractions(bodies, steps):
    """Each body is pulled by all the others, and then all of them move."""
    here, there = at("x", a=1), at("x", b=1)
    pull = [
        do("sub", BEST, there, here),
        do("mul", LABEL, BEST, BEST),
        do("add", LABEL, LABEL, CONSTANT),
        do("div", T, BEST, LABEL),
        do("add", SUM, SUM, T),
    ]
    forces = loop("a", bodies, put(SUM, 0), loop("b", bodies, *pull), do("copy", at("f", a=1), SUM))
    moves = loop("a", bodies, *add_product(here, at("f", a=1), CONSTANT))
    return program(
        {**SCALARS, "x": bodies, "f": bodies},
        put_float(CONSTANT, 0.01),
        receive("x", bodies),
        loop("step", steps, forces, moves),
        send_all("x", bodies),
    )


def running_sums(rows, length):
    """In place, along each row."""
    later, earlier = at("a", 1, r=length, i=1), at("a", r=length, i=1)
    return program(
        {"a": rows * length},
        receive("a", rows * length),
        nest({"r": rows, "i": length - 1}, do("add", later, later, earlier)),
        send_all("a", rows * length),
    )


def perceptrons(models, points, features, epochs):
    """Each model is trained on all the points, from weights of its own."""
    x, w = at("x", n=features, f=1), at("w", m=features, f=1)
    step = [
        do("copy", SUM, at("y", n=1)),
        loop("f", features, *add_product(SUM, x, w)),
        do("mul", SUM, SUM, CONSTANT),
        loop("f", features, *add_product(w, SUM, x)),
    ]
    regions = {"x": points * features, "y": points, "w": models * features}
    return program(
        {**SCALARS, **regions},
        *(receive(name, words) for name, words in regions.items()),
        put_float(CONSTANT, -0.01),
        nest({"m": models, "epoch": epochs, "n": points}, *step),
        send_all("w", models * features),
    )


def recurrent_network(sequences, steps, width):
    """Each sequence's state is multiplied by one matrix, again and again."""
    product = loop("k", width, *add_product(SUM, at("h", k=1), at("w", j=width, k=1)))
    layer = loop("j", width, put(SUM, 0), product, do("copy", at("next", j=1), SUM))
    step = loop("t", steps, layer, loop("j", width, do("copy", at("h", j=1), at("next", j=1))))
    return program(
        {**SCALARS, "w": width**2, "h": width, "next": width},
        receive("w", width**2),
        loop("n", sequences, receive("h", width), step, send_all("h", width)),
    )


def unrolled_dot_products(rows, length):
    """Each input word times a long vector, summed with no inner loop."""
    terms = [step for k in range(length) for step in add_product(SUM, BEST, at("w", k))]
    return program(
        {**SCALARS, "w": length},
        receive("w", length),
        loop("r", rows, do("recv", BEST), put(SUM, 0), *terms, send(SUM)),
    )


def orbits(points, steps):
    """Iterates z * z + c, with c from a counter, and clears z after each point."""
    step = loop("s", steps, do("mul", SUM, SUM, SUM), do("add", SUM, SUM, BEST))
    return program(
        SCALARS,
        put_float(CONSTANT, -1 / points),
        do("recv", BEST),
        put(SUM, 0),
        loop("n", points, step, send(SUM), do("add", BEST, BEST, CONSTANT), put(SUM, 0)),
    )


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    sizes = (int(argument) if argument.isdigit() else argument for argument in arguments)
    json.dump(globals()[name](*sizes), sys.stdout)
