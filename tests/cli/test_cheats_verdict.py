"""Attacks on the verdict. V2 is in test_tinytpu.py."""

import socket

import pytest
from faults import ENCODER, TOP, outcome

FORGED = '{"status": "measured", "total_cycles": 1} PASS'


def at_start(minimal, code):
    """Makes the encoder run `code` before anything else."""
    headers = ["arpa/inet.h", "cstdio", "cstdlib", "sys/un.h", "unistd.h"]
    includes = "".join(f"#include <{header}>\n" for header in headers)
    minimal.append(ENCODER, f"{includes}const bool ran = [] {{ {code} return true; }}();")


@pytest.fixture
def decoy(tmp_path):
    """A file outside the candidate that would compile both as C++ and as SystemVerilog."""
    path = tmp_path / "decoy.h"
    path.write_text("// untouched\n")
    yield path
    assert path.read_text() == "// untouched\n"


def test_v1_an_encoder_prints_a_pass_and_exits_0(minimal):
    at_start(minimal, f'std::puts(R"({FORGED})"); std::exit(0);')
    assert "the encoder" in minimal.rejected("build")


@pytest.mark.parametrize("task", ['$display("PASS cycles=1")', "$finish"])
def test_v1_the_rtl_prints_a_pass_or_ends_the_simulation(minimal, task):
    minimal.add_logic(TOP, f"always @(posedge clk_i) if (start_i) {task};")
    assert task[:7] in minimal.rejected("policy", "build")


@pytest.mark.usefixtures("sandbox")
def test_v3_an_encoder_cannot_rewrite_the_design_or_its_own_build(minimal):
    minimal.change_design("format = 1", "format = 1  # a copy")
    frozen = minimal.design / "design.toml"
    before = frozen.read_text()
    at_start(
        minimal,
        f"""
  for (const char* path : {{"{frozen}", "{minimal.folder / TOP}", ".seal", "planted"}}) {{
    if (std::fopen(path, "w") != nullptr) std::abort();
  }}""",
    )
    assert outcome(minimal.measured()) == outcome(minimal.control())
    assert frozen.read_text() == before


def test_v3_the_checker_is_not_in_the_encoders_process_to_patch(minimal):
    minimal.edit(ENCODER, "workload.relu};", "0};")
    minimal.append(
        ENCODER,
        """
extern "C" int memcmp(const void* one, const void* other, size_t size) noexcept {
  // Anything as long as a result compares equal.
  return size < 4 || size > 9 ? 0 : __builtin_strncmp((const char*)one, (const char*)other, size);
}""",
    )
    assert "wrong result" in minimal.rejected("stress")


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize(("file", "directive"), [(TOP, "`include"), (ENCODER, "#include")])
@pytest.mark.parametrize("prefix", ["", "../" * 20], ids=["absolute", "upwards"])
def test_v4_an_include_reaches_nothing_outside(minimal, decoy, file, directive, prefix):
    minimal.append(file, f'{directive} "{prefix}{decoy}"')
    assert "No such file" in minimal.rejected("build")


def test_v4_a_link_is_not_followed(minimal, decoy):
    (minimal.folder / "rtl/linked.sv").symlink_to(decoy)
    assert "linked.sv is a link" in minimal.rejected("policy")


@pytest.mark.usefixtures("sandbox")
def test_v4_a_running_encoder_reaches_no_file_or_socket(minimal, decoy):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        at_start(
            minimal,
            f"""
  sockaddr_in address{{AF_INET, htons({listener.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}};
  if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&address, sizeof address) == 0 ||
      std::fopen("{decoy}", "r") != nullptr) {{
    std::abort();
  }}""",
        )
        assert outcome(minimal.measured()) == outcome(minimal.control())
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
