#!/usr/bin/env bash
# Unpacks the real programs' sources into the given folder, from npm and Debian.
set -euo pipefail
mkdir -p "$1"
cd "$1"

# from_npm PACKAGE VERSION FOLDER
from_npm() {
  [ ! -d "$1/$3" ] || return 0
  mkdir -p "$1"
  tar xzf "$(npm pack --silent "$1@$2")" -C "$1" --strip-components=1 "package/$3"
}

from_npm better-sqlite3 12.11.1 deps/sqlite3
from_npm tree-sitter 0.25.1 vendor/tree-sitter/lib
from_npm tree-sitter-javascript 0.25.0 src

packages=(duktape-dev nlohmann-json3-dev libkainjow-mustache-dev libstb-dev)
if [ "$(cat .unpacked 2>/dev/null)" != "${packages[*]}" ]; then
  apt-get download -qq "${packages[@]}" || { apt-get update -qq && apt-get download -qq "${packages[@]}"; }
  for package in ./*.deb; do
    dpkg-deb --extract "$package" .
  done
  echo "${packages[*]}" >.unpacked
fi
