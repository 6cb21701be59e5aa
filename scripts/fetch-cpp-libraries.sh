#!/usr/bin/env bash
# Unpacks yaml-cpp's sources and nlohmann/json's headers into FOLDER, in the versions that this
# machine's release of Debian or Ubuntu has. It needs no root. setup.sh calls this.
#
#   scripts/fetch-cpp-libraries.sh FOLDER
set -euo pipefail

folder=$1
apt=$folder/apt
rm -rf "$folder"
mkdir -p "$apt/lists/partial" "$folder/yaml-cpp"
cd "$apt"

# Few machines list source packages, so apt gets a state of its own.
. /etc/os-release
for kind in deb deb-src; do
  apt-get indextargets --no-release-info --format "$kind \$(REPO_URI) \$(RELEASE) \$(COMPONENT)" \
    "Release: $VERSION_CODENAME" | sort -u
done >sources.list
cat >apt.conf <<EOF
#clear APT::Update;
Dir::Etc { SourceList "$apt/sources.list"; SourceParts "-"; };
Dir::State::Lists "$apt/lists";
Dir::Cache "$apt";
Acquire { Languages "none"; Retries "3"; };
EOF
apt-get -c apt.conf update --error-on=any
apt-get -c apt.conf source --download-only yaml-cpp
apt-get -c apt.conf download nlohmann-json3-dev
tar xf yaml-cpp_*.orig.tar.*z -C "$folder/yaml-cpp" --strip-components=1
dpkg-deb --extract nlohmann-json3-dev_*.deb "$folder"
cd "$folder"
rm -r "$apt"
touch .installed
