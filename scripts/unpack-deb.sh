#!/usr/bin/env bash
# Usage: unpack-deb.sh <package> <directory>. Unpacking, unlike installing, needs no root and starts no system service.
set -euo pipefail
echo "Fetching $1 into .tools/ ..."
work="$(mktemp -d)" && trap 'rm -rf "$work"' EXIT
mkdir -p "$2" "$work/lists/partial" && cd "$work"
apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" download "$1"
dpkg -x "$1"_*.deb "$2"
