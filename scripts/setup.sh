# Shared by ./tandem, ./check and .ci/run: creates conda environments and builds CMake presets.
# The caller sets $root to the checkout. Every message goes to stderr.

# Environments live outside the checkout: conda's tools cannot run from a path with spaces.
tandem_home=${TANDEM_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/tandem}

say() { printf 'tandem: %s\n' "$*" >&2; }

give_up() {
  say "$*"
  exit 3
}

# Prints the prefix for an environment file. An edited file gets a fresh environment.
prefix_for() {
  local digest
  digest=$(sha256sum <"$1")
  printf '%s/env-%s' "$tandem_home" "${digest:0:12}"
}

# Creates the environment of file $1 at prefix $2, unless it is already complete.
create_environment() {
  local file=$1 prefix=$2 manager
  [[ -e $prefix/.complete ]] && return
  [[ $(uname -s) == Linux ]] || give_up "Tandem runs on Linux only."
  [[ $prefix != *[[:space:]]* ]] ||
    give_up "conda cannot install under '$tandem_home'. Set TANDEM_HOME to a folder without spaces."
  manager=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
  [[ -n $manager ]] ||
    give_up "needs micromamba, mamba or conda on PATH; none of them needs root. See https://mamba.readthedocs.io."
  mkdir -p "$tandem_home"
  (
    flock 9
    [[ -e $prefix/.complete ]] && exit
    say "installing ${file#"$root"/} into $prefix (once)"
    rm -rf "$prefix"
    "$manager" env create --yes --prefix "$prefix" --file "$file" >&2 </dev/null &&
      touch "$prefix/.complete"
  ) 9>"$prefix.lock" || give_up "could not create the environment of $file."
}

# Sets $toolchain and puts it first on PATH.
use_toolchain() {
  toolchain=$(prefix_for "$root/environment.yml")
  create_environment "$root/environment.yml" "$toolchain"
  # The build must not pick up another toolchain's flags or libraries.
  unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PYTHONPATH PYTHONHOME
  export TANDEM_TOOLCHAIN=$toolchain PATH=$toolchain/bin:$PATH
}

# Adds the test tools: sets $check_tools and puts it first on PATH.
use_check_tools() {
  use_toolchain
  check_tools=$(prefix_for "$root/tests/environment.yml")
  create_environment "$root/tests/environment.yml" "$check_tools"
  export TANDEM_CHECK_TOOLS=$check_tools PATH=$check_tools/bin:$PATH
}

# Configures preset $1 if need be and builds the targets that follow.
build_preset() {
  local preset=$1 folder=$root/build/$1
  shift
  local setting="$root $TANDEM_TOOLCHAIN"
  mkdir -p "$root/build"
  (
    flock 9
    cd "$root" || exit
    # CMake cannot follow a moved checkout or a new compiler.
    [[ $(cat "$folder/.setting" 2>/dev/null) == "$setting" ]] || rm -rf "$folder"
    if [[ ! -e $folder/build.ninja || (-n ${TANDEM_CHECK_TOOLS:-} && $(cat "$folder/.check-tools") != "$TANDEM_CHECK_TOOLS") ]]; then
      cmake --preset "$preset" --log-level=WARNING -DTANDEM_CHECK_TOOLS="${TANDEM_CHECK_TOOLS:-}" || exit
      printf %s "$setting" >"$folder/.setting"
      printf %s "${TANDEM_CHECK_TOOLS:-}" >"$folder/.check-tools"
    fi
    cmake --build "$folder" --parallel "$(nproc)" --target "$@"
  ) 9>"$folder.lock" >&2 </dev/null || give_up "the build failed."
}
