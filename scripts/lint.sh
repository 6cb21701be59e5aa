#!/usr/bin/env bash
# Runs every formatter, linter and type checker. With --fix, only formats. Run it through make,
# which installs the tools and passes the list of C and C++ files in C_AND_CPP_FILES.
set -euo pipefail
cd "$(dirname "$0")/.."

read -ra c_files <<<"$C_AND_CPP_FILES"

if [ "${1:-}" = --fix ]; then
  clang-format -i "${c_files[@]}"
  ruff format --quiet
  ruff check --quiet --fix --exit-zero
  exec npx biome check --write --diagnostic-level=error
fi

step() { echo "lint: $1"; }
only() { printf '%s\n' "${c_files[@]}" | grep -E "$1"; }

step "markers of a merge conflict"
if git grep -nE '^(<{7}|>{7}) '; then exit 1; fi
step clang-format
clang-format --dry-run --Werror "${c_files[@]}"
step Biome
npx biome ci --error-on-warnings
step tsc
npx tsc
step "ruff and mypy"
ruff format --check --quiet
ruff check --quiet
mypy
step "cycles between folders"
node scripts/folder-cycles.js

step "the compilers' warnings"
warnings=(-fsyntax-only -Wall -Wextra -Wconversion -Wshadow -Werror -Isrc -Iinclude)
wasm_only='^src/(runtime|.*/wasm)/.*\.c$'
only '^src/.*\.c$' | grep -vE "$wasm_only" | xargs cc -std=c11 -pedantic "${warnings[@]}"
emscripten=$(em-config EMSCRIPTEN_ROOT)
for threads in -DNO_THREADS -pthread; do
  only "$wasm_only" | grep -v /attached/ |
    xargs emcc -std=gnu11 "$threads" "${warnings[@]}" -isystem "$emscripten/system/lib"
done
only '^src/runtime/attached/.*\.c$' | xargs emcc -std=gnu11 -DEMHEAP_ATTACHED "${warnings[@]}"

step clang-tidy
bench/fetch-sources.sh build/bench/sources
only '\.(c|cpp)$' | xargs -P "$(nproc)" -n 1 clang-tidy --quiet -p . 2>&1 |
  { grep -v 'warnings\? generated' || true; }
