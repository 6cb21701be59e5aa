#!/usr/bin/env bash
# Makes the named tools available: from PATH where they suit, else installed in .toolchain.
# The Makefile puts .toolchain/bin first on PATH. Each installation prints one line, and leaves its
# installer's output in .toolchain/logs.
#
#   scripts/setup.sh emcc packages chromium firefox webkit cmake go jansson oldest_emcc newest_emcc
#     new_node test_runners bundlers wasm_packages surveyed_packages cpp_libraries rust duckdb linters
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.toolchain
mkdir -p "$tools/bin" "$tools/logs"
tools=$(cd "$tools" && pwd -P) # Several work trees may link to one.
PATH=$tools/bin:$PATH

LLVM_VERSION=22.1
RUFF_VERSION=0.16.9
MYPY_VERSION=2.3.0
NEW_NODE_VERSION=26
RUST_VERSION=1.93
DUCKDB_VERSION=1.5
TEST_RUNNERS=(vitest@4.1.12 vite@7.3.8 jest@30.5.2 jest-environment-jsdom@30.5.2)
BUNDLERS=(vite@7.3.8 webpack@5.114.4 source-map-loader@5.0.0)
WASM_PACKAGES=(sql.js@1.17.0 @techstark/opencv-js@4.5.2 quickjs-emscripten@0.32.0 draco3d@1.5.9
  web-tree-sitter@0.27.2 tree-sitter-json@0.24.8)
SURVEYED_PACKAGES=(box2d-wasm@7.0.0 canvaskit-wasm@0.42.0 jolt-physics@1.1.2 libsodium-wrappers@0.8.4
  libxml2-wasm@0.7.2 manifold-3d@4.0.0 mpg123-decoder@1.0.3 mupdf@1.28.1 pyodide@314.0.8 rhino3dm@8.35.0
  vscode-oniguruma@2.0.1 wa-sqlite@1.0.0 wasm-vips@0.0.19 wasmoon@1.16.0 yoga-layout@3.2.1)

say() { echo "setup: $*" >&2; }
die() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }
emscripten_version() { node -p "require(process.argv[1]).$1" "$root/src/port/versions.json"; }

# logged NAME MESSAGE COMMAND...: says MESSAGE, and shows the command's output only if it fails.
logged() {
  local log=$tools/logs/$1.log message=$2
  shift 2
  say "$message"
  "$@" >"$log" 2>&1 && return
  cat "$log" >&2
  say "$message failed. Its output is above, and in $log"
  return 1
}

# [last=ARGUMENT] wrapper NAME EXTRA_PATH COMMAND...
wrapper() {
  local file=$tools/bin/$1 extra_path=$2
  shift 2
  rm -f "$file"
  {
    echo '#!/usr/bin/env bash'
    [ -z "$extra_path" ] || printf 'export PATH=%q:$PATH\n' "$extra_path"
    printf 'exec %s"$@" %s\n' "$(printf '%q ' "$@")" "${last:-}"
  } >"$file"
  chmod +x "$file"
}

conda_tool() { command -v micromamba || command -v mamba || command -v conda; }

