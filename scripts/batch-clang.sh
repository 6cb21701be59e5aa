#!/usr/bin/env bash
# The COMPILER_WRAPPER of each Emscripten in .toolchain. It builds a variant of libc, of which the
# tests need more than a dozen, in less than half the time and with the same code.
#
# Given many files, clang starts a process for each, which takes longer than compiling a file of
# libc. Its front end, `clang -cc1`, can take them all at once.
#
#   scripts/batch-clang.sh CLANG ARGUMENT...
set -euo pipefail

# The front end leaves each object beside its source. That is safe only for the system libraries,
# which emcc builds one at a time, under this lock.
[ -n "${EM_CACHE_IS_LOCKED:-}" ] || exec "$@"

command=() sources=() assembly=()
for argument; do
  case $argument in
    ../*/system/lib/*.c) sources+=("$argument") ;;
    *.[sS]) assembly+=("$argument") ;;
    -o | @* | *.cpp) exec "$@" ;;
    *) command+=("$argument") ;;
  esac
done
[ ${#sources[@]} -gt 1 ] || exec "$@"
[ ${#assembly[@]} = 0 ] || "${command[@]}" "${assembly[@]}"

# -### prints the front end's command for one file, quoted for a shell.
eval "set -- $("${command[@]}" "${sources[0]}" -### 2>&1 | grep -F '"-cc1"')"
front_end=()
while [ $# -gt 0 ]; do
  case $1 in
    -o | -main-file-name) shift ;;
    -disable-free | "${sources[0]}") ;;
    *) front_end+=("$1") ;;
  esac
  shift
done
"${front_end[@]}" "${sources[@]}"
if [[ " ${front_end[*]} " = *" -emit-llvm-bc "* ]]; then
  # Under LTO an object is bitcode, and the front end names it so.
  for source in "${sources[@]%.c}"; do mv "$source.bc" "${source##*/}.o"; done
else
  mv "${sources[@]/%.c/.o}" .
fi
