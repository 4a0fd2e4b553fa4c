# What only the tests and linters need. ./check installs it beside the main environment.
name: tandem-check
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gtest
  - rapidcheck
  - python=3.12
  - pytest
  - pytest-xdist
  - numpy
  # Second opinions and real clients
  - iverilog
  - onnx
  - onnxruntime=*=*cpu*
  - nodejs=24
  - ray-core=2.54
  - playwright-python
  # Linters
  - clang=22
  - clang-format=22
  - clang-tools=22
  - mypy
  - ruff
