#!/usr/bin/env bash
# Makes the named tools available: from PATH where they suit, else installed in .toolchain.
# The Makefile puts .toolchain/bin first on PATH.
#
#   scripts/setup.sh emcc packages chromium firefox cmake go jansson oldest_emcc new_node linters
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.toolchain
mkdir -p "$tools/bin"
tools=$(cd "$tools" && pwd -P) # Several work trees may link to one.
PATH=$tools/bin:$PATH

LLVM_VERSION=22.1
RUFF_VERSION=0.16.9
MYPY_VERSION=2.3.0
NEW_NODE_VERSION=26

say() { echo "setup: $*" >&2; }
die() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }
emscripten_version() { node -p "require(process.argv[1]).$1" "$root/src/port/versions.json"; }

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
  local prefix=$tools/$1
  shift
  [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ] || return 0
  say "installing $* from conda-forge"
  rm -rf "$prefix"
  "$(conda_tool)" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
  echo "$*" >"$prefix/.installed"
}

# Fails without root, or sudo that needs no password.
apt_install() {
  has apt-get || return 1
  local as_root=()
  [ "$(id -u)" = 0 ] || { has sudo && sudo -n true 2>/dev/null && as_root=(sudo -n); } || return 1
  say "installing $* with apt-get"
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# install_emscripten VERSION SUFFIX: makes emcc$SUFFIX and its companions.
install_emscripten() {
  local version=$1 suffix=$2 home path python=python3
  if conda_tool >/dev/null; then
    conda_install "emscripten-$version" "emscripten=$version"
    path=$tools/emscripten-$version/bin
    home=$tools/emscripten-$version/lib/emscripten-$version
    python=$path/python
    local binaryen=$tools/emscripten-$version
    if [ "$version" = 4.0.9 ]; then
      # The package brings Binaryen 117, with which it cannot link at -O2.
      conda_install binaryen binaryen=121
      binaryen=$tools/binaryen
    fi
    "$python" -c 'import sys; print("LLVM_ROOT, BINARYEN_ROOT, NODE_JS =", sys.argv[1:])' \
      "$path" "$binaryen" "$path/node" >"$home/.emscripten"
  else
    local emsdk=$tools/emsdk-$version
    say "installing Emscripten $version with emsdk"
    [ -d "$emsdk" ] || git clone --quiet --depth 1 https://github.com/emscripten-core/emsdk "$emsdk"
    { "$emsdk/emsdk" install "$version" && "$emsdk/emsdk" activate "$version"; } >&2
    path=$emsdk/upstream/bin
    home=$emsdk/upstream/emscripten
  fi
  local own=(env -u EM_CONFIG -u EM_CACHE "$python")
  last=-Wno-version-check wrapper "emcc$suffix" "$path" "${own[@]}" "$home/emcc.py"
  last=-Wno-version-check wrapper "em++$suffix" "$path" "${own[@]}" "$home/em++.py"
  wrapper "em-config$suffix" "$path" "${own[@]}" "$home/em-config.py"
  wrapper "emcmake$suffix" "$path" "${own[@]}" "$home/emcmake.py"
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

# For the wasm features that Node 20 lacks.
setup_new_node() {
  if conda_tool >/dev/null; then
    conda_install node "nodejs=$NEW_NODE_VERSION"
    wrapper node-new "" "$tools/node/bin/node"
  else
    [ -d "$tools/node" ] || npm install --silent --prefix "$tools/node" "node@$NEW_NODE_VERSION"
    wrapper node-new "" "$tools/node/node_modules/node/bin/node"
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

# The JSON parser of the native tests, which have no JS engine to call.
setup_jansson() {
  echo '#include <jansson.h>' | cc -fsyntax-only -xc - 2>/dev/null || apt_install libjansson-dev ||
    die "The Jansson library could not be installed. Install its headers with your package manager."
}

setup_packages() {
  cmp -s "$root/package-lock.json" "$root/node_modules/.installed-from" && return
  say "installing the npm packages"
  (cd "$root" && npm ci --silent --include=dev --no-dry-run && cp package-lock.json node_modules/.installed-from)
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
  say "downloading Chromium with Playwright"
  export PLAYWRIGHT_BROWSERS_PATH=$tools/browsers
  (cd "$root" && npx playwright-core install --no-shell chromium >&2) &&
    adopt chromium "$(cd "$root" && node -p 'require("playwright-core").chromium.executablePath()')" ||
    die "Chromium could not be installed. Put chromium or google-chrome on PATH."
}

setup_firefox() {
  adopt firefox firefox-esr && return
  apt_install firefox-esr && adopt firefox firefox-esr && return
  if conda_tool >/dev/null; then
    conda_install firefox firefox && adopt firefox "$tools/firefox/bin/firefox" && return
  fi
  setup_packages
  local path
  path=$(cd "$root" && npx browsers install firefox@stable --path "$tools/browsers") &&
    adopt firefox "${path#* }" || die "Firefox could not be installed. Put firefox on PATH."
}

setup_cmake() {
  adopt cmake || apt_install cmake || { conda_install cmake cmake && adopt cmake "$tools/cmake/bin/cmake"; }
}

# Pinned, because each release of a formatter formats differently.
setup_linters() {
  if conda_tool >/dev/null; then
    conda_install linters "clang-tools=$LLVM_VERSION" "clang=$LLVM_VERSION" "ruff=$RUFF_VERSION" "mypy=$MYPY_VERSION"
  elif [ ! -x "$tools/linters/bin/mypy" ]; then
    python3 -m venv "$tools/linters"
    "$tools/linters/bin/pip" install --quiet "clang-format==$LLVM_VERSION.*" \
      "clang-tidy==$LLVM_VERSION.*" "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION"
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
