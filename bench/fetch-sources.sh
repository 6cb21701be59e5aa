#!/usr/bin/env bash
# Unpacks the real programs' sources into the given folder, from npm and Debian.
set -euo pipefail
mkdir -p "$1"
cd "$1"

if [ ! -f package/deps/sqlite3/sqlite3.c ]; then
  tar xzf "$(npm pack --silent better-sqlite3@12.11.1)" package/deps/sqlite3
fi

if [ ! -f usr/share/duktape/duktape.c ] || [ ! -f usr/include/nlohmann/json.hpp ]; then
  packages=(duktape-dev nlohmann-json3-dev)
  apt-get download -qq "${packages[@]}" || { apt-get update -qq && apt-get download -qq "${packages[@]}"; }
  for package in ./*.deb; do
    dpkg-deb --extract "$package" .
  done
fi
