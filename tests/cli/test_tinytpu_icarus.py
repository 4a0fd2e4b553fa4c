"""A second opinion: the shipped source, with no Yosys, under another simulator and testbench."""

import re
import subprocess
from pathlib import Path

import numpy as np

TESTBENCH = [Path(__file__).parent / "rtl" / name for name in ["one_run.sv", "read_memory.sv"]]
MEMORY_WORDS = 64


def write_words(path, data, word_bytes):
    data = data.ljust(MEMORY_WORDS * word_bytes, b"\0")
    words = (data[at : at + word_bytes][::-1].hex() for at in range(0, len(data), word_bytes))
    path.write_text("\n".join(words) + "\n")


def test_icarus_gives_verilators_cycles_and_the_exact_result(tandem):
    folder = tandem.folder
    tandem.run("rtl", "tinytpu", "-o", folder)
    a, b = np.random.default_rng(1).integers(-8, 9, (2, 16, 16), dtype=np.int8)
    write_words(folder / "a.hex", a.tobytes(), 4)
    write_words(folder / "b.hex", b.tobytes(), 4)
    write_words(folder / "prog.hex", (folder / "programs/16x16x16.bin").read_bytes(), 64)

    ports = re.findall(r"(?:in|out)put +logic (.*\w)", (folder / "rtl/tinytpu.sv").read_text())
    wires = "".join(f"wire {port};\n" for port in ports)
    (folder / "top.sv").write_text(
        f"module top;\n{wires}tinytpu u_machine (.*);\none_run u_run (.*);\nendmodule\n"
    )
    sources = sorted(folder.glob("rtl/*.sv"), key=lambda path: ("_pkg" not in path.name, path))
    build = ["iverilog", "-g2012", "-s", "top", "-o", "run", *sources, *TESTBENCH, "top.sv"]
    subprocess.run(build, cwd=folder, check=True)
    printed = subprocess.check_output(["vvp", "-n", "run"], cwd=folder, text=True)

    writes = {int(at): word for at, word in re.findall(r"write (\d+) (\w+)", printed)}
    result = b"".join(bytes.fromhex(writes[at])[::-1] for at in sorted(writes))
    assert result == np.clip(a.astype(int) @ b, -128, 127).astype(np.int8).tobytes()
    measured = tandem.json("evaluate", "tinytpu")["shapes"][-1]
    assert f"cycles {measured['cycles']}\n" in printed
