"""Networks on the stream machine: reading, measuring and running them."""

from case import Case

EXAMPLE = '"$ROOT/examples/mnist_cnn.onnx"'

CASES = [
    Case(
        "evaluate stream on the example CNN, no cache",
        f"tandem evaluate stream --workload {EXAMPLE}",
        target="60 s",
        repeats=1,
        cold=True,
    ),
    Case(
        "infer the example CNN",
        f'tandem infer stream {EXAMPLE} --input "$ROOT/examples/digit.npy" --output out',
    ),
    Case(
        "read a table of 100,000 layers",
        "tandem map stream --workload long.csv",
        setup="(echo Layer,M,N,K; seq -f 'fc%g,8,8,8' 100000) > long.csv",
    ),
]
