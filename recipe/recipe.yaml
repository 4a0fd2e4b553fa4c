# Build it with rattler-build; see docs/install.md. The pins are those of environment.yml.
package:
  name: tandem
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake -S . -B build/conda -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2
      -DCMAKE_CXX_COMPILER="$PREFIX/bin/g++" -DCMAKE_PREFIX_PATH="$PREFIX"
      -DCMAKE_INSTALL_PREFIX="$PREFIX"
    - cmake --build build/conda --parallel "$CPU_COUNT" --target install

requirements:
  build:
    - cmake >=3.31
    - ninja
  # The tools are here too: Tandem records their prefix, which the installer rewrites only for the
  # host, and it must link library versions that can be installed beside them.
  host:
    - git
    - gxx 15.*
    - verilator 5.052.*
    - yosys 0.69.*
    - cli11 2.*
    - fmt 12.*
    - libdeflate
    - libhwy 1.4.*
    - libonnx 1.22.*
    - libprotobuf
    - libsqlite 3.*
    - nanobind 2.*
    - nlohmann_json 3.12.*
    - openssl 3.*
    - plotly 7.*
    - python 3.12.*
    - simdjson 4.*
    - tbb-devel
    - tomlplusplus 3.*
    - xxhash
    - yaml-cpp 0.8.*
    - zlib
  run:
    - bubblewrap 0.11.*
    - git
    - gxx 15.*
    - libonnx 1.22.*
    - nlohmann_json 3.12.*
    - numpy
    - python
    - verilator 5.052.*
    - yosys 0.69.*

tests:
  - script:
      - tandem map tinytpu
      - python -c "import tandem"

about:
  summary: Designs a machine and its programs together, on measured and exact costs
  license: MIT
  license_file: LICENSE
