#!/usr/bin/env bash
# Usage: unpack-deb.sh <packages, with spaces between> <directory> [Debian suite, if not this machine's].
# Unpacking, unlike installing, needs no root and starts no system service.
set -euo pipefail
echo "Fetching $1 into .tools/ ..."
work="$(mktemp -d)" && trap 'rm -rf "$work"' EXIT
mkdir -p "$2" "$work/lists/partial" && cd "$work"
apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
if [ -n "${3:-}" ]; then
  mirror="$("${apt[@]}" indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $3 main" >suite.list
  apt+=(-o "Dir::Etc::SourceList=$work/suite.list" -o Dir::Etc::SourceParts=/dev/null)
  "${apt[@]}" update
fi
read -ra packages <<<"$1"
"${apt[@]}" download "${packages[@]}"
for package in "${packages[@]}"; do dpkg -x "$package"_*.deb "$2"; done
