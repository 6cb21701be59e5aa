#!/usr/bin/env bash
# Unpacks the Emscripten of Debian unstable into FOLDER, from which it runs on an older Debian too.
# It needs no root, and changes nothing outside FOLDER. setup.sh calls this.
#
#   scripts/unpack-debian-emscripten.sh FOLDER MIRROR
set -euo pipefail

folder=$1 mirror=$2
apt=$folder/apt
home=$folder/usr/share/emscripten

# The machine's own Node and Python run emcc, and nothing is compiled for the machine itself.
UNNEEDED='^(nodejs|libnode.*|libicu.*|(lib)?python.*|.*binutils.*|lib[a-z]*san[0-9]+|ccache'
UNNEEDED+='|libclang1-.*|lib(c6?|gcc|stdc\+\+|objc)(-.*)?-dev|linux-libc-dev)$'

rm -rf "$folder"
mkdir -p "$apt/lists/partial"
cd "$apt"

# apt keeps the machine's proxies, but gets a state of its own, in which nothing is installed.
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sources.list
touch status
cat >apt.conf <<EOF
#clear APT::Update;
Dir::Etc { SourceList "$apt/sources.list"; SourceParts "-"; };
Dir::State { Lists "$apt/lists"; status "$apt/status"; };
Dir::Cache "$apt";
Acquire { Languages "none"; Retries "3"; };
EOF
apt-get -c apt.conf update --error-on=any
apt-get -c apt.conf install --simulate --no-install-recommends emscripten patchelf |
  awk '$1 == "Inst" { print $2 }' | grep -Ev "$UNNEEDED" | xargs apt-get -c apt.conf download
printf '%s\0' ./*.deb | xargs -0 -P "$(nproc)" -I {} dpkg-deb --extract {} "$folder"
cd "$folder"
rm -r "$apt"

# The programs need unstable's C library, so each is pointed at the unpacked loader and libraries.
# A library with a search path of its own would not inherit the program's.
libraries=$(dirname "$folder"/usr/lib/*/libc.so.6)
loader=$(echo "$libraries"/ld-linux*)
patchelf() { "$loader" --library-path "$libraries" usr/bin/patchelf "$@"; }
for program in usr/lib/llvm-*/bin/* usr/bin/wasm*; do
  if [ ! -L "$program" ] && patchelf --print-interpreter "$program" >/dev/null 2>&1; then
    patchelf --set-interpreter "$loader" --force-rpath --set-rpath "$libraries" "$program"
  fi
done
find "$libraries" -type f \( -name 'libLLVM*' -o -name 'libclang-cpp*' -o -name 'libbinaryen*' \) |
  while read -r library; do patchelf --remove-rpath "$library"; done

# Debian's own Node would find these packages by itself.
ln -s nodejs usr/share/node_modules
# Otherwise Node reads emcc's scripts as ES modules, by the package.json of a folder further up.
echo '{}' >package.json

# Debian's settings stay, such as the suffix of LLVM's programs. Only the paths change.
cat >>"$home/.emscripten" <<EOF
LLVM_ROOT = "$folder/usr/bin"
BINARYEN_ROOT = "$folder/usr"
EMSCRIPTEN_ROOT = "$home"
CACHE = "$home/cache"
EOF
