#!/usr/bin/env bash
# Runs every formatter, linter and type checker. With --fix, only formats. Run it through make.
set -euo pipefail
cd "$(dirname "$0")/.."

mapfile -t c_files < <(find include src sample-app test bench -name '*.[ch]' -o -name '*.cpp' | sort)

if [ "${1:-}" = --fix ]; then
  clang-format -i "${c_files[@]}"
  ruff format --quiet && ruff check --quiet --fix --exit-zero
  exec npx biome check --write --diagnostic-level=error
fi

step() { echo "lint: $1"; }
only() { printf '%s\n' "${c_files[@]}" | grep -E "$1"; }

step clang-format
clang-format --dry-run --Werror "${c_files[@]}"
step Biome
npx biome ci --error-on-warnings
step tsc
npx tsc
step "ruff and mypy"
ruff format --check --quiet && ruff check --quiet
mypy

step "the compilers' warnings"
warnings=(-fsyntax-only -Wall -Wextra -Wconversion -Wshadow -Werror -Isrc -Iinclude)
mapfile -t portable < <(only '^src/[a-z]*/[a-z_]*\.c$')
cc -std=c11 -pedantic "${warnings[@]}" "${portable[@]}"
mapfile -t linked < <(only '^src/(runtime|query/wasm)/.*\.c$')
emscripten=$(em-config EMSCRIPTEN_ROOT)
for threads in -DNO_THREADS -pthread; do
  emcc -std=gnu11 "$threads" "${warnings[@]}" -isystem "$emscripten/system/lib" "${linked[@]}"
done

step clang-tidy
bench/fetch-sources.sh build/bench/sources
sysroot=$(em-config CACHE)/sysroot
flags=(--target=wasm32-unknown-emscripten "--sysroot=$sysroot" -Xclang -iwithsysroot/include/compat
  -pthread -D__EMSCRIPTEN_SHARED_MEMORY__ -isystem "$emscripten/system/lib"
  -Isrc -Iinclude -isystem build/bench/sources/better-sqlite3/deps/sqlite3
  -isystem build/bench/sources/tree-sitter/vendor/tree-sitter/lib/include
  -isystem build/bench/sources/usr/include)
only '\.(c|cpp)$' | xargs -P "$(nproc)" -I FILE clang-tidy --quiet FILE -- "${flags[@]}" 2>&1 |
  { grep -v 'warnings\? generated' || true; }
