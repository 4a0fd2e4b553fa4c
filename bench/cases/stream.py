"""The stream machine: its cycles, and the mapper and the simulator on it."""

from case import Case, showing

QUANTISED = "a_zero bias out=int8"
SLOW_MEMORY = (
    'rm -rf slow && cp -r "$ROOT/designs/stream" slow'
    " && sed -i 's/^latency = 0/latency = 64/' slow/design.toml"
)
RESNET_18 = [
    "conv 224x224x3 filters=64 kernel=7x7 stride=2 pad=3",
    "conv 56x56x64 filters=64 kernel=3x3 pad=1",
    *(
        shape
        for side, channels in [(56, 64), (28, 128), (14, 256)]
        for shape in [
            f"conv {side}x{side}x{channels} filters={2 * channels} kernel=3x3 stride=2 pad=1",
            f"conv {side}x{side}x{channels} filters={2 * channels} kernel=1x1 stride=2",
            f"conv {side // 2}x{side // 2}x{2 * channels} filters={2 * channels} kernel=3x3 pad=1",
        ]
    ),
    "1x512x1000",
]

RAGGED = [
    "1x784x130",
    "61x75x43",
    "317x1x317",
    "17x5x9 batch=140",
    "conv 64x64x3 filters=8 kernel=7x7 stride=2 pad=3",
    "conv 28x28x32 filters=32 kernel=3x3 pad=1 groups=32",
    "conv 15x17x20 filters=20 kernel=3x3 pad=1 groups=4",
]


def shapes(*texts: str) -> str:
    return " ".join(f"--shape '{text}'" for text in texts)


CYCLES = '{s["shape"]: (s["cycles"], s["floor_cycles"]) for s in r["shapes"]}'
WORST = 'min((round(s["floor_cycles"] / s["cycles"], 3), s["shape"]) for s in r["shapes"])'
NESTS = 'sum(s["nests"] for s in r["shapes"]), "nests"'

CASES = [
    Case(
        "stream, cycles and floors",
        showing("tandem evaluate stream", CYCLES),
        target="296 at 16x16x16, 16,550 at 64x64x64",
        repeats=1,
        show_output=True,
    ),
    Case(
        "stream, 64x64x64 at latency 64",
        showing("tandem evaluate slow --shape 64x64x64", CYCLES),
        setup=SLOW_MEMORY,
        target="17,246 cycles",
        repeats=1,
        show_output=True,
    ),
    Case(
        "stream, the worst of some ragged GEMMs and convolutions",
        showing("tandem evaluate stream " + shapes(*(f"{s} {QUANTISED}" for s in RAGGED)), WORST),
        target="0.9 of the floor's speed",
        repeats=1,
        show_output=True,
    ),
    Case(
        "evaluate stream, no cache",
        showing("tandem evaluate stream", 'r["resources"], r["clock_ns"], "ns"'),
        target="6,000 LUT, 8,000 FF, 42 BRAM18, 20 DSP, 3.33 ns",
        repeats=1,
        cold=True,
        show_output=True,
    ),
    Case(
        "map stream, 256x256x256",
        showing("tandem map stream --shape 256x256x256", NESTS),
        target="1,000,000 nests/s",
        show_output=True,
    ),
    Case(
        "map stream, the layers of ResNet-18",
        showing("tandem map stream " + shapes(*(f"{s} {QUANTISED}" for s in RESNET_18)), NESTS),
        target="30 s",
        show_output=True,
    ),
    # Past the proof budget, a shape is run three times: with relu off and on, and timed.
    Case(
        "simulate stream, 3 runs of 4.2 M cycles on one core",
        "tandem evaluate stream " + shapes(f"256x1024x256 {QUANTISED}"),
        target="2 M cycles/s, so 6.3 s",
    ),
]
