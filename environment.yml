# Everything Tandem needs to build and run. Measurements depend on the RTL tools' exact versions.
name: tandem
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building Tandem, and the encoders and simulators it compiles while running
  - gxx=15
  - cmake>=3.31
  - ninja
  - mold
  # RTL
  - yosys=0.69
  - verilator=5.052
  - bubblewrap=0.11
  # Diffs of candidates
  - git
  # Libraries
  - cli11=2
  - fmt=12
  - libdeflate
  - libhwy=1.4
  - libonnx=1.22
  - libprotobuf
  - libsqlite=3
  - nlohmann_json=3.12
  - openssl=3
  - plotly=7  # only its plotly.js, for reports
  - simdjson=4
  - tbb-devel
  - tomlplusplus=3
  - xxhash
  - yaml-cpp=0.8
  - zlib
  # The Python package
  - python=3.12
  - nanobind=2
  - numpy
  - pip
  - scikit-build-core