# conda_install FOLDER PACKAGE...
conda_install() {
  local name=$1 prefix=$tools/$1
  shift
  [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$prefix"
  logged "$name" "installing $* from conda-forge" \
    "$(conda_tool)" create --yes --prefix "$prefix" --override-channels -c conda-forge "$@" &&
    echo "$*" >"$prefix/.installed"
}

# Fails without root, or sudo that needs no password.
apt_install() {
  has apt-get || return 1
  local as_root=()
  [ "$(id -u)" = 0 ] || { has sudo && sudo -n true 2>/dev/null && as_root=(sudo -n); } || return 1
  logged "$1" "installing $* with apt-get" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    sh -c 'apt-get update && apt-get install -y --no-install-recommends "$@"' sh "$@"
}

# emsdk_install FOLDER VERSION
emsdk_install() {
  { [ -d "$1" ] || git clone --depth 1 https://github.com/emscripten-core/emsdk "$1"; } &&
    "$1/emsdk" install "$2" && "$1/emsdk" activate "$2"
}

# pip_install FOLDER REQUIREMENT...
pip_install() { python3 -m venv "$1" && "$1/bin/pip" install "${@:2}"; }

in_root() { (cd "$root" && "$@"); }

# emscripten_wrappers SUFFIX HOME EXTRA_PATH PYTHON: makes emcc$SUFFIX and its companions.
emscripten_wrappers() {
  local suffix=$1 home=$2 path=$3 python
  # A version manager's shim can take longer to start than emcc. -E is as in emcc's own launcher.
  python=$("$4" -c 'import sys; print(sys.executable)')
  local own=(env -u EM_CONFIG -u EM_CACHE "EMSDK_PYTHON=$python" "$python" -E)
  last=-Wno-version-check wrapper "emcc$suffix" "$path" "${own[@]}" "$home/emcc.py"
  last=-Wno-version-check wrapper "em++$suffix" "$path" "${own[@]}" "$home/em++.py"
  wrapper "em-config$suffix" "$path" "${own[@]}" "$home/em-config.py"
  wrapper "emcmake$suffix" "$path" "${own[@]}" "$home/emcmake.py"
}

# tune_emscripten HOME NODE: adds to its settings. emcc's scripts end too soon to gain from V8's
# optimising compiler.
tune_emscripten() {
  cp "$root/scripts/batch-clang.sh" "$1"
  node -p '`COMPILER_WRAPPER, *NODE_JS = ${JSON.stringify(process.argv.slice(1))}`' \
    "$1/batch-clang.sh" "$2" --no-opt >>"$1/.emscripten"
}

# emscripten_from_emsdk VERSION SUFFIX
emscripten_from_emsdk() {
  local emsdk=$tools/emsdk-$1
  logged "emsdk-$1" "installing Emscripten $1 with emsdk" emsdk_install "$emsdk" "$1"
  emscripten_wrappers "$2" "$emsdk/upstream/emscripten" "$emsdk/upstream/bin" python3
}

# install_emscripten VERSION SUFFIX
install_emscripten() {
  if ! conda_tool >/dev/null; then
    emscripten_from_emsdk "$@"
    return
  fi
  local version=$1 suffix=$2
  local prefix=$tools/emscripten-$version
  local path=$prefix/bin home=$prefix/lib/emscripten-$version binaryen=$prefix node=$prefix/bin/node
  conda_install "emscripten-$version" "emscripten=$version"
  if [ "$version" = 4.0.9 ]; then
    # The package brings Binaryen 117, with which it cannot link at -O2.
    conda_install binaryen binaryen=121
    binaryen=$tools/binaryen
    # The package's Node takes four times as long to start, and a link starts it five times.
    node=$(node -p process.execPath)
  fi
  "$path/python" -c 'import sys; print("LLVM_ROOT, BINARYEN_ROOT =", sys.argv[1:])' \
    "$path" "$binaryen" >"$home/.emscripten"
  tune_emscripten "$home" "$node"
  emscripten_wrappers "$suffix" "$home" "$path" "$path/python"
}

# New enough, and able to link an optimised build. The answer is remembered.
emcc_suits() {
  has emcc && has em-config || return 1
  local version identity probe=$tools/probe
  version=$(emcc -dumpversion 2>/dev/null) || return 1
  identity="$(command -v emcc) $version"
  [ "$(cat "$probe.passed" 2>/dev/null)" != "$identity" ] || return 0
  printf '%s\n' "$(emscripten_version oldest)" "$version" | sort --version-sort --check=quiet || return 1
  say "trying emcc $version; its first link builds the system libraries"
  echo 'int main(void) { return 0; }' >"$probe.c"
  emcc -O2 -sDEFAULT_TO_CXX=0 "$probe.c" -o "$probe.js" 2>"$probe.log" && echo "$identity" >"$probe.passed"
}

setup_emcc() {
  emcc_suits && return
  install_emscripten "$(emscripten_version pinned)" ""
  emcc_suits || die "the installed emcc does not work; see $tools/probe.log"
}

setup_oldest_emcc() {
  emcc-oldest -dumpversion >/dev/null 2>&1 || install_emscripten "$(emscripten_version oldest)" -oldest
}

# The address from which apt gets Debian itself. Fails on any other system.
debian_mirror() (
  has apt-get && . /etc/os-release && [ "$ID" = debian ] &&
    apt-get indextargets --no-release-info --format '$(REPO_URI)' \
      "Release: $VERSION_CODENAME" "Component: main" | sed -n 1p | grep .
)

# conda-forge has no Emscripten 6. Debian unstable keeps only its latest, so that is not pinned.
setup_newest_emcc() {
  emcc-newest -dumpversion >/dev/null 2>&1 && return
  local mirror folder=$tools/emscripten-debian
  if mirror=$(debian_mirror); then
    logged emscripten-debian "installing Emscripten from Debian unstable" \
      "$root/scripts/unpack-debian-emscripten.sh" "$folder" "$mirror"
    tune_emscripten "$folder/usr/share/emscripten" "$(node -p process.execPath)"
    emscripten_wrappers -newest "$folder/usr/share/emscripten" "" python3
  else
    emscripten_from_emsdk "$(emscripten_version newest)" -newest
  fi
}

# For the wasm features that Node 20 lacks.
setup_new_node() {
  if conda_tool >/dev/null; then
    conda_install node "nodejs=$NEW_NODE_VERSION"
    wrapper node-new "" "$tools/node/bin/node"
  else
    [ -d "$tools/node" ] || logged node "installing Node $NEW_NODE_VERSION with npm" \
      npm install --prefix "$tools/node" "node@$NEW_NODE_VERSION"
    wrapper node-new "" "$tools/node/node_modules/node/bin/node"
  fi
}

# npm_install FOLDER PACKAGE...: for packages that are not in package.json, because few tests need them.
npm_install() {
  local name=$1 prefix=$tools/$1
  shift
  [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ] || return 0
  rm -rf "$prefix"
  logged "$name" "installing $* with npm" \
    npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund "$@"
  echo "$*" >"$prefix/.installed"
}

# For the tests of emheap/test.
setup_test_runners() { npm_install test-runners "${TEST_RUNNERS[@]}"; }

# For the tests of JavaScript source maps.
setup_bundlers() { npm_install bundlers "${BUNDLERS[@]}"; }

# Published modules to attach to: those of the matrix, and those of `make survey`.
setup_wasm_packages() { npm_install wasm-packages "${WASM_PACKAGES[@]}"; }
setup_surveyed_packages() { npm_install surveyed-packages "${SURVEYED_PACKAGES[@]}"; }

# Real C++ for the tests of source lines.
setup_cpp_libraries() {
  [ -f "$tools/cpp-libraries/.installed" ] ||
    logged cpp-libraries "installing yaml-cpp and nlohmann/json with apt-get" \
      "$root/scripts/fetch-cpp-libraries.sh" "$tools/cpp-libraries"
}

# With its standard library for Emscripten.
setup_rust() {
  local target=wasm32-unknown-emscripten
  if conda_tool >/dev/null; then
    conda_install rust "rust=$RUST_VERSION" "rust-std-$target=$RUST_VERSION"
    wrapper rustc "" "$tools/rust/bin/rustc"
  else
    has rustup && logged rust "installing Rust's $target with rustup" rustup target add "$target" ||
      die "Rust could not be installed. Put rustup on PATH."
  fi
}

# For `go tool pprof`.
setup_go() {
  go version >/dev/null 2>&1 && return
  if conda_tool >/dev/null; then
    conda_install go go-nocgo=1.26
    wrapper go "" "$tools/go/bin/go"
  else
    apt_install golang-go || die "Go could not be installed. Put go on PATH."
  fi
}

# For the manual's query over many exports.
setup_duckdb() {
  adopt duckdb && return
  conda_tool >/dev/null && conda_install duckdb "duckdb-cli=$DUCKDB_VERSION" &&
    adopt duckdb "$tools/duckdb/bin/duckdb" || die "DuckDB could not be installed. Put duckdb on PATH."
}

# The JSON parser of the native tests, which have no JS engine to call.
setup_jansson() {
  echo '#include <jansson.h>' | cc -fsyntax-only -xc - 2>/dev/null || apt_install libjansson-dev ||
    die "The Jansson library could not be installed. Install its headers with your package manager."
}

# Without the install scripts: this package's own would call make, and no dependency needs its own.
setup_packages() {
  cmp -s "$root/package-lock.json" "$root/node_modules/.installed-from" && return
  logged packages "installing the npm packages" \
    in_root npm ci --ignore-scripts --include=dev --no-dry-run --no-audit --no-fund
  cp "$root/package-lock.json" "$root/node_modules/.installed-from"
}

# adopt NAME CANDIDATE...: gives the first candidate that runs the name that the tests look for.
adopt() {
  local name=$1 candidate path
  shift
  for candidate in "$name" "$@"; do
    if path=$(command -v "$candidate") && "$path" --version >/dev/null 2>&1; then
      [ "$candidate" = "$name" ] || wrapper "$name" "" "$path"
      return
    fi
  done
  return 1
}

setup_chromium() {
  adopt chromium chromium-browser google-chrome google-chrome-stable && return
  apt_install chromium fonts-dejavu-core && adopt chromium && return
  setup_packages
  export PLAYWRIGHT_BROWSERS_PATH=$tools/browsers
  logged playwright "downloading Chromium with Playwright" \
    in_root npx playwright-core install --no-shell chromium &&
    adopt chromium "$(in_root node -p 'require("playwright-core").chromium.executablePath()')" ||
    die "Chromium could not be installed. Put chromium or google-chrome on PATH."
}

setup_firefox() {
  adopt firefox firefox-esr && return
  apt_install firefox-esr && adopt firefox firefox-esr && return
  if conda_tool >/dev/null; then
    conda_install firefox firefox && adopt firefox "$tools/firefox/bin/firefox" && return
  fi
  setup_packages
  logged puppeteer "downloading Firefox with Puppeteer" \
    in_root npx browsers install firefox@stable --path "$tools/browsers" &&
    adopt firefox "$(sed -n 's/^firefox@[^ ]* //p' "$tools/logs/puppeteer.log")" ||
    die "Firefox could not be installed. Put firefox on PATH."
}

# WebKitGTK has no headless mode, so it needs a virtual display.
setup_webkit() {
  has WebKitWebDriver && has xvfb-run && has xauth && return
  apt_install webkit2gtk-driver xvfb xauth ||
    die "WebKitGTK could not be installed. Put WebKitWebDriver, xvfb-run and xauth on PATH."
}

setup_cmake() {
  adopt cmake || apt_install cmake || { conda_install cmake cmake && adopt cmake "$tools/cmake/bin/cmake"; }
}

# Pinned, because each release of a formatter formats differently.
setup_linters() {
  if conda_tool >/dev/null; then
    conda_install linters "clang-tools=$LLVM_VERSION" "clang=$LLVM_VERSION" "ruff=$RUFF_VERSION" "mypy=$MYPY_VERSION"
  elif [ ! -x "$tools/linters/bin/mypy" ]; then
    logged linters "installing the linters from PyPI" pip_install "$tools/linters" \
      "clang-format==$LLVM_VERSION.*" "clang-tidy==$LLVM_VERSION.*" \
      "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION"
  fi
  local name
  for name in clang-format clang-tidy ruff mypy; do
    wrapper "$name" "" "$tools/linters/bin/$name"
  done
}

has node && [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] || die "Node 20 or later is needed."
for name in "$@"; do
  "setup_$name"
done
